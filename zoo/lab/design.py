"""An experiment's design: its ages, and its blocks of stimuli that share their settings."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from zoo import checks, delays
from zoo.errors import ZooError
from zoo.lab.stimuli import Row, blank
from zoo.model import Model

_RESERVED = ("beta", "β", "bits", "delay", "seed")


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


def blocks(
    model: Model, rows: Sequence[Row], options: Mapping[str, Any]
) -> Iterator[tuple[dict[str, Any], list[int]]]:
    """Each combination of settings, with the stimuli that it applies to.

    An option that is a list is crossed with the rest. A column with an option's name sets it.
    """
    groups: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    # A capital N counts participants, where n is an option.
    names = {str(name).strip().lower() for row in rows for name in row.columns if name != "N"}
    for name in names.intersection(_RESERVED) | names.intersection(options):
        raise ZooError(
            f"The stimuli have a column {name!r}, which the call sets. Remove or rename it."
        )
    own = [name for name in model.options if name in names]
    for number, row in enumerate(rows):
        groups[tuple(setting(row.get(name)) for name in own) if own else ()].append(number)
    for crossed in itertools.product(*map(levels, options.values())):
        for values, numbers in groups.items():
            yield dict(zip([*options, *own], [*crossed, *values], strict=True)), numbers


def setting(cell: Any) -> Any:
    """An option's value in a table's cell."""
    if blank(cell) or str(cell).strip().lower() == "none":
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
