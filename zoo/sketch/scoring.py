"""How far one drawing is from another."""

from dataclasses import dataclass

import numpy as np

from zoo.sketch.drawings import Drawing

# A score averages over this many places along each drawing.
SAMPLES = 256
MAX_INK = 100_000
_SHARES = (np.arange(SAMPLES) + 0.5) / SAMPLES
_BLOCK = 4096


@dataclass(frozen=True)
class Score:
    """`chamfer` is the mean distance from ink to the other drawing's nearest ink, both ways.

    It is a share of the stimulus's longer side.
    """

    chamfer: float

    def __str__(self) -> str:
        return f"Chamfer distance {self.chamfer:.3f} of the drawing's size"


def score(stimulus: Drawing, recalled: Drawing) -> Score:
    size, corner = stimulus.size, stimulus.points[0, :2] @ [1, 1j]
    one, other = (_lines(drawing, corner, size) for drawing in (stimulus, recalled))
    return Score((_distance(one, other) + _distance(other, one)) / 2)


def _lines(drawing: Drawing, corner: complex, size: float) -> tuple[np.ndarray, np.ndarray]:
    """Each line's start and span, as complex numbers. A dot is a line too short to see."""
    points = drawing.points
    places, lifts = (points[:, 0] + 1j * points[:, 1] - corner) / size, points[:, 2] > 0
    spans = np.zeros_like(places)
    spans[:-1] = places[1:] - places[:-1]
    drawn = ~lifts
    drawn[0] = True
    drawn[1:] |= lifts[:-1]
    spans[lifts | (spans == 0)] = 1e-9
    return places[drawn], spans[drawn]


def _distance(
    source: tuple[np.ndarray, np.ndarray], target: tuple[np.ndarray, np.ndarray]
) -> float:
    """The mean distance to the target's nearest line, from places spread evenly on the source."""
    lengths = abs(source[1])
    ends = lengths.cumsum()
    along = _SHARES * ends[-1]
    line = ends.searchsorted(along)
    places = source[0][line] + source[1][line] * (1 - (ends[line] - along) / lengths[line])
    probes = np.ones((len(places), 3), np.float32)
    probes[:, 0], probes[:, 1] = places.real, places.imag

    nearest = np.full(len(places), np.inf, np.float32)
    for first in range(0, len(target[0]), _BLOCK):
        starts, spans = (each[first : first + _BLOCK] for each in target)
        # In a line's own frame, the real axis runs along it from its middle.
        half = abs(spans) / 2
        turn = spans.conj() / (2 * half)
        frames = np.array([turn, 1j * turn, -(starts + spans / 2) * turn], np.complex64).T
        beyond = np.maximum(abs(frames.real @ probes.T) - half[:, None].astype(np.float32), 0)
        nearest = np.minimum(nearest, (beyond**2 + (frames.imag @ probes.T) ** 2).min(axis=0))
    return float(np.sqrt(nearest).mean())


def ink(drawing: Drawing, spacing: float) -> np.ndarray:
    """Places (n, 2) evenly spread along the strokes, whatever their own points. A dot gives one."""
    places, lifts = drawing.points[:, :2], drawing.points[:, 2] > 0
    gaps = np.hypot(*np.diff(places, axis=0).T) * ~lifts[:-1]
    spacing = max(spacing, gaps.sum() / MAX_INK)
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
