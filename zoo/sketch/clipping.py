"""Cutting strokes to a region, as an SVG clip path does."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from zoo.errors import ZooError

MAX_PAIRS = 4_000_000  # A stroke's points times a region's edges.
_NEAR = 1e-5  # Of a region's size: files round a line along an edge to either side of it.


@dataclass(frozen=True)
class Area:
    """The inside of some outlines, each taken as closed."""

    outlines: list[np.ndarray]
    even_odd: bool = False

    def rings(self) -> list[np.ndarray]:
        return [np.vstack([outline, outline[:1]]) for outline in self.outlines]

    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """Their (n, 2) starts, and the (n, 2) steps to their ends."""
        steps = [np.diff(ring, axis=0) for ring in self.rings()]
        return np.concatenate(self.outlines), np.concatenate(steps)

    def holds(self, points: np.ndarray, edge: bool) -> np.ndarray:
        """Whether each point is inside, and `edge` for those on the boundary."""
        starts, steps = self.edges()
        offsets = _offsets(points, starts)
        side, height = _cross(steps, offsets), offsets[..., 1]
        up = (height >= 0) & (height < steps[:, 1]) & (side > 0)
        down = (height < 0) & (height >= steps[:, 1]) & (side < 0)
        winding = up.sum(axis=1) - down.sum(axis=1)
        along = (offsets * steps).sum(axis=2) / np.maximum((steps**2).sum(axis=1), 1e-300)
        gaps = np.linalg.norm(offsets - along.clip(0, 1)[..., None] * steps, axis=2)
        on_edge = gaps.min(axis=1) <= _NEAR * np.ptp(starts, axis=0).max()
        return np.where(on_edge, edge, (winding % 2 if self.even_odd else winding) != 0)


def clipped(area: Area, filled: bool, regions: list[list[Area]]) -> list[np.ndarray]:
    """What shows of an outline within every region, each the union of its areas.

    Where a region cuts through a filled shape, its edge becomes the shape's edge.
    """
    strokes = area.outlines
    for number, region in enumerate(regions):
        strokes = _within(strokes, region, edge=True)
        if filled:
            rim = [ring for part in region for ring in part.rings()]
            for other in [[area], *regions[:number]]:
                rim = _within(rim, other, edge=False)
            strokes += rim
    return strokes


def _within(strokes: list[np.ndarray], region: list[Area], edge: bool) -> list[np.ndarray]:
    return [piece for stroke in strokes if region for piece in _pieces(stroke, region, edge)]


def _pieces(stroke: np.ndarray, region: list[Area], edge: bool) -> Iterator[np.ndarray]:
    """Cut the stroke wherever it crosses an edge, and keep the runs whose middles are inside."""
    moves, places = np.diff(stroke, axis=0)[:, None], [np.arange(len(stroke), dtype=float)]
    for area in region:
        starts, steps = area.edges()
        offsets = _offsets(stroke[:-1], starts)
        with np.errstate(divide="ignore", invalid="ignore"):
            turn = _cross(moves, steps)
            along, across = _cross(steps, offsets) / turn, _cross(moves, offsets) / turn
        crossing = (along > 0) & (along < 1) & (np.abs(across - 0.5) <= 0.5 + _NEAR)
        places.append(np.nonzero(crossing)[0] + along[crossing])
    cuts = np.unique(np.concatenate(places))
    points = np.stack([np.interp(cuts, places[0], axis) for axis in stroke.T], axis=1)
    middles = (points[:-1] + points[1:]) / 2
    inside = np.any([area.holds(middles, edge) for area in region], axis=0)
    if inside.all():
        yield stroke
        return
    for start, end in np.flatnonzero(np.diff(np.r_[0, inside, 0])).reshape(-1, 2):
        # A stroke that only touches the region must not leave a dot.
        if (
            np.ptp(points[start : end + 1], axis=0).max()
            > 10 * _NEAR * np.ptp(starts, axis=0).max()
        ):
            yield points[start : end + 1]


def _offsets(points: np.ndarray, starts: np.ndarray) -> np.ndarray:
    if len(points) * len(starts) > MAX_PAIRS:
        raise ZooError("A clip path is too intricate to apply. Flatten the drawing, or remove it.")
    return points[:, None] - starts


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
