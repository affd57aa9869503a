"""What the lab's pictures and printed tables share."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

BLUE = "#0072B2"
# The most groups that a picture names, and the most rows that are printed.
NAMED, PRINTED = 10, 60


def panels(count: int, footer: str) -> tuple["Figure", Any]:
    """Axes in rows of up to three, above a footer."""
    from matplotlib.figure import Figure

    across = 2 if count == 4 else min(count, 3)
    down = -(-count // across)
    picture = Figure((5 + 1.8 * across, 1.4 + 3 * down), layout="constrained")
    row = [picture.add_subplot(down, across, number + 1) for number in range(count)]
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
    picture.supxlabel(inert(footer), size=8, wrap=True)
    return picture, row


def inert(text: str) -> str:
    """Text that Matplotlib will not take for a formula."""
    return text.replace("$", r"\$")


def as_text(table: "DataFrame") -> str:
    how: dict[str, Any] = {"float_format": "{:.3f}".format, "na_rep": "–", "max_colwidth": 40}
    return str(table.to_string(index=False, max_rows=PRINTED, **how))
