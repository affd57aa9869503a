"""What people recalled, read from a table and matched with its stimuli."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from zoo import delays, domains, tables
from zoo.errors import ZooError
from zoo.lab import design, stimuli
from zoo.lab.stimuli import Row, blank
from zoo.model import Model

_PERSON = re.compile(r"(participant|subject|subj|person|ppt|pp)_?(id|no|nr|number)?")
_KEY = re.compile(r"(id|key_id|file)|(item|list|lure|stim|stimulus|board)_?(id|name|no|number)?")
_GROUP = re.compile(r"delay|cond|group|retention|interval|participant|subject")
_SUMMARY = re.compile(r"(?i)mean|average|median|total|sum|sd|stdev|std|se|sem")
_SHARES = ("share", "squares", "chamfer")

Record = dict[str, Any]


@dataclass(frozen=True)
class Observations:
    """`values`, `people` and `items` have an entry for each row of `groups`.

    An item is a place in `stimuli`, or -1 for a mean over them all. `options` are those that the
    table's columns set.
    """

    measure: str
    stimuli: list[Any]
    options: Mapping[str, Any]
    unused: list[str]
    groups: pd.DataFrame
    values: np.ndarray
    people: np.ndarray
    items: np.ndarray


def read(
    model: Model, table: Any, source: Any, by: Sequence[str] | None, measure: str | None
) -> Observations:
    tasks = domains.part(model.config.domain, "tasks")
    found = stimuli.records(table, (*tasks.MEASURES, "recalled"))
    if not found:
        raise ZooError("The table has no rows.")
    records = {where: {tables.plain(str(k)): v for k, v in row.items()} for where, row in found}
    cells = pd.DataFrame(records.values(), list(records), dtype=object)
    measure = measure or next((name for name in tasks.MEASURES if name in cells), tasks.MEASURES[0])
    scored = measure if measure in cells else "recalled"
    if measure not in tasks.MEASURES or scored not in cells:
        raise ZooError(
            f"The table needs a column of {', '.join(tasks.MEASURES)}, or what was recalled."
        )
    person = next(filter(_PERSON.fullmatch, cells), None)
    columns = _grouping(cells, by, person)

    folder = Path(table).expanduser().parent if isinstance(table, str | os.PathLike) else Path()
    if source is None:
        key = next((name for name in tasks.COLUMNS if name in cells), None)
        if key is None:
            raise ZooError(
                f"Give the stimuli: a column {tasks.COLUMNS[0]!r}, or stimuli= (--stimuli)."
            )
        shown = model.plain(stimuli.from_record(tasks, r, at, folder).stimulus for at, r in found)
        places = {plain: place for place, plain in enumerate(dict.fromkeys(shown))}
        distinct, items = list(places), [places[plain] for plain in shown]
        model.check(shown)
    else:
        rows = stimuli.read(tasks, source)
        distinct, (key, items) = model.check(row.stimulus for row in rows), _matched(cells, rows)

    values = []
    for (where, record), item in zip(records.items(), items, strict=True):
        try:
            _check_labels(record, columns, person)
            shown = distinct if item < 0 else [distinct[item]]
            values.append(_value(model, tasks, record.get(scored), measure, scored, shown, folder))
        except ZooError as error:
            raise ZooError(f"{where}: {error}") from error
    groups = pd.DataFrame({name: _labels(cells[name]) for name in columns}, range(len(cells)))
    people = pd.factorize(cells[person].map(_id))[0] if person else np.arange(len(cells))
    repeated = groups.assign(_who=people, _what=items).duplicated()
    if scored == "recalled" and repeated.any():
        raise ZooError(
            f"{cells.index[repeated.argmax()]} repeats a participant and stimulus. "
            "Put each whole recall in one cell, and name any other condition in by= (--by)."
        )
    if not (kept := ~np.isnan(values)).any():
        raise ZooError(f"The column {measure!r} is empty.")
    options = _options(cells, model)
    unused = [name for name in cells if name not in (scored, person, key, *columns, *options)]
    arrays = (np.array(column)[kept] for column in (values, people, items))
    return Observations(
        measure, distinct, options, unused, groups[kept].reset_index(drop=True), *arrays
    )


def _grouping(cells: pd.DataFrame, by: Sequence[str] | None, person: str | None) -> list[str]:
    """The columns to fit by. Pooling over one that looks like a condition must be asked for."""
    if by is not None:
        columns = [person if person and _PERSON.fullmatch(n) else n for n in map(tables.plain, by)]
        for name in set(columns) - set(cells):
            raise ZooError(f"The table has no column {name!r}. It has: {', '.join(cells)}.")
        return columns
    columns = [name for name in ("condition", "delay") if name in cells]
    for name in filter(_GROUP.search, cells):
        if name not in (*columns, person) and cells[name].map(str).nunique() > 1:
            raise ZooError(
                f"Is the column {name!r} one to fit by? Rename it condition, delay (with units in "
                "its cells) or participant, or say what to fit by with by= (--by)."
            )
    return columns


def _options(cells: pd.DataFrame, model: Model) -> dict[str, Any]:
    options = {}
    for name in model.options.keys() & set(cells):
        first, *others = {design.setting(cell) for cell in cells[name]}
        if others:
            raise ZooError(f"The column {name!r} varies. Calibrate each of its values apart.")
        options[name] = first
    return options


def _check_labels(record: Record, columns: list[str], person: str | None) -> None:
    for name in [*columns, *filter(None, [person])]:
        if blank(record.get(name)):
            raise ZooError(f"Its {name} is empty.")
    if _SUMMARY.fullmatch(first := str(record[person] if person else next(iter(record.values())))):
        raise ZooError(f"{first!r} looks like a summary of the other rows. Remove it.")
    if "delay" in columns:
        delays.seconds(record["delay"])


def _value(
    model: Model, tasks: Any, cell: Any, measure: str, scored: str, shown: list[Any], folder: Path
) -> float:
    """A row's measure, which is NaN if its score is empty."""
    if scored == "recalled":
        if len(shown) > 1:
            raise ZooError("To score what was recalled, the row must say which stimulus it was.")
        if blank(cell) and cell != "":
            raise ZooError("Its recall is missing. Remove the row, or for no recall give ''.")
        return float(tasks.observed(model, shown[0], tasks.from_cell(cell, folder))[measure])
    if blank(cell):
        return np.nan
    text = str(int(cell) if isinstance(cell, bool) else cell).replace(",", ".")
    match = re.fullmatch(r"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(%?)", text)
    number = float(match[1]) / (100 if match[2] else 1) if match else np.nan
    # A count cannot pass that of a perfect recall.
    perfect = 0 if measure in _SHARES else max(tasks.observed(model, x, x)[measure] for x in shown)
    if not 0 <= number <= (perfect or 1) or (perfect and text.endswith("%")):
        kind = f"a count from 0 to {perfect}" if perfect else "from 0 to 1, or have a % sign"
        raise ZooError(f"{measure} must be {kind}, not {cell!r}.")
    return number


