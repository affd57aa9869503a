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
from zoo.checkpoints import LastGoodEpoch
from zoo.examples import Dataset, Examples, digest
from zoo.settings import Fitting, Preset
from zoo.vae import BetaVAE

WARM_UP = 0.03
CLIP_NORM = 100.0
# Validation takes no short cuts, such as a sampled softmax, so each row needs far more memory.
VALIDATION_BATCH = 256
# Rows are sorted by length among this many batches.
POOL = 64


class Batches(keras.utils.PyDataset):
    """The batches of some epochs, end to end. Each depends on the seed and its place alone."""

    def __init__(self, examples: Examples, fitting: Fitting, epochs: range, whole: bool) -> None:
        super().__init__()
        self.examples, self.seed, self.epochs = examples, fitting.seed, epochs
        self.size = min(fitting.batch_size, len(examples))
        # Training drops the short last batch, which would compile the step again for a few rows.
        self.steps = (len(examples) + (self.size - 1) * whole) // self.size
        self._shuffled: tuple[int, list[np.ndarray]] = (-1, [])

    def __len__(self) -> int:
        return self.steps * len(self.epochs)

    def __getitem__(self, index: int) -> tuple[dict[str, np.ndarray]]:
        epoch, step = self.epochs[index // self.steps], index % self.steps
        if self._shuffled[0] != epoch:
            self._shuffled = (epoch, self._deal(np.random.default_rng([self.seed, epoch])))
        rows = self._shuffled[1][step]
        return (self.examples.batch(rows, np.random.default_rng([self.seed, epoch, step + 1])),)

    def _deal(self, rng: np.random.Generator) -> list[np.ndarray]:
        """The rows of each batch of one epoch."""
        order = rng.permutation(len(self.examples))[: self.steps * self.size]
        steps = np.arange(self.steps)
        if (lengths := self.examples.arrays.get("lengths")) is not None:
            pools = np.arange(len(order)) // (POOL * self.size)
            order, steps = order[np.lexsort((lengths[order], pools))], rng.permutation(steps)
        return [order[step * self.size : (step + 1) * self.size] for step in steps]

    def for_fit(self) -> Any:
        """These batches as `fit` should take them.

        On TensorFlow, Keras would prefetch with tf.data's autotuner, whose sleeping thread holds up
        the end of `fit` for as long as a minute.
        """
        if keras.backend.backend() != "tensorflow":
            return self

        import tensorflow as tf

        free = 1 + ("lengths" in self.examples.arrays)
        specs = {
            name: tf.TensorSpec([None if i < free else n for i, n in enumerate(x.shape)], x.dtype)
            for name, x in self[0][0].items()
        }
        options = tf.data.Options()
        options.autotune.enabled = False
        batches = tf.data.Dataset.from_generator(
            lambda: map(self.__getitem__, range(len(self))), output_signature=(specs,)
        )
        counted = batches.apply(tf.data.experimental.assert_cardinality(len(self)))
        return counted.prefetch(2).with_options(options)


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
        vae = BetaVAE(network, beta_range, tilt, seed)
        vae(network.example())
    return vae


def fit(
    domain: str,
    dataset: Dataset,
    preset: Preset,
    *,
    checkpoint: Path | None = None,
    progress: bool = True,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> tuple[BetaVAE, dict[str, Any]]:
    """Train a new β-VAE, resuming from `checkpoint`, and return it with a record of the run."""
    precision = preset.fitting.precision
    fitting = dataclasses.replace(
        preset.fitting, precision=best_precision() if precision == "auto" else precision
    )
    vae = build(
        domain,
        preset.architecture,
        dataset.preprocessing,
        preset.beta_range,
        fitting.tilt,
        fitting.precision,
        fitting.seed,
    )
    batches = Batches(dataset.training, fitting, range(fitting.epochs), whole=False)
    vae.compile(optimizer=_optimizer(fitting, len(batches)))
    vae.optimizer.build(vae.trainable_variables)

    run = [digest(dataset.training.arrays), dict(preset.architecture), preset.beta_range]
    good = LastGoodEpoch(checkpoint, json.dumps([*run, vars(fitting)]))
    good.resume(vae)
    if not good.epochs:
        vae.network.prime(dataset.training)
    batches.epochs = range(good.epochs, fitting.epochs)
    small = dataclasses.replace(fitting, batch_size=min(fitting.batch_size, VALIDATION_BATCH))
    held_out = dataset.validation and Batches(dataset.validation, small, range(1), whole=True)
    if batches.epochs:
        vae.fit(
            batches.for_fit(),
            validation_data=held_out and held_out.for_fit(),
            initial_epoch=good.epochs,
            epochs=fitting.epochs,
            steps_per_epoch=batches.steps,
            shuffle=False,
            callbacks=[good, *callbacks],
            verbose=(1 if sys.stdout.isatty() or "ipykernel" in sys.modules else 2) * progress,
        )
    return vae, {
        **vars(fitting),
        "epochs_finished": good.epochs,
        "steps": good.epochs * batches.steps,
        "backend": keras.backend.backend(),
        "device": "CPU" if _gpu_capability() is None else "GPU",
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


def _optimizer(fitting: Fitting, steps: int) -> keras.optimizers.Optimizer:
    rate: Any = fitting.learning_rate
    if fitting.anneal:
        warm_up = int(steps * WARM_UP)
        rate = keras.optimizers.schedules.CosineDecay(
            0.0, steps - warm_up, warmup_target=rate, warmup_steps=warm_up
        )
    optimizer = keras.optimizers.AdamW(
        rate, weight_decay=fitting.weight_decay, global_clipnorm=CLIP_NORM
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
