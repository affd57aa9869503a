"""The package's own judges of drawings, which `python -m training.paper_data` fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
from scipy import linalg

from zoo.sketch import Drawing, two_circles
from zoo.sketch.judge import RIDGE, features

FILE = Path(__file__).with_name("data") / "judges.json"
CREDIT = "Google's Quick, Draw! Dataset (CC BY 4.0)"


@dataclass(frozen=True)
class LinearJudge:
    """Ridge regression on `Judge`'s features. Unlike `Judge`, it keeps none of its drawings."""

    weights: list[float]
    bias: float
    # Its lean on the two circles when it was fitted, which shows if the features change later.
    check: float

    @classmethod
    def fit(cls, first: Sequence[Drawing], second: Sequence[Drawing]) -> Self:
        count = min(len(first), len(second))
        known = features([*first[:count], *second[:count]]).astype(float)
        centre = known.mean(axis=0)
        known -= centre
        gram = known.T @ known + RIDGE * np.eye(len(centre))
        weights = linalg.solve(gram, known.T @ np.repeat([1.0, -1.0], count), assume_a="pos")
        check = (features([two_circles()])[0] - centre) @ weights
        return cls(weights.tolist(), float(-centre @ weights), float(check))

    def lean(self, drawings: Sequence[Drawing]) -> np.ndarray:
        """About 1 for a drawing like the first set, and -1 for one like the second."""
        return features(drawings) @ np.array(self.weights) + self.bias


@dataclass(frozen=True)
class Shipped:
    """A judge, and the share that it gets right of real drawings that it did not learn from."""

    accuracy: float
    judge: LinearJudge


@dataclass(frozen=True)
class Contents:
    """Of the file. A judge's name is its two labels, with a comma between."""

    credit: str
    judges: dict[str, Shipped]


def read(pair: tuple[str, str]) -> Shipped:
    return msgspec.json.decode(FILE.read_bytes(), type=Contents).judges[",".join(pair)]


def accuracy(leans: np.ndarray, drawings: Sequence[Drawing], first: str) -> float:
    """The share of labelled drawings that lean toward their own label."""
    return float(np.mean((leans > 0) == [drawing.label == first for drawing in drawings]))
