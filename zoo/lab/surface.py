"""What a model scores on the trials that people had, over a grid of β and ability."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.interpolate import CubicSpline, PchipInterpolator

from zoo.lab import running
from zoo.lab.detection import RATES
from zoo.lab.observations import Observations
from zoo.lab.plan import Plan, Stimulus, Test, Trials
from zoo.memory import seeds
from zoo.recall.model import Model

# Two subjects for each stimulus show the simulation's own noise.
FEWEST = 2

type Unit = tuple[int, Any]
"""A stimulus's place and, in recognition, a probe."""
type Axes = Sequence[np.ndarray]
"""Values of log β, of ability, and of the criterion, in rising order."""


class Measured(NamedTuple):
    """One measure's `values` (units, subjects, betas, abilities), which for a rate are evidence.

    `owners` has each unit's stimulus. A row of the observations is the mean of the units that
    `mixes[cases[row]]` weighs, or its case is -1 if the model or the person has no score there.
    """

    values: np.ndarray
    owners: np.ndarray
    mixes: Any
    cases: np.ndarray
    is_rate: bool

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """What each unit counts for in the mean of some rows."""
        cases = self.cases[rows][self.cases[rows] >= 0]
        return np.asarray(np.bincount(cases, None, self.mixes.shape[0]) @ self.mixes / len(cases))


