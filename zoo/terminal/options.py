"""The arguments and options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from zoo import domains, loading
from zoo.errors import ZooError
from zoo.inputs import files, outputs
from zoo.inputs.sheets import Reading
from zoo.store import folder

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


def of_domain(model: str, domain: str) -> str:
    """A model's name, if it is of this domain."""
    if (found := loading.locate(model, {})[1].domain) != domain:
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


def load_with_stimuli(
    name: str, arguments: list[str], settings: dict[str, Any], as_probes: bool = False
) -> tuple[Any, list[Any], bool]:
    """A model, the stimuli, and whether they are a single one.

    The stimuli are read first, so that a bad file is refused before TensorFlow's slow import.
    """
    path, config, settings = loading.locate(name, settings)
    arguments, domain = Reading.take(settings).attach(arguments), domains.get(config.domain)
    read = domain.tasks.probe_arguments if as_probes else domain.tasks.arguments
    shown = read(arguments, **{k: settings.pop(k) for k in domain.reader_settings if k in settings})
    # A file gives a batch however few it holds, so that the output's shape is known beforehand.
    single = len(shown) == 1 and not any(files.exists(a) and not a.isalpha() for a in arguments)
    return domain.model(path, config, **settings), shown, single
