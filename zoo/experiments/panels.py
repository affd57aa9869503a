"""A panel of the paper: its figure, its table, and its claims with a test of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from zoo.lab import reports

# Okabe and Ito's colours, each with a marker of its own.
STYLES = [
    {"color": colour, "marker": marker}
    for colour, marker in [("#0072B2", "o"), ("#D55E00", "s"), ("#555555", "^")]
]
LEAST_STIMULI = 5


@dataclass(frozen=True)
class Claim:
    """It holds if each of some means over stimuli is above zero, with its whole 95% interval."""

    claim: str
    test: str
    result: str
    passed: bool | None

    @classmethod
    def of(cls, claim: str, test: str, *differences: Any) -> "Claim":
        """Each of `differences` has a value for each stimulus, or NaN where it was not measured."""
        columns = [np.asarray(values, float) for values in differences]
        columns = [values[~np.isnan(values)] for values in columns]
        if (count := min(map(len, columns), default=0)) < LEAST_STIMULI:
            return cls(claim, test, "Too few stimuli.", None)
        found = [(values.mean(), *reports.interval(values)) for values in columns]
        result = ", ".join("{:.3f} ({:.3f} to {:.3f})".format(*each) for each in found)
        passed = all(low > 0 for _, low, _ in found)
        return cls(claim, test, f"{result}; {count:,} stimuli", passed)


@dataclass(frozen=True)
class Panel:
    name: str
    caption: str
    figure: Figure
    table: pd.DataFrame
    claims: Sequence[Claim]
    # Whether its stimuli are ours, and so no evidence for or against the paper.
    illustration: bool = False

    def verdict(self, claim: Claim) -> str:
        if self.illustration:
            return "illustration"
        return {True: "holds", False: "does not hold", None: "not tested"}[claim.passed]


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
    axes.figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return pd.concat(tables, ignore_index=True)


def by_stimulus(table: pd.DataFrame, value: str, across: str = "beta") -> pd.DataFrame:
    """The mean over subjects in a `simulate` table, as (stimuli, `across`)."""
    return table.groupby(["item", across])[value].mean().unstack()
