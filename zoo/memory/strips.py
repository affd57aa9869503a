"""Small pictures side by side, in rows that wrap, for a file or a terminal."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.text import Text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The widest row, in inches and in characters.
INCHES, COLUMNS = 12.0, 96
TITLE, GAP, LINE = 0.35, 0.2, 0.16


@dataclass(frozen=True)
class Tile:
    """One picture: `draw` fills bare axes `inches` wide and high, and `lines` are its text.

    `key` says what its marks mean.
    """

    draw: Callable[["Axes"], None]
    inches: tuple[float, float]
    lines: Sequence[Text]
    key: str = ""


def figure(tiles: dict[str, Tile], footer: Sequence[str]) -> "Figure":
    """Each tile under its title."""
    from matplotlib.figure import Figure

    wide, high = (max(tile.inches[side] for tile in tiles.values()) for side in (0, 1))
    rows = math.ceil(len(tiles) / max(INCHES // (wide + GAP), 1))
    across = math.ceil(len(tiles) / rows)
    used = across * (wide + GAP) - GAP
    width, height = max(used + 2 * GAP, 7.5), rows * (high + TITLE) + LINE * (len(footer) + 2)
    picture = Figure((width, height))
    for place, (title, tile) in enumerate(tiles.items()):
        left = (width - used) / 2 + place % across * (wide + GAP)
        top = height - place // across * (high + TITLE) - TITLE
        w, h = tile.inches
        axes = picture.add_axes((left / width, (top - h) / height, w / width, h / height))
        axes.set_axis_off()
        tile.draw(axes)
        picture.text((left + w / 2) / width, (top + 0.07) / height, title, ha="center", size=10)
    words = "\n".join(footer).replace("$", r"\$")
    picture.text(0.5, 0.5 * LINE / height, words, ha="center", va="bottom", size=8, wrap=True)
    return picture


def text(tiles: dict[str, Tile], footer: Sequence[str]) -> Text:
    """As `figure`, in characters."""
    columns = [[Text(title, "bold"), *tile.lines] for title, tile in tiles.items()]
    width = max(line.cell_len for column in columns for line in column) + 3
    across, lines = max((COLUMNS + 3) // width, 1), list[Text]()
    for first in range(0, len(columns), across):
        for parts in itertools.zip_longest(*columns[first : first + across], fillvalue=Text()):
            line = Text().join(Text.assemble(p, " " * (width - p.cell_len)) for p in parts)
            line.rstrip()
            lines.append(line)
        lines.append(Text())
    return Text("\n").join([*lines, *map(Text, footer)])
