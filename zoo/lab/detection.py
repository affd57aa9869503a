"""`zoo.roc`: recognition as it is reported, with rates, d′, the ROC and the zROC."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich.text import Text
from scipy import stats

from zoo.errors import ZooError
from zoo.inputs import checks, tables
from zoo.inputs.sheets import Reading, plain
from zoo.inputs.tables import Table, blank, label, settle
from zoo.lab import plots, saving
from zoo.lab.saving import Tabled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# What the share of each kind of probe that is called old is named.
RATES = {"target": "hits", "lure": "lure_alarms", "foil": "foil_alarms"}
# The most points on a curve, and the rates between which they count toward the zROC's line.
POINTS, INNER = 40, (0.01, 0.99)
ANSWERS = dict.fromkeys(["1", "true", "yes", "y", "old"], 1.0)
ANSWERS |= dict.fromkeys(["0", "false", "no", "n", "new"], 0.0)
_NEEDS = (
    "It needs a column kind (target, lure or foil) and a column old (1 or 0), as simulate gives "
    f"with probes=. Name one, as in {settle('columns', 'old', 'NAME')}."
)


@dataclass(frozen=True, repr=False)
class Detection(Tabled):
    """`table` has a row for each group and kind of new probe. `curves` has their ROCs' points."""

    table: pd.DataFrame
    curves: pd.DataFrame
    by: list[Any]
    unanswered: int

    def to_dict(self) -> dict[str, Any]:
        made = {"groups": saving.records(self.table), "curves": saving.records(self.curves)}
        return {"by": self.by, "unanswered": self.unanswered, **made}

    def __rich__(self) -> Text:
        return Text(f"{plots.as_text(self.table)}\n{self._footer()}")

    def figure(self) -> "Figure":
        picture, (roc, zroc) = plots.panels(2, self._footer())
        roc.set(xlabel="false alarms", ylabel="hits", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        zroc.set(xlabel="z of false alarms", ylabel="z of hits")
        keys = [*self.by, "against"]
        curves = dict(list(self.curves.groupby(keys, dropna=False)))
        for key, row in self.table.groupby(keys, sort=False, dropna=False):
            name = ", ".join([*map("{} {}".format, self.by, key), f"{key[-1]}s"])
            [dot] = roc.plot(row["false_alarms"], row["hits"], "o", label=plots.inert(name))
            if (curve := curves.get(key)) is not None:
                x, y = (np.r_[1, curve[rate], 0] for rate in ("false_alarms", "hits"))
                roc.plot(x, y, color=dot.get_color())
                zroc.plot(curve["z_false_alarms"], curve["z_hits"], ".-", color=dot.get_color())
        for axes in (roc, zroc):
            axes.axline((0, 0), slope=1, color="#bbbbbb", linewidth=1)
        if len(self.table) <= plots.NAMED:
            roc.legend(frameon=False, fontsize=8, loc="lower right")
        return picture

    def _footer(self) -> str:
        return (
            "Each group's trials are pooled. d′ and c add half a trial to each count."
            + f" Left out: {self.unanswered:,} with no answer." * bool(self.unanswered)
        )


def roc(
    table: Any, *, by: str | Sequence[str] | None = None, old_code: Any = None, **reading: Any
) -> Detection:
    """Report a test of recognition, by a model or by people.

    Args:
        table: A DataFrame or a file, with a row for each probe: its `kind` (target, lure or foil),
            whether it was called `old`, and for the curves its `evidence`, such as a rating.
        by: The columns whose groups are reported apart. By default, a simulation's settings.
        old_code: The answer that means old, such as a key, if it is not 1 or yes.
        **reading: `columns`, `where` and `sheet`: see docs/tables.md.
    """
    how = Reading.only(reading)
    how.check(["kind", "old", "evidence"])
    read = tables.read(table, re.compile("kind|old"), how, _NEEDS).filtered()
    trials = _trials(read, old_code)
    names = _settings(read) if by is None else list(map(read.column, checks.several(by)))
    answered = trials["old"].notna()
    keys = [read.cells[name].to_numpy()[answered] for name in names] or np.zeros(answered.sum())
    rows, curves = list[dict[str, Any]](), list[dict[str, Any]]()
    for key, group in trials[answered].groupby(keys, sort=False, dropna=False):
        about = dict(zip(names, key if names else (), strict=True))
        for row, points in _compared(group):
            rows.append(about | row)
            curves += [about | {"against": row["against"]} | point for point in points]
    if not rows:
        raise read.error("no group has answers both to targets and to lures or foils.")
    columns = [*names, "against", "criterion", "hits", "false_alarms", "z_hits", "z_false_alarms"]
    made = pd.DataFrame(rows), pd.DataFrame(curves, columns=columns)
    return Detection(*made, names, int((~answered).sum()))


def kinds(table: Table, name: Any) -> pd.Series:
    meant = _column(table, name, lambda x: RATES[label(x)] and label(x), "target, lure or foil")
    for place in table.cells.index[meant.isna()][:1]:
        raise ZooError(f"{place}: {name} must be target, lure or foil, and is empty.")
    return meant


def answers(table: Table, name: Any, old_code: Any) -> pd.Series:
    """1 for old, 0 for new, and NaN for no answer, which PsychoPy writes as None."""
    meanings, wanted = ANSWERS, "1 or 0, yes or no, or old or new (or say old_code=, --old-code)"
    if old_code is not None:
        codes = {label(cell) for cell in table.cells[name].unique() if not blank(cell)} - {"none"}
        if label(old_code) not in codes or len(codes) > 2:
            raise table.error(
                f"{name!r} must hold {old_code!r} for old and one code for new, and holds: "
                f"{', '.join(sorted(codes)):.100}."
            )
        meanings = {code: float(code == label(old_code)) for code in codes}
    return _column(table, name, lambda x: (meanings | {"none": np.nan})[label(x)], wanted)


def _column(table: Table, name: Any, read: Callable[[Any], Any], wanted: str) -> pd.Series:
    cells, meant = table.cells[name], {}
    for cell in cells.unique():
        try:
            meant[cell] = np.nan if blank(cell) else read(cell)
        except (KeyError, ValueError):
            place = cells.index[cells.map(str) == str(cell)][0]
            raise ZooError(f"{place}: {name} must be {wanted}, not {cell!r}.") from None
    return pd.Series(cells.map(meant).to_numpy())


def _trials(table: Table, old_code: Any) -> pd.DataFrame:
    kind, old, evidence = (table.one([role]) for role in ("kind", "old", "evidence"))
    if kind is None or old is None:
        raise table.error(f"{table.listing} {_NEEDS}")
    trials = pd.DataFrame({"kind": kinds(table, kind), "old": answers(table, old, old_code)})
    trials["evidence"] = np.nan
    if evidence is not None:
        trials["evidence"] = _column(table, evidence, _finite, "a finite number")
        means = trials.groupby("old")["evidence"].mean()
        if len(means) == 2 and means[1] <= means[0]:
            raise table.error(f"{evidence!r} must be higher for what is called old, and is not.")
    return trials


def _finite(cell: Any) -> float:
    return float(np.asarray_chkfinite(float(str(cell).replace(",", "."))))


def _settings(table: Table) -> list[Any]:
    """Those of a simulation's settings that vary. Its table has them between these two columns."""
    names = list(map(plain, table.cells))
    if not {"subject", "bits"} <= set(names):
        return []
    settings = table.cells.iloc[:, names.index("subject") + 1 : names.index("bits")]
    return [name for name, cells in settings.items() if cells.nunique(dropna=False) > 1]


def _compared(group: pd.DataFrame) -> Iterator[tuple[dict[str, Any], list[dict[str, Any]]]]:
    """Targets against lures, and against foils: the figures, and the ROC's points."""
    targets = group[group["kind"] == "target"]
    for against in ("lure", "foil"):
        new = group[group["kind"] == against]
        if targets.empty or new.empty:
            continue
        # Hautus (1995): a rate of 0 or 1 would have no z.
        z = stats.norm.ppf([(x["old"].sum() + 0.5) / (len(x) + 1) for x in (targets, new)])
        row: dict[str, Any] = {"against": against, "targets": len(targets), "new": len(new)}
        row |= {"hits": targets["old"].mean(), "false_alarms": new["old"].mean()}
        row |= {"d_prime": z[0] - z[1], "c": -z.mean(), "auc": np.nan, "z_slope": np.nan}
        old, other = (x["evidence"].dropna().to_numpy() for x in (targets, new))
        if not (len(old) and len(other)):
            yield row, []
            continue
        points = _points(old, other)
        row["auc"] = stats.mannwhitneyu(old, other).statistic / len(old) / len(other)
        inner = points[
            points[["hits", "false_alarms"]].apply(lambda x: x.between(*INNER)).all(axis=1)
        ]
        if inner["false_alarms"].nunique() > 1:
            row["z_slope"] = stats.linregress(inner["z_false_alarms"], inner["z_hits"]).slope
        yield row, points.to_dict("records")


def _points(old: np.ndarray, new: np.ndarray) -> pd.DataFrame:
    """The rates above each rating, or above evenly spaced quantiles of each kind's evidence."""
    criteria = np.unique(np.r_[old, new])[:-1]
    if len(criteria) > POINTS:
        shares = np.linspace(*INNER, POINTS // 2)
        criteria = np.unique([np.quantile(x, shares, method="lower") for x in (old, new)])
    rates = {"hits": old, "false_alarms": new}
    rates = {name: stats.ecdf(x).sf.evaluate(criteria) for name, x in rates.items()}
    zs = {f"z_{name}": stats.norm.ppf(np.where(x % 1, x, np.nan)) for name, x in rates.items()}
    return pd.DataFrame({"criterion": criteria, **rates, **zs})
