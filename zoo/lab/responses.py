"""A table of people's results with a row for each trial or probe, and the role of each column."""

import dataclasses
import itertools
import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from zoo.inputs import exports, tables
from zoo.inputs.sheets import Reading, plain
from zoo.inputs.tables import Table, blank, label, settle
from zoo.lab import events, ids, probes, scores, stimuli, trials
from zoo.lab.detection import RATES
from zoo.lab.probes import Answered, Testing
from zoo.lab.tasks import Tasks
from zoo.recall.model import Model

_PERSON = re.compile(r"(participant|subject|subj|person|ppt|pp)_?(id|no|nr|number)?")
_GROUP = re.compile(r"delay|cond|group|retention|interval|participant|subject|skill")
_ROLES = ("recalled", "participant", "condition", "delay", "item", "list", *probes.ROLES)
# The column that is added where each file is a participant.
_FILE = "file name"
_WHO = f"If it has several people, say {settle('columns', 'participant', 'NAME')}."

logger = logging.getLogger("zoo")


@dataclass(frozen=True)
class Responses:
    """The first `recalls` rows of `table` have scores or recalls, and the rest are `answered`.

    `order` has each row's file and participant, as they were read. `theirs` is how to read any
    stimuli that are apart. `probes_named` is whether the probes' rows say what was studied.
    """

    table: Table
    tool: str | None
    order: Mapping[str, Any]
    recalls: int
    columns: scores.Columns
    answered: Answered | None
    probes_named: bool
    person: Any
    grouping: dict[str, Any]
    theirs: Reading

    @property
    def ask_who(self) -> str:
        """Advice, if each file was taken for a participant."""
        return f" {_WHO}" * (self.person == _FILE)


def read(
    model: Model,
    tasks: Tasks,
    observed: Any,
    reading: Reading,
    apart: bool,
    by: Sequence[str] | None,
    wanted: Sequence[str],
    testing: Testing,
) -> Responses:
    whole, theirs = _table(model, tasks, observed, reading, apart)
    whole, tool = exports.opened(whole)
    person = whole.one(["participant"], _PERSON)
    if person is not None and tool == exports.JSPSYCH:
        whole = exports.filled_through_files(whole, person)
    names = [None] * len(whole.cells) if person is None else map(label, whole.cells[person])
    order = {x: (exports.file_of(x), who) for x, who in zip(whole.cells.index, names, strict=True)}
    table, answered = Answered.split(whole, tasks, testing.old_code)
    columns = _columns(table, tasks, wanted, testing.foils, answered is not None)
    table, person = _trials(table, tool, tasks, columns, person, by, apart)
    recalls, named = len(table.cells), False
    if answered:
        table, person = _with_probes(table, answered, person)
        named = not testing.final_test and answered.names_stimuli(
            _shown(answered.table, tasks, answered.old, apart), tool
        )
    grouping = _grouping(table, by, person)
    for name in grouping.values() if answered and answered.kind is None else ():
        if {"target", "foil"} <= set(table.cells[name].map(label)):
            raise table.error(
                f"{name!r} is the probes' kind. Say {settle('columns', 'kind', name)}."
            )
    return Responses(
        table, tool, order, recalls, columns, answered, named, person, grouping, theirs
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


def _with_probes(table: Table, answered: Answered, person: Any) -> tuple[Table, Any]:
    """With the probes' rows after the others. Without a column of people, each file is one."""
    cells = answered.table.cells
    whose = _whose(answered.table)
    strangers = person is None or (person == _FILE and not {*whose} & {*table.cells[_FILE]})
    if strangers and not table.cells.empty:
        raise table.error(f"whose are the probes? Say {settle('columns', 'participant', 'NAME')}.")
    if person in (None, _FILE):
        cells, person = cells.assign(**{_FILE: whose}), _FILE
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
    if not (apart or own):
        raise table.error(
            f"there is no column named {' or '.join(tasks.columns)}. {table.listing} Name it with "
            f"{settle('columns', tasks.columns[0], 'NAME')}, or give stimuli= (--stimuli)."
        )
    name = stimuli.column(table, tasks.columns, tasks.holds) if own else None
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
