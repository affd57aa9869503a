"""`zoo.train`: from the user's data to a model."""

import inspect
from pathlib import Path
from typing import Any

import numpy as np

from zoo import checks, domains, files
from zoo.config import Config, check_name
from zoo.examples import Dataset
from zoo.model import Model
from zoo.runtime import import_tensorflow
from zoo.settings import Preset


def train(
    domain: str,
    data: Any,
    *,
    preset: str = "default",
    name: str | None = None,
    checkpoint: files.PathLike | None = None,
    progress: bool = True,
    **settings: Any,
) -> Model:
    """Train a new model from scratch. Call `save` on it to keep it.

    Args:
        domain: A domain's name, such as "chess".
        data: Files, folders or objects in memory, as the domain's page lists.
        preset: "default", or "paper" for the paper's network at a single β.
        name: The model's name in results. By default, "my-" and the domain.
        checkpoint: A file to save each epoch in. The same call resumes from it.
        progress: Whether to show progress, with the rate and distortion.
        **settings: Changes to the preset (`epochs`, `seed`, `beta_range`, `latents`, ...) and the
            domain's options for its data (`validation`, `skill`, ...).
    """
    name = check_name(f"my-{domain}" if name is None else name)
    chosen, dataset = plan(domain, data, preset, settings)
    import_tensorflow()
    from zoo import exporting, fitting

    exporting.require_tensorflow_backend()
    path = None if checkpoint is None else Path(checkpoint).expanduser()
    vae, record = fitting.fit(domain, dataset, chosen, checkpoint=path, progress=progress)
    config = Config(
        name=name,
        domain=domain,
        preset=preset,
        architecture=chosen.architecture,
        beta=chosen.beta,
        beta_range=chosen.beta_range,
        data=dataset.summary,
        training=record,
        preprocessing=dataset.preprocessing,
        seen=sorted(dataset.seen),
    )
    return exporting.to_model(vae.named_arrays(), config)


def plan(domain: str, data: Any, preset: str, settings: dict[str, Any]) -> tuple[Preset, Dataset]:
    """Share the settings between the preset and the domain's reader, and read the data."""
    presets, prepare = domains.part(domain, "presets").PRESETS, domains.part(domain, "data").prepare
    chosen: Preset = presets[checks.choice("preset", preset, presets)]
    for_data = inspect.getfullargspec(prepare).kwonlyargs
    for setting in settings:
        checks.choice("A setting", setting, [*chosen.names, *for_data])
    settings = {k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items()}
    chosen = chosen.replace(**{k: v for k, v in settings.items() if k not in for_data})
    rng = np.random.default_rng(chosen.fitting.seed)
    return chosen, prepare(data, rng, **{k: v for k, v in settings.items() if k in for_data})
