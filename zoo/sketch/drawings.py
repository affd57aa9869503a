"""A drawing as plain data, and Quick, Draw!'s way of simplifying it."""

import functools
import hashlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

import numpy as np
from simplification.cutil import simplify_coords_idx

from zoo.errors import ZooError

# The longest drawing that a model takes or makes, after simplifying. It is Magenta's limit too.
MAX_POINTS = 250
# A model that sees ink takes this many as they are. Of more, it drops those within FINE of a line.
MAX_INK_POINTS, FINE = 4000, 0.25
MAX_RAW_POINTS = 1_000_000
MAX_TEMPERATURE = 2
# Quick, Draw! scales the longer side to this, and drops points within TOLERANCE of a line.
GRID, TOLERANCE = 255, 2.0


@dataclass(frozen=True, eq=False)
class Drawing(Sequence[np.ndarray]):
    """A sequence of strokes, each an (n, 2) array of x and y, with y pointing down.

    `points` (n, 3) has them end to end, with 1 in the last column where the pen lifts. `label` and
    `id` are what its file said. They play no part in recall, or in comparing drawings.
    """

    points: np.ndarray = field(repr=False)
    label: str | None = None
    id: str | None = None

    def __post_init__(self) -> None:
        self.points.flags.writeable = False

    def __len__(self) -> int:
        return int(self.points[:, 2].sum())

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self.points[a:b, :2].copy() for a, b in self._bounds())

    @overload
    def __getitem__(self, index: int) -> np.ndarray: ...
    @overload
    def __getitem__(self, index: slice) -> list[np.ndarray]: ...
    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Drawing) and np.array_equal(self.points, other.points)

    def __hash__(self) -> int:
        return hash((self.points + 0.0).tobytes())  # Adding makes -0.0 the 0.0 that it equals.

    def __repr__(self) -> str:
        return f"<{self.label or 'drawing'}: {len(self)} strokes, {len(self.points)} points>"

    @property
    def size(self) -> float:
        """The longer side of its bounding box."""
        return float((self.points.max(axis=0) - self.points.min(axis=0))[:2].max())

    def tolist(self) -> list[list[list[float]]]:
        """Each stroke as a list of [x, y]."""
        return [stroke.tolist() for stroke in self]

    def to_record(self) -> dict[str, Any]:
        """In Quick, Draw!'s schema."""
        known = {"word": self.label, "key_id": self.id}
        strokes = [stroke.T.tolist() for stroke in self]
        return {name: value for name, value in known.items() if value} | {"drawing": strokes}

    def on_grid(self) -> np.ndarray:
        """The points (n, 2) moved to the top left, and scaled so that the longer side is 255."""
        places = self.points[:, :2] - self.points[:, :2].min(axis=0)
        return places * (GRID / (places.max() or 1))

    def simplified(self, tolerance: float = TOLERANCE) -> "Drawing":
        """The points that Ramer-Douglas-Peucker keeps on Quick, Draw!'s grid, where they were."""
        # Rounded finely, so that an exact tie falls the same way at every scale.
        places, kept = self.on_grid().round(6), []
        for a, b in self._bounds():
            some = (
                simplify_coords_idx(places[a:b], tolerance).tolist() if b - a > 2 else range(b - a)
            )
            kept += [a + index for index in some]
        return Drawing(self.points[kept], self.label, self.id)

    @functools.cached_property
    def prepared(self) -> np.ndarray:
        """The simplified points, if a model can take that many."""
        return self.simplified()._at_most(MAX_POINTS)

    @functools.cached_property
    def inked(self) -> np.ndarray:
        """The points for a model that sees ink. Simplifying would depend on where lines start."""
        few = len(self.points) <= MAX_INK_POINTS
        return (self if few else self.simplified(FINE))._at_most(MAX_INK_POINTS)

    def fingerprint(self) -> str:
        """A short hash that ignores place and scale."""
        return hashlib.sha256(self.on_grid().round().astype(np.uint8).tobytes()).hexdigest()[:8]

    def _bounds(self) -> Iterator[tuple[int, int]]:
        """Where each stroke starts and stops in `points`."""
        return itertools.pairwise([0, *(np.flatnonzero(self.points[:, 2]) + 1).tolist()])

    def _at_most(self, limit: int) -> np.ndarray:
        if len(self.points) > limit:
            raise ZooError(
                f"This drawing has {len(self.points):,} points after simplifying, and the limit is "
                f"{limit:,}. Leave out some of its strokes."
            )
        return self.points
