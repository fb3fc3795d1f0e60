"""Tunes one CUDA kernel with speedup and with Kernel Tuner, side by side, and prints CSV.

  tuner.py rate CONFIG   seconds per candidate, at random and with each tool's model
  tuner.py race CONFIG   each has --seconds; then Kernel Tuner times both winners alike

CONFIG has `workload: kernel`, one problem, and one implementation, `cuda`. Its lists are written
out, its `where` is valid Python, and its fills are random or a number. Neither tool gets a compile
cache. Kernel Tuner checks no answer, and its time leaves out starting Python and the GPU and
filling the arrays; speedup's is that of its whole process. All of speedup's searches come first:
Kernel Tuner never leaves the GPU, and speedup would wait for that other user. SPEEDUP names a
program other than build/speedup.
"""

import argparse
import csv
import itertools
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy as np
import yaml

Settings = dict[str, int]

TYPES = {"float": "f4", "double": "f8", "int": "i4", "int64": "i8"}
STRATEGIES = {"random": "random_sample", "model": "bayes_opt"}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class Kernel:
    """A config, in Kernel Tuner's terms."""

    def __init__(self, path: Path, language: str) -> None:
        self.path = path
        self.language = language
        self.config = yaml.safe_load(path.read_text())
        self.cuda = self.config["implementations"]["cuda"]
        params = self.config["params"]
        self.axes = {name: listed(params[name]) for name in self.config["tuning"]}
        self.problem = {k: v for k, v in params.items() if k not in self.axes}
        self.conditions = [self.formula(c) for c in self.config.get("where", [])]
        self.arguments = [self.fill(a) for a in self.config["arguments"].values()]
        # Kernel Tuner takes a block's size from a parameter, so a formula needs one.
        self.block_names = []
        self.block_formulas = {}
        for i, size in enumerate(listed(self.cuda["block"])):
            self.block_names.append(size if size in self.axes else f"block_{i}")
            if size not in self.axes:
                self.block_formulas[f"block_{i}"] = self.formula(size)

    def formula(self, text: Any) -> Callable[[Settings], Any]:
        code = compile(str(text).replace("^", "**"), str(self.path), "eval")
        return lambda settings: eval(code, dict(self.problem), settings)

    def fill(self, argument: dict[str, Any]) -> Any:
        kind = np.dtype(TYPES[argument["type"]])
        if "value" in argument:
            return kind.type(self.formula(argument["value"])({}))
        count = self.formula(argument["count"])({})
        if argument.get("fill") == "random":
            return np.random.default_rng(1).random(count).astype(kind)
        return np.full(count, argument.get("fill", 0), kind)

    def is_allowed(self, settings: Settings) -> bool:
        return all(condition(settings) for condition in self.conditions)

    def with_blocks(self, axes: dict[str, list[int]]) -> dict[str, list[int]]:
        if not self.block_formulas:
            return axes
        every = (
            dict(zip(axes, values)) for values in itertools.product(*axes.values())
        )
        allowed = [settings for settings in every if self.is_allowed(settings)]
        return axes | {
            name: sorted({formula(settings) for settings in allowed})
            for name, formula in self.block_formulas.items()
        }

    def tune(
        self, axes: dict[str, list[int]], **options: Any
    ) -> tuple[list[Any], float]:
        """The candidates that Kernel Tuner tried, and its seconds."""
        axes = self.with_blocks(axes)
        grid = [self.formula(size) for size in listed(self.cuda["grid"])]

        def restriction(settings: Settings) -> bool:
            return self.is_allowed(settings) and all(
                settings[name] == size(settings)
                for name, size in self.block_formulas.items()
            )

        start = time.perf_counter()
        results, _ = kernel_tuner.tune_kernel(
            self.cuda["function"],
            (self.path.parent / self.cuda["source"]).read_text(),
            lambda settings: tuple(size(settings) for size in grid),
            self.arguments,
            axes,
            grid_div_x=[],
            grid_div_y=[],
            grid_div_z=[],
            block_size_names=list(self.block_names),
            restrictions=restriction
            if self.block_formulas
            else self.config.get("where"),
            compiler_options=[
                f"-I{self.path.parent}",
                "--std=c++17",
                "-default-device",
            ],
            lang=self.language,
            quiet=True,
            **options,
        )
        distinct = {tuple(result[name] for name in axes): result for result in results}
        return list(distinct.values()), time.perf_counter() - start

    def warm_up(self) -> None:
        """So that no search pays for importing its strategy, or for starting the GPU."""
        limits = {"max_fevals": 3, "popsize": 2}
        self.tune(self.axes, strategy=STRATEGIES["model"], strategy_options=limits)

    def fastest(self, results: list[Any]) -> Settings:
        timed = [result for result in results if isinstance(result.get("time"), float)]
        best = min(timed, key=lambda result: result["time"])
        return {name: int(best[name]) for name in self.axes}

    def milliseconds(self, settings: Settings) -> float:
        results, _ = self.tune({k: [v] for k, v in settings.items()}, iterations=51)
        return float(statistics.median(results[0]["times"]))

    def search(
        self, method: str, evaluations: int, seed: int
    ) -> tuple[int, float, Settings]:
        """The candidates that speedup tried, its seconds, and its winner."""
        search = f"search={{evaluations: {evaluations}, method: {method}}}"
        with tempfile.TemporaryDirectory() as folder:
            command = [
                os.environ.get("SPEEDUP", "build/speedup"),
                "run",
                str(self.path),
            ]
            command += ["--out", folder, "--no-report", "--set", search]
            command += ["--set", f"seed={seed}", "--set", "repeats=1"]
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds = time.perf_counter() - start
            with next(Path(folder).glob("*/samples.csv")).open() as file:
                rows = list(csv.DictReader(file))
        finals = [r for r in rows if r["phase"] == "measure" and r["status"] == "ok"]
        best = min(finals, key=lambda row: float(row["seconds"]))
        tried = sum(row["phase"] == "search" for row in rows)
        return tried, seconds, {name: int(best[name]) for name in self.axes}


