"""Writing bare drawings, in files that `read_drawings` and other tools read."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from zoo.errors import ZooError
from zoo.inputs import checks, files, outputs
from zoo.memory import rows
from zoo.sketch import stimuli
from zoo.sketch.drawings import Drawing


def write_drawings(
    drawings: Iterable[Any], path: files.PathLike, *, overwrite: bool = False
) -> None:
    """Write a list of drawings as .ndjson, or a list of one as .svg or .png, in their own frame."""
    drawings = [drawings] if isinstance(drawings, Drawing) else drawings
    path, found = Path(path).expanduser(), rows.each(stimuli.drawing, drawings)
    kind = checks.choice("The file's extension", path.suffix.lower(), (".ndjson", ".svg", ".png"))
    if kind == ".ndjson":
        outputs.write_records(path, (drawing.to_record() for drawing in found), overwrite)
        return
    if len(found) != 1:
        raise ZooError(f"A {kind} file holds one drawing, not {len(found)}. Save many as .ndjson.")
    with outputs.writing(path, overwrite) as draft:
        if kind == ".svg":
            draft.write_text(_svg(found[0]), encoding="utf-8")
        else:
            from zoo.sketch import drawing

            drawing.figure([found], [""], []).savefig(draft, format="png", dpi=150)


def _svg(drawing: Drawing) -> str:
    margin, places = drawing.size / 20, drawing.points[:, :2]
    low, high = places.min(axis=0) - margin, places.max(axis=0) + margin
    box = " ".join(map(str, [*low.tolist(), *(high - low).tolist()]))
    # A dot is a line of no length, which round ends make visible.
    lines = [stroke * 2 if len(stroke) == 1 else stroke for stroke in drawing.tolist()]
    paths = "".join(f'<path d="M{" ".join(f"{x},{y}" for x, y in line)}"/>\n' for line in lines)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" fill="none" stroke="black" '
        f'stroke-width="{margin / 5}" stroke-linecap="round" stroke-linejoin="round">\n'
        f"{paths}</svg>\n"
    )
