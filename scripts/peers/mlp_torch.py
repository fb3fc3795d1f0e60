"""Times MLP training in PyTorch. On a GPU it replays a CUDA graph of several epochs."""

from collections.abc import Callable

import torch
import training

MOST_EPOCHS_PER_GRAPH = 50

# Of set_float32_matmul_precision on a GPU, or a type for autocast.
SETTINGS = {"gpu": ["highest", "high"], "tf32": ["high", "float16", "bfloat16"]}
AUTOCASTS = {"float16": torch.float16, "bfloat16": torch.bfloat16}


def make_epoch(
    problem: training.Problem, device: str, setting: str
) -> tuple[Callable[[], None], list[training.Array]]:
    """Also gives the weights that each call changes."""
    torch.set_float32_matmul_precision("high" if setting == "high" else "highest")
    kind = torch.float64 if setting == training.EXACT else torch.float32
    inputs, targets, *weights = (
        torch.tensor(array, device=device, dtype=kind)
        for array in (problem.inputs, problem.targets, *problem.weights)
    )
    cast = AUTOCASTS.get(setting)
    inputs = inputs.to(cast or kind)
    optimiser = torch.optim.SGD(
        weights,
        lr=training.LEARNING_RATE / len(inputs),
        momentum=training.MOMENTUM,
        fused=True,
    )

    def epoch() -> None:
        with torch.autocast(device, cast, enabled=bool(cast), cache_enabled=False):
            gradients = training.summed_gradients(
                lambda below, matrix, bias: torch.addmm(bias, below, matrix).sigmoid_(),
                torch.ops.aten.sigmoid_backward,
                weights,
                inputs,
                targets,
            )
        for weight, gradient in zip(weights, gradients):
            weight.grad = gradient.to(kind)
        optimiser.step()

    return epoch, weights


def weights_after(problem: training.Problem, setting: str) -> list[training.Array]:
    epoch, weights = make_epoch(problem, "cuda", setting)
    for _ in range(problem.epochs):
        epoch()
    return [weight.cpu().numpy() for weight in weights]


def measure_cpu(problem: training.Problem) -> float:
    epoch, _ = make_epoch(problem, "cpu", "highest")

    def train(epochs: int) -> None:
        for _ in range(epochs):
            epoch()

    return training.seconds_per_epoch(train, problem.epochs, 1)


def measure_gpu(problem: training.Problem, setting: str) -> float:
    epoch, _ = make_epoch(problem, "cuda", setting)
    epoch()  # creates the library handles and the momentum, which a capture cannot
    unit = min(problem.epochs, MOST_EPOCHS_PER_GRAPH)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(unit):
            epoch()

    def train(epochs: int) -> None:
        for _ in range(epochs // unit):
            graph.replay()
        torch.cuda.synchronize()

    return training.seconds_per_epoch(train, problem.epochs, unit)


def measure(problem: training.Problem, contest: str) -> training.Timing | None:
    if contest not in SETTINGS:
        return training.Timing(measure_cpu(problem))
    return training.fastest_of_equal_error(
        problem, SETTINGS[contest], weights_after, measure_gpu
    )


if __name__ == "__main__":
    training.compete("PyTorch", torch.cuda.is_available(), measure)
