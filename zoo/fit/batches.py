"""Examples dealt into batches, the same way on every run and every worker."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import keras
import numpy as np

from zoo.domains.examples import Examples
from zoo.domains.presets import Fitting
from zoo.vae import Batch, BetaVAE, Network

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

    @classmethod
    def held_out(cls, examples: Examples, fitting: Fitting) -> "Batches":
        small = dataclasses.replace(fitting, batch_size=min(fitting.batch_size, VALIDATION_BATCH))
        return cls(examples, small, range(1), whole=True)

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

    def measure(self, vae: BetaVAE) -> Callable[[float | None], dict[str, float]]:
        """A function for the mean loss, rate and distortion under fixed noise, on TensorFlow.

        It takes a share of the way up the β range, or None for the whole range.
        """
        import tensorflow as tf

        rest = [
            tf.TensorSpec([None]),
            tf.TensorSpec([None] * (1 + vae.network.slotted) + [vae.network.latents]),
        ]
        terms = tf.function(
            lambda *x: vae.terms(*x), input_signature=[self._specs(), *rest], autograph=False
        )

        def means(share: float | None) -> dict[str, float]:
            rng, parts = np.random.default_rng(self.seed), []
            for index in range(len(self)):
                batch = with_noise(self[index][0], vae.network, rng)
                shares, noise = batch.pop("beta_share"), batch.pop("noise")
                parts.append(terms(batch, shares if share is None else 0 * shares + share, noise))
            return {k: float(np.concatenate([part[k] for part in parts]).mean()) for k in parts[0]}

        return means

    def _specs(self) -> dict[str, Any]:
        import tensorflow as tf

        free = 1 + ("lengths" in self.examples.arrays)
        return {
            name: tf.TensorSpec([None if i < free else n for i, n in enumerate(x.shape)], x.dtype)
            for name, x in self[0][0].items()
        }

    def for_fit(self, again: bool = False) -> Any:
        """These batches as `fit` should take them. With `again`, each pass is a new epoch.

        On TensorFlow, Keras would prefetch with tf.data's autotuner, whose sleeping thread holds up
        the end of `fit` for as long as a minute.
        """
        if keras.backend.backend() != "tensorflow":
            return self

        import tensorflow as tf

        def one_pass() -> Iterator[Any]:
            self.epochs = range(self.epochs.start + again, self.epochs.stop + again)
            return map(self.__getitem__, range(len(self)))

        options = tf.data.Options()
        options.autotune.enabled = False
        batches = tf.data.Dataset.from_generator(one_pass, output_signature=(self._specs(),))
        counted = batches.apply(tf.data.experimental.assert_cardinality(len(self)))
        return counted.prefetch(2).with_options(options)


def with_noise(batch: Batch, network: Network, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """A batch that brings each row's place in the β range and its noise."""
    rows = len(next(iter(batch.values())))
    share = rng.random(rows, np.float32)
    noise = rng.standard_normal((rows, *map(int, network.trace_shape(batch))), np.float32)
    return {**batch, "beta_share": share, "noise": noise}
