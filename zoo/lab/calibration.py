"""`zoo.calibrate`: what is fitted to which measures, for which groups, and the tables of it."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.inputs.sheets import Reading
from zoo.lab import comparison, design, observations
from zoo.lab.detection import RATES
from zoo.lab.fits import Calibration
from zoo.lab.observations import Observations
from zoo.lab.plan import Test, tasks_of, warn
from zoo.lab.probes import Testing
from zoo.lab.search import PARAMETERS, Search
from zoo.memory import delays, seeds
from zoo.recall.model import Model

logger = logging.getLogger("zoo")


def calibrate(
    model: Model,
    observed: Any,
    stimuli: Any,
    by: str | Sequence[str] | None,
    measure: str | Sequence[str] | None,
    fit: str | Sequence[str] | None,
    exact: bool,
    seed: int | None,
    resamples: int,
    progress: bool,
    options: dict[str, Any],
) -> Calibration:
    if model.config.schedule is None:
        raise ZooError(f"{model.name} has one β alone, so there is nothing to fit.")
    reading, exact = Reading.take(options), checks.flag("exact", exact)
    testing = _testing(model, options)
    if any(map(checks.is_flat, options.values())):
        raise ZooError("Calibrate at one value of each option.")
    given = {
        name: checks.number(name, value, *within)
        for name, within in (("beta", model.beta_range), ("criterion", (-1e9, 1e9)))
        if (value := options.pop(name, None)) is not None
    }
    draws, seed = checks.whole("resamples", resamples, 100, 100_000), int(seeds.one(seed)[0])
    by = None if by is None else design.levels(by)
    seen = observations.read(
        model, observed, stimuli, by, measure, reading, options, exact, testing
    )
    settings = model.settings(**seen.options, **options)
    if settings.get("ability") or {**seen.options, **options}.get("ability") is not None:
        given["ability"] = settings["ability"]
    warn(model, [*seen.stimuli, *testing.foils, *filter(None, seen.probes)], seen.rows)

    fitted = _fitted(model, seen, checks.several(measure))
    free = _free(model, fitted, given, fit)
    held = {name: _usual(model, name, given) for name in PARAMETERS if name not in free}
    if "criterion" in held and "criterion" not in given and model.criterion is None:
        seen = seen.without(RATES.values())
    groups = _groups(seen)
    families = list(_families(seen, groups, fitted, free))
    search = Search(model, seen, groups, families, fitted, held, settings, draws, seed, progress)
    found = search.run()
    for name in set(seen.scores).difference(*found.means):
        logger.warning(
            "%s is left out, since the model has nothing to score it on. It needs probes and lures "
            "that the model knows, and a list's lure comes from a column lure.",
            name,
        )

    matter = {"beta", *["criterion"] * bool(set(seen.scores) & set(RATES.values()))}
    provenance = {
        "model": model.name,
        "weights": model.config.weights,
        "seed": seed,
        "settings": {name: value for name, value in settings.items() if name not in free},
        "held": {name: value for name, value in held.items() if name in matter},
        "unused_columns": seen.unused,
        "exact": exact,
        "final_test": testing.final_test,
    }
    return Calibration(
        *comparison.tables(model, seen, groups, found, fitted, free),
        list(seen.groups),
        free,
        fitted[0],
        provenance,
        found.betas,
        found.curves,
        seen.matches,
        model,
    )


def _testing(model: Model, options: dict[str, Any]) -> Testing:
    """`options` loses what it says of a test of recognition."""
    probes, final, old_code = (options.pop(k, None) for k in ("probes", "final_test", "old_code"))
    final = None if final is None else checks.flag("final_test", final)
    return Testing(Test.of(model, False, 0, probes).foils, final, old_code)


def _fitted(model: Model, seen: Observations, wanted: Sequence[str]) -> list[str]:
    """The measures to fit. A network that is no model of people adds far more than they do."""
    for name in wanted:
        if name not in seen.scores.columns:
            raise ZooError(f"The table gives no {name!r}. It gives: {', '.join(seen.scores)}.")
    unlike = () if model.has_people else tasks_of(model).errors
    usual = [name for name in seen.scores if name not in unlike]
    return list(dict.fromkeys(wanted or usual or seen.scores))


def _free(model: Model, fitted: list[str], given: Mapping[str, float], fit: Any) -> list[str]:
    """The parameters to fit. Recall alone hardly tells ability from β, and hits beside it do."""
    rates = set(fitted) & set(RATES.values())
    wanted = {
        "beta": True,
        "ability": "beta" in given or ("hits" in rates and len(rates) < len(fitted)),
        "criterion": bool(rates) and (rates != {"hits"} or model.criterion is None),
    }
    possible = {"beta": True, "ability": model.abilities is not None, "criterion": bool(rates)}
    named = [checks.choice("fit", name, PARAMETERS) for name in checks.several(fit)]
    for name in named:
        if name in given:
            raise ZooError(f"{name} is set to {given[name]:g}, so it cannot be fitted too.")
        if not possible[name]:
            lacks = f"{model.name} has none" if name == "ability" else "it needs recognition"
            raise ZooError(f"There is no {name} to fit: {lacks}.")
    chosen = named or [name for name in wanted if wanted[name] and name not in given]
    free = [name for name in PARAMETERS if name in chosen and possible[name]]
    if rates and model.criterion is None and "criterion" not in {*free, *given}:
        raise ZooError(f"{model.name} has no criterion of its own, so give one or fit it.")
    if not free:
        raise ZooError(f"With {' and '.join(given)} given, there is nothing left to fit.")
    return free


def _usual(model: Model, name: str, given: Mapping[str, float]) -> float:
    """The value of a parameter that is not fitted."""
    if name in given:
        return given[name]
    return model.beta if name == "beta" else (model.criterion or 0.0) * (name == "criterion")


def _groups(seen: Observations) -> list[np.ndarray]:
    """Each group's rows, in order of delay."""
    columns = list(seen.groups)
    if not columns:
        return [np.arange(len(seen.groups))]
    delay = seen.groups.get("delay")
    return sorted(
        seen.groups.groupby(columns, sort=False).indices.values(),
        key=lambda rows: (0 if delay is None else delays.seconds(delay[rows[0]]), rows[0]),
    )


def _families(
    seen: Observations, groups: list[np.ndarray], fitted: list[str], free: list[str]
) -> Iterator[list[int]]:
    """Groups that differ only in their delay have one ability."""
    labels = seen.groups.iloc[[rows[0] for rows in groups]].reset_index(drop=True)
    if "beta" not in free and "delay" in labels and labels["delay"].nunique() > 1:
        raise ZooError("Delays differ in β, so fit it, or keep one delay with where= (--where).")
    apart = labels.drop(columns="delay", errors="ignore").assign(_all=0)
    keys = apart.groupby(list(apart)).ngroup() if "ability" in free else pd.Series(labels.index)
    for family in keys.groupby(keys).indices.values():
        has = [seen.scores[fitted].iloc[groups[n]].notna().any() for n in family]
        tested = sum(x[x.index.isin(RATES.values())].any() for x in has)
        needed = {"beta": len(family), "ability": 1, "criterion": tested}
        if sum(x.sum() for x in has) < sum(needed[name] for name in free):
            raise ZooError(
                f"{seen.naming(groups[family[0]])} has too few measures to place "
                f"{' and '.join(free)}. Name fewer with fit= (--fit)."
            )
        yield family.tolist()
