"""An experiment's design: its ages, and its blocks of stimuli that share their settings."""

import dataclasses
import itertools
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from zoo import domains
from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.inputs.sheets import Reading, plain
from zoo.inputs.tables import blank, settle
from zoo.lab.stimuli import Row
from zoo.memory import delays
from zoo.recall.model import Model

_RESERVED = ("beta", "β", "bits", "delay", "seed", "criterion")
_UNFIT = object()


def levels(value: Any) -> list[Any]:
    """One value, or each of a list."""
    return (
        [getattr(v, "item", lambda v=v: v)() for v in value] if checks.is_flat(value) else [value]
    )


def ages(model: Model, beta: Any, delay: Any) -> list[dict[str, Any]]:
    """The columns of each age, youngest first."""
    if beta is not None and delay is not None:
        raise ZooError("Give beta or delay, not both: a delay decides β.")
    if delay is not None:
        found = [
            {"delay": str(d), "beta": model.beta_for(d)}
            for d in sorted(levels(delay), key=delays.seconds)
        ]
    else:
        betas = [
            checks.number("beta", b, *model.beta_range)
            for b in levels(model.beta if beta is None else beta)
        ]
        found = [{"beta": each} for each in sorted(betas)]
    if not found or any(a == b for a, b in itertools.pairwise(found)):
        raise ZooError("Give at least one β or delay, and each only once.")
    return found


def option_columns(
    model: Model, cells: Mapping[Any, Iterable[Any]], reading: Reading, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The column that sets each option, of those that a column sets.

    One that merely has an option's name is refused where it would make a difference, unless the
    table is a simulation's own. `given` is the call's options.
    """
    spelled = {plain(name): name for name in cells}
    found = {}
    for option in model.options:
        if (name := reading.columns.get(option)) is not None:
            if plain(name) not in spelled:
                raise ZooError(f"There is no column {name!r} with one value for each stimulus.")
            found[option] = spelled[plain(name)]
        # A capital N counts participants, where n is an option.
        elif spelled.get(option, "N") != "N" and option not in {*reading.columns, *reading.named}:
            values = {_value(model, option, cell) for cell in set(map(str, cells[spelled[option]]))}
            stated = {model.settings(**{option: x})[option] for x in levels(given.get(option))}
            if values - {_UNFIT} - (stated if len(stated) == 1 else set()):
                if "weights" not in spelled:
                    raise ZooError(
                        f"Is the column {spelled[option]!r} the option {option}? If so, say "
                        f"{settle('columns', option, spelled[option])}, and if not, "
                        f"{settle('columns', option, None)}."
                    )
                found[option] = spelled[option]
    for option in found.keys() & given.keys():
        raise ZooError(f"The column {found[option]!r} and the call both set {option}.")
    return found


def blocks(
    model: Model, rows: Sequence[Row], reading: Reading, options: Mapping[str, Any]
) -> tuple[list[Any], list[tuple[dict[str, Any], list[int]]]]:
    """The columns that set options, and each combination of settings with its stimuli.

    An option that is a list is crossed with the rest.
    """
    names = dict.fromkeys(name for row in rows for name in row.columns)
    cells = {name: [row.columns.get(name) for row in rows] for name in names}
    variant = domains.get(model.config.domain).variant
    for name in names:
        if (key := plain(name)) in (*_RESERVED, *variant) and key not in reading.columns:
            alike = {setting(cell) for cell in cells[name]} == {model.config.variant.get(key, "")}
            if not alike and key not in reading.named:
                raise ZooError(
                    f"The stimuli have a column {name!r}, which only the call or the model can "
                    f"set. To keep it as a label, say {settle('columns', name, None)}."
                )
    own = option_columns(model, cells, reading, options)
    groups: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for number in range(len(rows)):
        groups[tuple(setting(cells[name][number]) for name in own.values())].append(number)
    return list(own.values()), [
        (dict(zip([*options, *own], [*crossed, *values], strict=True)), numbers)
        for crossed in itertools.product(*map(levels, options.values()))
        for values, numbers in groups.items()
    ]


def for_stimuli(model: Model, reading: Reading) -> Reading:
    """How a domain's reader is to read them: to it, a column that sets an option is only data."""
    columns: dict[str, Any] = {}
    for role, name in reading.columns.items():
        if role in model.options and name is not None:
            columns[plain(name)] = None
        else:
            columns[role] = name
    return dataclasses.replace(reading, columns=columns)


def _value(model: Model, option: str, cell: str) -> Any:
    """What a cell would set an option to. An empty one sets nothing."""
    try:
        return _UNFIT if blank(cell) else model.settings(**{option: setting(cell)})[option]
    except ZooError:
        return _UNFIT


def setting(cell: Any) -> Any:
    """An option's value in a table's cell."""
    if blank(cell) or checks.means_none(cell):
        return None
    try:
        cell = (
            json.loads(cell.lower().replace(",", "."))
            if isinstance(cell, str)
            else levels([cell])[0]
        )
    except ValueError:
        return cell
    # A column with gaps comes back from pandas as floats.
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
