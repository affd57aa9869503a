"""The one fitting path, on `keras.Model.fit`. It runs on the TensorFlow and JAX back ends."""

import contextlib
import dataclasses
import json
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np

from zoo import domains
from zoo.batches import Batches
from zoo.checkpoints import LastGoodEpoch
from zoo.examples import Dataset, digest
from zoo.settings import Fitting, Preset
from zoo.vae import BetaVAE, Origin

WARM_UP = 0.03
CLIP_NORM = 100.0


def build(
    domain: str,
    architecture: Mapping[str, Any],
    preprocessing: Mapping[str, Any],
    beta_range: tuple[float, float],
    tilt: float,
    precision: str = "float32",
    seed: int = 0,
) -> BetaVAE:
    """A β-VAE with fresh weights."""
    with _building(precision, seed):
        network = domains.part(domain, "network").create(architecture, preprocessing)
        vae = BetaVAE(network, Origin(domain, architecture, preprocessing, beta_range), tilt, seed)
        vae(network.example())
    # On a GPU Keras would turn XLA on, which compiles for many seconds at each new batch width.
    # This holds for a user's own `compile` too. JAX is too slow without it.
    vae.supports_jit = keras.backend.backend() != "tensorflow"
    return vae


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
        preset.fitting, precision=best_precision() if precision == "auto" else precision
    )
    batches = Batches(dataset.training, fitting, range(fitting.epochs), whole=False)
    replicas = strategy.num_replicas_in_sync if strategy else 1
    with strategy.scope() if strategy else contextlib.nullcontext():
        origin = (domain, preset.architecture, dataset.preprocessing, preset.beta_range)
        vae = build(*origin, fitting.tilt, fitting.precision, fitting.seed)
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
        from zoo import distributed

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
        "device": "CPU" if _gpu_capability() is None else "GPU",
        "devices": replicas,
        "last_epoch": good.logs,
    }


def best_precision() -> str:
    """bfloat16 on a GPU that has it (Ampere or later), float16 on any other, float32 on a CPU."""
    capability = _gpu_capability()
    if capability is None:
        return "float32"
    return "mixed_bfloat16" if capability >= 8 else "mixed_float16"


def _gpu_capability() -> int | None:
    """The first GPU's major compute capability: 0 if it reports none, None without a GPU."""
    if keras.backend.backend() == "jax":
        import jax

        gpus = [device for device in jax.devices() if device.platform == "gpu"]
        major = str(getattr(gpus[0], "compute_capability", "")).split(".")[0] if gpus else None
        return None if major is None else int(major) if major.isdigit() else 0

    import tensorflow as tf

    gpus = tf.config.get_visible_devices("GPU")
    if not gpus:
        return None
    return int(tf.config.experimental.get_device_details(gpus[0]).get("compute_capability", [0])[0])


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


@contextlib.contextmanager
def _building(precision: str, seed: int) -> Iterator[None]:
    """Give new layers a policy and seeded weights, and leave the user's global state as it was."""
    policy, states = keras.config.dtype_policy(), random.getstate()
    keras.config.set_dtype_policy(precision)
    random.seed(seed)  # Keras draws its initialisers' seeds from here.
    try:
        yield
    finally:
        keras.config.set_dtype_policy(policy)
        random.setstate(states)
