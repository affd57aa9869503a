"""A domain's settings for recall, and how a call's settings combine with a model's defaults."""

import functools
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from zoo import checks, delays
from zoo.betas import Schedule
from zoo.config import Config
from zoo.errors import ZooError
from zoo.rows import repeated
from zoo.runtime import Arrays


@dataclass(frozen=True)
class Option:
    """None in Python is sent to the SavedModel as `unset`.

    A `cue` is told to the encoder too, and a trace keeps it. Passing None hides a cue, where for
    any other option it asks for the default. `fits` checks a value against one model.
    """

    default: Any
    check: Callable[[str, Any], Any]
    unset: Any = 0
    cue: bool = False
    fits: Callable[[Any, Config], Any] = lambda value, config: value


CERTAINTY = Option(0.0, functools.partial(checks.number, low=0, high=1))


class Defaults:
    """What a model was loaded with: its `rate`, which is (β, bits), and its options' `values`."""

    def __init__(
        self,
        options: Mapping[str, Option],
        config: Config,
        beta: Any,
        bits: Any,
        given: Mapping[str, Any],
    ) -> None:
        self.options, self.config = options, config
        self.schedule = Schedule.of(config.beta_range, config.schedule)
        self.cues = [name for name, option in options.items() if option.cue]
        self.rate: tuple[float | None, float | None] = (config.beta, None)
        self.values = {name: option.default for name, option in options.items()}
        beta, given = self.delayed(beta, bits, given)
        self.rate, self.values = self.choose_rate(beta, bits), self.settings(given)

    def choose_rate(self, beta: Any, bits: Any) -> tuple[float | None, float | None]:
        return self.rate if beta is None and bits is None else self.schedule.check(beta, bits)

    def delayed(
        self,
        beta: Any,
        bits: Any,
        options: Mapping[str, Any],
        allowed: Collection[str] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """A `delay` among the options as its β, with the settings that it was calibrated at."""
        rest = {name: value for name, value in options.items() if name != "delay"}
        if options.get("delay") is None:
            return beta, rest
        if beta is not None or bits is not None:
            raise ZooError("Give one of beta, bits and delay: each decides β.")
        beta = delays.beta_for(self.config.calibration, options["delay"])
        fitted = self.config.calibration["settings"] if self.config.calibration else {}
        return beta, {k: v for k, v in fitted.items() if allowed is None or k in allowed} | rest

    def settings(
        self, options: Mapping[str, Any], allowed: Collection[str] | None = None
    ) -> dict[str, Any]:
        """Every option's value for one call."""
        allowed = self.options if allowed is None else allowed
        for name in options.keys() - set(allowed):
            raise ZooError(
                f"A {self.config.domain} model has no option {name!r} here. "
                f"This call's options are: {', '.join(allowed) or 'none'}."
            )
        chosen = {k: self.options[k].check(k, v) for k, v in options.items() if v is not None}
        chosen = {k: self.options[k].fits(v, self.config) for k, v in chosen.items()}
        return self.values | {k: None for k in self.cues if k in options} | chosen

    def columns(self, settings: Mapping[str, Any], names: Iterable[str], count: int) -> Arrays:
        sent = {k: self.options[k].unset if settings[k] is None else settings[k] for k in names}
        return repeated(sent, count)
