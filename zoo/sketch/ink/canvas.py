"""Lines as a picture. A pixel's ink depends only on its distance from the nearest line.

So the order of the lines, their direction, how they are cut up, and drawing one twice change
nothing. Places are on Quick, Draw!'s grid, from 0 to 255.
"""

import numpy as np
from keras import ops

from zoo.memory.channel import Tensor
from zoo.sketch.drawings import GRID

# In pixels. The blur shows where in a pixel a line lies.
BLUR = 0.6


def centres(side: int) -> np.ndarray:
    """Where the pixels of one row lie."""
    return ((np.arange(side) + 0.5) * (GRID + 1) / side - 0.5).astype("float32")


def distances(ends: Tensor, spans: Tensor, side: int) -> Tensor:
    """Pixels' squared distances (..., y, x) from lines that reach `ends` (..., 2) by `spans`."""
    half = ops.sqrt(ops.sum(ops.square(spans), axis=-1, keepdims=True)) / 2
    heading = ops.where(half > 1e-6, spans / ops.maximum(2 * half, 1e-6), np.eye(2, dtype="f4")[0])
    cos, sin = heading[..., :1], heading[..., 1:]
    middles = ends - spans / 2
    x, y = centres(side) - middles[..., :1], centres(side) - middles[..., 1:]
    along = (x * cos)[..., None, :] + (y * sin)[..., None]
    across = (x * sin)[..., None, :] - (y * cos)[..., None]
    return ops.square(ops.relu(ops.abs(along) - half[..., None])) + ops.square(across)


def ink(squares: Tensor) -> Tensor:
    """From 1 on a line to 0 far from it."""
    pixel = (GRID + 1) / squares.shape[-1]
    # The exponential of a far smaller number is a subnormal, which is slow.
    return ops.exp(ops.maximum(squares * (-0.5 / (BLUR * pixel) ** 2), -30.0))


def picture(places: Tensor, lifts: Tensor, side: int) -> Tensor:
    """Drawings (rows, steps, 2) as (rows, y, x). Pad one by repeating its last point."""
    spans = (places[:, 1:] - places[:, :-1]) * (1 - lifts[:, :-1, None])
    spans = ops.pad(spans, [(0, 0), (1, 0), (0, 0)])
    return ink(ops.min(distances(places, spans, side), axis=1))
