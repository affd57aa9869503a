"""The scoreboard as one HTML page, with the model's curves drawn over people's."""

import base64
import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import zoo
from zoo.human import cells
from zoo.human.results import Row

if TYPE_CHECKING:
    from zoo.human.scoreboard import Scoreboard

PEOPLE, MODEL = "#555555", "#0072B2"
# Inches, and panels to a line.
WIDTH, HEIGHT, ACROSS = 2.5, 2.1, 4
AXES = {
    "position": "study position",
    "lag": "lag",
    "spacing": "words between showings",
    "seconds": "seconds seen",
    "showings": "earlier showings",
    "associates": "associates studied",
}
RATES = {
    "recalled": "share recalled",
    "first": "recalled first",
    "lags": "conditional probability",
    "old": 'called "old"',
    "share": "share of pieces",
}
TITLES = {"length": "{} words", "gap": "gaps of {:g} s"}


def render(board: "Scoreboard") -> str:
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return jinja2.Template(template, autoescape=True).render(
        board=board, cells=cells, picture=_picture, version=zoo.__version__
    )


def _picture(row: Row) -> str | None:
    """A PNG as a data address. People's curve is drawn even if the model has none."""
    if not row.figure.by or (row.figure.kind == "items" and not row.model):
        return None
    if (points := points_of(row)).empty:
        return None
    figure = _scatter(points) if row.figure.kind == "items" else _curves(row, points)
    figure.savefig(content := io.BytesIO(), format="png", dpi=144)
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"


def points_of(row: Row) -> pd.DataFrame:
    """Each cell of a figure, with people's mean and the model's."""
    if row.people is None:
        return pd.DataFrame()
    return pd.DataFrame(row.people.cells, columns=row.figure.by).assign(
        people=row.people.values,
        margin=row.people.margins or 0.0,
        model=row.model.values if row.model else np.nan,
        refit=row.with_ability.values if row.with_ability else np.nan,
    )


def _curves(row: Row, points: pd.DataFrame) -> Figure:
    """A panel for each value of all but the last tag."""
    *series, along = row.figure.by
    panels = list(points.groupby(series)) if series else [((), points)]
    across = min(len(panels), ACROSS if len(panels) % 3 else 3)
    figure, grid = _grid(across, -(-len(panels) // across))
    for axes, (key, panel) in zip(grid.flat, panels, strict=False):
        if along == "lag":  # There is no lag 0, so the line breaks there.
            panel = panel.set_index(along).reindex(
                range(panel[along].min(), panel[along].max() + 1)
            )
            panel = panel.reset_index()
        x, people, margin = panel[along], panel["people"], panel["margin"]
        axes.fill_between(x, people - margin, people + margin, color=PEOPLE, alpha=0.2, lw=0)
        axes.plot(x, people, "o-", color=PEOPLE, ms=3, lw=1, label="people")
        if row.model:
            axes.plot(x, panel["model"], color=MODEL, label="model")
        if row.with_ability:
            axes.plot(x, panel["refit"], "--", color=MODEL, lw=1, label="with ability")
        names = (
            TITLES.get(tag, "{}").format(value) for tag, value in zip(series, key, strict=True)
        )
        axes.set_title(", ".join(names).replace("_", " "), size=9)
        axes.set_xlabel(AXES[along], size=8)
        axes.locator_params(axis="x", integer=True, nbins=6)
    grid[0, 0].set_ylim(bottom=0)
    grid[0, 0].legend(frameon=False, fontsize=7)
    for axes in grid[:, 0]:
        axes.set_ylabel(RATES[row.figure.measure], size=8)
    return figure


def _scatter(points: pd.DataFrame) -> Figure:
    figure, [[axes]] = _grid(1, 1)
    many = len(points) > 100
    axes.plot(
        points["people"], points["model"], "o", color=MODEL, ms=2 if many else 4, alpha=0.5, mew=0
    )
    axes.set_xlabel("people", size=8)
    axes.set_ylabel("model", size=8)
    return figure


def _grid(across: int, down: int) -> tuple[Figure, Any]:
    figure = Figure(figsize=(0.4 + WIDTH * across, HEIGHT * down), layout="constrained")
    grid = figure.subplots(down, across, sharey=True, squeeze=False)
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
    return figure, grid
