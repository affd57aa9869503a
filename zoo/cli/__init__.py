"""The `zoo` command."""

import logging
import sys

import typer

from zoo import domains, outputs
from zoo.cli import experimenting, making, remembering
from zoo.errors import ZooError

app = typer.Typer(
    help="Pretrained models of human memory, which recall with the errors that people make.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("list")(making.list_models)
for _command in (
    remembering.recall,
    remembering.encode,
    remembering.forget,
    remembering.decode,
    remembering.recognize,
    remembering.imagine,
    experimenting.simulate,
    experimenting.serial,
    experimenting.calibrate,
    experimenting.reproduce,
    experimenting.demo,
    making.train,
    making.finetune,
    making.evaluate,
    making.push,
):
    app.command()(_command)
_convert = typer.Typer(help="Make a model folder from another tool's model.", no_args_is_help=True)
app.add_typer(_convert, name="convert")
for _domain in domains.DOMAINS:
    for _command in getattr(domains.part(_domain, "commands"), "CONVERTERS", ()):
        _convert.command()(_command)
    _group = typer.Typer(help=f"Tools for {_domain} stimuli.", no_args_is_help=True)
    for _command in domains.part(_domain, "commands").COMMANDS:
        _group.command()(_command)
    app.add_typer(_group, name=_domain)


def main() -> None:
    """Run the command. A fault in the user's input is one line on stderr, and status 1."""
    logger = logging.getLogger("zoo")
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
    logger.setLevel(logging.INFO)
    # A pipe on Windows is not UTF-8, and has no β.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with outputs.guarding_inputs():
            app(prog_name="zoo")
    except (ZooError, OSError) as error:
        sys.exit(f"Error: {error}")
