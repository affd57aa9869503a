"""`zoo.choose`: what a model expects of each stimulus in a pool, and sets matched on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich.text import Text
from scipy import optimize, stats

from zoo import loading
from zoo.errors import ZooError
from zoo.inputs import checks, files
from zoo.inputs.sheets import Reading
from zoo.lab import measuring, plots, running, saving
from zoo.lab.plan import Plan, Test, Trials, read, tasks_of
from zoo.lab.saving import Tabled
from zoo.lab.stimuli import Row
from zoo.memory import seeds
from zoo.memory.results import described
from zoo.recall.model import Model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TRIALS, MOST_SETS = 5_000_000, 1000
# The length of the random lists in which single items are studied.
LENGTH = 16
# Passes over the pool, and what a set's variance counts for beside its mean.
ROUNDS, SPREAD = 5, 0.3


@dataclass(frozen=True, repr=False)
class Choice(Tabled):
    """`table` has each stimulus's `set`, from 1, and each measure with its `_low` and `_high`."""

    table: pd.DataFrame
    measures: list[str]
    provenance: Mapping[str, Any]

    @property
    def sets(self) -> pd.DataFrame:
        """Each set's size, and the mean and standard deviation of its stimuli."""
        groups = self.table.groupby("set")
        both = groups[self.measures].agg(["mean", "std"])
        both.columns = [name + "_sd" * (what == "std") for name, what in both.columns]
        return pd.concat([groups.size().rename("stimuli"), both], axis=1).reset_index()

    def to_dict(self) -> dict[str, Any]:
        made = {"sets": saving.records(self.sets), "stimuli": saving.records(self.table)}
        return {**self.provenance, "measures": self.measures, **made}

    def __rich__(self) -> Text:
        table = self.table.sort_values("set", kind="stable").drop(columns=["model", "weights"])
        return Text(f"{plots.as_text(table)}\n\n{plots.as_text(self.sets)}\n{self._footer()}")

    def figure(self) -> "Figure":
        picture, row = plots.panels(len(self.measures), self._footer())
        for axes, name in zip(row, self.measures, strict=True):
            table = self.table.dropna(subset="set").astype({"set": int})
            places = table["set"] + 0.7 * table.groupby("set")[name].rank("first", pct=True) - 0.35
            axes.vlines(places, table[f"{name}_low"], table[f"{name}_high"], "#cccccc", lw=1)
            axes.plot(places, table[name], ".", color=plots.BLUE)
            means = table.groupby("set")[name].mean()
            axes.hlines(means, means.index - 0.4, means.index + 0.4, "black")
            axes.set(xlabel="set", ylabel=name)
            axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        return picture

    def _footer(self) -> str:
        about, lacking = self.provenance, int(self.table["set"].isna().sum())
        return (
            f"{about['model']}, {about['subjects']:,} subjects, seed {about['seed']}"
            f"{described(about['settings'])}. The 95% intervals are of the simulation's noise "
            "alone, not of the model's error about people."
            + f" In no set, for lack of a score: {lacking:,}."
            * bool(lacking)
        )


def choose(
    model: Model | files.PathLike,
    pool: Any,
    *,
    sets: int = 1,
    measure: str | Sequence[str] | None = None,
    subjects: int = 200,
    seed: int | None = 0,
    progress: bool = True,
    **options: Any,
) -> Choice:
    """Predict how well each stimulus in a pool is remembered, and split it into matched sets.

    Args:
        model: A model, or anything that `load` takes.
        pool: Stimuli, as for `simulate`. One list of words is a pool of single words.
        sets: How many sets to make.
        measure: One or more scores of `simulate`'s, or of `hits`, `lure_alarms` and `foil_alarms`.
        subjects: How many study each stimulus.
        seed: Fixes them.
        progress: Whether to show a progress bar.
        **options: One value of any other setting of `simulate`.
    """
    model = model if isinstance(model, Model) else loading.load(model)
    tasks, root = tasks_of(model), int(seeds.one(seed)[0])
    checks.whole("sets", sets, 1, MOST_SETS)
    checks.whole("subjects", subjects, 10)
    measures = list(dict.fromkeys(checks.several(measure)))
    test = measuring.test_for(model, measures or tasks.measures[:1], options)
    rows, reading = read(model, tasks.pool(pool), options)
    if any(map(checks.is_flat, options.values())) or "between" in options:
        raise ZooError("Choose stimuli at one value of each setting.")
    singles = tasks.singles(model, rows[0]) if len(rows) == 1 else []
    checks.whole("Stimuli × subjects", len(singles or rows) * subjects, 1, MOST_TRIALS)
    if singles and measures not in ([], ["recalled"]):
        raise ZooError("The one measure of single items is recalled.")
    if singles:
        measures = ["recalled"]
        about, scores = _of_singles(model, singles, subjects, root, progress, options)
    else:
        measures = measures or [tasks.measures[0]]
        plan = Plan.of(model, rows, reading, test, options)
        item, subject = np.divmod(np.arange(len(rows) * subjects), subjects)
        parts = _run(plan, item, subject, root, progress)
        about, scores = plan.about(), measuring.by_trial(parts, measures)

    theirs, last = about
    found = pd.concat([_estimates(scores[name]) for name in measures], axis=1).reindex(last.index)
    known = found[measures].dropna()
    checks.whole("For the stimuli that have a score, sets", sets, 1, len(known))
    found.insert(0, "set", pd.Series(matched(known.to_numpy(), sets) + 1, known.index, "Int64"))
    theirs = theirs.rename(columns=lambda c: f"input_{c}" if c in found or c in last else c)
    provenance = measuring.provenance(model, root, options, test) | {"subjects": subjects}
    return Choice(pd.concat([theirs, found, last], axis=1), measures, provenance)