@dataclass(frozen=True)
class Surface:
    """`logs` are of β, and `bits` is (stimuli, betas, abilities)."""

    logs: np.ndarray
    abilities: np.ndarray
    measured: Mapping[str, Measured]
    bits: np.ndarray

    @classmethod
    def of(
        cls,
        model: Model,
        seen: Observations,
        betas: Sequence[float],
        settings: Sequence[Mapping[str, Any]],
        trials: int,
        seed: int,
        progress: bool,
    ) -> "Surface":
        """With about this many `trials` at each β and each of `settings`, which differ in ability.

        A trial keeps its seed across the grid, which smooths it.
        """
        wanted = {measure: _cases(seen, measure) for measure in seen.scores}
        probes, recalled = defaultdict[int, dict[Any, None]](dict), set[int]()
        for _, cases in wanted.values():
            for item, probe in itertools.chain(*cases):
                if probe is None:
                    recalled.add(item)
                else:
                    probes[item].setdefault(probe)
        subjects = max(-(-trials // max(len(recalled), len(probes))), FEWEST)
        run = _Run(model, seen, betas, settings, subjects, seed, progress)
        run.recall(sorted(recalled), [name for name in wanted if name not in RATES.values()])
        run.recognize(probes)
        measured = {name: run.measured(name, *each) for name, each in wanted.items()}
        abilities = [each.get("ability", 0.0) for each in settings]
        return cls(np.log(betas), np.array(abilities), measured, run.bits)

    def measures_of(self, rows: np.ndarray) -> list[str]:
        """Those that both the people and the model have a score for, in some of these rows."""
        return [name for name, own in self.measured.items() if (own.cases[rows] >= 0).any()]

    def expected(self, measure: str, rows: np.ndarray, axes: Axes) -> np.ndarray:
        """The model's mean for some rows, (β, ability, criterion or 1)."""
        own = self.measured[measure]
        weights = own.weights(rows)
        values, weights = own.values[weights > 0], weights[weights > 0] / own.values.shape[1]
        if not own.is_rate:
            return self._between(np.einsum("u,usba->ba", weights, values)[..., None], axes)
        # Each piece of evidence is counted once, at the number of criteria that it passes.
        grid, size = values.shape[2:], len(axes[2]) + 1
        bins = np.searchsorted(axes[2], values) + np.arange(math.prod(grid)).reshape(grid) * size
        each = np.repeat(weights, values[0].size)
        shares = np.bincount(bins.ravel(), each, math.prod(grid) * size).reshape(*grid, size)
        return self._between(1 - shares.cumsum(axis=2)[..., :-1], axes)

    def bits_of(self, rows: np.ndarray, axes: Axes) -> np.ndarray:
        """The mean for some rows' stimuli, (β, ability, 1): those recalled, if any were."""
        own = self.measured[self.measures_of(rows)[0]]
        mean = np.tensordot(
            np.bincount(own.owners, own.weights(rows), len(self.bits)), self.bits, 1
        )
        return np.exp(self._between(np.log(np.maximum(mean, 1e-9))[..., None], axes))

    def at(self, measure: str, point: np.ndarray) -> np.ndarray:
        """(units, subjects) at one log β, ability and criterion."""
        own, places = self.measured[measure], np.arange(len(self.logs))
        near = np.maximum(1 - abs(places - np.interp(point[0], self.logs, places)), 0)
        values = own.values[:, :, near > 0]
        scores = np.einsum(
            "usba,b->usa", values > point[2] if own.is_rate else values, near[near > 0]
        )
        return np.asarray(scores @ self._ability_weights(point[1]))

    def covers(self, box: np.ndarray) -> bool:
        """Whether some ends of log β and ability are within the grid, but for rounding."""
        axes = zip((self.logs, self.abilities), box, strict=False)
        return all(axis[0] - 0.01 <= low and high <= axis[-1] + 0.01 for axis, (low, high) in axes)

    def criteria(self) -> tuple[float, float]:
        """Ends beyond which every probe is old, or new."""
        rates = [own.values for own in self.measured.values() if own.is_rate and own.values.size]
        return min(x.min() for x in rates) - 1.0, max(x.max() for x in rates) + 1.0

    def _between(self, values: np.ndarray, axes: Axes) -> np.ndarray:
        if len(self.logs) > 1:
            values = PchipInterpolator(self.logs, values)(axes[0])
        return np.asarray(self._ability_weights(axes[1]) @ values)

    def _ability_weights(self, wanted: Any) -> np.ndarray:
        """What each simulated ability counts for at each that is wanted, (..., abilities)."""
        if len(self.abilities) == 1:
            return np.ones((*np.shape(wanted), 1))
        return np.asarray(CubicSpline(self.abilities, np.eye(len(self.abilities)))(wanted))


def _cases(seen: Observations, measure: str) -> tuple[np.ndarray, list[list[Unit]]]:
    """Each row's place among the distinct things that a measure was taken of, and their units."""
    places: dict[Unit, int] = {}
    of = seen.tested if measure in RATES.values() else seen.items
    rows = zip(seen.scores[measure].notna(), of.tolist(), seen.probes, strict=True)
    cases = [places.setdefault((i, probe), len(places)) if has else -1 for has, i, probe in rows]

    def units(item: int, probe: Any) -> list[Unit]:
        items = range(seen.pool) if item < 0 else [item]
        if probe is not None or measure not in RATES.values():
            return [(each, probe) for each in items]
        return [
            (i, x) for i in items for x, kind in seen.tests[i].items() if RATES[kind] == measure
        ]

    return np.array(cases), [units(*case) for case in places]


class _Run:
    """The simulation. `found` has (subjects, betas, settings) for each measure and unit."""

    def __init__(
        self,
        model: Model,
        seen: Observations,
        betas: Sequence[float],
        settings: Sequence[Mapping[str, Any]],
        subjects: int,
        seed: int,
        progress: bool,
    ) -> None:
        self.model, self.seen, self.betas, self.settings = model, seen, betas, settings
        self.progress, self.shape = progress, (subjects, len(betas), len(settings))
        places = np.arange(len(seen.stimuli) * subjects)
        self.seeds = seeds.at(seed, places).reshape(-1, subjects)
        self.bits = np.zeros((len(seen.stimuli), *self.shape[1:]))
        self.found: dict[tuple[str | None, Unit], np.ndarray] = {}

    def recall(self, items: list[int], measures: list[str]) -> None:
        if not items:
            return
        seen, (subjects, betas, settings) = self.seen, self.shape
        stimuli = [Stimulus(seen.rows[i], seen.stimuli[i], range(settings)) for i in items]
        ages = [[{"beta": beta} for beta in self.betas]]
        plan = Plan(self.model, dict(enumerate(stimuli)), self.settings, ages, Test(), [])

        def trials(numbers: np.ndarray) -> Trials:
            return Trials(
                *np.divmod(numbers, subjects), self.seeds[items].flat[numbers], 0 * numbers
            )

        made = running.pieces(plan, len(items) * subjects, trials, self.progress)
        table = np.vstack([x.reindex(columns=["bits", *measures]).to_numpy(float) for x in made])
        bits, *scores = table.T.reshape(-1, len(items), subjects, settings, betas).swapaxes(3, 4)
        self.bits[items] = bits.mean(axis=1)
        for measure, values in zip(measures, scores, strict=True):
            self.found |= {(measure, (i, None)): x for i, x in zip(items, values, strict=True)}

    def recognize(self, probes: Mapping[int, Mapping[Any, None]]) -> None:
        model = self.model
        cues = [{k: v for k, v in x.items() if model.options[k].cue} for x in self.settings]
        for item in running.tracked(probes, len(probes), self.progress):
            test = self.seen.stimuli[item], list(probes[item]), self.betas, self.seeds[item]
            made = [list(model.recognize_over_time(*test, **each)) for each in cues]
            self.bits[item] = np.transpose([[bits.mean() for bits, _, _ in x] for x in made])
            evidence = np.array([[nats for _, _, nats in x] for x in made], np.float32).T
            self.found |= {(None, (item, p)): x for p, x in zip(test[1], evidence, strict=True)}

    def measured(self, measure: str, cases: np.ndarray, units: list[list[Unit]]) -> Measured:
        """Without the units that the model cannot score, such as a word that it lacks."""
        is_rate = measure in RATES.values()
        every = dict.fromkeys(itertools.chain(*units))
        values = {unit: self.found[None if is_rate else measure, unit] for unit in every}
        values = {unit: x for unit, x in values.items() if not np.isnan(x).all()}
        places = {unit: place for place, unit in enumerate(values)}
        mixed = [[places[unit] for unit in some if unit in places] for some in units]
        sizes = np.array([len(some) for some in mixed])
        entries = (
            np.repeat(1 / np.maximum(sizes, 1), sizes),
            np.fromiter(itertools.chain(*mixed), int),
        )
        return Measured(
            np.nan_to_num(np.reshape(list(values.values()), (-1, *self.shape))),
            np.array([item for item, _ in values], int),
            sparse.csr_array((*entries, np.r_[0, sizes.cumsum()]), (len(mixed), len(values))),
            np.where(sizes[cases] > 0, cases, -1),
            is_rate,
        )
