"""Which measures a table of people's results has, and each row's scores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from zoo.errors import ZooError
from zoo.inputs.tables import Table, blank, label, settle
from zoo.lab.detection import ANSWERS, RATES
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Corrector, Tasks
from zoo.recall.model import Model

# The measures that are no count of events, and those that run from 0 to 1.
SMOOTH = ("share", "squares", "chamfer")
SHARES = (*SMOOTH, "lure_recalled", *RATES.values())
ALSO_CALLED = {"foil_alarms": ("false_alarms",)}


def known(tasks: Tasks) -> list[str]:
    return [*tasks.measures, *tasks.errors, *RATES.values()]


def needs(tasks: Tasks) -> str:
    return (
        f"It needs a column of {', '.join(known(tasks))}, or what was recalled, or each probe and "
        f"whether it was called old. Name one, as in {settle('columns', 'recalled', 'NAME')}."
    )


@dataclass(frozen=True)
class Columns:
    """Some `measures` have a column of `numbers`, and the rest are scored from the `answers`."""

    measures: list[str]
    numbers: dict[str, Any]
    answers: Any = None

    @classmethod
    def of(cls, table: Table, tasks: Tasks, wanted: Sequence[str]) -> "Columns":
        """One of the domain's scores, as `wanted` if that names it, and whatever else there is."""
        asked = [name for name in wanted if name in tasks.measures]
        main = asked or tasks.measures
        roles = sorted([*main, "recalled"], key=lambda x: table.reading.columns.get(x) is None)
        role, first = next(((x, c) for x in roles if (c := table.one([x])) is not None), ("", None))
        others = [*asked[1:], *tasks.errors, *RATES.values()]
        found = {x: table.one([x, *ALSO_CALLED.get(x, ())]) for x in others}
        numbers = {name: column for name, column in found.items() if column is not None}
        if role != "recalled":
            numbers = {role: first, **numbers} if role else numbers
            return cls(list(numbers), numbers)
        scored = [main[0], *(name for name in others if name not in RATES.values())]
        numbers = {name: numbers[name] for name in RATES.values() if name in numbers}
        return cls([*scored, *numbers], numbers, first)

    @property
    def first(self) -> Any:
        """The column that tells a row with a score from one without."""
        return next(iter(self.numbers.values())) if self.answers is None else self.answers

    def without(self, measure: str) -> "Columns":
        numbers = {name: column for name, column in self.numbers.items() if name != measure}
        return Columns([name for name in self.measures if name != measure], numbers, self.answers)


@dataclass(frozen=True)
class Scorer:
    model: Model
    tasks: Tasks
    columns: Columns
    correct: Corrector
    folder: Path

    def __call__(self, record: dict[Any, Any], rows: Sequence[Row]) -> tuple[dict[str, float], Any]:
        """A row's measures, and the words that counted as others. `rows` are what it was of."""
        found = {k: self._number(record[v], rows, k) for k, v in self.columns.numbers.items()}
        near: Any = {}
        if self.columns.answers is not None:
            answer, near = self._answer(record[self.columns.answers], rows)
            found = self.tasks.observed(self.model, rows[0], answer) | found
        return {measure: found[measure] for measure in self.columns.measures}, near

    def _answer(self, cell: Any, rows: Sequence[Row]) -> Any:
        if len(rows) > 1:
            raise ZooError(
                "To score what was recalled, the row must say which stimulus it was. Name that "
                f"column with {settle('columns', 'item', 'NAME')}."
            )
        if blank(cell) and not (isinstance(cell, str) and not cell):
            raise ZooError("Its recall is missing. Remove the row, or for no recall give ''.")
        return self.correct(rows[0].stimulus, self.tasks.from_cell(cell, self.folder))

    def _number(self, cell: Any, rows: Sequence[Row], measure: str) -> float:
        """A score, which is NaN if its cell is empty."""
        if blank(cell):
            return np.nan
        if measure in SHARES and measure in self.tasks.errors and label(cell) in ANSWERS:
            return ANSWERS[label(cell)]
        text = str(cell).replace(",", ".")
        match = re.fullmatch(r"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(%?)", text)
        number = float(match[1]) / (100 if match[2] else 1) if match else np.nan
        most, kind = 1.0, "from 0 to 1, or have a % sign"
        if measure in self.tasks.errors and measure not in SHARES:
            most, kind = 1e6, "a count"
        elif measure not in SHARES:
            most = max(self.tasks.observed(self.model, x, x.stimulus)[measure] for x in rows)
            kind = f"a count from 0 to {most}"
        if not 0 <= number <= most or (measure not in SHARES and text.endswith("%")):
            raise ZooError(f"{measure} must be {kind}, not {cell!r}.")
        return number
