"""`Model.finetune`, and the ways into and out of a user's own Keras loop."""

import dataclasses
import logging
import math
from typing import Any

import numpy as np

from zoo import domains
from zoo.domains.examples import Dataset, Parent, digest
from zoo.domains.presets import Preset
from zoo.errors import ZooError
from zoo.fit import devices, loop, plans
from zoo.fit.batches import Batches
from zoo.inputs import checks, files
from zoo.memory.rows import Arrays
from zoo.program import exporting
from zoo.recall.model import Model
from zoo.store.config import Config, check_name
from zoo.vae import BetaVAE, Origin, build

logger = logging.getLogger("zoo")


def finetune(
    model: Model,
    data: Any,
    name: str | None,
    checkpoint: files.PathLike | None,
    progress: bool,
    strategy: Any,
    settings: dict[str, Any],
) -> Model:
    """A new model. Its config's `training["held_out"]` has the loss before and after."""
    parent, name = model.config, _name(model, name)
    strategy = devices.strategy_for(strategy)
    usual = domains.get(parent.domain).tuning.specialise
    specialise = checks.number("specialise", settings.pop("specialise", usual), 0, 1)
    preset, dataset = _plan(parent, data, settings, grow=True)
    weights = model.keras_model().named_arrays()
    vae, record = loop.fit(
        parent.domain,
        dataset,
        preset,
        checkpoint=files.optional(checkpoint),
        progress=progress,
        strategy=strategy,
        start=weights,
    )
    _draw_back(vae, weights, specialise)
    record["specialise"] = specialise
    if dataset.validation:
        before = build(vae.origin, preset.fitting.tilt, seed=preset.fitting.seed)
        before.inherit(weights, dataset.training)
        rows = record["held_out"] = _compare(
            before, vae, Batches.held_out(dataset.validation, preset.fitting), parent.beta
        )
        if rows["all"]["after"] > rows["all"]["before"]:
            logger.warning(
                "The held-out loss rose, so the parent is the better model of this data."
            )
        if progress:
            print("Held-out loss: {before:.2f} before, {after:.2f} after".format(**rows["all"]))
    config = dataclasses.replace(
        _child(parent, name),
        data=dataset.summary,
        training=record,
        preprocessing=dataset.preprocessing,
        seen=sorted({*parent.seen, *dataset.seen}),
    )
    return exporting.to_model(vae.named_arrays(), config)


def keras_data(model: Model, data: Any, settings: dict[str, Any]) -> tuple[Any, Any]:
    """Training and validation batches, in the model's own vocabulary or labels."""
    preset, dataset = _plan(model.config, data, settings, grow=False)
    origin = Origin.of(model.config)

    class Watched(Batches):
        def __getitem__(self, index: int) -> Any:
            # Batches do not say which network takes them, so each that could is told.
            for vae in list(BetaVAE.living) if index == 0 else ():
                if vae.origin == origin:
                    vae.seen = frozenset(dataset.seen).union(vae.seen or ())
            return super().__getitem__(index)

    training = Watched(dataset.training, preset.fitting, range(1), whole=False).for_fit(again=True)
    held_out = dataset.validation and Batches.held_out(dataset.validation, preset.fitting)
    return training, held_out.for_fit() if held_out else None


def from_keras(model: Model, vae: Any, name: str | None, data: Any) -> Model:
    """A child of `model` with the weights of a Keras model that came from it."""
    parent = model.config
    if not isinstance(vae, BetaVAE) or vae.origin != Origin.of(parent):
        raise ZooError(f"Expected what {parent.name}'s keras_model() gave, not {vae!r:.60}.")
    weights = vae.named_arrays()
    if not all(np.isfinite(values).all() for values in weights.values()):
        raise ZooError("This Keras model has NaN weights. Train it again at a lower learning rate.")
    child, seen = _child(parent, _name(model, name)), {*parent.seen, *(vae.seen or ())}
    if data is not None:
        seen.update(_plan(parent, data, {}, grow=False)[1].seen)
    recorded = data is not None or vae.seen is not None or digest(weights) == parent.weights
    config = dataclasses.replace(
        child,
        parent={k: v for k, v in (child.parent or {}).items() if data is None or k != "unrecorded"},
        data={"recorded": True} if recorded else {},
        training={"tilt": vae.tilt, "method": "the user's own Keras loop"},
        seen=sorted(seen),
    )
    return exporting.to_model(weights, config)


def _draw_back(vae: BetaVAE, parent: Arrays, kept: float) -> None:
    """Keep a share of each trained weight's change. New words' and labels' rows keep it all."""
    for name, weight in vae.named_weights().items():
        if weight.trainable:
            mixed, old = np.array(weight), tuple(map(slice, parent[name].shape))
            mixed[old] = parent[name] + kept * (mixed[old] - parent[name])
            weight.assign(mixed)


def _name(model: Model, name: str | None) -> str:
    return check_name(f"{model.name[:90]}-tuned" if name is None else name)


def _child(parent: Config, name: str) -> Config:
    """What still holds of a model once its weights change."""
    source = parent.data.get("source") or (parent.parent or {}).get("data")
    kept = (
        "domain",
        "preset",
        "network",
        "architecture",
        "beta",
        "beta_range",
        "preprocessing",
        "seen",
    )
    return Config(
        name=name,
        parent={"name": parent.name, "weights": parent.weights}
        | ({"data": source} if source else {})
        | ({} if parent.knows_its_data else {"unrecorded": "some of its data"}),
        calibration=parent.calibration if domains.get(parent.domain).keeps_delays(parent) else None,
        **{field: getattr(parent, field) for field in kept},
    )


def _plan(
    parent: Config, data: Any, settings: dict[str, Any], grow: bool
) -> tuple[Preset, Dataset]:
    tuning = domains.get(parent.domain).tuning
    base = dataclasses.replace(tuning.fitting, tilt=exporting.tilt(parent))
    # With no architecture in it, the preset refuses a change to one.
    preset, dataset = plans.settle(
        parent.domain,
        data,
        Preset(parent.network, {}, parent.beta_range, parent.beta, base),
        settings,
        Parent(parent.preprocessing, frozenset(parent.seen), grow),
    )
    if (preset.beta_range, preset.beta) != (parent.beta_range, parent.beta):
        raise ZooError("Fine-tuning keeps the parent's beta and beta_range.")
    if "epochs" not in settings:
        epochs = min(base.epochs, math.ceil(tuning.examples / len(dataset.training) - 0.5))
        preset = preset.replace(epochs=max(epochs, 1))
    if "learning_rate" not in settings:
        # At the full rate, a small set would be learned by heart.
        share = min(len(dataset.training) * base.epochs / tuning.examples, 1)
        preset = preset.replace(learning_rate=base.learning_rate * max(math.sqrt(share), 0.15))
    return dataclasses.replace(preset, architecture=parent.architecture), dataset


def _compare(
    before: BetaVAE, after: BetaVAE, held_out: Batches, default: float
) -> dict[str, dict[str, float]]:
    """The loss over the whole β range, and at its ends and default, under the same noise."""
    shares: dict[str, float | None] = {"all": None}
    low, high = after.beta_range
    if after.forgets:
        betas = sorted({low, default, high})
        shares |= {f"β {beta:g}": math.log(beta / low, high / low) for beta in betas}
    sides = {"before": held_out.measure(before), "after": held_out.measure(after)}
    return {
        name: {when: round(means(share)["loss"], 3) for when, means in sides.items()}
        for name, share in shares.items()
    }
