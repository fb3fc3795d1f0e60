"""Times MLP training in NumPy: in place, and on blocks of rows that stay in the cache."""

import numpy as np
import training
from training import Array

BLOCK_ROWS = (512, 4096)  # the faster counts


class Trainer:
    def __init__(self, problem: training.Problem, block_rows: int) -> None:
        self.problem = problem
        self.weights = [weight.copy() for weight in problem.weights]
        self.changes = [np.zeros_like(weight) for weight in problem.weights]
        self.gradients = [np.zeros_like(weight) for weight in problem.weights]
        self.products = [np.zeros_like(matrix) for matrix in problem.weights[::2]]
        shapes = [(block_rows, len(biases)) for biases in problem.weights[1::2]]
        self.outputs = [np.zeros(shape, np.float32) for shape in shapes]
        self.errors = [np.zeros(shape, np.float32) for shape in shapes]
        self.ones = np.ones(block_rows, np.float32)

    def forward(self, inputs: Array) -> list[Array]:
        layers = [inputs]
        for i, buffer in enumerate(self.outputs):
            sums = np.matmul(layers[i], self.weights[2 * i], out=buffer[: len(inputs)])
            np.subtract(-self.weights[2 * i + 1], sums, out=sums)
            np.exp(sums, out=sums)
            sums += 1
            layers.append(np.divide(1, sums, out=sums))
        return layers

    def add_gradients(self, inputs: Array, targets: Array) -> None:
        rows = len(inputs)
        layers = self.forward(inputs)
        error = np.subtract(layers[-1], targets, out=self.errors[-1][:rows])
        for i in reversed(range(len(self.outputs))):
            outputs = layers[i + 1]
            error *= outputs
            error *= np.subtract(1, outputs, out=outputs)
            self.gradients[2 * i] += np.matmul(layers[i].T, error, out=self.products[i])
            self.gradients[2 * i + 1] += self.ones[:rows] @ error
            if i > 0:
                # For a single output, matmul would fall back on a plain loop.
                product = np.dot if error.shape[1] == 1 else np.matmul
                below = self.errors[i - 1][:rows]
                error = product(error, self.weights[2 * i].T, out=below)

    def train(self, epochs: int) -> None:
        inputs, targets = self.problem.inputs, self.problem.targets
        for _ in range(epochs):
            for first in range(0, len(inputs), len(self.ones)):
                block = slice(first, first + len(self.ones))
                self.add_gradients(inputs[block], targets[block])
            for weight, change, sums in zip(self.weights, self.changes, self.gradients):
                sums *= training.LEARNING_RATE / len(inputs)
                change *= training.MOMENTUM
                change -= sums
                weight += change
                sums.fill(0)


def measure(problem: training.Problem, _: str) -> training.Timing:
    seconds = min(
        training.seconds_per_epoch(Trainer(problem, rows).train, problem.epochs, 1)
        for rows in BLOCK_ROWS
    )
    return training.Timing(seconds)


if __name__ == "__main__":
    training.compete("NumPy", False, measure)
