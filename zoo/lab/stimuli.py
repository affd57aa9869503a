"""An experiment's stimuli, each with the user's own ids and conditions."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from zoo import files, rows, tables
from zoo.errors import ZooError

_BLANK = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NaT")


class Row(NamedTuple):
    """`items` has any columns for each of its words. Files that it names are in `folder`."""

    stimulus: Any
    columns: Mapping[str, Any] = {}
    folder: Path = Path()
    items: Mapping[str, Mapping[str, Any]] = {}

    def get(self, name: str) -> Any:
        """A cell by its column's plain name, or None if it is empty."""
        found = (v for column, v in self.columns.items() if tables.plain(str(column)) == name)
        return next((value for value in found if not blank(value)), None)


def blank(value: Any) -> bool:
    """Whether a cell is empty, as a spreadsheet, R or pandas says so."""
    scalar = not hasattr(value, "__len__") or isinstance(value, str)
    return value is None or (scalar and str(value).strip() in _BLANK)


def read(tasks: Any, source: Any, **options: Any) -> list[Row]:
    """From a file, a DataFrame with a stimulus to a row, or a list of stimuli or of paths."""
    if isinstance(source, str | os.PathLike):
        return list(tasks.read(source, **options))
    if hasattr(source, "iterrows"):
        if grouped := getattr(tasks, "group", lambda table: None)(source):
            return list(grouped)
        return [from_record(tasks, record, where) for where, record in records(source, ())]
    found: list[Row] = []
    source = rows.listed(source)
    if len(source) > 1 and all(isinstance(x, str) and x.isalpha() for x in source):
        raise ZooError("These are single words. One list of them is [words], in a list of its own.")
    for item in source:
        found += tasks.read(item, **options) if isinstance(item, PurePath) else [tasks.row(item)]
    return found


def records(table: Any, wanted: tuple[str, ...]) -> list[tuple[str, dict[str, Any]]]:
    """A CSV file's or DataFrame's rows, each with its place. A header has a `wanted` column."""
    if isinstance(table, str | os.PathLike):
        if files.suffix(table) in (".xlsx", ".xls", ".ods"):
            raise ZooError(f"{table} is a workbook. Save it as CSV, in UTF-8.")
        return [
            (f"{name}, line {line}", record)
            for name, lines in files.texts(table, tables.SUFFIXES)
            for line, record in tables.records(name, files.within_limit(name, lines), wanted)
        ]
    if hasattr(table, "iterrows"):
        table = (table.reset_index() if any(table.index.names) else table).to_dict("records")
    listed = rows.listed(table)
    if not all(isinstance(record, Mapping) for record in listed):
        raise ZooError("A table is a CSV file, a DataFrame, or a list of dictionaries.")
    return [(f"Row {number} (counting from 0)", dict(r)) for number, r in enumerate(listed)]


def from_record(tasks: Any, record: Mapping[str, Any], where: str, folder: Path = Path()) -> Row:
    """The stimulus in a table's row. A file that it names is looked for in `folder`."""
    names = [name for name in record if tables.plain(str(name)) in tasks.COLUMNS]
    names.sort(key=lambda name: tasks.COLUMNS.index(tables.plain(name)))
    if not names or blank(record[names[0]]):
        raise ZooError(f"{where} has no stimulus in a column named {' or '.join(tasks.COLUMNS)}.")
    try:
        stimulus = tasks.from_cell(record[names[0]], folder)
    except ZooError as error:
        raise ZooError(f"{where}: {error}") from error
    # A file's name is an id too.
    kept = {k: v for k, v in record.items() if k != names[0] or tables.plain(k) == "file"}
    return Row(stimulus, kept, folder)


def from_csv(tasks: Any, path: files.PathLike) -> list[Row]:
    folder = Path(path).expanduser().parent
    return [from_record(tasks, r, where, folder) for where, r in records(path, tasks.COLUMNS)]
