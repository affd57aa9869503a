"""`zoo.power`: the effect that a model expects of a contrast, and the people needed to find it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from zoo import loading
from zoo.errors import ZooError
from zoo.inputs import checks, files
from zoo.inputs.sheets import plain
from zoo.inputs.tables import label
from zoo.lab import design, measuring, running
from zoo.lab.plan import Plan, Trials, read, tasks_of
from zoo.lab.power_curve import Effect, Power
from zoo.lab.stimuli import Row
from zoo.memory import seeds
from zoo.recall.model import Model

MOST_TRIALS = 2_000_000


def power(
    model: Model | files.PathLike,
    stimuli: Any,
    contrast: Mapping[str, Sequence[Any]],
    *,
    between: bool = False,
    trials: int | None = None,
    balance: str | None = None,
    measure: str | None = None,
    alpha: float = 0.05,
    spread: float | None = None,
    simulated: int = 3000,
    seed: int | None = 0,
    progress: bool = True,
    **options: Any,
) -> Power:
    """Simulate a study of two conditions, and give its power for each number of participants.

    Args:
        model: A model, or anything that `load` takes.
        stimuli: The pool that each participant's stimuli are drawn from, as for `simulate`.
        contrast: A setting or a column, and its two values, such as `{"seconds": (1, 3)}`.
        between: Whether each participant has one condition, and not both.
        trials: A participant's stimuli in each condition. By default, as many as the pool allows.
        balance: A column of whose values each participant has equally many in each condition.
        measure: A score of `simulate`'s, or `hits`, `lure_alarms` or `foil_alarms`.
        alpha: The test's level.
        spread: Between participants, the standard deviation of people's true means. It is needed
            for a model whose subjects do not differ.
        simulated: How many participants to simulate in each condition.
        seed: Fixes them and their stimuli.
        progress: Whether to show a progress bar.
        **options: One value of any other setting of `simulate`.
    """
    model = model if isinstance(model, Model) else loading.load(model)
    between, alpha = checks.flag("between", between), checks.number("alpha", alpha, 1e-9, 0.5)
    spread = _spread(model, between, spread)
    measure, root = measure or tasks_of(model).measures[0], int(seeds.one(seed)[0])
    test = measuring.test_for(model, [measure], options)
    rows, reading = read(model, stimuli, options)
    if any(map(checks.is_flat, options.values())):
        raise ZooError("Give one value of each setting, apart from the contrast's two.")
    name, levels, pools = _conditions(model, rows, contrast, options)
    count, rng = checks.whole("simulated", simulated, 100, 100_000), np.random.default_rng(root)
    strata = np.array([label(_cell(row, balance)) if balance else "" for row in rows])
    dealt = _dealt(pools, strata, trials, count, between, rng)

    means = []
    for side, items in enumerate(dealt):
        own = {name: levels[side]} if pools[0] is pools[1] else {}
        plan = Plan.of(model, rows, reading, test, options | own)
        if not side:
            plan.warn()
        means.append(_means(plan, items, measure, root, side, progress))
    provenance = measuring.provenance(model, root, options, test, varied=name) | {
        "contrast": {name: levels},
        "measure": measure,
        "trials": dealt[0].shape[1],
        "simulated": count,
        "people_differ": model.has_people,
        "spread": spread,
    }
    return Power(_effect(np.array(means), between, spread), between, alpha, provenance)


def _spread(model: Model, between: bool, spread: float | None) -> float:
    if between and not model.has_people:
        if spread is None:
            raise ZooError(
                f"{model.name}'s subjects do not differ as people do, which would overstate power "
                "between participants. Give spread= (--spread), the standard deviation of "
                "people's true means, from a pilot or a paper."
            )
        return checks.number("spread", spread, 0)
    if spread is not None:
        raise ZooError("spread is for a design between participants, on a model that has none.")
    return 0.0


def _conditions(
    model: Model, rows: Sequence[Row], contrast: Any, options: Mapping[str, Any]
) -> tuple[str, list[Any], list[np.ndarray]]:
    """The contrast's name and values, and each one's stimuli. A setting's share one array."""
    pairs = list(contrast.items()) if isinstance(contrast, Mapping) else []
    levels = design.levels(pairs[0][1]) if len(pairs) == 1 else []
    if len(levels) != 2 or label(levels[0]) == label(levels[1]):
        raise ZooError(
            'A contrast is one setting or column with two values, such as {"beta": (0.1, 0.3)}.'
        )
    name = str(pairs[0][0])
    if name in ("beta", "delay", *model.options) and not any(r.get(name) for r in rows):
        if name in options:
            raise ZooError(f"The contrast and the call both set {name}.")
        return name, levels, [np.arange(len(rows))] * 2
    cells = np.array([label(_cell(row, name)) for row in rows])
    pools = [np.flatnonzero(cells == label(level)) for level in levels]
    for level, pool in zip(levels, pools, strict=True):
        if not len(pool):
            seen = ", ".join(dict.fromkeys(cells))
            raise ZooError(f"No stimulus has the {name} {level!r}. They have: {seen:.200}.")
    return name, levels, pools


