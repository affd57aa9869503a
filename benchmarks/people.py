"""The manual's scores of people, as a page and a picture: `python -m benchmarks.people`."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from zoo import human
from zoo.human.page import AXES, MODEL, PEOPLE, RATES, points_of
from zoo.human.results import UNITS, Result

DOCS = Path(__file__).parents[1] / "docs"
_OPENING = """\
# Compared with people

The shipped word model and chess players in each study. A model's figure is its own level, a curve's
error (RMSE) or the correlation over items (r), with its 95% interval. After a / is the figure with
the group's ability fitted. The [scoreboard](scoreboard.md#reading-a-row) explains the columns, and
[Figures](figures.md#beside-people) says what was fitted.

`python -m benchmarks.people` writes this page, the README's picture and
[scores.csv](scores.csv), which is `zoo score -o scores.csv`. [scores-nvdm.csv](scores-nvdm.csv) has
the paper's word model, from `zoo score text-nvdm --scale 0.25`.
"""
_COLUMNS = ("figure", "part", "people", "model", "ceiling", "best rival")


def page() -> str:
    lines = [_OPENING]
    for name, rows in pd.read_csv(DOCS / "scores.csv").groupby("study", sort=False):
        study = human.studies()[name]
        lines += [f"## {study.title}\n", f"{study.procedure}\n", _line(_COLUMNS)]
        lines += [_line(["---"] * len(_COLUMNS)), *map(_line, map(_cells, rows.itertuples())), ""]
        lines += dict.fromkeys(f"{figure.remark}\n" for figure in study.figures if figure.remark)
    return "\n".join(lines)


def picture(result: Result) -> Figure:
    """A study's held-out people, under the model with nothing fitted to them."""
    rows = {row.figure.name: row for row in result.rows if row.part == "held out"}
    figure = Figure((9, 2.9), layout="constrained")
    *curves, words = figure.subplots(1, 3)
    titles = {"serial position": "Which positions", "lag-CRP": "What comes next"}
    for axes, (name, title) in zip(curves, titles.items(), strict=True):
        along, points = rows[name].figure.by[-1], points_of(rows[name])
        for _, line in points.groupby(["length", points[along] > 0]):
            axes.plot(line[along], line["people"], "o", color=PEOPLE, ms=3)
            axes.plot(line[along], line["model"], color=MODEL)
        axes.set(title=title, xlabel=AXES[along], ylabel=RATES[rows[name].figure.measure])
        axes.set_ylim(bottom=0)
        axes.locator_params(axis="x", integer=True, nbins=6)
    curves[0].legend(["people", "model"], frameon=False, loc="lower right")
    points = points_of(rows["per-word recall"])
    words.plot(points["model"], points["people"], "o", color=MODEL, ms=3, alpha=0.5, mew=0)
    title = f"Which words (r = {points['model'].corr(points['people']):.2f})"
    words.set(title=title, xlabel="recall by the model", ylabel="recall by people")
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def main() -> None:
    board = human.score()
    board.save(DOCS / "scores.csv", overwrite=True)
    (DOCS / "people.md").write_text(page(), encoding="utf-8")
    [pazdera] = (result for result in board.results if result.study.name == "pazdera")
    picture(pazdera).savefig(DOCS / "people.png", dpi=130)


def _cells(row: Any) -> Iterator[str]:
    yield from (row.figure, row.part, _numbers(row.people))
    if isinstance(row.cannot_express, str):
        yield f"cannot express {row.cannot_express}"
    else:
        interval = f"({_numbers(row.low)} to {_numbers(row.high)})"
        fitted = f" / {_numbers(row.with_ability)}" * (not math.isnan(row.with_ability))
        yield f"{UNITS.get(row.kind, '')} {_numbers(row.value)} {interval}{fitted}".lstrip()
    yield _numbers(row.ceiling)
    rival = _numbers(row.rival_value, row.rival_with_ability)
    yield rival and f"{row.rival} {rival}"


def _numbers(*values: float) -> str:
    return " / ".join(f"{value:.3f}" for value in values if not math.isnan(value))


def _line(cells: Any) -> str:
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