def rate(kernels: list[Kernel], options: argparse.Namespace) -> None:
    print("kernel,method,candidates,seconds,their_candidates,their_seconds,ratio")
    kernels[0].search(
        "random", 3, 1
    )  # as they are warmed up: it reads the libraries from disk
    searches = {
        (kernel, method): kernel.search(method, options.evaluations, 1)
        for kernel in kernels
        for method in STRATEGIES
    }
    for (kernel, method), (ours, seconds, _) in searches.items():
        kernel.warm_up()
        limits = {"max_fevals": options.evaluations, "time_limit": options.seconds}
        theirs, their_seconds = kernel.tune(
            kernel.axes, strategy=STRATEGIES[method], strategy_options=limits
        )
        ratio = ours / seconds / (len(theirs) / their_seconds)
        print(
            f"{kernel.path.stem},{method},{ours},{seconds:.2f},"
            f"{len(theirs)},{their_seconds:.2f},{ratio:.2f}",
            flush=True,
        )


def race(kernels: list[Kernel], options: argparse.Namespace) -> None:
    print(
        "kernel,seed,candidates,seconds,winner_ms,their_candidates,their_seconds,their_winner_ms"
    )
    searches = {
        (kernel, seed): kernel.search("model", options.evaluations, seed)
        for kernel in kernels
        for seed in range(options.first_seed, options.first_seed + options.seeds)
    }
    for (kernel, seed), (ours, seconds, winner) in searches.items():
        kernel.warm_up()
        np.random.seed(seed)
        theirs, their_seconds = kernel.tune(
            kernel.axes,
            strategy=STRATEGIES["model"],
            strategy_options={"max_fevals": 10000, "time_limit": options.seconds},
        )
        print(
            f"{kernel.path.stem},{seed},{ours},{seconds:.2f},{kernel.milliseconds(winner):.5f},"
            f"{len(theirs)},{their_seconds:.2f},{kernel.milliseconds(kernel.fastest(theirs)):.5f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("contest", choices=["rate", "race"])
    parser.add_argument("configs", metavar="CONFIG", type=Path, nargs="+")
    parser.add_argument("--evaluations", type=int, default=200)
    parser.add_argument(
        "--seconds", type=float, default=10, help="Kernel Tuner's limit"
    )
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--language", default="nvcuda", help="Kernel Tuner's back end")
    options = parser.parse_args()
    os.environ["CUDA_CACHE_DISABLE"] = "1"
    kernels = [Kernel(path.resolve(), options.language) for path in options.configs]
    (rate if options.contest == "rate" else race)(kernels, options)


if __name__ == "__main__":
    main()