def _cell(row: Row, name: str) -> Any:
    if plain(name) not in map(plain, row.columns):
        theirs = ", ".join(map(str, row.columns)) or "none"
        raise ZooError(f"{name!r} is not a setting or a column. The stimuli's columns: {theirs}.")
    return row.get(plain(name))


def _dealt(
    pools: Sequence[np.ndarray],
    strata: np.ndarray,
    trials: int | None,
    count: int,
    between: bool,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    """Each condition's stimuli, (participants, trials). Nobody studies one twice."""
    shared = pools[0] is pools[1] and not between
    values = np.unique(strata[np.concatenate(pools)])
    cells = [[pool[strata[pool] == value] for pool in pools] for value in values]
    most = min(len(pool) for pair in cells for pool in pair) // (1 + shared) * len(values)
    if not most:
        raise ZooError(
            "There are too few stimuli: each condition needs its own, of each value in balance=."
        )
    trials = checks.whole("With these stimuli, trials", most if trials is None else trials, 1, most)
    checks.whole("simulated × trials", count * trials, 1, MOST_TRIALS)
    each, odd = divmod(trials, len(values))
    if odd:
        raise ZooError(f"trials must divide evenly among the {len(values)} values in balance=.")

    def drawn(pool: np.ndarray, size: int) -> np.ndarray:
        return np.array([rng.choice(pool, size, replace=False) for _ in range(count)])

    parts = [
        np.hsplit(drawn(pair[0], 2 * each), 2) if shared else [drawn(pool, each) for pool in pair]
        for pair in cells
    ]
    return [np.hstack(side) for side in zip(*parts, strict=True)]


def _means(
    plan: Plan, items: np.ndarray, measure: str, root: int, side: int, progress: bool
) -> np.ndarray:
    """Each participant's mean in one condition."""
    # By stimulus, since recognition runs a stimulus at a time.
    order = np.argsort(items, axis=None, kind="stable")
    item, person = items.ravel()[order], order // items.shape[1]
    seed = seeds.at(root, person if plan.model.has_people else order + items.size * side)
    every = Trials(item, person, seed, np.zeros_like(item))
    scores = measuring.by_trial(running.pieces(plan, len(item), every.at, progress), [measure])
    return np.asarray(scores[measure].groupby("subject").mean().reindex(range(len(items))))


def _effect(means: np.ndarray, between: bool, spread: float) -> Effect:
    """From the participants' means, (conditions, participants).

    The same people are simulated in both conditions, even for a design between participants. That
    takes their differences out of the effect's error, and leaves them in each group's spread.
    """
    if np.isnan(means).any():
        raise ZooError(
            "Some participants would have no score, since not every stimulus has this measure. "
            "Leave out those that lack it."
        )
    first, second = means.mean(axis=1).tolist()
    paired = float(np.diff(means, axis=0).std(ddof=1))
    sd = float(np.sqrt(means.var(axis=1, ddof=1).mean() + spread**2)) if between else paired
    return Effect((first, second), first - second, paired / means.shape[1] ** 0.5, sd)
