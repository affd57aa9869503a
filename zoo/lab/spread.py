"""How far some means may be off together, when both participants and items are samples.

Their covariance has a part from the trials, and whatever participants and items add to it. Each
part is drawn from Student's t on its own degrees of freedom. Resampling both factors would count
the trials' part three times.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

# Rounds of taking out each factor's means. One is exact if every participant had every item.
ROUNDS = 20
LEVEL, TINY, MANY = 0.95, 1e-12, 1000


class Part(NamedTuple):
    """A covariance (means, means), and each mean's degrees of freedom."""

    covariance: np.ndarray
    freedom: np.ndarray


def parts(
    values: np.ndarray, people: np.ndarray, items: np.ndarray, noise: np.ndarray | None = None
) -> list[Part]:
    """For the means of the columns of `values`, which is NaN where a row has none.

    The rows of `noise` are the terms of a further error, which the items' means already show.
    """
    has = ~np.isnan(values)
    counts = has.sum(axis=0)
    centred = np.where(has, values - np.nanmean(values, axis=0), 0) / counts
    rests, freedom = np.zeros_like(centred), np.ones(len(counts))
    for column, rows in enumerate(has.T):
        if counts[column] > 1:
            factors = [np.unique(f[rows], return_inverse=True)[1] for f in (people, items)]
            useful = [f for f in factors if 0 < f.max() < len(f) - 1]
            rests[rows, column], freedom[column] = _trials(centred[rows, column], useful)
    trials = Part(rests.T @ rests + TINY * np.eye(len(counts)), freedom)
    noise = np.zeros((1, len(counts))) if noise is None else noise
    known = Part(noise.T @ noise, np.maximum((noise != 0).sum(axis=0) / 2, 1))
    by_people = _added(centred, has, people, trials.covariance)
    by_items = _added(centred, has, items, trials.covariance + known.covariance)
    return [trials, by_people, by_items, known]


def least(values: np.ndarray, events: np.ndarray, alone: np.ndarray) -> Part:
    """A count may have had no event, so it is allowed one, which adds `events` to its row.

    A mean of one row is off by `alone`.
    """
    counts = (~np.isnan(values)).sum(axis=0)
    sizes = np.where(counts > 1, events / counts, alone)
    return Part(np.diag(sizes**2), np.full(len(sizes), MANY))


def errors(parts: Sequence[Part], draws: int, rng: np.random.Generator) -> np.ndarray:
    """(draws, means)."""
    found = np.zeros((draws, len(parts[0].freedom)))
    for covariance, freedom in parts:
        normal = rng.multivariate_normal(0 * freedom, covariance, draws, check_valid="ignore")
        distinct, whose = np.unique(freedom, return_inverse=True)
        squares = special.chdtri(distinct, (np.arange(draws)[:, None] + 0.5) / draws) / distinct
        found += normal / np.sqrt(rng.permutation(squares)[:, whose])
    return found


def reach(drawn: np.ndarray) -> np.ndarray:
    """The size that 95% of each column's draws stay within."""
    return np.asarray(np.quantile(np.abs(drawn), LEVEL, axis=0))


def _trials(centred: np.ndarray, factors: list[np.ndarray]) -> tuple[np.ndarray, int]:
    """What is left of each trial, scaled so that the squares add to a variance, and its freedom."""
    freedom = len(centred) - 1 - sum(factor.max() for factor in factors)
    if freedom < 1:
        return _trials(centred, sorted(factors, key=np.max)[:-1])
    rest = centred
    for factor in factors * ROUNDS:
        rest = rest - (np.bincount(factor, rest) / np.bincount(factor))[factor]
    return rest * np.sqrt(len(rest) / freedom), int(freedom)


def _added(centred: np.ndarray, has: np.ndarray, factor: np.ndarray, counted: np.ndarray) -> Part:
    """What a factor adds, in each direction where its totals vary more than is `counted`."""
    level = np.unique(factor, return_inverse=True)[1]
    sums, sizes = (np.array([np.bincount(level, x) for x in each.T]) for each in (centred, has))
    levels, added = (sizes > 0).sum(axis=1), np.zeros_like(counted)
    if (used := (levels > 1) & (levels < has.sum(axis=0))).any():
        sums, block = (
            sums[used] * np.sqrt(levels / (levels - 1 + TINY))[used, None],
            np.ix_(used, used),
        )
        ratios, ways = linalg.eigh(sums @ sums.T, counted[block])
        ways = counted[block] @ ways
        added[block] = ways * np.maximum(ratios - 1, 0) @ ways.T
    return Part(added, np.maximum(levels - 1, 1))
