"""Thinning rounds corners and bends lines where they meet. This puts them back.

`depth` is each pixel's distance from the paper, and `pen` is half a line's width.
"""

import itertools

import numpy as np
from scipy import ndimage
from simplification.cutil import simplify_coords_idx

# A traced line stays within this share of the figure's size of the ink's middle.
TOLERANCE = 0.003
# A point on a line, and its direction.
Line = tuple[np.ndarray, np.ndarray]


def junction(
    arms: list[np.ndarray], depth: np.ndarray, pen: float
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Lines that start near one place, made to start where they cross, and their directions."""
    clear = [arm[min(round(2 * pen), (len(arm) - 1) // 3) :] for arm in arms]
    lines = [_fit(arm[: round(5 * pen) + 12]) for arm in clear]
    middle = np.mean([arm[0] for arm in arms], axis=0)
    place = _crossing(lines, middle)
    if not _is_inked(middle, place, depth):
        place = middle
    moved = [np.r_[_between(place, arm[0]), arm] for arm in clear]
    return moved, [way for _, way in lines]


def polyline(places: np.ndarray, depth: np.ndarray, pen: float) -> np.ndarray:
    """The few points that matter, of a line with one at every pixel."""
    if closed := np.array_equal(places[0], places[-1]):
        # The farthest place from the middle is a corner, if there are any.
        start = np.hypot(*(places - places.mean(axis=0)).T).argmax()
        places = np.r_[places[start:-1], places[: start + 1]]
    smooth = ndimage.gaussian_filter1d(places, 2, axis=0, mode="wrap" if closed else "nearest")
    smooth[[0, -1]] = places[[0, -1]]
    kept = simplify_coords_idx(smooth, TOLERANCE * max(depth.shape) + pen / 10).tolist()
    sides = itertools.pairwise(kept)
    # A corner that was cut off has a short side across it.
    long = [(a, b) for a, b in sides if b - a > 3 * pen + 4]
    points = {index: smooth[index] for index in kept}
    for (a, b), (c, d) in zip(long, long[1:] + long[:closed], strict=False):
        gap = [index for index in kept if (b <= index <= c if b <= c else not c < index < b)]
        lines = [_fit(places[i + round(pen) : j + 1 - round(pen)]) for i, j in ((a, b), (c, d))]
        corner = _crossing(lines, (smooth[b] + smooth[c]) / 2)
        sharp = lines[0][1] @ lines[1][1] < 0.85 and (c - b) % (len(places) - 1) < 6 * pen + 8
        if sharp and all(_is_inked(smooth[index], corner, depth) for index in gap):
            points |= dict.fromkeys(gap, corner)
    found = np.array(list(points.values()))
    found = found[np.r_[True, np.diff(found, axis=0).any(axis=1)]]
    # A kink that the first pass kept may be in line with the mended corners.
    return found[simplify_coords_idx(found, TOLERANCE * max(depth.shape))]


def _fit(places: np.ndarray) -> Line:
    middle = places.mean(axis=0)
    way = np.linalg.svd(places - middle, full_matrices=False)[2][0]
    return middle, way if way @ (places[-1] - places[0]) >= 0 else -way


def _crossing(lines: list[Line], near: np.ndarray) -> np.ndarray:
    """The place that is closest to all the lines. `near` settles it if they are parallel."""
    across = np.array([[-way[1], way[0]] for _, way in lines])
    offsets = (across * ([place for place, _ in lines] - near)).sum(axis=1)
    return near + np.linalg.solve(across.T @ across + 0.002 * np.eye(2), across.T @ offsets)


def _between(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    return np.linspace(start, stop, int(abs(stop - start).max()) + 1, endpoint=False)


def _is_inked(start: np.ndarray, stop: np.ndarray, depth: np.ndarray) -> bool:
    return bool(ndimage.map_coordinates(depth, _between(stop, start).T[::-1], order=1).all())
