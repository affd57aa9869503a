"""How a recalled board compares with the one that was seen, square by square."""

import enum
from dataclasses import dataclass

import numpy as np


class Mark(enum.IntEnum):
    """What happened on a square."""

    EMPTY = 0
    CORRECT = 1
    OMITTED = 2
    INTRUDED = 3
    SWAPPED = 4


@dataclass(frozen=True)
class Score:
    """Each of the `pieces` shown is `correct`, `omitted` or `swapped` for another on its square.

    `intruded` counts pieces put on empty squares, so a piece that moved is one omission and one
    intrusion. `squares` is the share of the 64 that are right, empty ones included.
    """

    pieces: int
    correct: int
    omitted: int
    intruded: int
    swapped: int
    squares: float

    def __str__(self) -> str:
        return (
            f"{self.correct} of {self.pieces} pieces correct, {self.omitted} omitted, "
            f"{self.swapped} swapped, {self.intruded} intruded; {self.squares:.1%} of squares right"
        )


def marks(seen: np.ndarray, recalled: np.ndarray) -> np.ndarray:
    """The `Mark` of each square, from two boards' codes."""
    wrong = np.where(recalled == 0, Mark.OMITTED, np.where(seen == 0, Mark.INTRUDED, Mark.SWAPPED))
    return np.where(seen == recalled, seen > 0, wrong)


def counts(seen: np.ndarray, recalled: np.ndarray) -> dict[str, np.ndarray]:
    """The fields of `Score` for one pair of boards' codes, or for rows of them."""
    found = marks(seen, recalled).astype(np.uint8)
    return {
        "pieces": (seen > 0).sum(axis=-1),
        **{mark.name.lower(): (found == int(mark)).sum(axis=-1) for mark in list(Mark)[1:]},
        "squares": (seen == recalled).mean(axis=-1),
    }


def score(seen: np.ndarray, recalled: np.ndarray) -> Score:
    """The score of one recall, from the two boards' codes."""
    return Score(**{name: value.item() for name, value in counts(seen, recalled).items()})
