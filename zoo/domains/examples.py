"""Training data as the fitting loop sees it, whatever the domain."""

import hashlib
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from zoo.inputs import checks


class Examples(Protocol):
    """Rows that can be gathered into batches in any order."""

    @property
    def arrays(self) -> Mapping[str, np.ndarray]:
        """Everything that the batches are made from.

        With `lengths` among them, each batch has rows of about one length, and its own width.
        """

    def __len__(self) -> int: ...

    def batch(self, rows: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """The network's input for these rows."""


@dataclass(frozen=True)
class Table:
    """Examples held ready, in arrays with a row each."""

    arrays: Mapping[str, np.ndarray]

    def __len__(self) -> int:
        return len(next(iter(self.arrays.values())))

    def batch(self, rows: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
        return {name: array[rows] for name, array in self.arrays.items()}


@dataclass(frozen=True)
class Dataset:
    """What a domain makes of the user's data.

    `summary` goes into the model's config, so it holds counts and never a path. `preprocessing`
    is whatever the network needs to know of the data, such as a vocabulary. `seen` has a
    fingerprint of each training and validation item, so that evaluation can leave them out.
    """

    training: Examples
    validation: Examples | None
    summary: Mapping[str, Any] = field(default_factory=dict)
    preprocessing: Mapping[str, Any] = field(default_factory=dict)
    seen: Sequence[str] = ()


@dataclass(frozen=True)
class Parent:
    """The model that data is being read for. If it `grows`, new words or labels follow its own."""

    preprocessing: Mapping[str, Any]
    seen: Container[str]
    grows: bool


def digest(arrays: Mapping[str, np.ndarray]) -> str:
    """SHA-256 of named numeric arrays: names, shapes and values."""
    sha = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        sha.update(f"{name}{array.shape}{array.dtype}".encode())
        sha.update(np.ascontiguousarray(array).data)
    return sha.hexdigest()


def hold_out(
    count: int, share: float, rng: np.random.Generator, seen: Sequence[bool] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """Split `count` games or documents, shuffled, into (training, validation) indices.

    Any share above zero holds out at least one, unless that would leave none to train on. Those
    that a parent has `seen` are never held out.
    """
    share = checks.number("validation", share, 0, 0.9)
    held = min(max(round(count * share), share > 0), count - 1)
    order = rng.permutation(count)
    if any(seen):
        order, held = (
            order[np.argsort(np.array(seen)[order], kind="stable")],
            min(held, count - sum(seen)),
        )
    return order[held:], order[:held]
