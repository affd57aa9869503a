"""The one fitting path, on `keras.Model.fit`. It runs on the TensorFlow and JAX back ends."""

import contextlib
import dataclasses
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np

from zoo.domains.examples import Dataset, digest
from zoo.domains.presets import Fitting, Preset
from zoo.fit import devices
from zoo.fit.batches import Batches
from zoo.fit.checkpoints import LastGoodEpoch
from zoo.vae import BetaVAE, Origin, build

WARM_UP = 0.03
CLIP_NORM = 100.0


def fit(
    domain: str,
    dataset: Dataset,
    preset: Preset,
    *,
    checkpoint: Path | None = None,
    progress: bool = True,
    callbacks: Sequence[keras.callbacks.Callback] = (),
    strategy: Any = None,
    start: Mapping[str, np.ndarray] | None = None,
) -> tuple[BetaVAE, dict[str, Any]]:
    """Train a β-VAE, resuming from `checkpoint`, and return it with a record of the run.

    It begins with a parent's weights if `start` has them. `strategy` is one of `tf.distribute`'s.
    """
    precision = preset.fitting.precision
    fitting = dataclasses.replace(
        preset.fitting, precision=devices.best_precision() if precision == "auto" else precision
    )
    batches = Batches(dataset.training, fitting, range(fitting.epochs), whole=False)
    replicas = strategy.num_replicas_in_sync if strategy else 1
    with strategy.scope() if strategy else contextlib.nullcontext():
        origin = Origin(
            domain, preset.network, preset.architecture, dataset.preprocessing, preset.beta_range
        )
        vae = build(origin, fitting.tilt, fitting.precision, fitting.seed)
        vae.compile(optimizer=_optimizer(fitting, len(batches), CLIP_NORM / replicas))
        vae.optimizer.build(vae.trainable_variables)

    run = [digest(dataset.training.arrays), dict(preset.architecture), preset.beta_range]
    if start:
        vae.inherit(start, dataset.training)
        run.append(digest(start))
    good = LastGoodEpoch(checkpoint, json.dumps([*run, vars(fitting)]))
    good.resume(vae)
    if not (good.epochs or start):
        vae.network.prime(dataset.training)
    batches.epochs = range(good.epochs, fitting.epochs)
    held_out = Batches.held_out(dataset.validation, fitting) if dataset.validation else None
    verbose = (1 if sys.stdout.isatty() or "ipykernel" in sys.modules else 2) * progress
    if batches.epochs and strategy:
        from zoo.fit import distributed

        distributed.fit(strategy, vae, batches, held_out, [good, *callbacks], verbose)
    elif batches.epochs:
        vae.fit(
            batches.for_fit(),
            validation_data=held_out and held_out.for_fit(),
            initial_epoch=good.epochs,
            epochs=fitting.epochs,
            steps_per_epoch=batches.steps,
            shuffle=False,
            callbacks=[good, *callbacks],
            verbose=verbose,
        )
    return vae, {
        **vars(fitting),
        "epochs_finished": good.epochs,
        "steps": good.epochs * batches.steps,
        "backend": keras.backend.backend(),
        "device": "CPU" if devices.gpu_capability() is None else "GPU",
        "devices": replicas,
        "last_epoch": good.logs,
    }


def _optimizer(fitting: Fitting, steps: int, clip: float) -> keras.optimizers.Optimizer:
    rate: Any = fitting.learning_rate
    if fitting.anneal:
        warm_up = int(steps * WARM_UP)
        rate = keras.optimizers.schedules.CosineDecay(
            0.0, steps - warm_up, warmup_target=rate, warmup_steps=warm_up
        )
    optimizer = keras.optimizers.AdamW(
        rate, weight_decay=fitting.weight_decay, global_clipnorm=clip
    )
    optimizer.exclude_from_weight_decay(var_names=["bias", "forgetting"])
    # Keras adds loss scaling by the outer model's policy, and ours is always float32.
    if fitting.precision == "mixed_float16":
        return keras.optimizers.LossScaleOptimizer(optimizer, initial_scale=2.0**8)
    return optimizer
