"""What people were shown: the distinct stimuli behind the rows of their results."""

import dataclasses
import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from zoo.inputs.tables import Table
from zoo.lab import ids, stimuli
from zoo.lab.detection import RATES
from zoo.lab.probes import kinds_of
from zoo.lab.responses import Responses
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.recall.model import Model

type Items = list[int]


class Shown:
    """The stimulus in each of `rows` is plain data. `used` has the role of each column read.

    The first `pool` of them were shown by themselves, and any others are several end to end.
    """

    def __init__(self, model: Model, tasks: Tasks, apart: Sequence[Row] | None) -> None:
        self.model, self.tasks, self.apart, self.pool = model, tasks, apart, 0
        self.rows, self.names, self.used = list[Row](), list[str](), dict[Any, str]()
        self._places, self._joins = dict[Any, int](), dict[tuple[int, ...], int]()
        plain = model.check(row.stimulus for row in apart or ())
        for row, shown in zip(apart or (), plain, strict=True):
            self._add(row._replace(stimulus=shown))

    def read(self, found: Responses, people: np.ndarray, final: bool | None) -> tuple[Items, Items]:
        """What each row's recall is of, and its recognition. -1 is a mean over the pool."""
        table, named = found.table, None if found.probes_named else found.recalls
        items = self._named(dataclasses.replace(table, cells=table.cells[:named]))
        self.pool, rates = len(self.rows), found.columns.numbers.keys() & RATES.values()
        rest = len(people) - len(items)
        if not (rates or rest):
            return items, items
        if final is None and rates and -1 in items and self.pool > 1:
            raise table.error(
                "were its rates from one test after all the stimuli, or a test after each? Say "
                "final_test=True (--final-test) or final_test=False (--test-each)."
            )
        if final or (self.apart is not None and self.pool == 1):
            tested = self._final(items, people, table)
        elif found.answered and rest:
            # Only an export's rows are surely in order of time.
            trials = dict(zip(table.cells.index, items, strict=False)) if found.tool else {}
            before = found.answered.studied_before(found.order, trials)
            tested = items + [self._joined(*some) for some in before]
        else:
            tested = items
        return items + tested[len(items) :], tested

    def kind(self, item: int, probe: Any) -> str:
        """A lure is that of the stimulus, or of one that is part of it."""
        shown = self.rows[item].stimulus
        if self.tasks.is_studied(shown, probe):
            return "target"
        parts = (self.rows[other].stimulus for other in self._lures.get(probe, ()))
        return "lure" if any(self.tasks.is_studied(shown, part) for part in parts) else "foil"

    @functools.cached_property
    def _lures(self) -> dict[Any, list[int]]:
        """The stimuli that each probe is a lure of."""
        found = defaultdict[Any, list[int]](list)
        for item, row in enumerate(self.rows):
            for probe, kind in kinds_of(self.model, self.tasks, row, row.stimulus, ()).items():
                found[probe] += [item] * (kind == "lure")
        return found

    def _final(self, items: Items, people: np.ndarray, table: Table) -> Items:
        """For each row, all that its participant's rows name, or else the whole pool."""
        own = defaultdict[int, dict[int, None]](dict)
        for person, item in zip(people, items, strict=False):
            own[person] |= dict.fromkeys([item] if item >= 0 else range(self.pool))
        if not self.pool:
            raise table.error(
                "what was studied for the final test? Give it as stimuli= (--stimuli)."
            )
        return [self._joined(*own[person] or range(self.pool)) for person in people]

    def _named(self, table: Table) -> list[int]:
        if table.cells.empty:
            return []
        if self.apart is not None:
            key, items = ids.matched(table, list(self.apart))
            if key is not None:
                self.used[key] = "stimuli"
                for item, name in zip(items, table.cells[key], strict=True):
                    self.names[item] = str(name)
            # Rows that hold their own stimuli are not means over the others.
            if key is not None or not table.all(self.tasks.columns)[0]:
                return items
            self.rows, self.names, self._places = [], [], {}
        key = stimuli.column(table, self.tasks.columns, self.tasks.holds)
        notes = {role: name for role in self.tasks.notes if (name := table.one([role])) is not None}
        self.used |= {key: "stimuli"} | {name: f"{role}s" for role, name in notes.items()}
        rows = list(stimuli.in_column(table, key, self.tasks.from_cell))
        shown, items = self.model.plain(row.stimulus for row in rows), []
        for row, each in zip(rows, shown, strict=True):
            own = {role: row.columns[name] for role, name in notes.items()}
            items.append(self._place(Row(each, own | {"file": row.get("file")}, row.folder)))
        with stimuli.naming(self.model, shown):
            self.model.check(row.stimulus for row in self.rows)
        return items

    def _joined(self, *items: int) -> int:
        """Some stimuli as one, whose test has all their lures."""
        if items not in self._joins:
            rows = [self.rows[item] for item in items]
            [shown] = self.model.check([self.tasks.joined([row.stimulus for row in rows])])
            own = [probe for row in rows for probe in self.tasks.probes(row.stimulus, row)]
            self._joins[items] = self._place(Row(shown, {"probes": own}))
        return self._joins[items]

    def _place(self, row: Row) -> int:
        return self._places[row.stimulus] if row.stimulus in self._places else self._add(row)

    def _add(self, row: Row) -> int:
        self._places.setdefault(row.stimulus, len(self.rows))
        self.rows.append(row)
        named = (row.get(name) for name in ("file", *self.tasks.notes))
        self.names.append(str(next(filter(None, named), None) or self.tasks.to_cell(row.stimulus)))
        return len(self.rows) - 1
