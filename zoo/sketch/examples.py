"""Batches of drawings, stretched and turned a little, with some of their labels hidden."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from zoo.sketch.drawings import MAX_POINTS, Drawing

STRETCH, TURN = 0.15, 0.1
# The chances that the label is hidden from both sides, from the encoder, and from the decoder.
HIDDEN = (0.1, 0.1, 0.03)
RULED = -1
# Few distinct widths, because JAX compiles again for each.
WIDTHS = (*range(4, 65, 4), *range(72, MAX_POINTS, 12))


@dataclass(frozen=True)
class Drawings:
    """Drawing `d` is `lengths[d]` rows of `points` from `starts[d]`.

    A ruled figure has the label RULED. A batch is padded to the first of `widths` that holds it.
    """

    arrays: Mapping[str, np.ndarray]
    augmented: bool
    widths: Sequence[int] = WIDTHS

    @classmethod
    def of(
        cls, drawings: Sequence[Drawing], labels: np.ndarray, rows: np.ndarray, **fields: Any
    ) -> "Drawings":
        """Some `rows` of simplified drawings, which may repeat."""
        distinct, rows = np.unique(rows, return_inverse=True)
        chosen = [drawings[row] for row in distinct]
        points = [np.c_[d.on_grid().round(), d.points[:, 2]].astype(np.uint8) for d in chosen]
        lengths = np.array([len(some) for some in points], np.int32)
        arrays = {
            "points": np.concatenate(points),
            "starts": (np.cumsum(lengths) - lengths)[rows],
            "lengths": lengths[rows],
            "labels": labels[distinct][rows].astype(np.int32),
        }
        return cls(arrays, **fields)

    def __len__(self) -> int:
        return len(self.arrays["lengths"])

    def batch(self, rows: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        starts, length, label = (self.arrays[k][rows] for k in ("starts", "lengths", "labels"))
        ruled, label = label == RULED, np.maximum(label, 0)
        steps = np.arange(next((w for w in self.widths if w >= length.max()), MAX_POINTS))
        places = starts[:, None] + np.minimum(steps, length[:, None] - 1)
        points = self.arrays["points"][places].astype(np.float32)
        batch = {"points": points, "length": length, "label": label, "label_at_recall": label}
        if not self.augmented:
            return batch
        bend = rng.uniform(-1, 1, (len(rows), 2, 2)) * [[STRETCH, TURN], [TURN, STRETCH]]
        bend += np.eye(2)
        bend[ruled] = _square_bends(ruled.sum(), rng)
        points[..., :2] = points[..., :2] @ bend.astype(np.float32)
        case = np.searchsorted(np.cumsum(HIDDEN), rng.random(len(rows)))
        return batch | {
            "label": label * (case > 1),
            "label_at_recall": label * np.isin(case, (1, 3)),
        }


def _square_bends(count: int, rng: np.random.Generator) -> np.ndarray:
    """Mirrors, quarter turns and, for some, a stretch. Right angles survive them."""
    stretch = np.exp(rng.normal(0, STRETCH, (count, 2)) * (rng.random((count, 1)) < 0.6))
    axes = np.where(rng.random((count, 1, 1)) < 0.5, np.eye(2), np.eye(2)[::-1])
    return np.asarray(axes * (stretch * rng.choice([-1, 1], (count, 2)))[:, None])
