"""Times MLP training in JAX as one jitted loop, on the CPU and on a GPU if there is one."""

import sys
from functools import partial

import jax
import training
from training import Array

State = tuple[list[Array], list[Array]]

UNIT = 10


def train(state: State, inputs: Array, targets: Array, *, epochs: int) -> State:
    rate = training.LEARNING_RATE / len(inputs)

    def epoch(_: int, state: State) -> State:
        weights, changes = state
        gradients = training.summed_gradients(jax.nn.sigmoid, weights, inputs, targets)
        changes = [training.MOMENTUM * c - rate * g for c, g in zip(changes, gradients)]
        return [w + c for w, c in zip(weights, changes)], changes

    final: State = jax.lax.fori_loop(0, epochs, epoch, state)
    return final


def measure(problem: training.Problem, device: jax.Device) -> float:
    state = (problem.weights, [0 * weight for weight in problem.weights])
    arguments = jax.device_put((state, problem.inputs, problem.targets), device)
    # A count known at compile time spares the GPU a trip to the host after each epoch.
    compiled = jax.jit(train, static_argnames="epochs")
    run = partial(compiled, *arguments)
    return training.seconds_per_epoch(
        lambda epochs: jax.block_until_ready(run(epochs=epochs)), problem.epochs, UNIT
    )


def main() -> None:
    jax.config.update("jax_default_matmul_precision", "float32")
    contests = [("JAX CPU,openmp/tuned", jax.devices("cpu")[0])]
    if jax.default_backend() == "gpu":
        contests.append(("JAX GPU,cuda/tuned", jax.devices()[0]))
    for problem in map(training.read_problem, sys.argv[1:]):
        for contest, device in contests:
            print(f"{contest},{problem.name},{measure(problem, device):.6g}")


if __name__ == "__main__":
    main()
