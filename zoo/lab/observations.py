"""What people recalled, read from a table and matched with its stimuli."""

import dataclasses
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from zoo.errors import ZooError
from zoo.inputs import checks, files
from zoo.inputs.sheets import Reading, plain
from zoo.inputs.tables import Table, blank, label, settle
from zoo.lab import design, probes, responses, scores
from zoo.lab.detection import RATES
from zoo.lab.plan import tasks_of
from zoo.lab.probes import Testing
from zoo.lab.responses import Responses
from zoo.lab.shown import Shown
from zoo.lab.stimuli import Row
from zoo.memory import delays
from zoo.recall.model import Model

_SUMMARY = re.compile(r"(\w+ )?(mean|average|median|total|sum)s?|overall|all|sd|stdev|std|se|sem")
_MATCH = ["typed", "studied", "participant", "where"]


@dataclass(frozen=True)
class Observations:
    """`scores`, `groups`, `people`, `items`, `tested` and `probes` have an entry for each row.

    An item is a place in `rows` and `names`, or -1 for a mean over the first `pool` of them.
    `tested` is the item that a row's recognition is of. A probe is None, except in a row that
    answers one. For rows that give rates, `tests` has each item's probes and their kinds. `options`
    are those that the table's columns set. `matches` has each typed word that counted as another.
    """

    rows: list[Row]
    names: list[str]
    pool: int
    tests: list[dict[Any, str]]
    options: Mapping[str, Any]
    unused: list[str]
    matches: pd.DataFrame
    scores: pd.DataFrame
    groups: pd.DataFrame
    people: np.ndarray
    items: np.ndarray
    tested: np.ndarray
    probes: np.ndarray

    @functools.cached_property
    def stimuli(self) -> list[Any]:
        return [row.stimulus for row in self.rows]

    @functools.cached_property
    def clusters(self) -> np.ndarray:
        """What each row is of: its probe, if it has one, or else its stimulus."""
        probe = pd.factorize(self.probes)[0]
        return np.asarray(np.where(probe < 0, self.items, len(self.rows) + probe))

    def most_trials(self, groups: Iterable[np.ndarray]) -> float:
        """The most recalls or tests that a group would have, if it had every stimulus as often."""
        every = len(set(self.items))

        def trials(rows: np.ndarray) -> float:
            probed = self.clusters[rows] >= len(self.rows)
            tests = set(zip(self.people[rows[probed]], self.items[rows[probed]], strict=True))
            items = set(self.items[rows])
            share = 1 if -1 in items else len(items) / every
            return max(len(tests), int((~probed).sum())) / share

        return max(map(trials, groups))

    def without(self, measures: Iterable[str]) -> "Observations":
        return dataclasses.replace(
            self, scores=self.scores.drop(columns=[*measures], errors="ignore")
        )

    def naming(self, rows: np.ndarray) -> str:
        """The group that some rows are."""
        labels = self.groups.iloc[rows[0]].items()
        return ", ".join(f"{name} {value}" for name, value in labels) or "the table"


def read(
    model: Model,
    observed: Any,
    source: Any,
    by: Sequence[str] | None,
    measure: str | Sequence[str] | None,
    reading: Reading,
    options: Mapping[str, Any],
    exact: bool = False,
    testing: Testing = Testing(),  # noqa: B008
) -> Observations:
    """`source` is the stimuli, if they are apart. It takes the part of `reading` that is theirs."""
    tasks, wanted = tasks_of(model), checks.several(measure)
    found = responses.read(model, tasks, observed, reading, source is not None, by, wanted, testing)
    table, cells, person = found.table, found.table.cells, found.person
    shown = Shown(model, tasks, None if source is None else tasks.rows(source, found.theirs))
    people = np.arange(len(cells)) if person is None else pd.factorize(cells[person].map(label))[0]
    items, tested = shown.read(found, people, testing.final_test)
    made, asked, matches = _scored(found, shown, items, exact)
    groups = {role: _labels(role, cells[name]) for role, name in found.grouping.items()}
    labels, kept = pd.DataFrame(groups, range(len(cells))), made.notna().any(axis=1).to_numpy()
    _check_repeats(found, labels.assign(_who=people, _what=items, _probe=pd.factorize(asked)[0]))

    setting = design.option_columns(model, dict(cells.items()), reading, options)
    used = {name: option for option, name in setting.items()} | _roles(found, shown)
    table.left_out["row with no score"] += int((~kept).sum())
    table.announce(
        f"{files.counted(int(kept.sum()), 'trial' if found.tool else 'row')}, with "
        + ", ".join(f"{role} in {name!r}" for name, role in used.items() if name is not None)
        + ", each row a participant" * (person is None)
        + ", each row a mean over all the stimuli" * (-1 in items)
        + ", recognition tested after several stimuli" * (len(shown.rows) > shown.pool)
    )
    rated = shown.rows * bool(found.columns.numbers.keys() & RATES.values())
    return Observations(
        shown.rows,
        shown.names,
        shown.pool,
        [probes.kinds_of(model, tasks, row, row.stimulus, testing.foils) for row in rated],
        {option: _constant(table, name) for option, name in setting.items()},
        [str(name) for name in cells if name not in used],
        pd.DataFrame(matches, columns=_MATCH),
        *(frame[kept].reset_index(drop=True) for frame in (made, labels)),
        *(np.asarray(column)[kept] for column in (people, items, tested, asked)),
    )


