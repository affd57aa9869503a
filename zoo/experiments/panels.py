"""A panel of the paper: its figure, its table and its claims."""

import itertools
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from zoo.experiments.claims import Claim
from zoo.lab import reports

# Okabe and Ito's colours, each with a marker of its own.
STYLES = [
    {"color": colour, "marker": marker}
    for colour, marker in [("#0072B2", "o"), ("#D55E00", "s"), ("#555555", "^")]
]
# The limits of an axis of shares, with room for a marker at 0 or 1.
SHARES = (-0.02, 1.02)


@dataclass(frozen=True)
class Panel:
    name: str
    caption: str
    figure: Figure
    table: pd.DataFrame
    claims: Sequence[Claim]


@dataclass(frozen=True)
class Part:
    """A domain's panels, what their verdicts rest on, and how its model is not the paper's."""

    title: str
    basis: str
    differences: str
    panels: Iterable[Panel]


def source(data: Any) -> str:
    """A name for the user's data that gives away none of their folders."""
    named = isinstance(data, str | os.PathLike) and Path(data).name
    return named or "the data given"


def plot(xlabel: str, ylabel: str, **settings: Any) -> tuple[Figure, Any]:
    figure = Figure((5.6, 3.7), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=xlabel, ylabel=ylabel, **settings)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def summary(by_stimulus: pd.DataFrame, series: str) -> pd.DataFrame:
    """A row for each column: its mean over stimuli, with half the 95% interval."""
    columns = {x: values.dropna().to_numpy(float) for x, values in by_stimulus.items()}
    rows = [(series, x, v.mean(), reports.margin(v), len(v)) for x, v in columns.items() if len(v)]
    return pd.DataFrame(
        rows, columns=["series", by_stimulus.columns.name, "mean", "margin", "stimuli"]
    )


def lines(axes: Any, **series: pd.DataFrame) -> pd.DataFrame:
    """Draw each (stimuli, x) table as a line with error bars, and return what was drawn."""
    tables = [summary(table, name) for name, table in series.items()]
    for name, table, style in zip(series, tables, STYLES, strict=False):
        axes.errorbar(
            table.iloc[:, 1],
            table["mean"],
            table["margin"],
            label=name,
            markersize=4,
            capsize=2,
            **style,
        )
    axes.legend(frameon=False)
    return pd.concat(tables, ignore_index=True)


def bars(axes: Any, **series: pd.DataFrame) -> pd.DataFrame:
    """As `lines`, with a group of bars for each column."""
    tables, width = [summary(table, name) for name, table in series.items()], 0.8 / len(series)
    groups = list(next(iter(series.values())))
    for place, (name, table) in enumerate(zip(series, tables, strict=True)):
        x = (
            np.array([groups.index(group) for group in table.iloc[:, 1]])
            + (place + 0.5) * width
            - 0.4
        )
        look = {"color": STYLES[place]["color"], "hatch": "///" * place, "edgecolor": "white"}
        axes.bar(x, table["mean"], width, yerr=table["margin"], label=name, capsize=3, **look)
    axes.set_xticks(range(len(groups)), groups)
    if len(series) > 1:
        axes.figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return pd.concat(tables, ignore_index=True)


def by_stimulus(table: pd.DataFrame, value: str, across: str = "beta") -> pd.DataFrame:
    """The mean over subjects in a `simulate` table, as (stimuli, `across`)."""
    return table.groupby(["item", across])[value].mean().unstack()


def steps(table: pd.DataFrame, label: str) -> dict[str, pd.Series]:
    """Each column less the one before it, under `label` filled in with the two columns' names."""
    return {label.format(a, b): table[b] - table[a] for a, b in itertools.pairwise(table.columns)}
