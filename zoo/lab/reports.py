"""`zoo.evaluate`: a domain's measurements of its models, as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from zoo import domains, loading
from zoo.inputs import checks, files
from zoo.inputs.sheets import Reading
from zoo.memory import seeds
from zoo.recall.model import Model

RESAMPLES = 1000


@dataclass(frozen=True)
class Target:
    """One thing that the shipped models are meant to do, and what was measured."""

    target: str
    measured: str
    met: bool


@dataclass(frozen=True)
class Report:
    """`tables` maps a title to rows for `pandas.DataFrame`; `metrics` has each model's headline."""

    method: str
    weights: Mapping[str, str]
    metrics: Mapping[str, Mapping[str, Any]]
    tables: Mapping[str, Sequence[Mapping[str, Any]]]
    targets: Sequence[Target] = field(default_factory=tuple)


def evaluate(
    model: files.PathLike | Model | Sequence[Model],
    data: Any = None,
    *,
    seed: int = 0,
    **options: Any,
) -> Report:
    """Measure a model, or all of a domain's current models, on data that they never saw.

    Args:
        model: A domain's name, anything else that `load` takes, or loaded models of one domain.
        data: The test data, as the domain's page describes.
        seed: Fixes the subjects and any generated stimuli.
        **options: The domain's settings for evaluation.
    """
    if isinstance(model, str) and model in domains.DOMAINS:
        models = [loading.load(path.name) for path in loading.current(model)]
    elif isinstance(model, Sequence) and not isinstance(model, str):
        models = list(model)
    else:
        models = [model if isinstance(model, Model) else loading.load(model)]
    domain = domains.get(models[0].config.domain)
    data = Reading.take(options).attach(data)
    for option in options:
        checks.choice("An option of this evaluation", option, domain.evaluation_settings)
    return domain.evaluate(models, data, int(seeds.one(seed)[0]), **options)


def betas_within(model: Model, betas: Sequence[float]) -> list[float]:
    """The ends of a model's range, and those of `betas` that lie between."""
    low, high = model.beta_range
    return sorted({low, high, *(beta for beta in betas if low < beta < high)})


def interval(values: np.ndarray) -> tuple[float, float]:
    """The mean's 95% interval, by resampling the stimuli (one value each)."""
    from scipy import stats  # It takes longer to import than the whole package.

    if len(values) < 2:
        return float(np.mean(values)), float(np.mean(values))
    how = {"method": "percentile", "n_resamples": RESAMPLES, "batch": 50}
    low, high = stats.bootstrap([values], np.mean, rng=0, **how).confidence_interval
    return float(low), float(high)


def margin(values: np.ndarray) -> float:
    """Half the width of `interval`. It need not be even about the mean, so test by its ends."""
    low, high = interval(values)
    return (high - low) / 2
