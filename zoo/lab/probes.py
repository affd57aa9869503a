"""Tests of recognition: their probes, and the rows of a table in which people answered them."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from zoo.errors import ZooError
from zoo.inputs import exports
from zoo.inputs.tables import Table, blank, settle
from zoo.lab import detection
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.recall.model import Model

if TYPE_CHECKING:
    from pandas import DataFrame

ROLES = ("probe", "old", "kind")


def kinds_of(
    model: Model, tasks: Tasks, row: Row, shown: Any, foils: Sequence[Any]
) -> dict[Any, str]:
    """The stimulus's own probes, those in its `probes` cell, and the foils, each with its kind."""
    listed = row.get("probes") or ()
    if isinstance(listed, str):
        parts = map(str.strip, re.split("[;|]" if "[" in listed else "[;|,]", listed))
        listed = [tasks.from_cell(part, row.folder) for part in parts if part]
    found = dict.fromkeys(model.plain([*tasks.probes(shown, row), *listed], as_probes=True), "lure")
    found |= {foil: "foil" for foil in foils if foil not in found}
    return {x: "target" if tasks.is_studied(shown, x) else kind for x, kind in found.items()}


@dataclass(frozen=True)
class Answered:
    """A table's rows of probes, and their columns. `kind` may be None."""

    table: Table
    probe: Any
    old: Any
    kind: Any

    @classmethod
    def split(cls, table: Table) -> tuple[Table, "Answered | None"]:
        """The other rows, and any of these that `where` keeps."""
        probe, old, kind = (table.one([role]) for role in ROLES)
        if probe is None or old is None:
            if given := table.reading.columns.keys() & {"probe", "old"}:
                [lacking] = {"probe", "old"} - {given.pop()}
                raise table.error(
                    f"name the other column too: {settle('columns', lacking, 'NAME')}."
                )
            return table, None
        is_other = table.cells[probe].map(blank).astype(bool)
        rest, own = (
            dataclasses.replace(table, cells=table.cells[x]) for x in (is_other, ~is_other)
        )
        own = own.filtered()
        return rest, None if own.cells.empty else cls(own, probe, old, kind)

    def names_stimuli(self, column: Any, tool: str | None) -> bool:
        """Whether the column says what was studied. In an export it may only show the probe."""
        cells = self.table.cells
        if column is None or all(map(blank, cells[column])):
            return False
        pairs = zip(cells[self.probe], cells[column], strict=True)
        return not (tool and all(str(probe).lower() in str(cell).lower() for probe, cell in pairs))

    def check_direction(self, rates: "DataFrame") -> None:
        """A button's number is 0 for the first, which is often "old"."""
        both = rates.reindex(columns=["hits", "foil_alarms"])
        (hits, alarms), errors = both.mean(), both.sem()
        if alarms - hits > 3 * (errors**2).sum(skipna=False) ** 0.5 and both.count().min() > 4:
            raise self.table.error(
                f"{self.old!r} calls {alarms:.0%} of the foils old, and only {hits:.0%} of what "
                "was studied. It must be 1 or yes for old, and 0 or no for new."
            )

    def studied_before(self, order: Sequence[str], trials: dict[str, int]) -> Iterator[list[int]]:
        """For each probe, the stimuli of its file's `trials` since the test before.

        `order` has the places of an export's rows, which are in order of time.
        """
        since, tested = defaultdict[str, list[int]](list), set[str]()
        for place in order:
            file = exports.file_of(place)
            if place in trials:
                since[file] = [*since[file] * (file not in tested), trials[place]]
                tested.discard(file)
            elif place in self.table.cells.index:
                if not since[file]:
                    raise ZooError(
                        f"{place}: what was studied before this probe? Put it in the row, or give "
                        "stimuli= (--stimuli) and, if there are several, each probe's id."
                    )
                tested.add(file)
                yield since[file]

    def read(
        self, model: Model, tasks: Tasks, rows: Sequence[Row]
    ) -> Iterator[tuple[Any, str, float]]:
        """Each probe, the rate that it counts toward, and the answer. `rows` were studied."""
        table, own = self.table, dict[int, dict[Any, str]]()
        olds = detection.answers(table, self.old)
        stated = [None] * len(rows) if self.kind is None else detection.kinds(table, self.kind)
        for (place, cell), row, old, said in zip(
            table.cells[self.probe].items(), rows, olds, stated, strict=True
        ):
            try:
                shown = tasks.from_cell(exports.on_screen(cell), table.folder)
                [probe] = model.plain([shown], as_probes=True)
            except ZooError as error:
                raise ZooError(f"{place}: {error}") from error
            if id(row) not in own:
                own[id(row)] = kinds_of(model, tasks, row, row.stimulus, ())
            is_target = tasks.is_studied(row.stimulus, probe)
            if said is not None and is_target != (said == "target"):
                raise ZooError(
                    f"{place}: {cell!r:.60} is a {said}, but it is "
                    f"{'in' if is_target else 'not in'} what was studied."
                )
            kind = said or ("target" if is_target else own[id(row)].get(probe, "foil"))
            yield probe, detection.RATES[kind], old
