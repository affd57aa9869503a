"""Fifty ruled figures of the kind that memory experiments use. They are for testing only.

`python -m benchmarks.ruled` measures how closely each is traced from a JPEG.
"""

import io
import time
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from zoo.sketch import scoring, stimuli

Strokes = list[np.ndarray]


def _lines(text: str) -> Strokes:
    """Strokes of x,y points, parted by bars. A z goes back to the stroke's start."""
    strokes = [part.split() for part in text.split("|")]
    return [np.array([(s[0] if p == "z" else p).split(",") for p in s], float) for s in strokes]


def _around(x: float, y: float, radii: float | np.ndarray, degrees: np.ndarray) -> Strokes:
    """Angles run clockwise from the top."""
    turn = np.radians(degrees)
    return [np.c_[x + radii * np.sin(turn), y - radii * np.cos(turn)].round(6)]


def _arc(x: float, y: float, radius: float, start: int = 0, stop: int = 360) -> Strokes:
    return _around(x, y, radius, np.arange(start, stop + 1, 5))


def _polygon(corners: int, step: int = 1, inner: float = 50) -> Strokes:
    """It joins each `step`th corner, and every other corner is at the radius `inner`."""
    count = np.arange(corners + 1)
    return _around(50, 50, np.where(count % 2, inner, 50), count * step * 360 / corners)


_SQUARE = _lines("0,0 100,0 100,100 0,100 z")

# Each is about 100 units across, with y pointing down.
FIGURES: dict[str, Strokes] = {
    "hourglass": _lines("0,0 70,0 0,100 70,100 z"),
    "bow tie": _lines("0,0 0,56 38,36 62,36 100,56 100,0 62,20 38,20 z"),
    "pentagram": _polygon(5, step=2),
    "five-pointed star": _polygon(10, inner=20),
    "four-pointed star": _polygon(8, inner=16),
    "hexagram": _lines("50,0 93,75 7,75 z | 50,100 7,25 93,25 z"),
    "house": _lines("10,45 10,100 90,100 90,45 | 0,45 50,0 100,45 z | 40,100 40,68 60,68 60,100"),
    "envelope": _lines("0,0 100,0 100,64 0,64 z | 0,0 50,38 100,0"),
    "flag": _lines("0,100 0,0 66,0 48,22 66,44 0,44"),
    "boat": _lines("0,72 100,72 80,94 20,94 z | 48,72 48,0 86,58 48,58"),
    "triangle": _polygon(3),
    "right triangle": _lines("0,0 0,70 100,70 z"),
    "square": _SQUARE,
    "diamond": _lines("32,0 64,50 32,100 0,50 z"),
    "parallelogram": _lines("28,0 100,0 72,48 0,48 z"),
    "trapezoid": _lines("26,0 74,0 100,55 0,55 z"),
    "pentagon": _polygon(5),
    "hexagon": _polygon(6),
    "letter A": _lines("0,100 38,0 76,100 | 15.2,60 60.8,60"),
    "letter E": _lines("62,0 0,0 0,100 62,100 | 0,50 48,50"),
    "letter K": _lines("0,0 0,100 | 62,0 0,60 | 20.67,40 66,100"),
    "letter M": _lines("0,100 0,0 45,68 90,0 90,100"),
    "letter R": _lines("0,100 0,0 34,0 | 34,52 0,52 | 30,52 64,100") + _arc(34, 26, 26, 0, 180),
    "digit 4": _lines("52,100 52,0 0,70 72,70"),
    "digit 7": _lines("0,0 64,0 22,100"),
    "arrow": _lines("0,25 100,25 | 72,0 100,25 72,50"),
    "double arrow": _lines("0,20 100,20 | 20,0 0,20 20,40 | 80,0 100,20 80,40"),
    "block arrow": _lines("36,0 72,42 52,42 52,100 20,100 20,42 0,42 z"),
    "latin cross": _lines("32,0 32,100 | 0,30 64,30"),
    "greek cross": _lines(
        "34,0 66,0 66,34 100,34 100,66 66,66 66,100 34,100 34,66 0,66 0,34 34,34 z"
    ),
    "asterisk": _lines("50,0 50,100 | 7,25 93,75 | 7,75 93,25"),
    "crossed flags": _lines("0,100 80,0 100,16 84,36 64,20 | 100,100 20,0 0,16 16,36 36,20"),
    "nested squares": _SQUARE + _lines("28,28 72,28 72,72 28,72 z"),
    "diamond in a rectangle": _lines("0,0 100,0 100,64 0,64 z | 50,0 100,32 50,64 0,32 z"),
    "overlapping squares": _lines("0,0 64,0 64,64 0,64 z | 36,36 100,36 100,100 36,100 z"),
    "overlapping pentagons": _lines(
        "0,14 34,2 56,30 34,58 0,46 z | 100,14 66,2 44,30 66,58 100,46 z"
    ),
    "wire cube": _lines(
        "0,30 70,30 70,100 0,100 z | 30,0 100,0 100,70 30,70 z"
        "| 0,30 30,0 | 70,30 100,0 | 70,100 100,70 | 0,100 30,70"
    ),
    "pyramid": _lines("48,0 0,74 62,94 100,66 z | 48,0 62,94"),
    "zigzag": _lines("0,36 17,0 33,36 50,0 67,36 83,0 100,36"),
    "staircase": _lines("0,100 0,75 25,75 25,50 50,50 50,25 75,25 75,0 100,0 100,100 z"),
    "square spiral": _lines("0,100 0,0 100,0 100,100 25,100 25,25 75,25 75,75 50,75 50,50"),
    "quartered rectangle": _lines(
        "0,0 100,0 100,66 0,66 z | 0,0 100,66 | 100,0 0,66 | 50,0 50,66 | 0,33 100,33"
    ),
    "two shapes and a small one": _lines(
        "0,34 18,0 36,34 z | 44,0 78,0 78,34 44,34 z | 88,11 100,11 100,23 88,23 z"
    ),
    "crossed long hexagons": _lines(
        "14,14 26,0 38,14 38,86 26,100 14,86 z | 2,82 0,64 58,22 76,24 78,42 20,84 z"
    ),
    "circle and diamond": _arc(23, 27, 23) + _lines("46,27 73,0 100,27 73,54 z"),
    "open square and curve": _lines("0,0 0,56 56,56 56,0") + _arc(77.21, 77.21, 30, 225, 405),
    "triangle in a circle": _arc(50, 50, 50) + _polygon(3),
    "overlapping circles": _arc(32, 32, 32) + _arc(68, 32, 32),
    "arch": _arc(36, 36, 36, -90, 90) + _lines("72,36 72,100 0,100 0,36"),
    "semicircle on a stem": _arc(40, 0, 40, 90, 270)
    + _lines("0,0 80,0 | 40,40 40,100 | 18,100 62,100"),
}


