"""`zoo.train`: from the user's data to a model."""

import inspect
from typing import Any

import numpy as np

from zoo import checks, domains, files
from zoo.config import Config, check_name
from zoo.examples import Dataset, Parent
from zoo.model import Model
from zoo.runtime import import_tensorflow
from zoo.settings import Preset
from zoo.sheets import Reading


def train(
    domain: str,
    data: Any,
    *,
    preset: str = "default",
    name: str | None = None,
    checkpoint: files.PathLike | None = None,
    progress: bool = True,
    strategy: Any = None,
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
        strategy: "mirrored" for all local GPUs, "multi_worker", or a `tf.distribute` strategy.
        **settings: Changes to the preset (`epochs`, `seed`, `beta_range`, `latents`, ...) and the
            domain's options for its data (`validation`, `skill`, ...).
    """
    name, strategy = check_name(f"my-{domain}" if name is None else name), strategy_for(strategy)
    chosen, dataset = plan(domain, data, preset, settings)
    import_tensorflow()
    from zoo import exporting, fitting

    exporting.require_tensorflow_backend()
    vae, record = fitting.fit(
        domain,
        dataset,
        chosen,
        checkpoint=files.optional(checkpoint),
        progress=progress,
        strategy=strategy,
    )
    return exporting.to_model(
        vae.named_arrays(), describe(name, domain, preset, chosen, dataset, record)
    )


def describe(
    name: str, domain: str, preset: str, chosen: Preset, dataset: Dataset, record: dict[str, Any]
) -> Config:
    """The config of a model trained from scratch."""
    return Config(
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


def plan(domain: str, data: Any, preset: str, settings: dict[str, Any]) -> tuple[Preset, Dataset]:
    """A named preset with the user's settings, and the data read."""
    presets = domains.part(domain, "presets").PRESETS
    return settle(domain, data, presets[checks.choice("preset", preset, presets)], settings, None)


def settle(
    domain: str, data: Any, preset: Preset, settings: dict[str, Any], parent: Parent | None
) -> tuple[Preset, Dataset]:
    """Share the settings between a preset and the domain's reader, and read the data."""
    prepare, settings = domains.part(domain, "data").prepare, dict(settings)
    data = Reading.take(settings).attach(data)
    for_data = inspect.getfullargspec(prepare).kwonlyargs
    for setting in settings:
        checks.choice("A setting", setting, [*preset.names, *for_data])
    settings = {k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items()}
    preset = preset.replace(**{k: v for k, v in settings.items() if k not in for_data})
    rng = np.random.default_rng(preset.fitting.seed)
    return preset, prepare(
        data, rng, parent, **{k: v for k, v in settings.items() if k in for_data}
    )


def strategy_for(choice: Any) -> Any:
    """A `tf.distribute` strategy from itself or its name, or None. Call it before any op runs."""
    if choice is None:
        return None
    kinds = import_tensorflow().distribute
    named = {"mirrored": kinds.MirroredStrategy, "multi_worker": kinds.MultiWorkerMirroredStrategy}
    return (
        choice
        if isinstance(choice, kinds.Strategy)
        else named[checks.choice("strategy", choice, named)]()
    )
