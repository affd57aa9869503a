"""The β, ability and criterion at which a surface is nearest to people's means, with intervals.

Nearness is χ²: the means' misses, weighed by the inverse of their covariance. An interval has each
value whose least χ² is within a threshold of the best, so it follows a ridge where two trade off.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg

from zoo.lab import spread
from zoo.lab.grid import Box, Grid

# What is worth a closer look is within this many thresholds, so twice as far as an interval.
WIDER = 4.0
# The χ² of two standard errors.
USUAL = 4.0
# The degrees of freedom at which a correlation is half believed.
FLUKES = 20
# Where every mean is of one row, each is taken to be good to a twentieth of the model's spread.
ALONE = 0.05


class Mean(NamedTuple):
    """People's mean and its margin, the model's mean, and the miss that chance allows.

    `expected` has the model's score for each row.
    """

    people: float
    margin: float
    model: float
    tolerance: float
    expected: np.ndarray


@dataclass(frozen=True)
class Estimate:
    """One group's `best` point, its intervals' `ends`, and the box that is `near` enough to matter.

    `bits` are the best, the least and the most. `beyond` is whether the first measure that was
    fitted is outside all that the model gives in the box.
    """

    best: np.ndarray
    ends: Box
    near: Box
    bits: tuple[float, float, float]
    misfits: bool
    beyond: bool


def estimate(grids: list[Grid], draws: int, rng: np.random.Generator) -> list[Estimate]:
    """For groups that have one ability. A *cell* is one group's mean of one measure."""
    values = _joined([x.values for x in grids])
    factors = np.hstack([x.people for x in grids]), np.hstack([x.items for x in grids])
    # One row shows no spread, so the model's stands in for it.
    alone = np.array([x.std() for grid in grids for x in grid.expected])
    events = np.hstack([grid.events for grid in grids])
    least = spread.least(values, events, alone * (ALONE if len(values) == len(grids) else 1))

    # What the model expects of each stimulus is no noise, so a first fit takes it out.
    first = _places(_costs(grids, _whitens(grids, [*spread.parts(values, *factors), least])))
    expected, noise = zip(*map(Grid.simulated, grids, first), strict=True)
    parts = [*spread.parts(values - _joined(expected), *factors, np.hstack(noise)), least]
    errors, whitens = spread.errors(parts, draws, rng), _whitens(grids, parts)
    for grid, box in zip(grids, _Fit(grids, errors, whitens).near, strict=True):
        grid.look_at(box)
    return list(map(_Fit(grids, errors, whitens).estimate, range(len(grids))))


def mean(grid: Grid, draws: int, rng: np.random.Generator) -> Mean:
    """For a grid of one point and one measure."""
    expected, noise = grid.simulated((0, 0, 0))
    own = spread.parts(grid.values, grid.people, grid.items)
    misses = spread.parts(grid.values - expected, grid.people, grid.items, noise)
    misses.append(spread.least(grid.values, grid.events, np.zeros(1)))
    margin, tolerance = (
        spread.reach(spread.errors(parts, draws, rng)).round(5).item()
        if (~np.isnan(expected)).sum() > 1
        else np.nan
        for parts in (own, misses)
    )
    return Mean(grid.means.item(), margin, grid.expected[0].item(), tolerance, expected[:, 0])


class _Fit:
    """The best place on each grid, and the threshold for each of its parameters."""

    def __init__(self, grids: list[Grid], errors: np.ndarray, whitens: list[np.ndarray]) -> None:
        self.grids, self.costs = grids, _costs(grids, whitens)
        self.places, self.least = _places(self.costs), self.costs[0].min()
        whiten = linalg.block_diag(*whitens)
        errors = errors @ whiten.T
        # A model that misses by more than chance is known less well than the noise would say.
        self.excess = max(float(self.least / spread.reach(np.square(errors).sum(axis=1))), 1)

        # How far the errors move each parameter allows for few degrees of freedom, and for people
        # who are in several groups.
        slopes = list(map(Grid.slopes, grids, self.places))
        own = [linalg.block_diag(*(x[:, [axis]] for x in slopes)) for axis in (0, 2)]
        pulls = np.linalg.pinv(whiten @ np.hstack([*own, np.vstack(slopes)[:, [1]]]))
        sizes = np.linalg.norm(pulls, axis=1)
        moved = (spread.reach(errors @ pulls.T) / np.maximum(sizes, spread.TINY)) ** 2
        found, count = np.where(sizes > spread.TINY, moved, USUAL) * self.excess, len(grids)
        self.thresholds = np.c_[found[:count], np.full(count, found[-1]), found[count:-1]]
        widest = self.least + WIDER * found.max()
        self.near = [x.around(cost <= widest, 1) for x, cost in zip(grids, self.costs, strict=True)]

    def estimate(self, number: int) -> Estimate:
        grid, place = self.grids[number], self.places[number]
        within = [self.costs[number] <= self.least + x for x in self.thresholds[number]]
        bits = grid.surface.bits_of(grid.rows, grid.axes)[..., 0]
        possible = bits[within[0 if len(bits) > 1 else 1].any(axis=2)]
        return Estimate(
            grid.point(place),
            np.array([grid.around(some, 0.5)[axis] for axis, some in enumerate(within)]),
            self.near[number],
            (bits[place[:2]], possible.min(), possible.max()),
            self.excess > 1,
            not grid.expected[0].min() <= grid.means[0] <= grid.expected[0].max(),
        )


def _costs(grids: list[Grid], whitens: list[np.ndarray]) -> list[np.ndarray]:
    """Each group's χ², with the least that the others add at the same ability."""
    own = list(map(Grid.cost, grids, whitens))
    least = [cost.min(axis=(0, 2), keepdims=True) for cost in own]
    return [cost - mine + sum(least) for cost, mine in zip(own, least, strict=True)]


def _places(costs: list[np.ndarray]) -> list[tuple[int, int, int]]:
    ability = int(costs[0].min(axis=(0, 2)).argmin())
    found = (divmod(int(cost[:, ability].argmin()), cost.shape[2]) for cost in costs)
    return [(beta, ability, criterion) for beta, criterion in found]


def _whitens(grids: list[Grid], parts: list[spread.Part]) -> list[np.ndarray]:
    """For each group, what makes its cells' errors about independent.

    Correlations from few people or items are shrunk, or the fit would lean on their flukes.
    """
    total = np.zeros_like(parts[0].covariance)
    for covariance, freedom in parts:
        trust = np.sqrt(freedom / (freedom + FLUKES))
        total += np.where(np.eye(len(trust)), 1, np.outer(trust, trust)) * covariance
    ends = itertools.pairwise(np.cumsum([0, *(len(grid.measures) for grid in grids)]))
    return [np.linalg.inv(np.linalg.cholesky(total[a:b, a:b])) for a, b in ends]


def _joined(blocks: Sequence[np.ndarray]) -> np.ndarray:
    """The groups' (rows, measures) as (rows, cells), with NaN in other groups' cells."""
    inside = linalg.block_diag(*map(np.ones_like, blocks))
    return np.where(inside, linalg.block_diag(*blocks), np.nan)
