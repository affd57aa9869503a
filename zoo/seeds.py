"""Seeds. A subject is one integer, small enough to survive JSON."""

import secrets

import numpy as np

from zoo import checks

SEED_BITS = 53


def one(seed: int | None) -> np.ndarray:
    """The seed itself, as a batch of one, or a new subject's."""
    if seed is None:
        seed = secrets.randbits(SEED_BITS)
    return np.array([checks.whole("seed", seed, 0, 2**SEED_BITS - 1)], np.int64)


def for_rows(seed: int | None, rows: int) -> np.ndarray:
    """A hash of (seed, row) for each row, so that batches under nearby seeds share no subject."""
    hashes = np.random.Philox(key=int(one(seed)[0])).random_raw(rows)
    return (hashes >> np.uint64(64 - SEED_BITS)).astype(np.int64)
