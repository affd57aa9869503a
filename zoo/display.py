"""Printing, drawing and saving, for anything that has a text, a figure and a dictionary."""

import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zoo import checks, files
from zoo.errors import ZooError

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.text import Text

SUFFIXES = (".svg", ".png", ".pdf", ".json", ".ndjson")


def save_records(path: Path, results: Iterable["Display"]) -> None:
    """Write an .ndjson file, but never over one that holds anything but results."""
    if path.is_file():
        with path.open("rb") as file:
            first = file.readline(1000)
        if first and not re.match(rb'{"(model|recalls)"', first):
            raise ZooError(f"{path} holds other data. Choose another name, or delete it first.")
    files.write_records(path, (result.to_record() for result in results))


class Display:
    """Shows itself in a terminal, a notebook or a file."""

    def to_dict(self) -> dict[str, Any]:
        """The contents with their provenance, ready for JSON."""
        raise NotImplementedError

    def to_record(self) -> dict[str, Any]:
        """A line of an .ndjson file."""
        return self.to_dict()

    def figure(self) -> "Figure":
        """The picture, as a Matplotlib figure that needs no display."""
        raise NotImplementedError

    def __rich__(self) -> "Text":
        raise NotImplementedError

    def save(self, path: files.PathLike) -> None:
        """Write the picture (.svg, .png, .pdf) or `to_dict()` (.json), or a record (.ndjson)."""
        path = Path(path).expanduser()
        kind = checks.choice("The file's extension", path.suffix.lower(), SUFFIXES)[1:]
        if kind == "ndjson":
            save_records(path, [self])
            return
        if kind == "json" and path.is_file() and re.match(rb'{\s*"format"', path.read_bytes()):
            raise ZooError(f"{path} is a trace or a model's config. Save the result elsewhere.")
        content = json.dumps(self.to_dict()).encode() if kind == "json" else self._picture(kind)
        with files.replacing(path) as draft:
            draft.write_bytes(content)

    def __str__(self) -> str:
        return self.__rich__().plain

    def _repr_svg_(self) -> str:
        return self._picture("svg").decode()

    def _picture(self, kind: str) -> bytes:
        content = io.BytesIO()
        self.figure().savefig(content, format=kind, dpi=150)
        return content.getvalue()
