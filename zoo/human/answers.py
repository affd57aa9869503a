"""A study run on a participant: its trials, the answers, and the figures that they give."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from zoo import domains
from zoo.human import measures
from zoo.human.catalog import Study
from zoo.human.designs import Boards, Case, Lists, OldNew, Recognition
from zoo.human.figures import Estimate, Figure, Part, Tally
from zoo.lab.participants import CannotExpress, Participant
from zoo.lab.stimuli import Row
from zoo.memory import seeds

# Trials to a call of the participant, which bounds its memory.
BLOCK = 1000


def deal(study: Study, participant: Participant, people: int, seed: int) -> list[Case]:
    """Some people's trials. Lists that are drawn at random have only words that the model knows."""
    pool = study.computed.pool
    if isinstance(study.design, Lists | OldNew) and len(pool.groups) == 1 and not pool.lists:
        known = list(filter(participant.knows, pool.items()))
        pool = msgspec.structs.replace(pool, groups={"known": known})
    rng, cases = np.random.default_rng([seed, *study.name.encode()]), []
    for person in rng.integers(2**seeds.SEED_BITS, size=people).tolist():
        own = list(study.design.deal(pool, rng))
        for case, number in zip(own, seeds.for_rows(person, len(own)).tolist(), strict=True):
            trial = dataclasses.replace(case.trial, person=person, seed=number)
            cases.append(Case(trial, {"person": person, **case.tags}, case.probe_tags))
    return cases


class Answers:
    """A participant's answers to some of a study's trials, at one ability."""

    def __init__(
        self,
        study: Study,
        participant: Participant,
        cases: Sequence[Case],
        ability: float = 0.0,
        advance: Callable[[float], None] = lambda _: None,
    ) -> None:
        self._study, self._knows, self._cases = study, participant.knows, cases
        trials = [dataclasses.replace(case.trial, ability=ability) for case in cases]
        ask = participant.recognize if isinstance(study.design, Recognition) else participant.recall
        self._answers: list[Any] = []
        for start in range(0, len(trials), BLOCK):
            self._answers += ask(block := trials[start : start + BLOCK])
            advance(len(block) / len(trials))
        self._refusals = {
            trial: str(answer) or "this trial"
            for trial, answer in enumerate(self._answers)
            if isinstance(answer, CannotExpress)
        }
        self._measures: dict[str, pd.DataFrame] = {}

    def estimate(self, figure: Figure, part: Part) -> Estimate | str:
        """The model's side of a figure, or what it would have to express."""
        if len(self._refusals) == len(self._cases):
            return self._refusals[0]
        rows = figure.rows(self._study.of_words(self._measure(figure.measure), figure, part))
        for trial in rows["trial"][rows["trial"].isin(self._refusals)][:1]:
            return self._refusals[trial]
        if rows["person"][rows["weight"] > 0].nunique() < 2:
            return "enough answers of this kind"
        estimate = Tally(figure, rows).against(self._study.people(figure, part))
        if np.isfinite(estimate.value):
            return estimate
        return "how these items differ" if figure.kind == "items" else "enough answers of this kind"

    def _measure(self, name: str) -> pd.DataFrame:
        if name not in self._measures:
            if isinstance(self._study.design, Recognition):
                found = measures.recognition(self._probes)[name]
            elif isinstance(self._study.design, Boards):
                found = self._scores(name)
            else:
                found = getattr(self._recalls, name)()
            self._measures[name] = measures.tagged(found, self._tags)
        return self._measures[name]

    @functools.cached_property
    def _tags(self) -> pd.DataFrame:
        return pd.DataFrame([case.tags for case in self._cases])

    @functools.cached_property
    def _recalls(self) -> measures.FreeRecall:
        return measures.FreeRecall(
            [case.trial.studied for case in self._cases],
            [said for _, said in self._answered(lambda _: ())],
            [case.tags.get("lure") for case in self._cases],
            self._knows,
        )

    @functools.cached_property
    def _probes(self) -> pd.DataFrame:
        """Each probe's answer, at the criterion that gives people's rate of false alarms."""
        answered = self._answered(lambda case: [np.nan] * len(case.probe_tags))
        evidence = np.concatenate([answer for _, answer in answered])
        table = pd.DataFrame([tags for case in self._cases for tags in case.probe_tags])
        item = pd.Categorical([word for case in self._cases for word in case.trial.probes])
        known = np.array([self._knows(word) for word in item.categories])[item.codes]
        evidence[~known] = np.nan
        foils = (table["probe"] == "unrelated").to_numpy()
        old = measures.said_old(evidence, foils, self._study.criterion)
        trial = np.repeat(range(len(self._cases)), [len(case.probe_tags) for case in self._cases])
        return table.assign(trial=trial, item=item, value=old, weight=~np.isnan(evidence) * 1.0)

    def _scores(self, name: str) -> pd.DataFrame:
        observed = domains.get(self._study.domain).tasks.observed
        answered = self._answered(lambda case: case.trial.studied)
        values = [observed(None, Row(case.trial.studied), said)[name] for case, said in answered]
        return pd.DataFrame({"trial": range(len(values)), "value": values, "weight": 1})

    def _answered(self, stand_in: Callable[[Case], Any]) -> list[tuple[Case, Any]]:
        """A refused trial keeps its rows, so that a figure that would count them is refused too."""
        return [
            (case, stand_in(case) if isinstance(answer, CannotExpress) else answer)
            for case, answer in zip(self._cases, self._answers, strict=True)
        ]
