"""How well `zoo.calibrate` recovers known values, and how often its 95% intervals cover them."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
import typer

import zoo
from benchmarks import subjects
from zoo.lab.plan import tasks_of
from zoo.terminal import printing

POOL, FOILS = 36, 8
# Participants and items in an experiment.
SIZES = {"small": (6, 8), "large": (60, 8)}
# Experiments that share one call, and so its items and its simulated subjects.
TOGETHER = 25


class Case(NamedTuple):
    """The true values of what is fitted. With a criterion, people are tested on recognition too."""

    model: str
    truth: dict[str, float]


CASES = {
    "chess": Case("chess", {"beta": 0.5}),
    "sketch": Case("sketch", {"beta": 0.06}),
    "beta": Case("text", {"beta": 0.45}),
    "ability": Case("text", {"ability": -1.0}),
    "recall": Case("text", {"beta": 0.45, "ability": 0.5}),
    "all": Case("text", {"beta": 0.35, "ability": -0.5, "criterion": 0.5}),
}


def main(
    data: Path,
    cases: Annotated[list[str] | None, typer.Argument(help=", ".join(CASES))] = None,
    size: Annotated[list[str] | None, typer.Option(help=" or ".join(SIZES))] = None,
    experiments: int = 200,
    seed: int = 0,
) -> None:
    """Each experiment has its own participants. Each call draws its items from a pool."""
    for name, chosen in itertools.product(cases or CASES, size or SIZES):
        calls = range(seed, seed + experiments // TOGETHER)
        fits = pd.concat(fitted(CASES[name], data, *SIZES[chosen], call) for call in calls)
        title = "{}: {} experiments of {} participants × {} items"
        printing.table(title.format(name, len(fits), *SIZES[chosen]), [*summary(CASES[name], fits)])


def fitted(case: Case, data: Path, people: int, items: int, seed: int) -> pd.DataFrame:
    model, rng = zoo.load(case.model), np.random.default_rng(seed)
    pool, tests = _pool(model, data), {"recall": dict[str, Any](case.truth)}
    if (criterion := tests["recall"].pop("criterion", None)) is not None:
        foils = list(zoo.text.drm_lists())[-FOILS:]
        tests["recognition"] = tests["recall"] | {"criterion": criterion, "probes": foils}
    columns, parts = ["subject", "id", "probe", "old", *tasks_of(model).errors], []
    pool = [pool[place] for place in rng.permutation(POOL)[:items]]
    for experiment, who in enumerate(rng.integers(2**31, size=TOGETHER).tolist()):
        for settings in tests.values():
            made = model.simulate(pool, subjects=people, seed=who, **settings)
            made = made.assign(id=made["item"]).filter([*columns, tasks_of(model).measures[0]])
            parts.append(made.assign(condition=experiment))
    observed = pd.concat(parts)
    stimuli = pd.DataFrame({"id": range(items), "stimulus": model.plain(pool)})
    if tasks_of(model).notes:
        stimuli["lure"] = [words.lure for words in pool]
    return zoo.calibrate(model, observed, stimuli=stimuli, fit=list(case.truth), seed=seed).table


def summary(case: Case, fits: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for name, truth in case.truth.items():
        low, high = fits[f"{name}_low"], fits[f"{name}_high"]
        yield {
            "parameter": name,
            "true": truth,
            "median": float(fits[name].median()),
            "median interval": f"{low.median():.3g} to {high.median():.3g}",
            "covered": float(((low <= truth) & (truth <= high)).mean()),
            "called a misfit": float(fits["note"].str.contains("misses").mean()),
        }


def _pool(model: zoo.Model, data: Path) -> list[Any]:
    if model.config.domain == "text":
        return list(zoo.text.drm_lists().values())[:POOL]
    return list(subjects.SUBJECTS[model.config.domain](data).stimuli[::200][:POOL])


if __name__ == "__main__":
    typer.run(main)