def _scored(
    found: Responses, shown: Shown, items: list[int], exact: bool
) -> tuple[pd.DataFrame, np.ndarray, list[tuple[Any, ...]]]:
    """Each row's measures and its probe, and the typed words that counted as others."""
    model, tasks, table, columns = shown.model, shown.tasks, found.table, found.columns
    # A simulation's own answers have no slips: its "dreams" for "dream" is an intrusion.
    exact = exact or "weights" in map(plain, table.cells)
    correct = tasks.corrector(model, shown.rows, found.tool is not None, exact)
    scorer = scores.Scorer(model, tasks, columns, correct, table.folder)
    values, matches = list[dict[str, float]](), []
    for (place, record), item in zip(table.records(), items, strict=True):
        try:
            _check_labels(record, found.grouping, found.person)
            if len(values) < found.recalls:
                own, near = scorer(
                    record, shown.rows[: shown.pool] if item < 0 else [shown.rows[item]]
                )
                values.append(own)
                matches += [(*pair, record.get(found.person), place) for pair in near.items()]
        except ZooError as error:
            raise ZooError(f"{place}: {error}") from error
    asked: list[Any] = [None] * found.recalls
    if found.answered:
        for probe, rate, old in found.answered.read(shown, items[found.recalls :]):
            asked.append(probe)
            values.append({rate: old})
    made = pd.DataFrame(values, dtype=float).filter(scores.known(tasks)).dropna(axis=1, how="all")
    if made.empty or (columns.answers is not None and not made[columns.measures[0]].any()):
        name = found.answered.old if found.answered and not found.recalls else columns.first
        raise table.error(f"the column {name!r} holds no score, and nothing that was studied.")
    if found.answered:
        found.answered.check_direction(made)
    return tasks.comparable(made), np.fromiter(asked, object), matches


def _check_repeats(found: Responses, keys: pd.DataFrame) -> None:
    for row in np.flatnonzero(keys.duplicated()):
        place = found.table.cells.index[row]
        if row < found.recalls and found.columns.answers is not None:
            raise ZooError(
                f"{place} repeats a participant and stimulus. Put each whole recall in one cell, "
                f"and name any other condition in by= (--by).{found.ask_who}"
            )
        if row >= found.recalls and found.ask_who:
            raise ZooError(f"{place} repeats a probe.{found.ask_who}")


def _roles(found: Responses, shown: Shown) -> dict[Any, str]:
    """What each column that was read holds."""
    lists, chosen = found.table.all(["list"])
    used = {name: role for role, name in found.grouping.items()}
    used |= dict.fromkeys(lists * chosen, "lists") | {found.columns.answers: "answers"}
    used |= {name: measure for measure, name in found.columns.numbers.items()}
    if tested := found.answered:
        used |= {tested.probe: "probes", tested.old: "old or new", tested.kind: "kinds"}
    return used | {found.person: "participants"} | shown.used


def _constant(table: Table, name: Any) -> Any:
    first, *others = {design.setting(cell) for cell in table.cells[name]}
    if others:
        raise table.error(f"the column {name!r} varies. Calibrate each of its values apart.")
    return first


def _check_labels(record: dict[Any, Any], grouping: dict[str, Any], person: Any) -> None:
    for name in [*grouping.values(), *[person] * (person is not None)]:
        if blank(record[name]):
            mend = f" To do without it, say {settle('columns', name, None)}." * (name == person)
            raise ZooError(f"Its {name} is empty.{mend}")
    if _SUMMARY.fullmatch(first := label(record.get(person, next(iter(record.values()))))):
        raise ZooError(f"{first!r} looks like a summary of the other rows. Remove it.")
    if "delay" in grouping:
        delays.seconds(record[grouping["delay"]])


def _labels(role: str, column: pd.Series) -> list[Any]:
    """A column, with one spelling for cells that differ only as typed, or in a delay's units."""
    first: dict[Any, Any] = {}
    same: Any = delays.seconds if role == "delay" else label
    return [first.setdefault(same(value), value) for value in column]
