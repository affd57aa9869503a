"""An experiment's stimuli, each with the user's own ids and conditions."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from zoo.errors import ZooError
from zoo.inputs import tables
from zoo.inputs.sheets import plain
from zoo.inputs.tables import Table, blank
from zoo.recall.model import Model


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


@contextlib.contextmanager
def naming(model: Model, shown: list[Any]) -> Iterator[None]:
    """Name a bad stimulus by its row among them all, and not among those that were run."""
    try:
        yield
    except ZooError:
        model.check(shown)
        raise
