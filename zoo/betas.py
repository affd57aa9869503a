"""Choosing β: as the user gave it, or solved from a budget of bits."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from zoo import channel, checks
from zoo.errors import ZooError

# Noise is salted by β, so a solved β must not move with rounding in the encoder. It is on a grid.
GRID = 512
# The SavedModel counts bits again in float32, and its count must be under the ceiling too.
MARGIN = 1e-3


@dataclass(frozen=True)
class Schedule:
    """A model's β range and forgetting schedule, on NumPy. A single-β model has no table."""

    beta_range: tuple[float, float]
    table: tuple[tuple[float, ...], ...] | None

    @classmethod
    def of(cls, beta_range: Any, table: Any) -> "Schedule":
        """From the lists that JSON holds."""
        low, high = beta_range
        return cls((low, high), None if table is None else tuple(map(tuple, table)))

    def check(self, beta: Any, bits: Any) -> tuple[float | None, float | None]:
        """Validate a request for a β or a budget. Both may be None."""
        low, high = self.beta_range
        if beta is not None and bits is not None:
            raise ZooError("Give beta or bits, not both: a budget of bits decides β.")
        if bits is not None:
            self.require_forgetting("meet a budget of bits")
            return None, checks.positive("bits", bits)
        if beta is not None and beta != low:
            self.require_forgetting(f"use beta={beta!r}")
        return (None if beta is None else checks.number("beta", beta, low, high)), None

    def require_forgetting(self, action: str) -> None:
        if self.table is None:
            raise ZooError(
                f"This model has beta={self.beta_range[0]:g} alone, so it cannot {action}."
            )

    def decay(self, beta: np.ndarray) -> np.ndarray:
        """-log a for each β and latent."""
        if self.table is None:
            return np.zeros((len(beta), 1))
        return np.asarray(channel.decay(np, self._array, beta, self.beta_range))

    def bits(self, mean: np.ndarray, scale: np.ndarray, beta: np.ndarray) -> np.ndarray:
        """The bits left at β of each fresh trace."""
        return np.asarray(channel.bits(np, *channel.fade(np, mean, scale, self.decay(beta))))

    def solve(self, mean: np.ndarray, scale: np.ndarray, ceiling: float) -> np.ndarray:
        """For each fresh trace, the grid's lowest β within the ceiling, or NaN if none is."""
        low, high = np.zeros(len(mean), int), np.full(len(mean), GRID)
        while (low < high).any():
            middle = np.minimum((low + high) // 2, GRID - 1)
            fits = self.bits(mean, scale, self._grid[middle]) <= ceiling - MARGIN
            low, high = np.where(fits, low, middle + 1), np.where(fits, middle, high)
        return np.append(self._grid, np.nan)[high]

    @functools.cached_property
    def _array(self) -> np.ndarray:
        return np.array(self.table)

    @functools.cached_property
    def _grid(self) -> np.ndarray:
        # Short decimals, so that a printed β is the β that was used.
        inner = [float(f"{beta:.4g}") for beta in np.geomspace(*self.beta_range, GRID)[1:-1]]
        return np.clip([self.beta_range[0], *inner, self.beta_range[1]], *self.beta_range)

    def unreachable(self, mean: np.ndarray, scale: np.ndarray, ceiling: float) -> str:
        """Why one trace cannot meet a ceiling."""
        least = self.bits(mean[None], scale[None], np.array(self.beta_range[1:]))[0]
        return f"bits={ceiling:g} is out of reach: the largest β still keeps {least + MARGIN:.3f}."
