"""The centre lines of a mask of ink, joined into few strokes."""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import KDTree
from skimage import measure, morphology

from zoo.errors import ZooError
from zoo.sketch.tracing import corners

# A blot narrower than this share of the figure is a dot or a line, and a wider one a filled shape.
DOT = 0.06
# No pen is wider than this share of the figure.
WIDEST = 0.18
# Half the width of the line that is left of a filled shape, where there is no pen to go by.
_RIM = 1.5
MAX_BRANCHES = 3000
Pixel = tuple[int, int]


class _Branch(NamedTuple):
    """The `places` (n, 2) of a line that runs between two `ends`, and meets no other on the way."""

    ends: tuple[Pixel, Pixel]
    places: np.ndarray


def strokes(mask: np.ndarray, darker: np.ndarray) -> list[np.ndarray]:
    """(n, 2) arrays of x and y, the longest first. A dot is one point.

    The `darker` part of the mask is traced even inside a filled shape.
    """
    if not mask.any():
        return []
    size = max(mask.shape)
    ink, pen = _hollowed(_without_pinholes(np.pad(mask, 2), size / 100), size)
    if darker.any():
        details, pen = _hollowed(np.pad(darker, 2), size)
        ink |= details
    ink = _without_pinholes(ink, size / 100)
    depth = ndimage.distance_transform_edt(ink)
    marks, dots = measure.label(ink), []
    for mark in measure.regionprops(marks):
        radius = depth[mark.slice][mark.image].max()
        extent = max(mark.image.shape)
        crumb = radius < min(0.7 * pen, size / 100) and extent < 4 * pen
        if crumb or extent < 3 * radius + 1:
            dots += [] if crumb else [np.array([mark.centroid[::-1]])]
            ink[mark.slice] &= ~mark.image
    lines = _lines(_branches(morphology.skeletonize(ink, method="lee")), depth, pen)
    return [s - 2 for s in [corners.polyline(line, depth, pen) for line in lines] + dots]


def _without_pinholes(ink: np.ndarray, side: float) -> np.ndarray:
    holes = measure.label(~ink, connectivity=1)
    return ink | (np.bincount(holes.ravel()) < side**2)[holes]


def _hollowed(ink: np.ndarray, size: int) -> tuple[np.ndarray, float]:
    """The ink with only a rim left of each filled shape, and half the pen's width."""
    depth, marks = ndimage.distance_transform_edt(ink), measure.label(ink)
    spine, widths = morphology.skeletonize(ink), []
    for mark in measure.regionprops(marks):
        depths = depth[mark.slice][mark.image & spine[mark.slice]]
        deepest = depth[mark.slice][mark.image].max()
        thin = depths[depths < 0.3 * deepest]
        # A squat mark says nothing of the pen, unless lines come out of it.
        if mark.area > 20 * deepest**2:
            widths += depths.tolist()
        elif len(thin) > len(depths) / 2:
            widths += thin.tolist()
    pen = float(np.median(widths)) if widths else _RIM
    # A pen keeps to one width, and a silhouette's limbs do not.
    steady = np.count_nonzero(abs(np.subtract(widths, pen)) < pen / 5 + 1) > 0.65 * len(widths)
    if pen > WIDEST * size / 2 or (depth.max() > max(3 * pen, DOT * size / 2) and not steady):
        pen = _RIM
    insides = measure.label(depth > 2 * pen)
    filled = np.unique(insides[depth > max(3 * pen, DOT * size / 2)])
    return ink & ~np.isin(insides, filled), pen


def _branches(skeleton: np.ndarray) -> list[_Branch]:
    pixels = {(x, y) for y, x in np.argwhere(skeleton).tolist()}
    # A diagonal step counts only where there is no way round by the sides.
    links = {
        (x, y): [
            (x + dx, y + dy)
            for dx, dy in itertools.product((-1, 0, 1), repeat=2)
            if (dx or dy)
            and (x + dx, y + dy) in pixels
            and not (dx and dy and ((x + dx, y) in pixels or (x, y + dy) in pixels))
        ]
        for x, y in sorted(pixels)
    }
    stops = {pixel for pixel, others in links.items() if len(others) != 2}
    if len(stops) > MAX_BRANCHES:
        raise ZooError("This picture has thousands of marks. Crop it to one figure of plain lines.")
    found = []
    # What is left after the stops is closed loops.
    for start in [*sorted(stops), *links]:
        while links[start]:
            path = [start]
            while len(path) == 1 or (path[-1] != start and path[-1] not in stops):
                links[step := links[path[-1]].pop()].remove(path[-1])
                path.append(step)
            found.append(_Branch((start, path[-1]), np.array(path, float)))
    return found


