"""Grids of drawings, as pictures and as terminal text. A row shares one frame, so shifts show."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.text import Text

from zoo.memory.strips import Tile
from zoo.sketch.drawings import Drawing
from zoo.sketch.scoring import ink

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHOWN = "shown"
SHOWN_COLOUR = "#0072B2"
INCHES, COLUMNS = 1.7, 96
# The value of each dot of a Braille character, by row and column.
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])

Grid = Sequence[Sequence[Drawing]]


def figure(grid: Grid, titles: Sequence[str], footer: Sequence[str]) -> "Figure":
    """The column titled "shown" is in colour."""
    from matplotlib.figure import Figure

    rows = [_framed(row) for row in grid]
    heights = [max(d.points[:, 1].max() for d in row) + 0.15 for row in rows]
    inches = max(INCHES, 6.4 / len(titles))
    margins = 0.2 + 0.2 * max(len(title.splitlines()) for title in titles) + 0.2 * len(footer)
    picture = Figure(
        (inches * len(titles), inches * sum(heights) / 1.15 + margins), layout="constrained"
    )
    panels = picture.subplots(len(rows), len(titles), squeeze=False, height_ratios=heights)
    for row, height, some in zip(rows, heights, panels, strict=True):
        for drawing, title, axes in zip(row, titles, some, strict=True):
            _plot(axes, drawing, title == SHOWN)
            axes.set(xlim=(-0.075, 1.075), ylim=(height - 0.075, -0.075), aspect="equal")
            axes.set_axis_off()
    for title, axes in zip(titles, panels[0], strict=True):
        axes.set_title(title, size=10, parse_math=False)
    picture.supxlabel("\n".join(footer).replace("$", r"\$"), size=8, wrap=True)
    return picture


def text(grid: Grid, titles: Sequence[str], footer: Sequence[str]) -> Text:
    """In Braille characters, which have eight dots each."""
    width = min(max(COLUMNS // len(titles) - 2, 10), 32)
    heads = zip(*([*title.split("\n"), ""][:2] for title in titles), strict=True)
    lines = ["".join(f"{part:<{width + 2}}" for part in head) for head in heads if any(head)]
    for row in grid:
        pictures = [_braille(drawing, width) for drawing in _framed(row)]
        lines += [
            line for parts in zip(*pictures, strict=True) if (line := "  ".join(parts)).strip()
        ]
    return Text("\n".join([*(line.rstrip() for line in lines), *footer]))


def tile(drawing: Drawing, shown: bool) -> Tile:
    """One drawing, centred and scaled to fill a square."""
    [framed] = _framed([drawing])
    middle = framed.points[:, 1].max() / 2

    def draw(axes: Any) -> None:
        _plot(axes, framed, shown)
        axes.set(xlim=(-0.05, 1.05), ylim=(middle + 0.55, middle - 0.55))

    lines = "\n".join(_braille(framed, 20)).rstrip().split("\n")
    return Tile(draw, (INCHES, INCHES), [Text(line) for line in lines])


def _plot(axes: Any, drawing: Drawing, shown: bool) -> None:
    colour = SHOWN_COLOUR if shown else "black"
    for stroke in drawing:
        dot = "" if np.ptp(stroke, axis=0).any() else "."
        axes.plot(*stroke.T, color=colour, linewidth=1.4, marker=dot, solid_capstyle="round")


def _framed(row: Sequence[Drawing]) -> list[Drawing]:
    """Moved and scaled together, to the top of the unit square."""
    places = np.concatenate([drawing.points[:, :2] for drawing in row])
    low, sides = places.min(axis=0), np.ptp(places, axis=0)
    size = sides.max() or 1
    low[0] -= (size - sides[0]) / 2
    return [Drawing((drawing.points - [*low, 0]) / [size, size, 1]) for drawing in row]


def _braille(drawing: Drawing, width: int) -> list[str]:
    x, y = (ink(drawing, 0.1 / width) * (2 * width - 1)).round().astype(int).T
    cells = np.zeros((width // 2 + 1, width), int)
    np.bitwise_or.at(cells, (y // 4, x // 2), _DOTS[y % 4, x % 2])
    return ["".join(chr(0x2800 + cell) if cell else " " for cell in line) for line in cells]
