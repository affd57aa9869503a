"""Calibration's search: a rough simulation of the whole range, then a fine one where it matters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from zoo.errors import ZooError
from zoo.lab import estimation
from zoo.lab.detection import RATES
from zoo.lab.estimation import Estimate, Mean
from zoo.lab.grid import Box, Grid
from zoo.lab.observations import Observations
from zoo.lab.surface import Surface
from zoo.memory.betas import rounded
from zoo.memory.channel import KNOTS
from zoo.recall.model import Model

PARAMETERS = ("beta", "ability", "criterion")
# Simulated trials at each point: twice a group's, within these. The rough look has a quarter of
# the least.
LEAST_TRIALS, MOST_TRIALS = 800, 8000
# Curves bend at the schedule's knots, so β is simulated at each, and at up to CUTS steps from one
# to the next: enough for STEPS across the boxes there. With more, noise would pass for a slope.
CUTS, STEPS = 8, 2.5
# Ability is smooth. It is simulated at from 3 to 5 values, about this far apart.
ABILITY_STEP = 1.5
# A box from the rough look is widened by this much of log β, ability and nats.
ROOM = np.array([[0.1], [0.2], [0.2]])
# The points of a drawn curve, and the log β over which its fine part joins the rest.
CURVE, FADE = 200, 0.3


class Found(NamedTuple):
    """Each group's estimate, its means, and its curve of one measure at `betas`."""

    estimates: list[Estimate]
    means: list[dict[str, Mean]]
    limits: Box
    betas: np.ndarray
    curves: np.ndarray


@dataclass(frozen=True)
class Search:
    """`held` has each of PARAMETERS that is not fitted. `families` of `groups` share an ability."""

    model: Model
    seen: Observations
    groups: Sequence[np.ndarray]
    families: Sequence[Sequence[int]]
    fitted: Sequence[str]
    held: Mapping[str, float]
    settings: Mapping[str, Any]
    draws: int
    seed: int
    progress: bool

    def run(self) -> Found:
        model, held = self.model, self.held
        ranges = {"beta": model.beta_range, "ability": model.abilities, "criterion": (0, 0)}
        limits = np.array([[held[k]] * 2 if k in held else ranges[k] for k in PARAMETERS], float)
        limits[0] = np.log(limits[0])
        rough = self._surface([limits], LEAST_TRIALS // 4, CUTS)
        if "criterion" not in held:
            limits[2] = rough.criteria()
        own = [self._limits(rough, rows, limits) for rows in self.groups]
        boxes = [each.near for each in self._estimates(rough, own)]
        boxes = [_widened(box, ROOM, ends) for box, ends in zip(boxes, own, strict=True)]

        trials = self.seen.most_trials(self.groups)
        trials = np.clip(2 * trials, LEAST_TRIALS // (2 - ("ability" in held)), MOST_TRIALS)
        fine = self._surface(boxes, int(trials))
        while wider := _outgrown(found := self._estimates(fine, boxes), boxes, own):
            boxes = self._shared(wider)
            if not all(map(fine.covers, boxes)):
                fine = self._surface(boxes, int(trials))

        logs = np.unique(np.linspace(limits[0, 0], limits[0, 1], CURVE))
        own_groups = zip(self.groups, boxes, found, strict=True)
        curves = [self._curve(rough, fine, logs, *each) for each in own_groups]
        means = [self._means(fine, number, each) for number, each in enumerate(found)]
        return Found(found, means, limits, np.exp(logs), np.array(curves))

    def _surface(self, boxes: Sequence[Box], trials: int, stride: int | None = None) -> Surface:
        betas, settings = [self.held["beta"]] if "beta" in self.held else [], [self.settings]
        lattice = np.log(np.geomspace(*self.model.beta_range, CUTS * (KNOTS - 1) + 1))
        ends = np.interp(np.array(boxes)[:, 0], lattice, np.arange(len(lattice)))
        for low, high in () if betas else ends:
            width = np.median(np.diff(ends[(ends[:, 0] <= high) & (ends[:, 1] >= low)]))
            step = stride or 2 ** int(np.log2(np.clip(width / STEPS, 1, CUTS / 2)))
            places = np.arange(low // step, np.ceil(high / step) + 1).astype(int) * step
            betas += rounded(np.exp(lattice[places]), self.model.beta_range, 3).tolist()
        if "ability" not in self.held:
            low, high = min(box[1, 0] for box in boxes), max(box[1, 1] for box in boxes)
            count = np.clip(1 + round((high - low) / ABILITY_STEP), 3, 5)
            settings = [
                {**self.settings, "ability": x} for x in np.linspace(low, high, count).tolist()
            ]
        design = sorted(set(betas)), settings, trials, self.seed, self.progress
        return Surface.of(self.model, self.seen, *design)

    def _limits(self, surface: Surface, rows: np.ndarray, limits: Box) -> Box:
        """A group with no test of recognition has no criterion."""
        has = set(self.fitted) & set(surface.measures_of(rows))
        if not has:
            raise ZooError(
                f"The model can score no {' or '.join(self.fitted)} for {self.seen.naming(rows)}."
            )
        return limits if has & set(RATES.values()) else np.r_[limits[:2], limits[2:, [0, 0]]]

    def _estimates(self, surface: Surface, boxes: Sequence[Box]) -> list[Estimate]:
        found: dict[int, Estimate] = {}
        for family in self.families:
            grids = [
                Grid(surface, self.seen, self.groups[n], boxes[n], self.fitted) for n in family
            ]
            made = estimation.estimate(
                grids, self.draws, np.random.default_rng([self.seed, *family])
            )
            found |= dict(zip(family, made, strict=True))
        return [found[number] for number in range(len(found))]

    def _shared(self, boxes: list[Box]) -> list[Box]:
        """With the widest ability of its family in each."""
        for family in self.families:
            ends = np.array([boxes[number][1] for number in family])
            for number in family:
                boxes[number][1] = ends.min(), ends.max()
        return boxes

    def _means(self, surface: Surface, number: int, at: Estimate) -> dict[str, Mean]:
        rows, point, seed = self.groups[number], np.c_[at.best, at.best], [self.seed, number]
        return {
            name: estimation.mean(
                Grid(surface, self.seen, rows, point, [name]),
                self.draws,
                np.random.default_rng(seed),
            )
            for name in surface.measures_of(rows)
        }

    def _curve(
        self, rough: Surface, fine: Surface, logs: Any, rows: np.ndarray, box: Box, at: Estimate
    ) -> Any:
        """The fine curve within the box, which fades into the rough one outside it."""
        if self.fitted[0] not in fine.measures_of(rows):
            return np.full(len(logs), np.nan)

        def along(surface: Surface, places: np.ndarray) -> np.ndarray:
            return surface.expected(self.fitted[0], rows, [places, *at.best[1:, None]])[:, 0, 0]

        inside = np.clip(logs, *box[0])
        better = along(fine, inside) - along(rough, inside)
        return along(rough, logs) + better * np.exp(-abs(logs - inside) / FADE)


def _widened(box: Box, room: np.ndarray, limits: Box) -> Box:
    return np.asarray(np.clip(box + room * [-1, 1], limits[:, :1], limits[:, 1:]))


def _outgrown(found: list[Estimate], boxes: list[Box], limits: list[Box]) -> list[Box]:
    """The boxes, made wider where an interval meets a side, or none if no interval does."""
    wider = [
        _widened(box, np.diff(box) * (each.ends == box), ends)
        for each, box, ends in zip(found, boxes, limits, strict=True)
    ]
    return [] if np.array_equal(wider, boxes) else wider