def _labels(column: pd.Series) -> list[Any]:
    """A column, with one spelling for cells that differ only in case or in a delay's units."""
    first: dict[Any, Any] = {}
    same: Any = delays.seconds if column.name == "delay" else _id
    return [first.setdefault(same(value), value) for value in column]


def _matched(cells: pd.DataFrame, rows: list[Row]) -> tuple[str | None, list[int]]:
    """The column that says which stimulus each record is of, and each one's place."""
    theirs = {tables.plain(str(name)) for name in rows[0].columns} if rows else set()
    ids = {name: [_id(row.get(name)) for row in rows] for name in sorted(theirs)}
    ids.setdefault("item", [str(place) for place in range(len(rows))])
    keys = list(filter(_KEY.fullmatch, cells))
    for key in keys:
        wanted = cells[key].map(_id)
        # Numbers could match any column by chance, so they must be under the same name.
        for name in ids.keys() & {key} or (() if wanted.str.isdecimal().all() else ids):
            places = {value: place for place, value in enumerate(ids[name])}
            if len(places) == len(rows) and set(wanted) <= places.keys():
                return key, [places[value] for value in wanted]
    if keys:
        raise ZooError(
            f"The stimuli need a column {keys[0]!r} with a different value for each, and with "
            "every value that the observations have."
        )
    return None, [-1] * len(cells)


def _id(value: Any) -> str:
    return str(value).strip().casefold().removesuffix(".0")
