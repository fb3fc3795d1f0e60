"""Times MLP training in PyTorch on a GPU, replaying a CUDA graph of several epochs."""

import sys

import torch
import training

EPOCHS_PER_GRAPH = 50


def measure(problem: training.Problem) -> float:
    inputs, targets, *weights = (
        torch.from_numpy(array).cuda()
        for array in (problem.inputs, problem.targets, *problem.weights)
    )
    optimiser = torch.optim.SGD(
        weights,
        lr=training.LEARNING_RATE / len(inputs),
        momentum=training.MOMENTUM,
        fused=True,
    )

    def epoch() -> None:
        gradients = training.summed_gradients(torch.sigmoid, weights, inputs, targets)
        for weight, gradient in zip(weights, gradients):
            weight.grad = gradient
        optimiser.step()

    epoch()  # creates the library handles and the momentum, which a capture cannot
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(EPOCHS_PER_GRAPH):
            epoch()

    def train(epochs: int) -> None:
        for _ in range(epochs // EPOCHS_PER_GRAPH):
            graph.replay()
        torch.cuda.synchronize()

    return training.seconds_per_epoch(train, problem.epochs, EPOCHS_PER_GRAPH)


def main() -> None:
    if not torch.cuda.is_available():
        print("Left out: PyTorch has no GPU", file=sys.stderr)
        return
    for problem in map(training.read_problem, sys.argv[1:]):
        print(f"PyTorch GPU,cuda/tuned,{problem.name},{measure(problem):.6g}")


if __name__ == "__main__":
    main()
