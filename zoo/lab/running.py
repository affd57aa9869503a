"""A plan's trials, run a piece at a time, here or by an executor, under a progress bar."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future

import numpy as np
import pandas as pd
from rich.console import Console
from rich.progress import Progress

from zoo.errors import ZooError
from zoo.lab import stimuli
from zoo.lab.plan import Plan, Trials

# Pieces that an executor has at once. Finished ones wait in memory for their turn.
AHEAD = 64


def pieces(
    plan: Plan,
    count: int,
    trials: Callable[[np.ndarray], Trials],
    progress: bool,
    executor: Executor | None = None,
) -> Iterator[pd.DataFrame]:
    """The rows of `count` trials, in order. `trials` says which they are, from their numbers."""
    if not (executor is None or hasattr(executor, "submit")):
        raise ZooError(f"executor must be a concurrent.futures.Executor, not {executor!r:.60}.")
    if count * plan.recalls > 10 * len(plan.stimuli):
        plan.model.check(plan.shown)  # It costs a pass, which is worth it before long work.
    size = plan.piece
    parts = (trials(np.arange(at, min(at + size, count))) for at in range(0, count, size))
    made = map(plan.run, parts) if executor is None else _submitted(executor, plan, parts)
    with stimuli.naming(plan.model, plan.shown):
        yield from tracked(made, -(-count // size), progress)


def tracked[T](steps: Iterable[T], count: int, progress: bool) -> Iterator[T]:
    """Under a progress bar, in a terminal or a notebook."""
    quiet = not (count and progress and (sys.stderr.isatty() or "ipykernel" in sys.modules))
    with Progress(console=Console(stderr=True), disable=quiet, transient=True) as bar:
        yield from bar.track(steps, count, description="Simulating")


def _submitted(executor: Executor, plan: Plan, parts: Iterable[Trials]) -> Iterator[pd.DataFrame]:
    """`Executor.map` would submit them all at once."""
    waiting = deque[Future[pd.DataFrame]]()
    try:
        for trials in parts:
            waiting.append(executor.submit(Plan.run, plan.for_only(trials), trials))
            if len(waiting) == AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()
