"""A recipe's stages. With ZOO_JAX_PYTHON set, as in CI, the fitting runs on JAX in that Python."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cases import CASES, HOUSE, doodles

import zoo
from training.recipes import Recipe


@pytest.mark.slow
def test_prepared_arrays_are_fitted_elsewhere_and_exported_here(drawings_file, tmp_path):
    shutil.copy(drawings_file, tmp_path / "train.ndjson")
    (tmp_path / "test.ndjson").write_text(json.dumps(list(doodles(81))[-1]))
    fields = {
        "domain": "sketch",
        "data": "train.ndjson",
        "test_data": "test.ndjson",
        "credit": "Generated.",
        "method": "One drawing.",
    }
    settings = CASES["sketch"].tiny | {"epochs": 1, "precision": "mixed_bfloat16"}
    lines = [
        "\n".join(f"{k} = {json.dumps(v)}" for k, v in part.items()) for part in (fields, settings)
    ]
    (tmp_path / "recipe.toml").write_text("\n[settings]\n".join(lines))
    recipe, runs = Recipe.read(tmp_path / "recipe.toml"), tmp_path / "runs"
    recipe.prepare(tmp_path, runs)
    (tmp_path / "train.ndjson").unlink()

    backend = "jax" if "ZOO_JAX_PYTHON" in os.environ else "tensorflow"
    command = [
        os.environ.get("ZOO_JAX_PYTHON", sys.executable),
        "-m",
        "training",
        tmp_path / "recipe.toml",
        "--stage",
        "fit",
        "--runs",
        runs,
    ]
    subprocess.run(
        command,
        cwd=Path(__file__).parents[1],
        env=os.environ | {"KERAS_BACKEND": backend},
        check=True,
    )

    recipe.export(tmp_path, runs, tmp_path / "models")
    model = zoo.load(tmp_path / "models/sketch")
    assert (model.config.training["backend"], model.config.metrics["drawings"]) == (backend, 1)
    assert model.recall(HOUSE, context="dumbbell").recalled
