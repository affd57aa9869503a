"""`zoo.train`: from the user's data to a model."""

from typing import Any

from zoo.domains.examples import Dataset
from zoo.domains.presets import Preset
from zoo.fit.devices import strategy_for
from zoo.fit.plans import plan
from zoo.inputs import files
from zoo.recall.model import Model
from zoo.recall.runtime import import_tensorflow
from zoo.store.config import Config, check_name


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
    from zoo.fit import loop
    from zoo.program import exporting

    exporting.require_tensorflow_backend()
    vae, record = loop.fit(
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
        network=chosen.network,
        architecture=chosen.architecture,
        beta=chosen.beta,
        beta_range=chosen.beta_range,
        data=dataset.summary,
        training=record,
        preprocessing=dataset.preprocessing,
        seen=sorted(dataset.seen),
    )
