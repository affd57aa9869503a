"""A domain in an experiment: how its stimuli are read, and what is measured of a recall."""

import abc
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from zoo.errors import ZooError
from zoo.inputs import files, tables
from zoo.inputs.sheets import File, Reading
from zoo.lab import stimuli
from zoo.lab.stimuli import Row
from zoo.memory import rows
from zoo.memory.results import Recall, Recalls

if TYPE_CHECKING:
    from pandas import DataFrame

type Corrector = Callable[[Any, Any], tuple[Any, Mapping[str, str]]]
"""From a stimulus and an answer to the answer as it counts, and what was taken for what."""


class Tasks(abc.ABC):
    """`model` is always one of the domain's own, and `shown` a stimulus as plain data."""

    noun: str
    """What one stimulus is called."""
    columns: Sequence[str]
    """The usual headings of a column of stimuli."""
    measures: Sequence[str]
    """The scores that can be fitted to people's. The first is the default."""
    errors: Sequence[str] = ()
    """Further scores, of what was added, which are set beside people's too."""
    notes: Sequence[str] = ()
    """Columns beside a stimulus that its scores read."""
    item: str | None = None
    """The column that only a per-item table has."""

    @property
    def roles(self) -> Sequence[str]:
        """What `columns=` may name in a table of stimuli."""
        return self.columns

    @abc.abstractmethod
    def read(self, path: files.PathLike, **settings: Any) -> Iterable[Row]:
        """The stimuli in a file."""

    @abc.abstractmethod
    def arguments(self, arguments: Sequence[str], **settings: Any) -> list[Any]:
        """The stimuli that the command line gives, in place or in files."""

    @abc.abstractmethod
    def to_cell(self, shown: Any) -> str:
        """A stimulus or an answer as text, which `from_cell` reads."""

    @abc.abstractmethod
    def observed(self, model: Any, row: Row, answer: Any) -> dict[str, float]:
        """The measures and errors of a person's recall. The row's stimulus is plain data."""

    def rows(self, source: Any, reading: Reading, **settings: Any) -> list[Row]:
        """From a file, a DataFrame, or a list of stimuli or of paths."""
        if hasattr(source, "iterrows"):
            return list(self.from_table(tables.of(source, reading)))
        if isinstance(source, str | os.PathLike):
            return list(self.read(reading.attach(source), **settings))
        source, found = rows.listed(source), list[Row]()
        tabled = reading.expected or reading.layout or any(map(_is_file, source))
        for item in reading.attach(source) if tabled else source:
            found += self.read(item, **settings) if _is_file(item) else [self.row(item)]
        return found

    def from_table(self, table: tables.Table) -> Iterable[Row]:
        table.reading.check(self.roles)
        table = table.filtered()
        found = list(stimuli.in_column(table, name := self.column(table), self.from_cell))
        table.announce(f"{files.counted(len(found), self.noun)}, from {name!r}")
        return found

    def column(self, table: tables.Table) -> Any:
        """Which column holds the stimuli."""
        return stimuli.column(table, self.columns, self.holds)

    def holds(self, cell: Any) -> bool:
        """Whether a cell could be a stimulus."""
        return True

    def length(self, cell: Any) -> int:
        """How many items a cell has, if a stimulus can be shown an item at a time."""
        return 0

    def is_part(self, cell: Any) -> bool:
        """Whether a cell could be one such item."""
        return False

    def corrector(self, model: Any, rows: Sequence[Row], typed: bool, exact: bool) -> Corrector:
        """For an experiment's answers. `typed` ones are as a tool stored them, unedited."""
        return lambda shown, answer: (answer, {})

    def row(self, stimulus: Any) -> Row:
        """A stimulus in memory, with any ids that it carries."""
        return Row(stimulus)

    def from_cell(self, cell: Any, folder: Path) -> Any:
        """A stimulus or an answer. A file that the cell names is in `folder`."""
        return cell

    def caution(self, model: Any, shown: Sequence[Any], rows: Sequence[Row]) -> str:
        """What of the stimuli the model cannot take in, if anything."""
        return ""

    def scores(self, model: Any, results: Recalls, rows: Sequence[Row]) -> dict[str, Any]:
        """A simulation's columns, from `recalled` on."""
        made = list(results)
        found = [vars(result.score) for result in made]
        recalled = [self.to_cell(result.answer) for result in made]
        return {"recalled": recalled} | {k: [score[k] for score in found] for k in found[0]}

    def items(self, model: Any, result: Recall, row: Row) -> Iterator[dict[str, Any]]:
        """The rows of one recall in a per-item table."""
        raise ZooError(f"A {self.noun} is scored whole, so it has no per-item form.")

    def probes(self, shown: Any, row: Row) -> list[Any]:
        """What recognition always tests."""
        return [shown]

    def comparable(self, scores: "DataFrame") -> "DataFrame":
        """People's scores, counted as the model's are."""
        return scores

    def joined(self, shown: Sequence[Any]) -> Any:
        """Stimuli that were studied one after another, as one."""
        if len(shown) > 1:
            raise ZooError(f"Each probe's row must say which {self.noun} it tests.")
        return shown[0]

    def is_studied(self, shown: Any, probe: Any) -> bool:
        return bool(shown == probe)

    def probe_arguments(self, arguments: Sequence[str], **settings: Any) -> list[Any]:
        """As `arguments`, for `recognize`."""
        return self.arguments(arguments, **settings)

    def pool(self, source: Any) -> Any:
        """A pool of stimuli, as `rows` takes it."""
        return source

    def singles(self, model: Any, row: Row) -> list[Row]:
        """If a pool of this one stimulus is a pool of its items: each, by its name."""
        return []

    def studied(self, per_item: "DataFrame") -> "DataFrame":
        """The `name` of each studied item in a per-item table, and whether it was `recalled`."""
        raise NotImplementedError

    def from_own_cell(self, cell: Any) -> Any:
        """A stimulus or a probe that `to_cell` wrote."""
        return self.from_cell(cell, Path())


def _is_file(item: Any) -> bool:
    return isinstance(item, PurePath | File)
