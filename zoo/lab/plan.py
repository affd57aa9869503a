"""An experiment that has been read and checked, and the running of any of its trials."""

import logging
import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from zoo import domains
from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.inputs.sheets import Reading, plain
from zoo.lab import design
from zoo.lab.probes import kinds_of
from zoo.lab.replay import seed_text
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.memory import delays
from zoo.recall.model import Model

# The most trials that are run at once, and about the most rows that they may make.
PIECE, PIECE_ROWS = 8192, 200_000

type Age = dict[str, Any]
logger = logging.getLogger("zoo")


class Trials(NamedTuple):
    """Each trial's stimulus, its subject's number and seed, and its group."""

    item: np.ndarray
    subject: np.ndarray
    seed: np.ndarray
    group: np.ndarray

    def at(self, places: Any) -> "Trials":
        return Trials(*(column[places] for column in self))


class Test(NamedTuple):
    """Recall, whole or `per_item`, or recognition if there is a `criterion`.

    One that is only `usual` gives way to a calibrated delay's.
    """

    per_item: bool = False
    criterion: float | None = None
    foils: Sequence[Any] = ()
    usual: bool = False

    @classmethod
    def of(cls, model: Model, per_item: bool, criterion: float | None, probes: Any) -> "Test":
        if usual := probes is not None and criterion is None:
            criterion = model.criterion
        if probes is not None and (criterion is None or per_item):
            raise ZooError("Recognition needs a criterion, in nats, and has no per-item form.")
        if criterion is None:
            return cls(per_item)
        if isinstance(probes, str | Path):
            probes = tasks_of(model).probe_arguments([str(probes)])
        foils = model.plain(() if probes is None else probes, as_probes=True)
        return cls(False, checks.number("criterion", criterion, -1e9), foils, usual)


class Stimulus(NamedTuple):
    """As read and as plain data, with the numbers of the settings that it is run at."""

    row: Row
    shown: Any
    settings: Sequence[int]


def tasks_of(model: Model) -> Tasks:
    return domains.get(model.config.domain).tasks


def read(model: Model, source: Any, options: dict[str, Any]) -> tuple[list[Row], Reading]:
    """The stimuli. `options` loses those that say how to read them."""
    domain, reading = domains.get(model.config.domain), Reading.take(options)
    own = {name: options.pop(name) for name in domain.reader_settings if name in options}
    if rows := domain.tasks.rows(source, design.for_stimuli(model, reading), **own):
        return rows, reading
    raise ZooError("There are no stimuli.")


def warn(model: Model, shown: Sequence[Any], rows: Sequence[Row]) -> None:
    """Say what of some stimuli or probes the model cannot take in."""
    if caution := tasks_of(model).caution(model, shown, rows):
        logger.warning("%s", caution)


