"""Drawings in an experiment's table. A cell holds Quick, Draw!'s JSON, or the name of a file."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from zoo import files, tables
from zoo.errors import ZooError
from zoo.lab.stimuli import Row, from_csv
from zoo.results import Recall, Recalls
from zoo.sketch import formats, scoring, stimuli
from zoo.sketch.drawings import Drawing

COLUMNS = ("drawing", "file", "stimulus")
MEASURES = ("chamfer",)


def read(path: files.PathLike, split: str | None = None) -> Iterator[Row]:
    if files.suffix(path) in tables.SUFFIXES:
        return iter(from_csv(sys.modules[__name__], path))
    return map(row, formats.read_drawings(path, split))


def row(stimulus: Any) -> Row:
    if isinstance(stimulus, Mapping):
        return Row(stimulus, {name: value for name, value in stimulus.items() if name != "drawing"})
    named = {"key_id": getattr(stimulus, "id", None), "word": getattr(stimulus, "label", None)}
    return Row(stimulus, {name: value for name, value in named.items() if value})


def from_cell(cell: Any, folder: Path) -> Any:
    if not isinstance(cell, str):
        return cell
    return (
        stimuli.from_record({"drawing": cell})
        if cell.startswith("[")
        else formats.read_one(folder / cell)
    )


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
