"""The model's forgetting curve for each stimulus, and the β at which it meets an observed mean."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.optimize import isotonic_regression

from zoo.lab.observations import Observations
from zoo.model import Model

POINTS, FINE = 24, 400
# Simulated subjects come in this many teams, which are resampled too, so that the intervals allow
# for the simulation's own noise.
TEAMS = 8
LEAST_RECALLS, MOST_RECALLS = 800, 8000


@dataclass(frozen=True)
class Curves:
    """`values` is (teams, stimuli, betas) and `bits` is (stimuli, betas)."""

    betas: np.ndarray
    values: np.ndarray
    bits: np.ndarray
    falling: bool

    @classmethod
    def of(cls, model: Model, seen: Observations, largest: int, **settings: Any) -> "Curves":
        """With about twice as many recalls at each β as the `largest` group has."""
        low, high = model.beta_range
        betas = np.clip(
            [float(f"{beta:.3g}") for beta in np.geomspace(low, high, POINTS)], low, high
        )
        betas, count = np.unique(betas), len(seen.stimuli)
        each = -(-np.clip(2 * largest, LEAST_RECALLS, MOST_RECALLS) // (TEAMS * count))
        table = model.simulate(seen.stimuli, beta=betas, subjects=int(TEAMS * each), **settings)
        values, bits = (
            table[k].to_numpy(float).reshape(count, TEAMS, each, -1) for k in (seen.measure, "bits")
        )
        means = np.nan_to_num(values).mean(axis=2).transpose(1, 0, 2)
        return cls(
            betas, means, bits.mean(axis=(1, 2)), means[..., 0].mean() > means[..., -1].mean()
        )

    def expected(self, items: np.ndarray, teams: np.ndarray) -> np.ndarray:
        """The mean curves (draws, betas) for weights on items (draws, stimuli) and on teams."""
        curves = np.einsum(
            "dt,dtb->db", teams, np.einsum("ds,tsb->dtb", items, self.values, optimize=True)
        )
        return curves / (items.sum(axis=1) * teams.sum(axis=1))[:, None]

    def solve(self, curves: np.ndarray, means: np.ndarray) -> np.ndarray:
        """The β at which each curve meets its mean: 0 or infinity where it never does."""
        sign, fine = (
            (-1 if self.falling else 1),
            np.log(np.geomspace(self.betas[0], self.betas[-1], FINE)),
        )
        rising = np.array([isotonic_regression(sign * curve).x for curve in curves])
        smooth = PchipInterpolator(np.log(self.betas), rising, axis=1)(fine)
        return np.exp(
            [
                np.interp(sign * m, c, fine, -np.inf, np.inf)
                for c, m in zip(smooth, means, strict=True)
            ]
        )

    def bits_at(self, items: np.ndarray, beta: float) -> float:
        curve = np.log(np.maximum(items @ self.bits / items.sum(), 1e-9))
        return (
            float(np.exp(np.interp(np.log(beta), np.log(self.betas), curve)))
            if 0 < beta < np.inf
            else np.nan
        )


def fit(
    curves: Curves, seen: Observations, rows: np.ndarray, resamples: int, rng: np.random.Generator
) -> tuple[dict[str, Any], np.ndarray]:
    """One group's estimates and its mean curve. Participants and items are resampled crosswise."""
    values, items, count = seen.values[rows], seen.items[rows], len(seen.stimuli)

    def draws(kinds: np.ndarray) -> np.ndarray:
        """Row 0 weights everything once, and each later row is one resampling."""
        distinct, places = np.unique(kinds, return_inverse=True)
        chosen = rng.multinomial(
            len(distinct), np.full(len(distinct), 1 / len(distinct)), resamples
        )
        return np.vstack([np.ones(len(distinct)), chosen])[:, places]

    weights = draws(seen.people[rows]) * draws(items)
    teams = draws(np.arange(TEAMS))
    if items[0] < 0:
        on_items = draws(np.arange(count))
    else:
        on_items = np.array([np.bincount(items, row, count) for row in weights])
    drawn = weights.any(axis=1)
    means = weights[drawn] @ values / weights[drawn].sum(axis=1)
    expected = curves.expected(on_items[drawn], teams[drawn])
    betas = curves.solve(expected, means)

    def interval(estimates: np.ndarray) -> np.ndarray:
        # One row says nothing of its own noise.
        return (
            np.quantile(estimates[1:], [0.025, 0.975], method="nearest")
            if len(rows) > 1
            else np.full(2, np.nan)
        )

    beta, (low, high) = betas[0], interval(betas)
    notes = {
        "better than the model at its smallest β": beta == 0,
        "worse than the model at its largest β": beta == np.inf,
        "one row gives no interval": len(rows) == 1,
        "the interval runs past the model's range": low == 0 or high == np.inf,
    }
    inside = np.clip([low, high], *curves.betas[[0, -1]])
    return {
        "participants": len(set(seen.people[rows])),
        "rows": len(rows),
        "observed": float(means[0]),
        **dict(zip(("observed_low", "observed_high"), interval(means).tolist(), strict=True)),
        "beta": float(beta) if 0 < beta < np.inf else np.nan,
        **dict(zip(("beta_low", "beta_high"), inside.tolist(), strict=True)),
        **{
            k: curves.bits_at(on_items[0], b)
            for k, b in zip(("bits", "bits_low", "bits_high"), [beta, *inside[::-1]], strict=True)
        },
        "note": next((note for note, holds in notes.items() if holds), ""),
    }, expected[0]
