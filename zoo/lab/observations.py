"""What people recalled, read from a table and matched with its stimuli."""

import dataclasses
import functools
import itertools
import logging
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from zoo import domains
from zoo.errors import ZooError
from zoo.inputs import checks, exports, files, tables
from zoo.inputs.sheets import Reading, plain
from zoo.inputs.tables import Table, blank, label, settle
from zoo.lab import design, events, ids, probes, scores, stimuli, trials
from zoo.lab.detection import RATES
from zoo.lab.probes import Answered
from zoo.lab.shown import Shown
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.memory import delays
from zoo.recall.model import Model

_PERSON = re.compile(r"(participant|subject|subj|person|ppt|pp)_?(id|no|nr|number)?")
_GROUP = re.compile(r"delay|cond|group|retention|interval|participant|subject|skill")
_SUMMARY = re.compile(r"(\w+ )?(mean|average|median|total|sum)s?|overall|all|sd|stdev|std|se|sem")
_ROLES = ("recalled", "participant", "condition", "delay", "item", "list", *probes.ROLES)
# The column that is added where each file is a participant.
_FILE = "file name"
_WHO = f"If it has several people, say {settle('columns', 'participant', 'NAME')}."
_MATCH = ["typed", "studied", "participant", "where"]

logger = logging.getLogger("zoo")


@dataclass(frozen=True)
class Observations:
    """`scores`, `groups`, `people`, `items` and `probes` have an entry for each row.

    An item is a place in `rows` and `names`, or -1 for a mean over them all. A probe is None,
    except in a row that answers one. For rows that give rates, `tests` has each item's probes and
    their kinds. `options` are those that the table's columns set. `matches` has each typed word
    that counted as another.
    """

    rows: list[Row]
    names: list[str]
    tests: list[dict[Any, str]]
    options: Mapping[str, Any]
    unused: list[str]
    matches: pd.DataFrame
    scores: pd.DataFrame
    groups: pd.DataFrame
    people: np.ndarray
    items: np.ndarray
    probes: np.ndarray

    @property
    def stimuli(self) -> list[Any]:
        return [row.stimulus for row in self.rows]

    @functools.cached_property
    def clusters(self) -> np.ndarray:
        """What each row is of: its probe, if it has one, or else its stimulus."""
        probe = pd.factorize(self.probes)[0]
        return np.asarray(np.where(probe < 0, self.items, len(self.rows) + probe))

    def trials(self, rows: np.ndarray) -> int:
        """How many recalls or tests some rows are, whichever is more."""
        probed = self.clusters[rows] >= len(self.rows)
        tests = set(zip(self.people[rows[probed]], self.items[rows[probed]], strict=True))
        return max(len(tests), int((~probed).sum()))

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
    foils: Sequence[Any] = (),
) -> Observations:
    """`source` is the stimuli, if they are apart. It takes the part of `reading` that is theirs.

    `foils` are those of a test for which the table gives only rates.
    """
    tasks, apart = domains.get(model.config.domain).tasks, source is not None
    whole, theirs = _table(model, tasks, observed, reading, apart)
    whole, tool = exports.opened(whole)
    person = whole.one(["participant"], _PERSON)
    if person is not None and tool == exports.JSPSYCH:
        whole = exports.filled_through_files(whole, person)
    table, answered = Answered.split(whole)
    columns = _columns(table, tasks, checks.several(measure), foils, answered is not None)
    table, person = _trials(table, tool, tasks, columns, person, by, apart)
    recalls = len(table.cells)
    table, person = _with_probes(table, answered, person)
    grouping = _grouping(table, by, person)

    shown, first = (
        Shown(model, tasks, None if source is None else tasks.rows(source, theirs)),
        table,
    )
    own = answered and answered.names_stimuli(
        _shown(answered.table, tasks, answered.old, apart), tool
    )
    if not own:
        first = dataclasses.replace(table, cells=table.cells[:recalls])
    items = shown.read(first)
    if answered and not own:
        before = dict(zip(first.cells.index, items, strict=True))
        items += shown.before(answered, whole.cells.index, before if tool else {})

    # A simulation's own answers have no slips: its "dreams" for "dream" is an intrusion.
    exact = exact or "weights" in map(plain, table.cells)
    correct = tasks.corrector(model, shown.rows, tool is not None, exact)
    scorer, values, matches = scores.Scorer(model, tasks, columns, correct, table.folder), [], []
    for number, ((place, record), item) in enumerate(zip(table.records(), items, strict=True)):
        try:
            _check_labels(record, grouping, person)
            if number < recalls:
                found, near = scorer(record, shown.rows if item < 0 else [shown.rows[item]])
                values.append(dict(zip(columns.measures, found, strict=True)))
                matches += [(*pair, record.get(person), place) for pair in near.items()]
        except ZooError as error:
            raise ZooError(f"{place}: {error}") from error
    tested = (
        list(answered.read(model, tasks, [shown.rows[i] for i in items[recalls:]]))
        if answered
        else []
    )
    made = pd.DataFrame([*values, *({rate: old} for _, rate, old in tested)], dtype=float)
    made = made[[name for name in scores.known(tasks) if name in made]].dropna(axis=1, how="all")
    asked = np.fromiter([*[None] * recalls, *(probe for probe, _, _ in tested)], object)

    cells, kept = table.cells, made.notna().any(axis=1).to_numpy()
    groups = pd.DataFrame({k: _labels(k, cells[v]) for k, v in grouping.items()}, range(len(cells)))
    people = np.arange(len(cells)) if person is None else pd.factorize(cells[person].map(label))[0]
    repeats = groups.assign(_who=people, _what=items, _probe=pd.factorize(asked)[0]).duplicated()
    if columns.answers is not None and repeats[:recalls].any():
        raise ZooError(
            f"{cells.index[repeats.argmax()]} repeats a participant and stimulus. "
            "Put each whole recall in one cell, and name any other condition in by= (--by)."
            + f" {_WHO}"
            * (person == _FILE)
        )
    if person == _FILE and repeats[recalls:].any():
        raise ZooError(
            f"{cells.index[recalls + repeats[recalls:].argmax()]} repeats a probe. {_WHO}"
        )
    if not kept.any() or (columns.answers is not None and not made[columns.measures[0]].any()):
        name = columns.first if recalls else answered and answered.old
        raise table.error(f"the column {name!r} holds no score, and nothing that was studied.")

    setting = design.option_columns(model, dict(cells.items()), reading, options)
    used = {columns.answers: "answers"} | {v: k for k, v in columns.numbers.items()}
    if answered:
        used |= {answered.probe: "probes", answered.old: "old or new", answered.kind: "kinds"}
    used |= {person: "participants", **shown.used}
    used = dict.fromkeys(table.all(["list"])[0] * table.all(["list"])[1], "lists") | used
    used = {v: k for k, v in (grouping | setting).items()} | used
    table.left_out["row with no score"] += int((~kept).sum())
    table.announce(
        f"{files.counted(int(kept.sum()), 'trial' if tool else 'row')}, with "
        + ", ".join(f"{role} in {name!r}" for name, role in used.items() if name is not None)
        + ", each row a participant" * (person is None)
        + ", each row a mean over all the stimuli" * (-1 in items)
        + ", each probe a test of all since the last test" * bool(answered and tool and not own)
    )
    rated = shown.rows * bool(columns.numbers.keys() & RATES.values())
    return Observations(
        shown.rows,
        shown.names,
        [probes.kinds_of(model, tasks, row, row.stimulus, foils) for row in rated],
        {option: _constant(table, name) for option, name in setting.items()},
        [str(name) for name in cells if name not in used],
        pd.DataFrame(matches, columns=_MATCH),
        *(frame[kept].reset_index(drop=True) for frame in (tasks.comparable(made), groups)),
        *(np.asarray(column)[kept] for column in (people, items, asked)),
    )


