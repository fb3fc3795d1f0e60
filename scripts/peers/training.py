"""What the Python peers share: the problems, one epoch's arithmetic, and the timing.

A driver's arguments are its contests, as `gpu,tf32`, and then its problems.
"""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

# With these and small weights no neuron saturates, so no peer is slowed by subnormal numbers.
LEARNING_RATE = 0.1
MOMENTUM = 0.9
BUDGET_SECONDS = 0.25
REPETITIONS = 3

EXACT = "float64"
CHECKED_EPOCHS = 25
EQUAL_ERROR = 2  # times that of plain float32, or of TF32: what we allow ourselves

# Where a peer runs, and the implementation of ours that it competes with there.
CONTESTS = {
    "core": ("1 core", "serial/tuned"),
    "cores": ("CPU", "openmp/tuned"),
    "gpu": ("GPU", "cuda/tuned"),
    "tf32": ("GPU TF32", "cuda/tuned tf32"),
}

Array = Any  # of NumPy, JAX or PyTorch, which agree on the operators used here


@dataclass(frozen=True)
class Problem:
    name: str
    epochs: int
    inputs: Array
    targets: Array
    weights: list[Array]


@dataclass(frozen=True)
class Timing:
    seconds: float  # of an epoch
    setting: str = ""
    error: float | None = None


def read_problem(text: str) -> Problem:
    """Random rows and weights for name:rows:inputs:hidden:outputs:epochs, with hidden as 32x16."""
    name, sizes = text.split(":", 1)
    rows, *widths, epochs = map(int, sizes.replace("x", ":").split(":"))
    random = np.random.default_rng(1)
    return Problem(
        name,
        epochs,
        random.random((rows, widths[0]), np.float32),
        random.random((rows, widths[-1]), np.float32),
        [
            (random.uniform(-1, 1, shape) / layer[0] ** 0.5).astype(np.float32)
            for layer in pairwise(widths)
            for shape in (layer, layer[1:])
        ],
    )


def summed_gradients(
    activate: Callable[[Array, Array, Array], Array],
    times_slope: Callable[[Array, Array], Array],
    weights: list[Array],
    inputs: Array,
    targets: Array,
) -> list[Array]:
    """Takes a library's best forms of sigmoid(x @ matrix + biases) and of error * y * (1 - y)."""
    layers = [inputs]
    for matrix, biases in zip(weights[::2], weights[1::2]):
        layers.append(activate(layers[-1], matrix, biases))
    outputs = layers.pop()
    error = times_slope(outputs - targets, outputs)
    gradients: list[Array] = []
    for matrix in weights[-2::-2]:
        below = layers.pop()
        gradients = [below.T @ error, error.sum(0), *gradients]
        if layers:
            error = times_slope(error @ matrix.T, below)
    return gradients


def seconds_per_epoch(train: Callable[[int], None], epochs: int, unit: int) -> float:
    """The best of several runs, each of as many `unit`s of epochs as fit the budget."""

    def timed(count: int) -> float:
        start = time.perf_counter()
        train(count)
        return (time.perf_counter() - start) / count

    train(unit)
    fitting = int(BUDGET_SECONDS / timed(unit)) // unit * unit
    return min(timed(max(unit, min(epochs, fitting))) for _ in range(REPETITIONS))


def error_of(weights: list[Array], exact: list[Array], initial: list[Array]) -> float:
    """The distance from the exact weights, over how far those have moved."""

    def distance(arrays: list[Array]) -> float:
        squares = (np.sum((np.asarray(a) - b) ** 2) for a, b in zip(arrays, exact))
        return float(np.sqrt(sum(squares)))

    return distance(weights) / distance(initial)


def fastest_of_equal_error(
    problem: Problem,
    settings: list[str],
    weights_after: Callable[[Problem, str], list[Array] | None],
    seconds_of: Callable[[Problem, str], float],
) -> Timing | None:
    """The first setting sets the error.

    `weights_after` also takes EXACT, and gives None for another that the library refuses.
    """
    short = replace(problem, epochs=min(problem.epochs, CHECKED_EPOCHS))
    exact = weights_after(short, EXACT)
    errors = {}
    for setting in settings:
        weights = weights_after(short, setting)
        if exact and weights:
            errors[setting] = error_of(weights, exact, problem.weights)
        else:
            print(f"Left out: {setting} on {problem.name}", file=sys.stderr)
    allowed = EQUAL_ERROR * errors.get(settings[0], math.nan)
    equal = [setting for setting, error in errors.items() if error <= allowed]
    timings = (Timing(seconds_of(problem, s), s, errors[s]) for s in equal)
    return min(timings, key=lambda timing: timing.seconds, default=None)


def compete(
    library: str, has_gpu: bool, measure: Callable[[Problem, str], Timing | None]
) -> None:
    """Prints a line for each problem and contest of the command line."""
    contests = sys.argv[1].split(",")
    possible = [name for name in contests if has_gpu or name in ("core", "cores")]
    if possible != contests:
        print(f"Left out: {library} has no GPU", file=sys.stderr)
    for problem in map(read_problem, sys.argv[2:] if possible else []):
        for contest in possible:
            place, ours = CONTESTS[contest]
            timing = measure(problem, contest)
            if not timing:
                print(f"Left out: {library} {place} on {problem.name}", file=sys.stderr)
                continue
            error = "" if timing.error is None else f"{timing.error:.2g}"
            print(
                f"{library} {place},{ours},{problem.name},{timing.seconds:.6g},"
                f"{timing.setting},{error}",
                flush=True,
            )
