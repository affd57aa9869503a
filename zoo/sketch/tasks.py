"""Drawings in an experiment's table. A cell holds Quick, Draw!'s JSON, or the name of a file."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from zoo.errors import ZooError
from zoo.inputs import files, sheets, tables
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.memory.results import Recalls
from zoo.sketch import formats, scoring, stimuli
from zoo.sketch.drawings import Drawing


class SketchTasks(Tasks):
    noun, columns, measures = "drawing", ("drawing", "file", "stimulus"), ("chamfer",)

    def arguments(self, arguments: Sequence[str], split: str | None = None, **_: Any) -> list[Any]:
        """Each argument is a file, or a drawing in JSON."""
        found: list[Drawing] = []
        for argument in arguments:
            if argument.lstrip().startswith(("[", "{")) and not os.path.exists(argument):
                found.append(stimuli.drawing(stimuli.parse_json(argument)))
            else:
                found += formats.read_drawings(argument, split)
        return found

    def read(self, path: files.PathLike, split: str | None = None, **_: Any) -> Iterable[Row]:
        if files.suffix(path) not in sheets.SUFFIXES:
            return map(self.row, formats.read_drawings(path, split))
        reading, wanted = sheets.reading_of(path), re.compile("|".join(self.columns))
        return self.from_table(tables.read(path, wanted, reading, formats.NEEDS))

    def holds(self, cell: Any) -> bool:
        """Whether a cell could be a drawing, or the name of its file."""
        if not isinstance(cell, str):
            return hasattr(cell, "__len__") or stimuli.is_picture(cell)
        return cell.startswith("[") or files.suffix(cell) in formats.SUFFIXES

    def row(self, stimulus: Any) -> Row:
        if isinstance(stimulus, Mapping):
            return Row(
                stimulus, {name: value for name, value in stimulus.items() if name != "drawing"}
            )
        named = {"key_id": getattr(stimulus, "id", None), "word": getattr(stimulus, "label", None)}
        return Row(stimulus, {name: value for name, value in named.items() if value})

    def from_cell(self, cell: Any, folder: Path) -> Any:
        if not isinstance(cell, str):
            return cell
        if not cell:
            raise ZooError("There is no drawing here, and so no distance. Remove the row.")
        return (
            stimuli.from_record({"drawing": cell})
            if cell.startswith("[")
            else formats.read_one(folder / cell)
        )

    def to_cell(self, plain: Drawing) -> str:
        return json.dumps(plain.to_record()["drawing"], separators=(",", ":"))

    def scores(self, model: Any, results: Recalls, rows: Sequence[Row]) -> dict[str, Any]:
        made: list[Any] = list(results)
        return {
            "recalled": [self.to_cell(result.answer) for result in made],
            "finished": [result.finished for result in made],
            "chamfer": [result.score.chamfer for result in made],
        }

    def observed(self, model: Any, row: Row, answer: Any) -> dict[str, float]:
        """The measures of a person's recall, which must be in the stimulus's own frame."""
        return vars(scoring.score(row.stimulus, stimuli.drawing(answer)))
