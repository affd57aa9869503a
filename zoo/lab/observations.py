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
from zoo.lab import stimuli
from zoo.lab.stimuli import Row, cell
from zoo.model import Model

_PEOPLE = ("participant", "participant_id", "subject", "subject_id")
_KEYS = ("id", "item", "list", "lure", "key_id", "file")
_SHARES = ("share", "squares")


@dataclass(frozen=True)
class Observations:
    """`values`, `people` and `items` have an entry for each row of `groups`.

    An item is a place in `stimuli`, or -1 for a mean over them all.
    """

    measure: str
    stimuli: list[Any]
    groups: pd.DataFrame
    values: np.ndarray
    people: np.ndarray
    items: np.ndarray


def read(
    model: Model, table: Any, source: Any, by: Sequence[str] | None, measure: str | None
) -> Observations:
    tasks = domains.part(model.config.domain, "tasks")
    records = stimuli.records(table, (*tasks.MEASURES, "recalled"))
    names = {tables.plain(str(name)) for _, record in records for name in record}
    if not records:
        raise ZooError("The table has no rows.")
    measure = measure or next((name for name in tasks.MEASURES if name in names), tasks.MEASURES[0])
    if measure not in tasks.MEASURES or not names & {measure, "recalled"}:
        raise ZooError(
            f"The table needs a column of {', '.join(tasks.MEASURES)}, or what was recalled."
        )
    by = (
        [name for name in ("condition", "delay") if name in names]
        if by is None
        else [*map(tables.plain, by)]
    )
    for name in set(by) - names:
        raise ZooError(
            f"The table has no column {name!r} to fit by. It has: {', '.join(sorted(names))}."
        )
    for name in names & set(model.options):
        if len({str(cell(record, name)) for _, record in records}) > 1:
            raise ZooError(f"The column {name!r} varies. Calibrate each of its values apart.")

    folder = Path(table).expanduser().parent if isinstance(table, str | os.PathLike) else Path()
    if source is None:
        if not names & set(tasks.COLUMNS):
            raise ZooError(
                f"Give the stimuli: a column {tasks.COLUMNS[0]!r}, or stimuli= (--stimuli)."
            )
        shown = model.check(
            stimuli.from_record(tasks, r, where, folder).stimulus for where, r in records
        )
        places = {plain: place for place, plain in enumerate(dict.fromkeys(shown))}
        distinct, items = list(places), [places[plain] for plain in shown]
    else:
        rows = stimuli.read(tasks, source)
        distinct, items = model.check(row.stimulus for row in rows), _matched(records, rows, names)

    values = []
    for (where, record), item in zip(records, items, strict=True):
        try:
            if measure in names:
                values.append(_number(cell(record, measure), measure))
            elif item < 0:
                raise ZooError(
                    "To score what was recalled, the row must say which stimulus it was."
                )
            else:
                answer = cell(record, "recalled")
                values.append(
                    tasks.observed(distinct[item], "" if answer is None else answer)[measure]
                )
            for name in by:
                if cell(record, name) is None:
                    raise ZooError(f"Its {name} is empty.")
            if "delay" in by:
                delays.seconds(cell(record, "delay"))
        except ZooError as error:
            raise ZooError(f"{where}: {error}") from error
    groups = pd.DataFrame({name: _labels(records, name) for name in by}, range(len(records)))
    known = [cell(record, *_PEOPLE) for _, record in records]
    people = pd.factorize(
        np.array(
            [
                f"{where}" if who is None else str(who)
                for (where, _), who in zip(records, known, strict=True)
            ]
        )
    )[0]
    kept = ~np.isnan(values)
    if not kept.any():
        raise ZooError(f"The column {measure!r} is empty.")
    return Observations(
        measure,
        distinct,
        groups[kept].reset_index(drop=True),
        *(np.array(x)[kept] for x in (values, people, items)),
    )


def _labels(records: list[tuple[str, dict[str, Any]]], name: str) -> list[Any]:
    """A column, with one spelling for cells that differ only in case or in a delay's units."""
    first: dict[Any, Any] = {}
    cells = [cell(record, name) for _, record in records]
    same = delays.seconds if name == "delay" else lambda value: str(value).casefold()
    return [first.setdefault(same(value), value) for value in cells]


def _matched(
    records: list[tuple[str, dict[str, Any]]], rows: list[Row], names: set[str]
) -> list[int]:
    """Each record's stimulus, by the first id column that both tables have."""
    asked = [key for key in _KEYS if key in names]
    for key in asked:
        places = {str(row.get(key)).casefold(): place for place, row in enumerate(rows)}
        if len(places) == len(rows) and all(row.get(key) is not None for row in rows):
            return [_place(places, record, key, where) for where, record in records]
    if asked:
        raise ZooError(f"The stimuli need a column {asked[0]!r}, with a different value for each.")
    return [-1] * len(records)


def _place(places: Mapping[str, int], record: Mapping[str, Any], key: str, where: str) -> int:
    if (name := str(cell(record, key)).casefold()) not in places:
        raise ZooError(f"{where}: no stimulus has the {key} {cell(record, key)!r}.")
    return places[name]


def _number(value: Any, measure: str) -> float:
    """NaN for an empty cell. A decimal comma and a per cent sign are read as people mean them."""
    if value is None:
        return np.nan
    text = str(int(value) if isinstance(value, bool) else value).replace(",", ".")
    match = re.fullmatch(r"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(%?)", text)
    number = float(match[1]) / (100 if match[2] else 1) if match else np.nan
    if not 0 <= number <= (1 if measure in _SHARES else 1e6):
        kind = "from 0 to 1, or have a % sign" if measure in _SHARES else "a number"
        raise ZooError(f"{measure} must be {kind}, not {value!r}.")
    return number
