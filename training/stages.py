"""What passes between a recipe's stages: .npz files of plain arrays, with JSON and no pickle."""

import dataclasses
import json
import pkgutil
from pathlib import Path
from typing import Any

import numpy as np

from zoo import ZooError
from zoo.domains.examples import Dataset
from zoo.domains.presets import Fitting, Preset
from zoo.inputs import files, outputs
from zoo.memory.rows import Arrays
from zoo.store.config import Config

_PARTS = ("training", "validation")


def save_plan(path: Path, preset: Preset, dataset: Dataset) -> None:
    notes = {**vars(dataset), "preset": dataclasses.asdict(preset)}
    arrays: Arrays = {}
    for part in _PARTS:
        if examples := notes[part]:
            kind = f"{type(examples).__module__}:{type(examples).__name__}"
            notes[part] = [kind, {k: v for k, v in vars(examples).items() if k != "arrays"}]
            arrays |= {f"{part}/{name}": values for name, values in examples.arrays.items()}
    _save(path, arrays, json.dumps(notes))


def load_plan(path: Path) -> tuple[Preset, Dataset]:
    arrays, text = _load(path, "prepare")
    notes = json.loads(text)
    for part in _PARTS:
        if notes[part]:
            kind, fields = notes[part]
            if not kind.startswith("zoo."):
                raise ZooError(f"{path} is not a recipe's prepared data.")
            own = {k.partition("/")[2]: v for k, v in arrays.items() if k.startswith(part)}
            notes[part] = pkgutil.resolve_name(kind)(arrays=own, **fields)
    preset = notes.pop("preset")
    preset |= {"beta_range": tuple(preset["beta_range"]), "fitting": Fitting(**preset["fitting"])}
    return Preset(**preset), Dataset(**notes)


def save_weights(path: Path, weights: Arrays, config: Config) -> None:
    _save(path, weights, config.to_json())


def load_weights(path: Path) -> tuple[Arrays, Config]:
    weights, text = _load(path, "fit")
    return weights, Config.parse(text, str(path))


def _save(path: Path, arrays: dict[str, Any], notes: str) -> None:
    with outputs.writing(path, overwrite=True) as draft, draft.open("wb") as file:
        np.savez_compressed(file, notes=notes.encode(), **arrays)


def _load(path: Path, stage: str) -> tuple[Arrays, bytes]:
    if not path.exists():
        raise ZooError(f"{path} is missing. Make it with --stage {stage}.")
    with files.reading(str(path)), np.load(path, allow_pickle=False) as saved:
        return {name: saved[name] for name in saved if name != "notes"}, saved["notes"].item()
