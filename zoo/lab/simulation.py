"""`simulate`: stimuli × β × subjects, as a tidy table in memory or in a file."""

import functools
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from zoo.inputs import checks, files
from zoo.lab import running, saving
from zoo.lab.plan import Plan, Test, Trials, read
from zoo.memory import seeds
from zoo.recall.model import Model

# For a table in memory, and for one in a file.
MAX_RECALLS, MAX_WRITTEN = 20_000_000, 10**10


def simulate(
    model: Model,
    source: Any,
    *,
    subjects: int = 1,
    seed: int | None = None,
    per_item: bool = False,
    probes: Any = None,
    criterion: float | None = None,
    output: files.PathLike | None = None,
    overwrite: bool = False,
    executor: Executor | None = None,
    progress: bool = True,
    **options: Any,
) -> pd.DataFrame | int:
    """See `Model.simulate`."""
    if output is not None:
        saving.check(output := Path(output).expanduser(), overwrite, source)
    rows, reading = read(model, source, options)
    plan = Plan.of(model, rows, reading, Test.of(model, per_item, criterion, probes), options)
    each = len(plan.groups) * checks.whole("subjects", subjects, 1)
    what = "Stimuli × settings × ages × subjects" + " (without output=)" * (output is None)
    most = MAX_RECALLS if output is None else MAX_WRITTEN
    checks.whole(what, len(rows) * each * plan.recalls, 1, most)
    plan.warn()
    # A person keeps one seed for all the stimuli.
    fresh = 1 if model.has_people else len(rows)
    root = int(seeds.one(seed)[0])

    def trials(numbers: np.ndarray) -> Trials:
        item, subject = np.divmod(numbers, each)
        group, within = np.divmod(subject, subjects)
        places = (group * fresh + item % fresh) * subjects + within
        return Trials(item, subject, seeds.at(root, places), group)

    made = running.pieces(plan, len(rows) * each, trials, progress, executor)
    dressed = functools.partial(_dressed, *plan.about())
    if output is None:
        return dressed(pd.concat(made, ignore_index=True))
    return saving.stream(made, dressed, output, overwrite)


def _dressed(theirs: pd.DataFrame, last: pd.DataFrame, made: pd.DataFrame) -> pd.DataFrame:
    """After the user's columns, and with the provenance last."""
    theirs = theirs.rename(columns=lambda c: f"input_{c}" if c in made or c in last else c)
    before, after = (about.iloc[made["item"]].set_axis(made.index) for about in (theirs, last))
    return pd.concat([before, made, after], axis=1)
