"""The commands about models themselves: list, train, finetune, push and evaluate."""

import contextlib
import dataclasses
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import zoo
from zoo import loading
from zoo.fit import devices
from zoo.terminal import flags, printing
from zoo.terminal import options as o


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


@flags.takes("data", "set", "tables")
def train(
    domain: Annotated[
        str, Argument(help="What the model is to remember: a domain from `zoo list`.")
    ],
    data: Annotated[list[Path], Argument(help="Files or folders to train on.")],
    output: o.ModelOutput,
    preset: Annotated[str, Option(help="default, or paper for the paper's network.")] = "default",
    epochs: Annotated[int | None, Option(help="Passes over the data.")] = None,
    seed: Annotated[int | None, Option(help="Fixes the split, the weights and the noise.")] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Train a model from scratch. If the run is killed, the same command resumes it."""
    chosen = flags.given(preset=preset, epochs=epochs, seed=seed) | chosen
    o.claim_folder(output, overwrite, *data)
    _make(functools.partial(zoo.train, domain, data), chosen, output, overwrite, json)


@flags.takes("variant", "apart", "data", "set", "tables")
def finetune(
    model: o.ModelName,
    data: Annotated[list[Path], Argument(help="Files or folders to train on.")],
    output: o.ModelOutput,
    epochs: Annotated[int | None, Option(help="Passes over the data.")] = None,
    seed: Annotated[int | None, Option(help="Fixes the split and the noise.")] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
    variant: dict[str, Any],
) -> None:
    """Train a model further on your own data. If the run is killed, the same command resumes it."""
    chosen = flags.given(epochs=epochs, seed=seed) | chosen
    o.claim_folder(output, overwrite, loading.locate(model, variant)[0], *data)
    # Several workers must meet before a model is loaded.
    chosen["strategy"] = devices.strategy_for(chosen.get("strategy"))
    _make(
        lambda **k: zoo.load(model, **variant).finetune(data, **k), chosen, output, overwrite, json
    )


@flags.takes("variant")
def push(
    model: o.ModelName,
    repository: Annotated[str, Argument(help="owner/repo, or owner/repo@branch.")],
    private: Annotated[
        bool | None, Option("--private/--public", help="A new one is private.")
    ] = None,
    *,
    chosen: dict[str, Any],
) -> None:
    """Upload a model to the Hugging Face Hub, and print the address that loads it."""
    print(zoo.load(model, **chosen).push_to_hub(repository, private=private))


def _make(
    learn: Callable[..., zoo.Model],
    settings: dict[str, Any],
    output: Path,
    overwrite: bool,
    json: bool,
) -> None:
    place = output.expanduser().resolve()
    checkpoint = place.with_name(f"{place.name}.checkpoint.npz")
    with contextlib.redirect_stdout(sys.stderr):
        model = learn(**{"name": o.name_for(output)} | settings | {"checkpoint": checkpoint})
    model.save(output, overwrite=overwrite)
    checkpoint.unlink()
    if json:
        fields = ("name", "weights", "parent", "data", "training")
        printing.as_json({field: getattr(model.config, field) for field in fields})
        return
    losses = model.config.training.get("held_out", {})
    printing.table("Held-out loss", [{"over": name, **row} for name, row in losses.items()])
    print(f"Saved {model.name} to {output}")


@flags.takes("evaluation", "set", "tables")
def evaluate(
    model: o.ModelName,
    data: Annotated[list[Path] | None, Option(help="Test data. May be repeated.")] = None,
    seed: Annotated[int, Option(help="Fixes the subjects.")] = 0,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Measure a model, or all of a domain's, on data that it never saw."""
    report = zoo.evaluate(model, data or None, **{"seed": seed} | chosen)
    if json:
        printing.as_json(dataclasses.asdict(report))
    else:
        printing.report(report)
