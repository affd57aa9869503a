"""Memory for line drawings, and the files that hold them."""

from zoo.sketch.ambiguous import AmbiguousFigure, ambiguous_figures
from zoo.sketch.drawings import Drawing
from zoo.sketch.formats import read_drawings
from zoo.sketch.labels import PAIRS
from zoo.sketch.magenta import from_magenta
from zoo.sketch.stimuli import two_circles
from zoo.sketch.writing import write_drawings

__all__ = [
    "PAIRS",
    "AmbiguousFigure",
    "Drawing",
    "ambiguous_figures",
    "from_magenta",
    "read_drawings",
    "two_circles",
    "write_drawings",
]
