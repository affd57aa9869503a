"""The arguments and options that several commands share."""

import functools
import inspect
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from zoo import catalog, folder, outputs
from zoo.errors import ZooError

ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A name from `zoo list`, a folder, or hf://owner/repo.")
]
Stimuli = Annotated[list[str], Argument(help="A stimulus, or files of them.")]
TraceFile = Annotated[Path, Argument(metavar="TRACE", help="A file that `zoo encode` wrote.")]
Beta = Annotated[float | None, Option(help="The price of information: more is an older memory.")]
Bits = Annotated[float | None, Option(help="A ceiling on the bits kept, in place of --beta.")]
Delay = Annotated[str | None, Option(help="For a calibrated model, such as '1 week'.")]
Seed = Annotated[int | None, Option(help="The subject. Without it, each run is a new one.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Picture = Annotated[
    Path | None,
    Option("--output", "-o", help="Save as .svg, .png, .pdf or .json; many as .ndjson."),
]
TraceOutput = Annotated[Path, Option("--output", "-o", help="The JSON file for the trace.")]
ModelOutput = Annotated[Path, Option("--output", "-o", help="The model folder to make.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an output that exists.")]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Any other setting that the Python call takes."),
]
Certainty = Annotated[float | None, Option(help="Leave out whatever is less probable than this.")]
Skill = Annotated[float | None, Option(help="Chess: the share of 250,000 training positions.")]
Count = Annotated[int | None, Option("--n", "-n", help="Text: how many words to recall.")]
Sample = Annotated[bool | None, Option("--sample", help="Text: draw the words, as the paper does.")]
Context = Annotated[str | None, Option(help="Sketch: the label that the subject is told.")]
Temperature = Annotated[float | None, Option(help="Sketch: the pen's noise, from 0 to 2.")]
Ply = Annotated[int | None, Option(help="Chess: the half-move to take from a game (default 41).")]

_TABLES: dict[str, Any] = {"rich_help_panel": "Reading a table"}
_READING = {
    "column": Annotated[
        list[str] | None,
        Option(metavar="ROLE=NAME", help="Which column is which, as words=stim.", **_TABLES),
    ],
    "where": Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Keep only such rows.", **_TABLES)
    ],
    "layout": Annotated[
        str | None, Option(help="Word lists: rows, columns, long, blocks, ...", **_TABLES)
    ],
    "sheet": Annotated[str | None, Option(help="Which sheet of a workbook.", **_TABLES)],
}
# The roles that several columns may share.
_MANY = ("words", "list")


def of_domain(model: str, domain: str) -> str:
    """A model's name, if it is of this domain."""
    if (found := catalog.locate(model, {})[1].domain) != domain:
        raise ZooError(f"{model} is a {found} model, and this needs a {domain} model.")
    return model


def name_for(output: Path) -> str | None:
    """A new model's name, from its folder's."""
    return re.sub(r"[^\w.-]+", "-", output.resolve().name).strip(".-")[:96] or None


def claim(output: Path | None, overwrite: bool, *inputs: Any) -> None:
    """Refuse an output file before any work is done for it."""
    outputs.note_inputs(*inputs)
    if output is not None:
        outputs.check(output.expanduser(), overwrite)


def claim_folder(output: Path, overwrite: bool, *inputs: Any) -> None:
    """As `claim`, for a model folder."""
    outputs.note_inputs(*inputs)
    folder.check_target(output.expanduser(), overwrite)


def reads_tables(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags for reading a table, which reach it as `reading`."""

    @functools.wraps(command)
    def run(*, column: Any, where: Any, layout: Any, sheet: Any, **others: Any) -> None:
        columns = {role: _names(role, name) for role, name in _pairs("--column", column)}
        kept: dict[str, list[str]] = {}
        for name, value in _pairs("--where", where):
            kept.setdefault(name, []).append(value)
        chosen = {"columns": columns, "where": kept, "layout": layout, "sheet": sheet}
        command(**others, reading={name: value for name, value in chosen.items() if value})

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    flags = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in _READING.items()
    ]
    run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in [*own, *flags]}
    return run


def _names(role: str, text: str) -> str | list[str] | None:
    if text.lower() == "none":
        return None
    return text.split(",") if role in _MANY and "," in text else text


def _pairs(flag: str, given: list[str] | None) -> Iterator[tuple[str, str]]:
    for pair in given or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise ZooError(f"{flag} takes NAME=VALUE, not {pair!r}.")
        yield name, value


def given(pairs: list[str] | None = None, **values: Any) -> dict[str, Any]:
    """The options that the user gave, with those from `--set`, whose values are JSON or text."""
    chosen = {name: value for name, value in values.items() if value is not None}
    chosen |= {name: None for name, value in chosen.items() if str(value).lower() == "none"}
    for name, text in _pairs("--set", pairs):
        if name in ("self", "path", "config", "domain", "data", "model"):
            raise ZooError(f"--set takes a setting's NAME=VALUE, and {name!r} is not a setting.")
        try:
            value = json.loads(text.lower())
        except ValueError:
            value = text
        chosen[name.replace("-", "_")] = value
    return chosen
