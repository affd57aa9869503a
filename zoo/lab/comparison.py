"""A calibration's three tables: a row for each group, for each of its measures, and each item."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from zoo.lab import scores
from zoo.lab.estimation import Estimate, Mean
from zoo.lab.grid import Box
from zoo.lab.observations import Observations
from zoo.lab.plan import tasks_of
from zoo.lab.search import PARAMETERS, Found
from zoo.recall.model import Model

# What it means that people are beyond the low and the high end of a parameter.
_BEYOND = {
    "beta": ("better than the model at its smallest β", "worse than the model at its largest β"),
    "ability": ("worse than the model at its least able", "better than the model at its ablest"),
    "criterion": ("more yeses than the model gives", "fewer yeses than the model gives"),
}
# An item with fewer rows than this is mostly noise, and so is a correlation over fewer items.
FEWEST_ROWS, FEWEST_ITEMS = 3, 5


def tables(
    model: Model,
    seen: Observations,
    groups: Sequence[np.ndarray],
    found: Found,
    fitted: Sequence[str],
    free: Sequence[str],
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    probed = dict(zip(seen.clusters.tolist(), seen.probes, strict=True))
    names = {
        key: seen.names[key] if probe is None else tasks_of(model).to_cell(probe)
        for key, probe in probed.items()
        if key >= 0
    }
    table, measures, items = [], [], []
    for rows, estimate, means in zip(groups, found.estimates, found.means, strict=True):
        labels = dict(seen.groups.iloc[rows[0]])
        first = _interval("observed", fitted[0], means.get(fitted[0]))
        sizes = {"participants": len(set(seen.people[rows])), "rows": len(rows)}
        table.append(
            labels | sizes | first | _estimates(estimate, means, found.limits, fitted, free)
        )
        for name, mean in means.items():
            each = _items(seen, rows, name, mean)
            measures.append(
                {**labels, "measure": name, "rows": int((~np.isnan(mean.expected)).sum())}
                | _interval("people", name, mean)
                | {"model": _possible(name, mean.model)}
                | {"fitted": name in fitted, "misfit": _misses(mean)}
                | {"item_r": _correlation(each.dropna())}
            )
            item = each.index.to_series().astype("Int64")
            about = {
                "measure": name,
                "item": item.mask(item >= len(seen.rows)),
                "name": item.map(names),
            }
            items.append(pd.DataFrame(labels | about, each.index).join(each))
    return pd.DataFrame(table), pd.DataFrame(measures), pd.concat(items, ignore_index=True)


def _estimates(
    estimate: Estimate,
    means: dict[str, Mean],
    limits: Box,
    fitted: Sequence[str],
    free: Sequence[str],
) -> dict[str, Any]:
    values = np.c_[estimate.best, estimate.ends]
    # A group that had no test of recognition has a criterion of no width.
    values[estimate.ends[:, 0] == estimate.ends[:, 1]] = np.nan
    values[0] = np.exp(values[0])
    found = {name: values[PARAMETERS.index(name)] for name in free}
    found["bits"] = np.array(estimate.bits)

    reached = (estimate.ends == limits) & (np.diff(estimate.ends) > 0)
    lead = PARAMETERS.index(free[0])
    end = np.where(reached[lead], abs(estimate.best[lead] - limits[lead]), np.inf).argmin()
    beyond = estimate.beyond and reached[lead].any()
    alone = all(np.isnan(mean.margin) for mean in means.values())
    for each in found.values():
        each[[beyond, alone, alone]] = np.nan
    off = [name for name, mean in means.items() if name in fitted and _misses(mean)]
    notes = {
        _BEYOND[free[0]][end]: beyond,
        "one row gives no interval": alone,
        f"the model misses {', '.join(off) or 'these measures together'}": estimate.misfits,
        "the interval runs past the model's range": reached.any(),
    }
    columns = {
        name + part: float(value)
        for name, each in found.items()
        for part, value in zip(("", "_low", "_high"), each, strict=True)
    }
    return columns | {"note": next((note for note, holds in notes.items() if holds), "")}


def _interval(column: str, measure: str, mean: Mean | None) -> dict[str, float]:
    value, margin = (mean.people, mean.margin) if mean else (np.nan, np.nan)
    low, high = _possible(measure, [value - margin, value + margin])
    return {column: float(value), f"{column}_low": float(low), f"{column}_high": float(high)}


def _possible(measure: str, values: Any) -> Any:
    """Within the measure's range, which a margin or a spline between abilities may pass."""
    return np.clip(values, 0, 1 if measure in scores.SHARES else None)


def _misses(mean: Mean) -> bool:
    return bool(abs(mean.people - mean.model) > mean.tolerance)


def _items(seen: Observations, rows: np.ndarray, measure: str, mean: Mean) -> pd.DataFrame:
    """By cluster. `z` is the miss, over the standard error of that many of the group's trials."""
    both = {
        "people": seen.scores[measure].to_numpy()[rows],
        "model": _possible(measure, mean.expected),
    }
    trials = pd.DataFrame(both, seen.clusters[rows]).dropna()
    each = trials[trials.index >= 0].groupby(level=0)
    found = each.mean().assign(rows=each.size())[["rows", "people", "model"]]
    varies = max(trials["people"].std(), (trials["people"] - trials["model"]).std())
    error = varies / np.sqrt(found["rows"])
    enough = (found["rows"] >= FEWEST_ROWS) & (error > 0)
    return found.assign(z=(found["people"] - found["model"]) / error.where(enough))


def _correlation(items: pd.DataFrame) -> float:
    varied = len(items) >= FEWEST_ITEMS and (items[["people", "model"]].nunique() > 1).all()
    return float(items["people"].corr(items["model"])) if varied else np.nan
