"""Remake shipped models from a recipe."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from training.recipes import Recipe
from zoo import ZooError, catalog
from zoo.cli import printing


def main(
    recipe: Annotated[Path, typer.Argument(help="A .toml file in training/.")],
    data: Annotated[Path, typer.Option(help="The folder that the recipe's paths are inside.")],
    runs: Annotated[Path, typer.Option(help="Where checkpoints are kept.")] = Path("runs"),
    output: Annotated[Path, typer.Option(help="Where the models go.")] = catalog.PRETRAINED,
) -> None:
    """Train a recipe's models, evaluate them, and write their folders."""
    try:
        printing.report(Recipe.read(recipe).make(data, runs, output))
    except (ZooError, OSError) as error:
        sys.exit(f"Error: {error}")


typer.run(main)
