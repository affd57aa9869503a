"""One group of people's means, and the model's at each point of a fine grid."""

from collections.abc import Iterable, Sequence

import numpy as np

from zoo.lab import spread
from zoo.lab.observations import Observations
from zoo.lab.scores import SMOOTH
from zoo.lab.surface import Surface

# The points along each axis, by how many axes there are.
POINTS = {1: 1000, 2: 128, 3: 48}

type Box = np.ndarray
"""The ends (3, 2) of log β, ability and the criterion. Those of one that is held are equal."""


class Grid:
    """`values` is (rows, measures). A *place* is three indices, and a *point* their values."""

    def __init__(
        self,
        surface: Surface,
        seen: Observations,
        rows: np.ndarray,
        box: Box,
        measures: Iterable[str],
    ) -> None:
        self.surface, self.rows = surface, rows
        scored = surface.measures_of(rows)
        self.measures = [name for name in measures if name in scored]
        self.cases = {name: surface.measured[name].cases[rows] for name in self.measures}
        scores = seen.scores[self.measures].to_numpy()[rows]
        self.values = np.where(np.transpose([*self.cases.values()]) >= 0, scores, np.nan)
        self.means = np.nanmean(self.values, axis=0)
        self.people, self.items = seen.people[rows], seen.clusters[rows]
        # What one event adds to a row, which may be a mean of several.
        mixes = {name: surface.measured[name].mixes[x[x >= 0]] for name, x in self.cases.items()}
        self.events = np.array([x.max() * (name not in SMOOTH) for name, x in mixes.items()])
        self.look_at(box)

    def look_at(self, box: Box) -> None:
        free = box[:, 0] < box[:, 1]
        counts = np.where(free, POINTS[max(int(free.sum()), 1)], 1)
        self.axes = [np.linspace(low, high, n) for (low, high), n in zip(box, counts, strict=True)]
        self.expected = [self.surface.expected(x, self.rows, self.axes) for x in self.measures]

    def cost(self, whiten: np.ndarray) -> np.ndarray:
        """χ² over the grid. `whiten` turns the measures' misses into independent ones."""
        misses = [model - mean for model, mean in zip(self.expected, self.means, strict=True)]
        cost = np.zeros([len(axis) for axis in self.axes])
        for weights in whiten:
            cost += sum(w * miss for w, miss in zip(weights, misses, strict=True) if w) ** 2
        return cost

    def point(self, place: Sequence[int]) -> np.ndarray:
        return np.array([axis[at] for axis, at in zip(self.axes, place, strict=True)])

    def model(self, place: Sequence[int]) -> np.ndarray:
        return np.array([x[tuple(np.minimum(place, np.array(x.shape) - 1))] for x in self.expected])

    def slopes(self, place: Sequence[int]) -> np.ndarray:
        """(measures, 3), across a quarter of the box."""
        last = np.array([len(axis) - 1 for axis in self.axes])
        ups, downs = (np.clip(place + way * np.diag(last // 8), 0, last) for way in (1, -1))
        rises = np.transpose(
            [self.model(a) - self.model(b) for a, b in zip(ups, downs, strict=True)]
        )
        return rises / np.maximum(np.diag(self.point(ups.T) - self.point(downs.T)), spread.TINY)

    def simulated(self, place: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """The model's score in each row, and each simulated trial's share of its mean's error."""
        point, rows, noise = self.point(place), [], []
        for name, cases in self.cases.items():
            own, values = self.surface.measured[name], self.surface.at(name, point)
            means = values.mean(axis=1)
            rows.append(np.where(cases >= 0, (own.mixes @ means)[cases], np.nan))
            shares = np.zeros((len(self.surface.bits), values.shape[1]))
            np.add.at(shares, own.owners, own.weights(self.rows)[:, None] * (values.T - means).T)
            noise.append(shares.ravel() / np.sqrt(values.shape[1] * (values.shape[1] - 1)))
        return np.transpose(rows), np.transpose(noise)

    def around(self, within: np.ndarray, steps: float) -> Box:
        """The ends of the grid's points that are `within`, and some `steps` more."""
        found = []
        for axis, values in enumerate(self.axes):
            places = np.flatnonzero(within.any(axis=tuple({0, 1, 2} - {axis})))
            ends = places[0] - steps, places[-1] + steps
            found.append(np.interp(ends, np.arange(len(values)), values))
        return np.array(found)
