"""The LSTM, with Magenta's gate order and optional layer norm, so that its checkpoints fit."""

from typing import Any

import keras
from keras import layers, ops

from zoo.channel import Tensor

NORM_EPSILON = 1e-3


class Cell(keras.layers.Layer):
    """One step. Its input is already projected onto the gates i, g, f and o.

    That projection is then one large product for a whole drawing, and what never changes along a
    drawing, such as the trace, is projected once. A fifth block of input is a dropout mask for g.
    """

    def __init__(self, width: int, norm: bool, name: str) -> None:
        super().__init__(name=name)
        self.width, self.norm = width, norm
        self.state_size, self.output_size = [width, width], width

    def build(self, input_shape: Any = None) -> None:
        orthogonal = keras.initializers.Orthogonal(gain=2.0)
        self.kernel = self.add_weight((self.width, 4 * self.width), orthogonal, name="kernel")
        if self.norm:
            # A row for each gate, and one for the cell's state.
            self.gain = self.add_weight((5, self.width), "ones", name="gain")
            self.bias = self.add_weight((5, self.width), "zeros", name="bias")

    def call(self, x: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        c, h = state
        keep = None
        if x.shape[-1] == 5 * self.width:
            x, keep = ops.split(x, [4 * self.width], axis=-1)
        gates = ops.split(x + ops.matmul(h, self.kernel), 4, axis=-1)
        i, g, f, o = (self._normalised(gate, row) for row, gate in enumerate(gates))
        new = ops.sigmoid(i) * ops.tanh(g)
        c = c * ops.sigmoid(f + 1) + (new if keep is None else new * keep)
        h = ops.tanh(self._normalised(c, 4)) * ops.sigmoid(o)
        return h, [c, h]

    def _normalised(self, x: Tensor, row: int) -> Tensor:
        if not self.norm:
            return x
        mean, variance = ops.moments(x, axes=[-1], keepdims=True, synchronized=False)
        return (x - mean) * ops.rsqrt(variance + NORM_EPSILON) * self.gain[row] + self.bias[row]


class Recurrent(keras.layers.Layer):
    """An LSTM over (rows, steps, features), told the same `context` at every step."""

    def __init__(self, width: int, norm: bool, dropout: float, name: str) -> None:
        super().__init__(name=name)
        self.moves = layers.Dense(4 * width, use_bias=False, name="moves")
        self.context = layers.Dense(4 * width, name="context")
        self.cell = Cell(width, norm, "cell")
        self.loop = layers.RNN(self.cell, return_sequences=True, name="loop")
        self.dropout = layers.Dropout(dropout, name="dropout") if dropout else None

    def call(
        self, x: Tensor, context: Tensor, state: list[Tensor] | None = None, training: bool = False
    ) -> Tensor:
        gates = self.moves(x) + self.context(context)[:, None]
        if training and self.dropout:
            keep = self.dropout(ops.ones_like(gates[..., : self.cell.width]), training=True)
            gates = ops.concatenate([gates, keep], axis=-1)
        return self.loop(gates, initial_state=state)
