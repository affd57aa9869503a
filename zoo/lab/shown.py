"""What people were shown: the distinct stimuli behind the rows of their results."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any

from zoo.inputs.tables import Table
from zoo.lab import ids, stimuli
from zoo.lab.responses import Responses
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.recall.model import Model


class Shown:
    """The stimulus in each of `rows` is plain data. `used` has the role of each column read.

    `joins` is whether each probe was taken to test all that was studied since the last test.
    """

    def __init__(self, model: Model, tasks: Tasks, apart: Sequence[Row] | None) -> None:
        self.model, self.tasks, self.apart, self.joins = model, tasks, apart, False
        self.rows, self.names, self.used = list[Row](), list[str](), dict[Any, str]()
        self._places: dict[Any, int] = {}
        plain = model.check(row.stimulus for row in apart or ())
        for row, shown in zip(apart or (), plain, strict=True):
            self._add(row._replace(stimulus=shown))

    def read(self, found: Responses) -> list[int]:
        """Each row's place among the stimuli, or -1 for a mean over them all."""
        table = found.table
        if found.answered is None or found.probes_named:
            return self._named(table)
        recalls = table.cells[: found.recalls]
        items = self._named(dataclasses.replace(table, cells=recalls))
        if self.apart is not None and len(self.rows) == 1:
            return items + [0] * len(found.answered.table.cells)
        # Only an export's rows are surely in order of time.
        trials, self.joins = (
            dict(zip(recalls.index, items, strict=True)) if found.tool else {},
            True,
        )
        joined = functools.cache(self._joined)
        return items + [joined(*x) for x in found.answered.studied_before(found.order, trials)]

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
        rows = [self.rows[item] for item in items]
        [shown] = self.model.check([self.tasks.joined([row.stimulus for row in rows])])
        own = [probe for row in rows for probe in self.tasks.probes(row.stimulus, row)]
        return self._place(Row(shown, {"probes": own}))

    def _place(self, row: Row) -> int:
        return self._places[row.stimulus] if row.stimulus in self._places else self._add(row)

    def _add(self, row: Row) -> int:
        self._places.setdefault(row.stimulus, len(self.rows))
        self.rows.append(row)
        named = (row.get(name) for name in ("file", *self.tasks.notes))
        self.names.append(str(next(filter(None, named), None) or self.tasks.to_cell(row.stimulus)))
        return len(self.rows) - 1
