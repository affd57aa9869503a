"""The NVDM as Miao et al. and the paper have it: dense layers over a count for every word."""

import keras
import numpy as np
from keras import layers, ops

from zoo.memory.channel import Tensor
from zoo.text import bags
from zoo.vae import Batch, Network
from zoo.vae.layers import Stack


class DenseNetwork(Network):
    """Its cost grows with the vocabulary times the width, so it suits small vocabularies."""

    def __init__(
        self,
        frequencies: np.ndarray,
        latents: int,
        width: int,
        depth: int,
        decoder_depth: int,
        activation: str,
        log_counts: bool,
        dropout: float,
        unigram_bias: bool,
    ) -> None:
        super().__init__(name="network")
        self.latents, self.size, self.log_counts = latents, len(frequencies), log_counts
        self.dropout = layers.Dropout(dropout, name="dropout")
        self.encoder = Stack(width, depth, activation, residual=False, aged=False, name="encoder")
        self.moments = layers.Dense(2 * latents, kernel_initializer="zeros", name="moments")
        self.decoder = Stack(
            width, decoder_depth, activation, residual=False, aged=False, name="decoder"
        )
        bias = keras.initializers.Constant(np.log(frequencies) * unigram_bias)
        self.words = layers.Dense(self.size, bias_initializer=bias, name="words")

    def example(self) -> Batch:
        return bags.EXAMPLE

    def encode(self, stimuli: Batch, training: bool = False) -> Tensor:
        bag = bags.spread(stimuli["words"], stimuli["counts"], self.size)
        bag = self.dropout(ops.log1p(bag) if self.log_counts else bag, training=training)
        return self.moments(self.encoder(bag))

    def logits(self, z: Tensor, age: Tensor, length: Tensor) -> Tensor:
        """Each word's log odds, (rows, vocabulary)."""
        return ops.cast(self.words(self.decoder(z)), "float32")

    def by_word(self, z: Tensor, age: Tensor, length: Tensor) -> Tensor:
        return ops.transpose(self.logits(z, age, length))

    def distortion(self, stimuli: Batch, z: Tensor, age: Tensor, training: bool = False) -> Tensor:
        return bags.surprise(self.logits(z, age, None), stimuli["words"], stimuli["counts"])