def _lines(branches: list[_Branch], depth: np.ndarray, pen: float) -> list[np.ndarray]:
    """Thinning leaves a spur at a corner, and a bridge at a crossing. Each shrinks to a point."""
    counts = Counter(end for branch in branches for end in branch.ends)
    false = {n for n, branch in enumerate(branches) if _looks_false(branch, counts, depth, pen)}
    # The very tip of a pointed corner lies beyond its centre lines.
    cores = [places[_along(places, depth) > 0.7 * pen] for _, places in branches]
    while True:
        same = DisjointSet(counts)
        for n in sorted(false):
            same.merge(*branches[n].ends)
        kept = [
            _Branch((same[one], same[other]), places)
            for n, ((one, other), places) in enumerate(branches)
            if n not in false
        ]
        lines = _joined(kept, depth, pen)
        # A branch was a line after all if nothing passes near it now.
        traced = KDTree(np.concatenate([np.zeros((0, 2)), *lines]))
        missed = {n for n in false if (traced.query(cores[n])[0] > 1.5 * pen + 2).any()}
        if not missed:
            return sorted(lines, key=len, reverse=True)
        false -= missed


def _looks_false(branch: _Branch, counts: Counter[Pixel], depth: np.ndarray, pen: float) -> bool:
    depths = _along(branch.places, depth)
    length = np.hypot(*np.diff(branch.places, axis=0).T).sum()
    if (forks := sum(counts[end] > 2 for end in branch.ends)) < 2:
        return bool(forks and length < 9 * pen + 5)
    # Where two lines run together, the ink is wider than the pen.
    overlap = length < 9 * pen and np.median(depths) > 1.2 * pen
    return bool(overlap or length < 1.5 * max(depths[0], depths[-1]) + 1)


def _along(places: np.ndarray, depth: np.ndarray) -> np.ndarray:
    return depth[*places.astype(int).T[::-1]]


def _joined(branches: list[_Branch], depth: np.ndarray, pen: float) -> list[np.ndarray]:
    """At each junction, the two branches that are most nearly in line go on as one, and so on."""
    # The arm 2 * n is branch n from its start, and 2 * n + 1 the same from its end.
    arms = [branch.places[::way] for branch in branches for way in (1, -1)]
    junctions = defaultdict[Pixel, list[int]](list)
    for arm, end in enumerate(end for branch in branches for end in branch.ends):
        junctions[end].append(arm)
    onward: dict[int, int] = {}
    for meeting in (meeting for meeting in junctions.values() if len(meeting) > 1):
        moved, ways = corners.junction([arms[arm] for arm in meeting], depth, pen)
        for arm, places in zip(meeting, moved, strict=True):
            if arm ^ 1 in meeting and arm % 2:  # A loop, whose other end has just been moved.
                places = np.r_[places[: len(places) // 2], arms[arm][len(arms[arm]) // 2 :]]
            arms[arm], arms[arm ^ 1] = places, places[::-1]
        heading = dict(zip(meeting, ways, strict=True))
        pairs = itertools.combinations(meeting, 2)
        for one, other in sorted(pairs, key=lambda pair: heading[pair[0]] @ heading[pair[1]]):
            if one not in onward and other not in onward:
                onward |= {one: other, other: one}
    lines, done = [], set()
    for arm in sorted(range(len(arms)), key=onward.__contains__):
        parts = []
        while arm // 2 not in done:
            done.add(arm // 2)
            parts.append(arms[arm])
            arm = onward.get(arm ^ 1, arm)
        lines += [np.concatenate(parts)] if parts else []
    return lines
