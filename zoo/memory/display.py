"""Printing, drawing and saving, for anything that has a text, a figure and a dictionary."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zoo.inputs import checks, files, outputs

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.text import Text

SUFFIXES = (".svg", ".png", ".pdf", ".json", ".ndjson")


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

    def save(self, path: files.PathLike, *, overwrite: bool = False) -> None:
        """Write the picture (.svg, .png, .pdf) or `to_dict()` (.json), or a record (.ndjson)."""
        path = Path(path).expanduser()
        kind = checks.choice("The file's extension", path.suffix.lower(), SUFFIXES)[1:]
        if kind.endswith("json"):
            record = self.to_dict() if kind == "json" else self.to_record()
            outputs.write_records(path, [record], overwrite)
            return
        with outputs.writing(path, overwrite) as draft:
            draft.write_bytes(self._picture(kind))

    def __str__(self) -> str:
        return self.__rich__().plain

    def _repr_svg_(self) -> str:
        return self._picture("svg").decode()

    def _picture(self, kind: str) -> bytes:
        content = io.BytesIO()
        self.figure().savefig(content, format=kind, dpi=150)
        return content.getvalue()
