"""Random numbers that are a pure function of a row's seed, and not of its batch."""

import math
import zlib
from typing import Any

import numpy as np

from zoo.memory.channel import Tensor

_GOLDEN = 0x9E3779B97F4A7C15


class Noise:
    """In NumPy. The SavedModel's subclass swaps the array library, and draws the same numbers."""

    xp: Any = np

    def stream(self, seed: Tensor, operation: str, *betas: Tensor) -> Tensor:
        """A key for each row. Another operation or float32 β gives independent noise."""
        key = self._mix(self.cast(seed, "uint64"))
        key = self._mix(key ^ np.uint64(zlib.crc32(operation.encode())))
        for beta in betas:
            key = self._mix(key ^ self.cast(self.view(beta, "uint32"), "uint64"))
        return key

    def uniform(self, key: Tensor, columns: Tensor) -> Tensor:
        """Float64 draws in (0, 1), (rows, len(columns)): SplitMix64's outputs at those places."""
        words = self._mix(key[..., None] + self.cast(columns, "uint64") * np.uint64(_GOLDEN))
        return (self.cast(self.view(self.shift(words, 12), "int64"), "float64") + 0.5) * 2.0**-52

    def normal(self, key: Tensor, count: int, slots: Tensor = None) -> Tensor:
        """Standard normal draws by Box-Muller: (rows, count), or (rows, slots, count).

        A slot's draws do not depend on how many follow it. Float32 log and cos round differently
        in the vector and scalar parts of a batch; float64 hides that.
        """
        xp, half = self.xp, (count + 1) // 2
        places = self.upto(2 * half)
        if slots is not None:
            key, places = key[:, None], places + self.upto(slots)[:, None] * (2 * half)
        draws = self.uniform(key, places)
        radius, angle = xp.sqrt(-2 * xp.log(draws[..., :half])), 2 * math.pi * draws[..., half:]
        pairs = self.join([radius * xp.cos(angle), radius * xp.sin(angle)])
        return self.cast(pairs[..., :count], "float32")

    def upto(self, count: Tensor) -> Tensor:
        return np.arange(count)

    def cast(self, x: Tensor, dtype: str) -> Tensor:
        return np.asarray(x).astype(dtype)

    def view(self, x: Tensor, dtype: str) -> Tensor:
        return x.view(dtype)

    def shift(self, x: Tensor, places: int) -> Tensor:
        return x >> np.uint64(places)

    def join(self, columns: list[Tensor]) -> Tensor:
        return np.concatenate(columns, axis=-1)

    def _mix(self, x: Tensor) -> Tensor:
        x = x + np.uint64(_GOLDEN)
        x = (x ^ self.shift(x, 30)) * np.uint64(0xBF58476D1CE4E5B9)
        x = (x ^ self.shift(x, 27)) * np.uint64(0x94D049BB133111EB)
        return x ^ self.shift(x, 31)
