"""An experiment's stimuli, each with the user's own ids and conditions."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from zoo import rows, tables
from zoo.errors import ZooError
from zoo.sheets import File, Reading, plain
from zoo.tables import Table, blank


class Row(NamedTuple):
    """`items` has any columns for each of its words. Files that it names are in `folder`."""

    stimulus: Any
    columns: Mapping[str, Any] = {}
    folder: Path = Path()
    items: Mapping[str, Mapping[str, Any]] = {}

    def get(self, name: str) -> Any:
        """A cell by its column's plain name, or None if it is empty."""
        found = (v for column, v in self.columns.items() if plain(column) == name)
        return next((value for value in found if not blank(value)), None)


def read(tasks: Any, source: Any, reading: Reading, **options: Any) -> list[Row]:
    """From a file, a DataFrame, or a list of stimuli or of paths."""
    if hasattr(source, "iterrows"):
        return list(tasks.from_table(tables.of(source, reading)))
    if isinstance(source, str | os.PathLike):
        return list(tasks.read(reading.attach(source), **options))
    found: list[Row] = []
    source = rows.listed(source)
    if len(source) > 1 and all(isinstance(x, str) and x.isalpha() for x in source):
        raise ZooError("These are single words. One list of them is [words], in a list of its own.")
    tabled = reading.expected or reading.layout or any(map(_is_file, source))
    for item in reading.attach(source) if tabled else source:
        found += tasks.read(item, **options) if _is_file(item) else [tasks.row(item)]
    return found


def column(table: Table, names: Sequence[str], holds: Callable[[Any], Any]) -> Any:
    """The column of stimuli, which has one of these `names` unless the user has named it."""
    if (found := table.one(names, holds=holds)) is None:
        raise table.error(
            f"there is no column named {' or '.join(names)}. {table.listing} "
            f"Say which holds the stimuli with {tables.settle('columns', names[0], 'NAME')}."
        )
    return found


def in_column(table: Table, name: Any, from_cell: Callable[[Any, Path], Any]) -> Iterator[Row]:
    """The stimulus in each row of a table."""
    for place, record in table.records():
        try:
            if blank(record[name]):
                raise ZooError(f"There is no stimulus in the column {name!r}.")
            stimulus = from_cell(record[name], table.folder)
        except ZooError as error:
            raise ZooError(f"{place}: {error}") from error
        # A file's name is an id too.
        kept = {k: v for k, v in record.items() if k != name or plain(k) == "file"}
        yield Row(stimulus, kept, table.folder)


def _is_file(item: Any) -> bool:
    return isinstance(item, PurePath | File)