@dataclass(frozen=True)
class Plan:
    """Each of `groups` has its own subjects, whose traces pass through that group's ages.

    `setters` are the user's columns that set options.
    """

    model: Model
    stimuli: Mapping[int, Stimulus]
    settings: Sequence[Mapping[str, Any]]
    groups: Sequence[Sequence[Age]]
    test: Test
    setters: Sequence[Any]

    @classmethod
    def of(
        cls, model: Model, rows: Sequence[Row], reading: Reading, test: Test, given: dict[str, Any]
    ) -> "Plan":
        """`given` has the options, and any `beta`, `delay` and `between`."""
        options = dict(given)
        beta, delay = options.pop("beta", None), options.pop("delay", None)
        ages, between = design.ages(model, beta, delay), options.pop("between", False)
        setters, blocks = design.blocks(model, rows, reading, options)
        fitted: dict[str, Any] = {}
        if delay is not None and model.config.calibration:
            # Recognition reads no option but the cues.
            fitted = model.config.calibration["settings"]
            recall = test.criterion is None
            fitted = {k: v for k, v in fitted.items() if recall or model.options[k].cue}
        own = defaultdict[int, list[int]](list)
        for place, (settings, numbers) in enumerate(blocks):
            model.recall_many([], **fitted | settings)  # Refuse a bad one before any long work.
            for number in numbers:
                own[number].append(place)
        shown = model.plain([row.stimulus for row in rows])
        return cls(
            model,
            {n: Stimulus(row, shown[n], own[n]) for n, row in enumerate(rows)},
            [fitted | settings for settings, _ in blocks],
            [[age] for age in ages] if checks.flag("between", between) else [ages],
            test,
            setters,
        )

    @property
    def shown(self) -> list[Any]:
        return [stimulus.shown for stimulus in self.stimuli.values()]

    @property
    def recalls(self) -> int:
        """In one trial: its settings × its ages."""
        return len(self.stimuli[0].settings) * len(self.groups[0])

    @property
    def piece(self) -> int:
        """How many trials to run at once. It depends on the design alone, and so do the rows."""
        whole = not self.test.per_item and self.test.criterion is None
        width = 1 if whole else max(map(operator.length_hint, self.shown)) + len(self.test.foils)
        return int(np.clip(PIECE_ROWS // (self.recalls * max(width, 1)), 1, PIECE))

    def warn(self) -> None:
        warn(self.model, self.shown, [stimulus.row for stimulus in self.stimuli.values()])

    def for_only(self, trials: Trials) -> "Plan":
        """With no more stimuli than a worker needs for these trials."""
        some = {number: self.stimuli[number] for number in np.unique(trials.item).tolist()}
        return Plan(self.model, some, self.settings, self.groups, self.test, self.setters)

    def run(self, trials: Trials) -> pd.DataFrame:
        """The rows of these trials, by stimulus and then by subject."""
        apart = self.test.criterion is not None  # Each stimulus has its own probes.
        alike = defaultdict[tuple[int, int, int], list[int]](list)
        pairs = zip(trials.item.tolist(), trials.group.tolist(), strict=True)
        for place, (item, group) in enumerate(pairs):
            for settings in self.stimuli[item].settings:
                alike[settings, group, item * apart].append(place)
        test = self._recognition if apart else self._recall
        parts = [
            part
            for (settings, group, _), places in sorted(alike.items())
            for part in test(trials.at(places), self.groups[group], self.settings[settings])
        ]
        made = pd.concat(parts, ignore_index=True)
        return made.sort_values(["item", "subject"], kind="stable", ignore_index=True)

    def about(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A row for each stimulus of the user's own columns, and one of the provenance."""
        rows = [stimulus.row for stimulus in self.stimuli.values()]
        theirs = pd.DataFrame([row.columns for row in rows], range(len(rows)))
        theirs = theirs.drop(columns=[c for c in self.setters if plain(c) in self.model.options])
        if self.test.per_item:
            own = {name for row in rows for cells in row.items.values() for name in cells}
            theirs = theirs.drop(columns=list(own), errors="ignore")
        cells = list(map(tasks_of(self.model).to_cell, self.shown))
        made_by = {"model": self.model.name, "weights": self.model.config.weights}
        return theirs, pd.DataFrame({"stimulus": cells, **made_by})

    def _recall(
        self, trials: Trials, ages: Sequence[Age], settings: Mapping[str, Any]
    ) -> Iterator[pd.DataFrame]:
        model, tasks, betas = self.model, tasks_of(self.model), [age["beta"] for age in ages]
        rows, shown, _ = zip(*map(self.stimuli.__getitem__, trials.item.tolist()), strict=True)
        steps = (
            model.recall_over_time(shown, betas, seed=trials.seed, **settings)
            if len(ages) > 1
            else [model.recall_many(shown, beta=betas[0], seed=trials.seed, **settings)]
        )
        for step, results in enumerate(steps):
            used = {name: results[0].settings[name] for name in model.options}
            frame = _described(trials, ages, step, results.column("bits"), used)
            if not self.test.per_item:
                yield frame.assign(**tasks.scores(model, results, rows))
                continue
            found = [list(tasks.items(model, *pair)) for pair in zip(results, rows, strict=True)]
            items = pd.DataFrame([item for items in found for item in items])
            yield _expanded(frame, list(map(len, found)), items)

    def _recognition(
        self, trials: Trials, ages: Sequence[Age], settings: Mapping[str, Any]
    ) -> Iterator[pd.DataFrame]:
        """For one stimulus."""
        tasks, (row, shown, _) = tasks_of(self.model), self.stimuli[trials.item[0]]
        kinds = kinds_of(self.model, tasks, row, shown, self.test.foils)
        about = pd.DataFrame({"probe": map(tasks.to_cell, kinds), "kind": kinds.values()})
        about.insert(1, "studied", about["kind"] == "target")
        about = about.iloc[np.tile(about.index, len(trials.item))].reset_index(drop=True)
        betas = [age["beta"] for age in ages]
        for step, (bits, used, evidence) in enumerate(
            self.model.recognize_over_time(shown, list(kinds), betas, trials.seed, **settings)
        ):
            fitted = delays.criterion_for(self.model.config.calibration, ages[step].get("delay"))
            criterion = fitted if self.test.usual and fitted is not None else self.test.criterion
            old = np.where(np.isnan(evidence), np.nan, evidence > float(criterion or 0)).ravel()
            answers = about.assign(evidence=evidence.ravel(), criterion=criterion, old=old)
            yield _expanded(_described(trials, ages, step, bits, used), len(kinds), answers)


def _described(
    trials: Trials, ages: Sequence[Age], step: int, bits: np.ndarray, used: Mapping[str, Any]
) -> pd.DataFrame:
    who = {"item": trials.item, "subject": trials.subject}
    about: dict[str, Any] = {"bits": bits.astype(float), "seed": trials.seed}
    about["seed_text"] = list(map(seed_text, trials.seed.tolist()))
    about["earlier_betas"] = " ".join(repr(age["beta"]) for age in ages[:step])
    return pd.DataFrame({**who, **used, **ages[step], **about})


def _expanded(frame: pd.DataFrame, counts: Any, more: pd.DataFrame) -> pd.DataFrame:
    """Each row of `frame` repeated beside its rows of `more`."""
    more = more.rename(columns=lambda c: f"input_{c}" if c in frame else c)
    return pd.concat([frame.loc[frame.index.repeat(counts)].reset_index(drop=True), more], axis=1)
