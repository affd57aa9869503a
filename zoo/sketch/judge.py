"""A classifier that sees only pictures, and shares nothing with the models that it judges."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, ndimage
from scipy.spatial.distance import cdist

from zoo.sketch.drawings import GRID, Drawing
from zoo.sketch.scoring import ink

SIDE, MARGIN, CELL, DIRECTIONS = 48, 4, 6, 6
RIDGE = 0.1


class Judge:
    """Kernel ridge regression on a raster's edge directions, between two sets of drawings."""

    def __init__(self, first: Sequence[Drawing], second: Sequence[Drawing]) -> None:
        count = min(len(first), len(second))
        self._known = features([*first[:count], *second[:count]])
        distances = cdist(self._known, self._known, "sqeuclidean")
        self._width = distances.mean()
        kernel = np.exp(-distances / self._width) + RIDGE * np.eye(2 * count)
        self._weights = linalg.solve(kernel, np.repeat([1.0, -1.0], count), assume_a="pos")

    def says_first(self, drawings: Sequence[Drawing]) -> np.ndarray:
        """Whether each drawing looks more like the first set."""
        return self.lean(drawings) > 0

    def lean(self, drawings: Sequence[Drawing]) -> np.ndarray:
        """About 1 for a drawing like the first set, and -1 for one like the second."""
        distances = cdist(features(drawings), self._known, "sqeuclidean")
        return np.exp(-distances / self._width) @ self._weights


def raster(drawing: Drawing, side: int, margin: int) -> np.ndarray:
    """A square picture of a drawing, centred and scaled to fit, with True for ink."""
    grid = drawing.on_grid()
    places = (grid - grid.max(axis=0) / 2) * (side - 2 * margin - 1) / GRID + (side - 1) / 2
    x, y = ink(Drawing(np.c_[places, drawing.points[:, 2]]), 0.25).round().astype(int).T
    picture = np.zeros((side, side), bool)
    picture[y, x] = True
    return picture


def features(drawings: Sequence[Drawing]) -> np.ndarray:
    """How much edge each part of each drawing has in each direction, (drawings, features)."""
    pictures = np.array([raster(drawing, SIDE, MARGIN) for drawing in drawings], np.float32)
    dy, dx = np.gradient(ndimage.gaussian_filter(pictures, (0, 0.8, 0.8)), axis=(1, 2))
    strength, angle = np.hypot(dx, dy), np.arctan2(dy, dx)
    cells = []
    for direction in np.arange(DIRECTIONS, dtype=np.float32) * np.pi / DIRECTIONS:
        edges = strength * np.cos(angle - direction) ** 8
        blurred = ndimage.gaussian_filter(edges, (0, CELL / 2, CELL / 2))
        cells.append(blurred[:, CELL // 2 :: CELL, CELL // 2 :: CELL].reshape(len(pictures), -1))
    found = np.sqrt(np.hstack(cells))
    return found / np.linalg.norm(found, axis=1, keepdims=True)
