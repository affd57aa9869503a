"""Delays as people write them, and the map from delay to β that calibration saves with a model."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np

from zoo.errors import ZooError
from zoo.memory.betas import rounded

_DAY = 86_400
_UNITS = {
    "s|secs?|seconds?": 1,
    "mins?|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "d|days?": _DAY,
    "w|wks?|weeks?": 7 * _DAY,
    "mo|months?": 30.4375 * _DAY,
    "y|yrs?|years?": 365.25 * _DAY,
}


def seconds(delay: Any) -> float:
    """From "immediate", "20 min", "1 week", "1 day 6 h" or a timedelta."""
    if isinstance(delay, datetime.timedelta) and delay.total_seconds() >= 0:
        return delay.total_seconds()
    text = unicodedata.normalize("NFKC", str(delay)).lower().strip().rstrip(".")
    if text in ("0", "0.0", "immediate", "immediately", "no delay"):
        return 0.0
    part = r"(\d+(?:\.\d+)?|\.\d+)[\s_-]*([a-z]+)\s*"
    if len(text) < 100 and re.fullmatch(f"({part})+", text):
        sizes = [
            [float(count) * size for names, size in _UNITS.items() if re.fullmatch(names, unit)]
            for count, unit in re.findall(part, text)
        ]
        if all(sizes):
            return sum(size for [size] in sizes)
    raise ZooError(
        f'A delay needs its unit, as in "immediate", "20 min" or "1 week", not {delay!r}.'
    )


def scale(delays: Any) -> np.ndarray:
    """Seconds on the axis that the map is straight along: logarithmic beyond a minute."""
    return np.log1p(np.asarray(delays) / 60)


def beta_for(calibration: Mapping[str, Any] | None, delay: Any) -> float:
    """Between the calibrated delays, and never beyond them."""
    if not calibration:
        raise ZooError(
            "This model has no map from delay to β. Fit one to people's recall with "
            "zoo.calibrate(model, DATA).model, or: zoo calibrate MODEL DATA.csv --save FOLDER"
        )
    known, time = calibration["seconds"], seconds(delay)
    if not known[0] <= time <= known[-1]:
        first, last = calibration["delays"][0], calibration["delays"][-1]
        raise ZooError(
            f"This model is calibrated from {first!r} to {last!r}, not for {delay!r}. To reach "
            "that, calibrate it on people's recall at such a delay: zoo.calibrate(model, DATA)."
        )
    betas = calibration["betas"]
    beta = np.exp(np.interp(scale(time), scale(known), np.log(betas)))
    return float(rounded([beta], (betas[0], betas[-1]))[0])


def criterion_for(calibration: Mapping[str, Any] | None, delay: Any) -> float | None:
    """If criteria were fitted too, the one for a delay that `beta_for` takes."""
    if not calibration or "criteria" not in calibration or delay is None:
        return None
    known = scale(calibration["seconds"])
    return round(float(np.interp(scale(seconds(delay)), known, calibration["criteria"])), 3)