def jpeg(strokes: Sequence[np.ndarray], side: int = 300) -> tuple[bytes, float, np.ndarray]:
    """A square JPEG of a figure in 3-pixel lines, at quality 75, with its `scale` and `origin`.

    The place (x, y) in the picture is `origin + scale * (x, y)` in the figure. The centre of the
    top left pixel is (0, 0), as in a traced drawing.
    """
    places = np.concatenate(strokes)
    reach = np.ptp(places, axis=0).max() / 0.8
    left, top = corner = (places.min(axis=0) + places.max(axis=0) - reach) / 2
    # At 72 dots an inch, a point is a pixel.
    picture = Figure((side / 72, side / 72), dpi=72)
    axes = picture.add_axes((0, 0, 1, 1), xlim=(left, left + reach), ylim=(top + reach, top))
    axes.set_axis_off()
    for stroke in strokes:
        axes.plot(*stroke.T, color="black", linewidth=3, solid_capstyle="round", snap=False)
    picture.savefig(file := io.BytesIO(), format="jpeg", dpi=72, pil_kwargs={"quality": 75})
    return file.getvalue(), reach / side, corner + reach / side / 2


def main() -> None:
    distances, seconds = [], []
    for strokes in FIGURES.values():
        content, scale, origin = jpeg(strokes)
        start = time.perf_counter()
        traced = stimuli.drawing(Image.open(io.BytesIO(content)))
        seconds.append(time.perf_counter() - start)
        moved = stimuli.drawing([origin + scale * stroke for stroke in traced])
        distances.append(scoring.score(stimuli.drawing(strokes), moved).chamfer)
    print(
        f"Chamfer distance: mean {np.mean(distances):.4f}, worst {max(distances):.4f}. "
        f"Median time: {np.median(seconds):.2f} s."
    )


if __name__ == "__main__":
    main()
