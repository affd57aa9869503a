"""Remake shipped models from a recipe."""

import enum
import sys
from pathlib import Path
from typing import Annotated

import typer

from training.recipes import Recipe
from zoo import ZooError
from zoo.store import folder
from zoo.terminal import printing


class Stage(enum.StrEnum):
    PREPARE = "prepare"
    FIT = "fit"
    EXPORT = "export"


def main(
    recipe: Annotated[Path, typer.Argument(help="A .toml file in training/.")],
    data: Annotated[Path, typer.Option(help="The folder that holds the recipe's paths.")] = Path(),
    stage: Annotated[Stage | None, typer.Option(help="One stage. fit also runs on JAX.")] = None,
    runs: Annotated[Path, typer.Option(help="Where each stage's files go.")] = Path("runs"),
    output: Annotated[Path, typer.Option(help="Where the models go.")] = folder.PRETRAINED,
) -> None:
    """Prepare a recipe's data, train its models, evaluate them, and write their folders."""
    try:
        steps = Recipe.read(recipe)
        if stage in (None, Stage.PREPARE):
            steps.prepare(data, runs)
        if stage in (None, Stage.FIT):
            steps.fit(runs)
        if stage in (None, Stage.EXPORT):
            printing.report(steps.export(data, runs, output))
    except (ZooError, OSError) as error:
        sys.exit(f"Error: {error}")


typer.run(main)
