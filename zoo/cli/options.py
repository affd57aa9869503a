"""The arguments and options that several commands share."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from zoo import catalog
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
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a model at --output.")]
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


def of_domain(model: str, domain: str) -> str:
    """A model's name, if it is of this domain."""
    if (found := catalog.locate(model, {})[1].domain) != domain:
        raise ZooError(f"{model} is a {found} model, and this needs a {domain} model.")
    return model


def name_for(output: Path) -> str | None:
    """A new model's name, from its folder's."""
    return re.sub(r"[^\w.-]+", "-", output.resolve().name).strip(".-")[:96] or None


def protect(output: Path | None, inputs: Iterable[str | Path]) -> None:
    """Refuse to write over a file that the command reads."""
    for name in inputs if output and output.exists() else ():
        if os.path.exists(name) and output and output.samefile(name):
            raise ZooError(f"{output} is an input of this command. Choose another --output.")


def given(pairs: list[str] | None = None, **values: Any) -> dict[str, Any]:
    """The options that the user gave, with those from `--set`, whose values are JSON or text."""
    chosen = {name: value for name, value in values.items() if value is not None}
    chosen |= {name: None for name, value in chosen.items() if str(value).lower() == "none"}
    for pair in pairs or []:
        name, equals, text = pair.partition("=")
        if not equals or name in ("self", "path", "config", "domain", "data", "model"):
            raise ZooError(f"--set takes a setting's NAME=VALUE, not {pair!r}.")
        try:
            value = json.loads(text.lower())
        except ValueError:
            value = text
        chosen[name.replace("-", "_")] = value
    return chosen
