"""How far one drawing is from another."""

from dataclasses import dataclass

import numpy as np

from zoo.sketch.drawings import Drawing

# Lines are sampled this many times in the length of the stimulus's longer side.
DENSITY = 255
MAX_SAMPLES = 100_000


@dataclass(frozen=True)
class Score:
    """`chamfer` is the mean distance from ink to the other drawing's nearest ink, both ways.

    It is a share of the stimulus's longer side.
    """

    chamfer: float

    def __str__(self) -> str:
        return f"Chamfer distance {self.chamfer:.3f} of the drawing's size"


def score(stimulus: Drawing, recalled: Drawing) -> Score:
    from scipy.spatial import KDTree

    size, corner = stimulus.size, stimulus.points[0, :2]
    one, other = ((ink(d, size / DENSITY) - corner) / size for d in (stimulus, recalled))
    there, back = KDTree(other).query(one)[0], KDTree(one).query(other)[0]
    return Score(float(there.mean() + back.mean()) / 2)


def ink(drawing: Drawing, spacing: float) -> np.ndarray:
    """Places (n, 2) evenly spread along the strokes, whatever their own points. A dot gives one."""
    places, lifts = drawing.points[:, :2], drawing.points[:, 2] > 0
    gaps = np.hypot(*np.diff(places, axis=0).T) * ~lifts[:-1]
    spacing = max(spacing, gaps.sum() / MAX_SAMPLES)
    travelled = np.r_[0, np.cumsum(gaps)]
    first, last = np.r_[True, lifts[:-1]], lifts
    lengths = travelled[last] - travelled[first]
    counts = np.maximum(np.round(lengths / spacing), 1).astype(int)
    stroke = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(stroke)) - (np.cumsum(counts) - counts)[stroke] + 0.5) / counts[stroke]
    # Each lift counts as one step, which no sample falls in.
    along = travelled + spacing * (np.cumsum(first) - 1)
    wanted = along[first][stroke] + share * lengths[stroke]
    return np.stack([np.interp(wanted, along, axis) for axis in places.T], axis=1)
