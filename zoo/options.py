"""A domain's settings for recall."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from zoo import checks


@dataclass(frozen=True)
class Option:
    """None in Python is sent to the SavedModel as `unset`.

    A `cue` is told to the encoder too, and a trace keeps it. Passing None hides a cue, where for
    any other option it asks for the default.
    """

    default: Any
    check: Callable[[str, Any], Any]
    unset: Any = 0
    cue: bool = False


CERTAINTY = Option(0.0, functools.partial(checks.number, low=0, high=1))