def matched(values: np.ndarray, sets: int) -> np.ndarray:
    """Each row's set, from 0, such that the sets have like means and spreads in every column.

    Rows that are next in rank go to different sets, each where it best evens out the sums.
    """
    scaled = np.nan_to_num(stats.zscore(values)) if np.ptp(values, axis=0).any() else 0 * values
    features = np.c_[scaled, SPREAD * (scaled**2 - (scaled**2).mean(axis=0))]
    order = np.argsort(scaled[:, 0], kind="stable")
    chosen, sums = np.full(len(values), -1), np.zeros((sets + 1, features.shape[1]))
    for rows in np.split(order, range(sets, len(order), sets)) * ROUNDS:
        sums[chosen[rows]] -= features[rows]
        _, chosen[rows] = optimize.linear_sum_assignment(features[rows] @ sums[:sets].T)
        sums[chosen[rows]] += features[rows]
    return chosen


def _run(
    plan: Plan, item: np.ndarray, subject: np.ndarray, root: int, progress: bool
) -> Iterator[pd.DataFrame]:
    plan.warn()
    seed = seeds.at(root, subject if plan.model.has_people else np.arange(len(item)))
    every = Trials(item, subject, seed, np.zeros_like(item))
    return running.pieces(plan, len(item), every.at, progress)


def _of_singles(
    model: Model, singles: Sequence[Row], subjects: int, root: int, progress: bool, options: Any
) -> tuple[tuple[pd.DataFrame, pd.DataFrame], pd.DataFrame]:
    """Each subject studies every item, in lists that are dealt anew. The last is filled up."""
    tasks, rng = tasks_of(model), np.random.default_rng(root)
    names = np.array([row.stimulus for row in singles], object)
    length = min(LENGTH, len(names))
    shape = -(-len(names) // length), length
    dealt = np.vstack([np.resize(rng.permutation(names), shape) for _ in range(subjects)])
    plan = Plan.of(model, list(map(Row, dealt.tolist())), Reading(), Test(per_item=True), options)
    numbers, places = np.arange(len(dealt)), {name: place for place, name in enumerate(names)}
    parts = _run(plan, numbers, numbers // shape[0], root, progress)
    studied = pd.concat(tasks.studied(made).assign(subject=made["subject"]) for made in parts)
    scores = studied.groupby([studied["name"].map(places).rename("item"), "subject"])
    last = pd.DataFrame({"stimulus": names, "model": model.name, "weights": model.config.weights})
    theirs = pd.DataFrame([row.columns for row in singles], last.index)
    return (theirs, last), scores[["recalled"]].first()


def _estimates(scores: pd.Series) -> pd.DataFrame:
    """Each item's mean and its 95% interval, which for a yes or no is Jeffreys's."""
    groups = scores.dropna().groupby("item")
    mean, count = groups.mean(), groups.count()
    if scores.dropna().isin([0, 1]).all():
        low, high = stats.beta.interval(0.95, mean * count + 0.5, (1 - mean) * count + 0.5)
    else:
        reach = stats.t.ppf(0.975, count - 1) * groups.sem()
        low, high = ((mean + x).clip(scores.min(), scores.max()) for x in (-reach, reach))
    ends = {
        f"{scores.name}_low": np.minimum(low, mean),
        f"{scores.name}_high": np.maximum(high, mean),
    }
    return pd.DataFrame({scores.name: mean, **ends})
