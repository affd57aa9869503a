"""Measuring a recall's shape: the bar between two rounds, and its distance from other drawings."""

import math

import numpy as np

from zoo.sketch.drawings import Drawing
from zoo.sketch.judge import raster

SIDE = 100
# The bar is where the figure is under this share of the smaller round's height.
THIN = 0.5
INKED = 0.6


def bar_share(drawing: Drawing) -> float:
    """The connecting line's share of the width, or NaN unless a line joins two taller ends."""
    picture = raster(drawing, SIDE, 0)
    filled = np.flatnonzero(picture.any(axis=0))
    if np.ptp(filled) < SIDE - 2:  # It is taller than it is wide.
        return math.nan
    heights = (SIDE - picture[::-1].argmax(axis=0) - picture.argmax(axis=0)) * picture.any(axis=0)
    left, right = heights[: SIDE // 2].argmax(), SIDE // 2 + heights[SIDE // 2 :].argmax()
    between = heights[left:right]
    bar = between[between < THIN * min(heights[left], heights[right])]
    return len(bar) / SIDE if len(bar) and (bar > 0).mean() >= INKED else math.nan


def in_frame_of(frame: Drawing, drawing: Drawing) -> Drawing:
    """A drawing with the centre and size of another."""
    to, start = (
        (d.points[:, :2].min(axis=0) + d.points[:, :2].max(axis=0)) / 2 for d in (frame, drawing)
    )
    places = (drawing.points[:, :2] - start) * frame.size / drawing.size + to
    return Drawing(np.c_[places, drawing.points[:, 2]])
