"""A claim of the paper: its test, the numbers that came of it, and the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from zoo.lab import reports

HOLDS, FAILS, UNTESTED = VERDICTS = ("holds", "does not hold", "not tested")
LEAST_VALUES = 5


@dataclass(frozen=True)
class Estimate:
    """The mean of `count` values, and its 95% interval."""

    label: str
    mean: float
    low: float
    high: float
    count: int

    @classmethod
    def of(cls, label: str, values: Any) -> Self:
        """A NaN among `values` was not measured, and is left out."""
        values = np.asarray(values, float)
        values = values[~np.isnan(values)]
        if len(values) < LEAST_VALUES:
            return cls(label, np.nan, np.nan, np.nan, len(values))
        return cls(label, float(values.mean()), *reports.interval(values), len(values))

    @property
    def measured(self) -> bool:
        return self.count >= LEAST_VALUES

    @property
    def shortfall(self) -> str:
        """Why this is no evidence of a mean above zero, or nothing if it is."""
        if not self.measured:
            return f"{self.label}: a test needs {LEAST_VALUES} values, and this has {self.count}."
        if self.low > 0:
            return ""
        where = "lies below zero, against the claim" if self.high < 0 else "includes zero"
        return f"{self.label}: the interval {where}."


@dataclass(frozen=True)
class Claim:
    """It holds if each estimate is above zero, with its whole interval."""

    claim: str
    test: str
    estimates: tuple[Estimate, ...]
    # What has a value each, and so is resampled: "lists".
    units: str
    # Further measurements that help to explain a failure. They have no say in the verdict.
    diagnosis: str = ""

    @classmethod
    def of(
        cls, claim: str, test: str, values: Mapping[str, Any], units: str, diagnosis: str = ""
    ) -> Self:
        """`values` has, under the label of each estimate, a value for each of the `units`."""
        estimates = tuple(Estimate.of(label, some) for label, some in values.items())
        return cls(claim, test, estimates, units, diagnosis)

    @property
    def verdict(self) -> str:
        if not (self.estimates and all(found.measured for found in self.estimates)):
            return UNTESTED
        return FAILS if any(found.shortfall for found in self.estimates) else HOLDS

    @property
    def result(self) -> str:
        return "; ".join(
            f"{found.label}: {found.mean:.3f} (95% interval {found.low:.3f} to {found.high:.3f}, "
            f"{found.count:,} {self.units})"
            for found in self.estimates
            if found.measured
        )

    @property
    def reason(self) -> str:
        """Why it does not hold or was not tested. It is empty for a claim that holds."""
        sentences = [found.shortfall for found in self.estimates]
        if self.verdict == FAILS:
            sentences.append(self.diagnosis)
        return " ".join(filter(None, sentences))
