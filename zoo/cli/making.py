"""The commands about models themselves: list, train and evaluate."""

import contextlib
import dataclasses
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import zoo
from zoo import folder
from zoo.cli import options as o
from zoo.cli import printing


def list_models(json: o.Json = False) -> None:
    """List the shipped models."""
    models = zoo.available()
    if json:
        printing.as_json([dataclasses.asdict(model) for model in models])
        return
    rows = [
        {
            "model": model.name,
            "load it as": model.domain
            + "".join(f" --{k} {v}" for k, v in model.variant.items() if not model.default),
            "β": "{:g} ({:g} to {:g})".format(model.beta, *model.beta_range),
            "options": ", ".join(model.options),
            "MB": model.megabytes,
        }
        for model in models
    ]
    printing.table("", rows)


def train(
    domain: Annotated[str, Argument(help="What the model is to remember, such as chess.")],
    data: Annotated[list[Path], Argument(help="Files or folders to train on.")],
    output: o.ModelOutput,
    preset: Annotated[str, Option(help="default, or paper for the paper's network.")] = "default",
    epochs: Annotated[int | None, Option(help="Passes over the data.")] = None,
    seed: Annotated[int | None, Option(help="Fixes the split, the weights and the noise.")] = None,
    skill: o.Skill = None,
    settings: o.Settings = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Train a model from scratch. If the run is killed, the same command resumes it."""
    folder.check_target(output, overwrite)
    place = output.resolve()
    checkpoint = place.with_name(f"{place.name}.checkpoint.npz")
    chosen: dict[str, Any] = {"preset": preset, "name": o.name_for(output)} | o.given(
        settings, epochs=epochs, seed=seed, skill=skill
    )
    chosen["checkpoint"] = checkpoint
    with contextlib.redirect_stdout(sys.stderr):
        model = zoo.train(domain, data, **chosen)
    model.save(output, overwrite=overwrite)
    checkpoint.unlink()
    if json:
        fields = ("name", "weights", "data", "training")
        printing.as_json({field: getattr(model.config, field) for field in fields})
    else:
        print(f"Saved {model.name} to {output}")


def evaluate(
    model: o.ModelName,
    data: Annotated[list[Path] | None, Option(help="Test data. May be repeated.")] = None,
    seed: Annotated[int, Option(help="Fixes the subjects.")] = 0,
    ply: o.Ply = None,
    settings: o.Settings = None,
    json: o.Json = False,
) -> None:
    """Measure a model, or all of a domain's, on data that it never saw."""
    report = zoo.evaluate(model, data or None, **{"seed": seed} | o.given(settings, ply=ply))
    if json:
        printing.as_json(dataclasses.asdict(report))
    else:
        printing.report(report)
