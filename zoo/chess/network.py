"""The chess encoder and decoder: 64 squares, each empty or one of twelve pieces."""

import numpy as np
from keras import layers, ops

from zoo.chess import boards
from zoo.chess.boards import SQUARES
from zoo.memory.channel import Tensor
from zoo.vae import Batch, Network
from zoo.vae.layers import Stack
from zoo.vae.probability import tfd

STATES = len(boards.STATES)


class ChessNetwork(Network):
    """Dense layers from one-hot squares to the trace, and back to a categorical for each square."""

    def __init__(
        self, latents: int, width: int, depth: int, activation: str, residual: bool
    ) -> None:
        super().__init__(name="network")
        self.latents = latents
        self.encoder = Stack(width, depth, activation, residual, aged=False, name="encoder")
        self.moments = layers.Dense(2 * latents, name="moments")
        self.decoder = Stack(width, depth, activation, residual, aged=residual, name="decoder")
        self.squares = layers.Dense(SQUARES * STATES, name="squares")

    def example(self) -> Batch:
        return {"squares": np.zeros((1, SQUARES), "uint8")}

    def encode(self, stimuli: Batch, training: bool = False) -> Tensor:
        one_hot = ops.one_hot(
            ops.cast(stimuli["squares"], "int32"), STATES, dtype=self.compute_dtype
        )
        return self.moments(self.encoder(ops.reshape(one_hot, (-1, SQUARES * STATES))))

    def logits(self, z: Tensor, age: Tensor) -> Tensor:
        """Each state's log odds on each square, (rows, 64, 13)."""
        logits = ops.cast(self.squares(self.decoder(z, age)), "float32")
        return ops.reshape(logits, (-1, SQUARES, STATES))

    def distortion(self, stimuli: Batch, z: Tensor, age: Tensor, training: bool = False) -> Tensor:
        squares = tfd.Categorical(logits=self.logits(z, age))
        return -ops.sum(squares.log_prob(ops.cast(stimuli["squares"], "int32")), axis=-1)
