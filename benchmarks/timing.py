"""Clocks that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

import zoo
from zoo.cli import printing


def seconds(call: Callable[[], Any], budget: float = 1.0) -> float:
    """The median time of a warm call, over as many as fit in the budget."""
    call()
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def beside_peer(
    calls: dict[str, Any], model: zoo.Model, stimuli: list[Any]
) -> list[dict[str, Any]]:
    """Time `calls`, the first of which is the peer, and the calls that every model has."""
    trace = model.encode(stimuli[0])
    calls = calls | {
        "recall_many, reading each answer": lambda: [r.answer for r in model.recall_many(stimuli)],
        "recall_many, bits=70": partial(model.recall_many, stimuli, bits=70),
        "recognize": partial(model.recognize, trace, stimuli),
    }
    if len(stimuli) == 1:
        calls |= {
            "recall": partial(model.recall, stimuli[0]),
            "encode": partial(model.encode, stimuli[0]),
            "forget": partial(trace.forget, 1.0),
            "decode": partial(model.decode, trace),
        }
    times = {name: seconds(call) for name, call in calls.items()}
    peer = next(iter(times.values()))
    return [
        {"stimuli": len(stimuli), "call": name, "ms": 1e3 * s, "× the peer's speed": peer / s}
        for name, s in times.items()
    ]


def print_cold(model: str, stimulus: list[str], file: Path, repeats: int = 5) -> None:
    """Print the median time of `zoo recall` in a new process, beside importing TensorFlow."""
    commands = {
        "import tensorflow": ["-c", "import tensorflow"],
        "zoo recall, one stimulus": ["-m", "zoo", "recall", model, *stimulus],
        "zoo recall --json, a file": ["-m", "zoo", "recall", model, str(file), "--json"],
    }
    env = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, arguments in commands.items():
            start = time.perf_counter()
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=env)
            times[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(values) for name, values in times.items()}
    floor = medians["import tensorflow"]
    rows = [{"command": name, "s": s, "× the import": s / floor} for name, s in medians.items()]
    printing.table("Cold commands", rows)


def bare(model: zoo.Model, **columns: Sequence[Any]) -> Callable[[], Any]:
    """A call of the model's `serving_default`, as a client without this package would make it."""
    program = tf.saved_model.load(str(model.path / "1"))
    specs = program.signatures["serving_default"].structured_input_signature[1]
    rows = len(next(iter(columns.values())))
    values = {"beta": [model.config.beta] * rows, "seed": np.arange(rows), **columns}
    inputs = {
        k: tf.constant(values[k], s.dtype) if k in values else tf.zeros(rows, s.dtype)
        for k, s in specs.items()
    }
    return lambda: program.signatures["serving_default"](**inputs)


def print_replays(model: zoo.Model, stimuli: list[Any]) -> None:
    """Print how many rows of a batch come out otherwise when each is recalled alone."""
    rates: dict[str, Any] = {"default β": {}, "β = 0.5": {"beta": 0.5}, "70 bits": {"bits": 70}}
    misses = {
        name: sum(
            model.recall(stimulus, seed=result.seed, **rate) != result
            for stimulus, result in zip(
                stimuli, model.recall_many(stimuli, seed=0, **rate), strict=True
            )
        )
        for name, rate in rates.items()
    }
    printing.table(f"Rows of {len(stimuli):,} that differ when replayed alone", [misses])


class Race(keras.callbacks.Callback):
    """Trains until `score` reaches a goal or time runs out. The clock stops while it is scored."""

    def __init__(
        self, score: Callable[[Any], float], goal: float, every: int, limit: float
    ) -> None:
        super().__init__()
        self.score, self.goal, self.every, self.limit = score, goal, every, limit
        self.history: list[tuple[float, float]] = []
        self._steps, self._spent, self._since = 0, 0.0, 0.0

    def on_train_begin(self, logs: Any = None) -> None:
        self._since = time.perf_counter()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self._steps += 1
        if self._steps % self.every == 0:
            self._spent += time.perf_counter() - self._since
            self.history.append((self._spent, self.score(self.model)))
            self.model.stop_training = self.history[-1][1] >= self.goal or self._spent >= self.limit
            self._since = time.perf_counter()
