"""Checks on the values that users pass, each returning the value as a plain Python type."""

import math
import numbers
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from zoo.errors import ZooError


def number(name: str, value: Any, low: float, high: float = math.inf) -> float:
    """A finite number from `low` to `high`."""
    if _is(value, numbers.Real) and low <= value <= high and math.isfinite(value):
        return float(value)
    limits = f"from {low:g} to {high:g}" if high < math.inf else f"of at least {low:g}"
    raise ZooError(f"{name} must be a number {limits}, not {value!r}.")


def positive(name: str, value: Any) -> float:
    """A finite number above zero."""
    if _is(value, numbers.Real) and 0 < value < math.inf:
        return float(value)
    raise ZooError(f"{name} must be a number above 0, not {value!r}.")


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """An integer from `low` to `high`."""
    if _is(value, numbers.Integral) and low <= value <= high:
        return int(value)
    limits = f"from {low} to {high}" if high < math.inf else f"of at least {low}"
    raise ZooError(f"{name} must be a whole number {limits}, not {value!r}.")


def flag(name: str, value: Any) -> bool:
    """True or False, and nothing that merely acts like them."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise ZooError(f"{name} must be True or False, not {value!r}.")


def choice(name: str, value: Any, choices: Collection[str]) -> str:
    """One of the given names."""
    if isinstance(value, str) and value in choices:
        return value
    one_of = "one of " if len(choices) > 1 else ""
    raise ZooError(f"{name} must be {one_of}{', '.join(choices)}, not {value!r}.")


def means_none(value: Any) -> bool:
    """Whether a flag or a cell says "none"."""
    return str(value).strip().lower() == "none"


def is_flat(value: Any) -> bool:
    """Whether iterating gives the contents, and not a text's letters or a table's keys."""
    unfit = isinstance(value, str | bytes | Mapping) or hasattr(value, "iterrows")
    return isinstance(value, Iterable) and not unfit


def several(value: Any) -> list[Any]:
    """Each of a list, one value alone, or none for None."""
    return list(value) if is_flat(value) else [value] * (value is not None)


def _is(value: Any, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
