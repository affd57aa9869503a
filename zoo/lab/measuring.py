"""One number from each trial, for the tools that plan a study."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from zoo.errors import ZooError
from zoo.lab import design
from zoo.lab.detection import RATES
from zoo.lab.plan import Test
from zoo.recall.model import Model

_TRIAL = ["item", "subject"]


def test_for(model: Model, measures: Sequence[str], options: dict[str, Any]) -> Test:
    """Recognition if the measures are its rates. `options` loses `criterion` and `probes`."""
    criterion, probes = options.pop("criterion", None), options.pop("probes", None)
    rates = [measure in RATES.values() for measure in measures]
    if all(rates):
        return Test.of(model, False, criterion, () if probes is None else probes)
    if any(rates) or criterion is not None or probes is not None:
        raise ZooError(
            f"The measures of recognition are {', '.join(RATES.values())}. Name only those with "
            "measure= (--measure), or for recall leave out criterion and probes."
        )
    return Test()


def provenance(
    model: Model, seed: int, options: Mapping[str, Any], test: Test, varied: str = ""
) -> dict[str, Any]:
    """What a result came from, with the defaults that the model was loaded with."""
    settings = {} if "delay" in (varied, *options) else {"beta": model.beta}
    # As Python's own numbers: a fitted β is one of NumPy's.
    settings |= model.settings() | dict(zip(options, design.levels(options.values()), strict=True))
    settings.pop(varied, None)
    if test.criterion is not None and not (test.usual and "delay" in (varied, *options)):
        settings["criterion"] = test.criterion
    return {
        "model": model.name,
        "weights": model.config.weights,
        "seed": seed,
        "settings": settings,
    }


def by_trial(parts: Iterable[pd.DataFrame], measures: Sequence[str]) -> pd.DataFrame:
    """The measures, indexed by item and subject. One that a trial lacks is NaN."""
    found = pd.concat(map(_scores, parts))
    known = found.dropna(axis=1, how="all").columns
    for measure in measures:
        if measure not in known:
            raise ZooError(
                f"These trials have no measure {measure!r}. They have: {', '.join(known)}."
            )
    return found[list(measures)].astype(float)


def _scores(made: pd.DataFrame) -> pd.DataFrame:
    if "old" in made:
        return made.groupby([*_TRIAL, "kind"])["old"].mean().unstack().rename(columns=RATES)
    return made.set_index(_TRIAL).loc[:, "recalled":].select_dtypes(["number", "bool"])
