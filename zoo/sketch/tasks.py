"""Drawings in an experiment's table. A cell holds Quick, Draw!'s JSON, or the name of a file."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from zoo import files, sheets, tables
from zoo.errors import ZooError
from zoo.lab import stimuli as lab
from zoo.lab.stimuli import Row
from zoo.results import Recall, Recalls
from zoo.sketch import formats, scoring, stimuli
from zoo.sketch.drawings import Drawing

COLUMNS = ROLES = ("drawing", "file", "stimulus")
ITEM = None
MEASURES = ("chamfer",)


def read(path: files.PathLike, split: str | None = None) -> Iterator[Row]:
    if files.suffix(path) not in sheets.SUFFIXES:
        return map(row, formats.read_drawings(path, split))
    reading, wanted = sheets.reading_of(path), re.compile("|".join(COLUMNS))
    return from_table(tables.read(path, wanted, reading, formats.NEEDS))


def from_table(table: tables.Table) -> Iterator[Row]:
    table.reading.check(ROLES)
    table = table.filtered()
    yield from lab.in_column(table, name := lab.column(table, COLUMNS, holds), from_cell)
    table.announce(f"{files.counted(len(table.cells), 'drawing')}, from {name!r}")


def holds(cell: Any) -> bool:
    """Whether a cell could be a drawing, or the name of its file."""
    if not isinstance(cell, str):
        return hasattr(cell, "__len__") or stimuli.is_picture(cell)
    return cell.startswith("[") or files.suffix(cell) in formats.SUFFIXES


def row(stimulus: Any) -> Row:
    if isinstance(stimulus, Mapping):
        return Row(stimulus, {name: value for name, value in stimulus.items() if name != "drawing"})
    named = {"key_id": getattr(stimulus, "id", None), "word": getattr(stimulus, "label", None)}
    return Row(stimulus, {name: value for name, value in named.items() if value})


def from_cell(cell: Any, folder: Path) -> Any:
    if not isinstance(cell, str):
        return cell
    if not cell:
        raise ZooError("There is no drawing here, and so no distance. Remove the row.")
    return (
        stimuli.from_record({"drawing": cell})
        if cell.startswith("[")
        else formats.read_one(folder / cell)
    )


def from_probe_cell(cell: Any) -> Any:
    return from_cell(cell, Path())


def to_cell(plain: Drawing) -> str:
    return json.dumps(plain.to_record()["drawing"], separators=(",", ":"))


def scores(model: Any, results: Recalls, rows: Sequence[Row]) -> dict[str, Any]:
    made: list[Any] = list(results)
    return {
        "recalled": [to_cell(result.answer) for result in made],
        "finished": [result.finished for result in made],
        "chamfer": [result.score.chamfer for result in made],
    }


def observed(model: Any, shown: Drawing, answer: Any) -> dict[str, float]:
    """The measures of a person's recall, which must be in the stimulus's own frame."""
    return vars(scoring.score(shown, stimuli.drawing(answer)))


def items(model: Any, result: Recall, row: Row) -> Iterator[dict[str, Any]]:
    raise ZooError("A drawing is scored whole, so it has no per-item form.")


def probes(shown: Drawing, row: Row) -> list[Any]:
    """The drawing itself."""
    return [shown]


def is_studied(shown: Drawing, probe: Drawing) -> bool:
    return shown == probe