def _table(
    model: Model, tasks: Tasks, observed: Any, reading: Reading, apart: bool
) -> tuple[Table, Reading]:
    """The observations, and how to read any stimuli that are `apart` from them."""
    theirs = {k: v for k, v in reading.columns.items() if apart and (v is None or k in tasks.roles)}
    own = {k: v for k, v in reading.columns.items() if v is None or k not in theirs}
    ours = dataclasses.replace(reading, columns=own, layout=None if apart else reading.layout)
    measures = [*scores.known(tasks), *itertools.chain(*scores.ALSO_CALLED.values())]
    ours.check([*measures, *_ROLES, *tasks.columns, *tasks.notes, *model.options])
    wanted = re.compile("|".join([*measures, "recalled", "probe", *exports.headings(ours)]))
    return tables.read(observed, wanted, ours, scores.needs(tasks)), Reading(theirs, reading.layout)


def _columns(
    table: Table, tasks: Tasks, wanted: Sequence[str], foils: Sequence[Any], probed: bool
) -> scores.Columns:
    """The columns of scores. A table of probes alone has none."""
    columns = scores.Columns.of(table, tasks, wanted)
    if (name := columns.numbers.get("foil_alarms")) is not None and not foils:
        problem = f"to fit {name!r}, give the foils that were shown with probes= (--probes)."
        if "foil_alarms" in wanted or set(columns.measures) <= set(RATES.values()):
            raise table.error(problem)
        logger.warning("%s: %s", table.name, problem)
        columns = columns.without("foil_alarms")
    if not (columns.measures or probed):
        raise table.error(f"{table.listing} {scores.needs(tasks)}")
    if probed and (not columns.measures or all(map(blank, table.kept()[columns.first]))):
        return scores.Columns([], {})
    return columns


