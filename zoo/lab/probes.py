"""Tests of recognition: their probes, and the rows of a table in which people answered them."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from zoo.errors import ZooError
from zoo.inputs import exports
from zoo.inputs.sheets import plain
from zoo.inputs.tables import Table, blank, settle
from zoo.lab import detection
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.recall.model import Model

if TYPE_CHECKING:
    from pandas import DataFrame

    from zoo.lab.shown import Shown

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


class Testing(NamedTuple):
    """What the user says of recognition: docs/calibration.md has `final_test` and `old_code`."""

    foils: Sequence[Any] = ()
    final_test: bool | None = None
    old_code: Any = None


@dataclass(frozen=True)
class Answered:
    """A table's rows of probes, and their columns. `kind` may be None."""

    table: Table
    probe: Any
    old: Any
    kind: Any
    old_code: Any

    @classmethod
    def split(cls, table: Table, tasks: Tasks, old_code: Any) -> tuple[Table, "Answered | None"]:
        """The other rows, and any of these that `where` keeps."""
        probe, old, kind = (table.one([role]) for role in ROLES)
        if probe is None or old is None:
            if table.all(["probe", "old"])[1]:
                lacking = "probe" if probe is None else "old"
                raise table.error(
                    f"name the other column too: {settle('columns', lacking, 'NAME')}."
                )
            return table, None
        is_other = table.cells[probe].map(blank).astype(bool)
        if probe in table.all(tasks.columns)[0] or plain(probe) in tasks.columns:
            # The column shows what was studied too, so a probe is a row with a key press or a word.
            is_other |= table.cells[old].map(lambda x: blank(x) or exports.fields(x) is not None)
        rest, own = (
            dataclasses.replace(table, cells=table.cells[x]) for x in (is_other, ~is_other)
        )
        own = own.filtered()
        return rest, None if own.cells.empty else cls(own, probe, old, kind, old_code)

    def names_stimuli(self, column: Any, tool: str | None) -> bool:
        """Whether the column says what was studied. In an export it may only show the probe."""
        cells = self.table.cells
        if column in (None, self.probe) or all(map(blank, cells[column])):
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
                "was studied. Say which answer means old with old_code= (--old-code)."
            )

    def studied_before(
        self, order: Mapping[str, Any], trials: dict[str, int]
    ) -> Iterator[list[int]]:
        """For each probe, the stimuli of its session's `trials` since the test before.

        `order` has the session of each of an export's rows, which are in order of time.
        """
        since, tested = defaultdict[Any, list[int]](list), set[Any]()
        for place, session in order.items():
            if place in trials:
                since[session] = [*since[session] * (session not in tested), trials[place]]
                tested.discard(session)
            elif place in self.table.cells.index:
                if not since[session]:
                    raise ZooError(
                        f"{place}: what was studied before this probe? Put it in the row, or give "
                        "stimuli= (--stimuli) with each probe's id, or with final_test=True "
                        "(--final-test) if one test followed them all."
                    )
                tested.add(session)
                yield since[session]

    def read(self, shown: "Shown", items: Sequence[int]) -> Iterator[tuple[Any, str, float]]:
        """Each probe, the rate that it counts toward, and the answer. `items` were studied."""
        table, model, tasks = self.table, shown.model, shown.tasks
        olds = detection.answers(table, self.old, self.old_code)
        stated = [None] * len(items) if self.kind is None else detection.kinds(table, self.kind)
        for (place, cell), item, old, said in zip(
            table.cells[self.probe].items(), items, olds, stated, strict=True
        ):
            try:
                given = tasks.from_cell(exports.on_screen(cell), table.folder)
                [probe] = model.plain([given], as_probes=True)
            except ZooError as error:
                raise ZooError(f"{place}: {error}") from error
            found = shown.kind(item, probe)
            is_target = found == "target"
            if said is not None and is_target != (said == "target"):
                raise ZooError(
                    f"{place}: {cell!r:.60} is a {said}, but it is "
                    f"{'in' if is_target else 'not in'} what was studied."
                )
            yield probe, detection.RATES[said or found], old
