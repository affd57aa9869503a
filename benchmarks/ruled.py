"""How closely the ruled figures are traced from JPEGs: `python -m benchmarks.ruled`."""

import io
import time
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from zoo.sketch import scoring, stimuli
from zoo.sketch.ruled import FIGURES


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