def _with_probes(table: Table, answered: Answered | None, person: Any) -> tuple[Table, Any]:
    """With the probes' rows after the others. Without a column of people, each file is one."""
    if answered is None:
        return table, person
    cells = answered.table.cells
    if person is None and not table.cells.empty:
        raise table.error(f"whose are the probes? Say {settle('columns', 'participant', 'NAME')}.")
    if person in (None, _FILE):
        cells, person = cells.assign(**{_FILE: _whose(answered.table)}), _FILE
    return dataclasses.replace(table, cells=pd.concat([table.cells, cells])), person


def _whose(table: Table) -> list[str]:
    return [os.path.splitext(exports.file_of(x))[0] or table.name for x in table.cells.index]  # noqa: PTH122


def _trials(
    table: Table,
    tool: str | None,
    tasks: Tasks,
    columns: scores.Columns,
    person: Any,
    by: Sequence[str] | None,
    apart: bool,
) -> tuple[Table, Any]:
    """A row for each trial that `where` keeps, and the column of participants, if there is one."""
    if not columns.measures:
        table.left_out["row with no probe"] += len(table.cells)
        return dataclasses.replace(table, cells=table.cells[:0]), person
    if apart and tool == exports.PSIFR:
        raise table.error("its study rows are the stimuli, so leave out stimuli= (--stimuli).")
    if (kept := table.kept()).empty:
        raise table.error("there are no rows.")
    scored = columns.first
    if (shown := _shown(table, tasks, scored, apart)) is None:
        return table.filtered(), person
    lists = [] if apart else table.all(["list"])[0]
    named = {"condition", "delay"} & set(map(plain, table.free))
    named |= {*table.reading.named, *map(plain, by or ())}
    labels = [x for x in table.cells if plain(x) in named and x not in (shown, scored, *lists)]
    roles = events.Roles(shown, scored, person, lists, labels, apart)
    table = trials.gather(table, tool, roles, tasks) or table.filtered()
    if person is not None:
        return table, person

    whose = _whose(table)
    gathered, several = len(whose) < len(kept), exports.starts_again(kept)
    if gathered and several:
        raise table.error(f"a file has several runs of the experiment. {_WHO}")
    # A file that has a stimulus twice may have a row for each person.
    once = len(set(zip(whose, map(str, table.cells[shown]), strict=True))) == len(whose)
    typed = scored in table.all(["recalled"])[0]
    if (tool and gathered) or (once and not several and (tool or (typed and len(set(whose)) > 1))):
        return dataclasses.replace(table, cells=table.cells.assign(**{_FILE: whose})), _FILE
    return table, None


def _shown(table: Table, tasks: Tasks, scored: Any, apart: bool) -> Any:
    """The column of each trial's stimulus or, if they are `apart`, of any id for it."""
    own = table.all(tasks.columns)[0]
    if apart and (keys := [name for name in table.all(["item"], ids.KEY)[0] if name not in own]):
        # A trial's id is beside its answer, where that of a word to study is not.
        answered = table.cells[~table.cells[scored].map(blank)]
        return min(keys, key=lambda name: sum(map(blank, answered[name])))
    name = None if apart and not own else stimuli.column(table, tasks.columns, tasks.holds)
    if name == scored:
        raise table.error(f"the column {scored!r} cannot be both the stimulus and the answer.")
    return name


def _grouping(table: Table, by: Sequence[str] | None, person: Any) -> dict[str, Any]:
    """The columns to fit by. Pooling over one that looks like a condition must be asked for."""
    roles = {k: v for k in ("condition", "delay") if (v := table.one([k])) is not None}
    if by is not None:
        named = {plain(name): role for role, name in roles.items()}
        found = {}
        for name in (named.get(name, name) for name in map(plain, by)):
            whose = person if _PERSON.fullmatch(name) else None
            found[name if whose is None else plain(whose)] = (
                roles.get(name) or whose or table.column(name)
            )
        return found
    for name in table.free:
        other = name not in (*roles.values(), person) and _GROUP.search(plain(name))
        if other and table.cells[name].map(label).nunique() > 1:
            raise table.error(
                f"is the column {name!r} one to fit by? Say what to fit by with by= (--by), give "
                f"it a role (condition, delay or participant) as in "
                f"{settle('columns', 'condition', name)}, or say {settle('columns', name, None)}."
            )
    return roles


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
