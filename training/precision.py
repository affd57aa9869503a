"""One model fitted in each precision: `python -m training.precision DOMAIN runs/NAME.data.npz`.

It takes a recipe's prepared data, so it runs on either back end. Each line printed is JSON.
"""

import json
from pathlib import Path
from typing import Annotated

import typer

from training import stages
from zoo.domains.presets import PRECISIONS
from zoo.fit import loop


def main(
    domain: str,
    prepared: Path,
    epochs: Annotated[int | None, typer.Option(help="In place of the recipe's.")] = None,
    precision: Annotated[list[str] | None, typer.Option(help="By default, each.")] = None,
) -> None:
    preset, dataset = stages.load_plan(prepared)
    for name in precision or PRECISIONS[1:]:
        chosen = preset.replace(precision=name, epochs=epochs or preset.fitting.epochs)
        _, record = loop.fit(domain, dataset, chosen, progress=False)
        kept = ("precision", "backend", "device", "epochs_finished", "steps", "last_epoch")
        print(json.dumps({"data": prepared.name} | {key: record[key] for key in kept}), flush=True)


if __name__ == "__main__":
    typer.run(main)
