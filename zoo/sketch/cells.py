"""The LSTM, with Magenta's gate order and optional layer norm, so that its checkpoints fit."""

from typing import Any

import keras
from keras import layers, ops

from zoo.memory.channel import Tensor

NORM_EPSILON = 1e-3


class Cell(keras.layers.Layer):
    """One step, with the gates i, g, f and o.

    The state is c, h, and the gates' input from what never changes along a drawing, such as the
    trace, which is then projected only once. A dropout mask for g may follow the input's features.
    """

    def __init__(self, width: int, norm: bool, moves: layers.Dense) -> None:
        super().__init__(name="cell")
        self.width, self.norm, self.moves = width, norm, moves
        self.state_size, self.output_size = [width, width, 4 * width], width

    def build(self, input_shape: Any = None) -> None:
        orthogonal = keras.initializers.Orthogonal(gain=2.0)
        self.kernel = self.add_weight((self.width, 4 * self.width), orthogonal, name="kernel")
        if self.norm:
            # A row for each gate, and one for the cell's state.
            self.gain = self.add_weight((5, self.width), "ones", name="gain")
            self.bias = self.add_weight((5, self.width), "zeros", name="bias")

    def call(self, x: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        c, h, steady = state
        keep = None
        if x.shape[-1] > (features := self.moves.kernel.shape[0]):
            x, keep = ops.split(x, [features], axis=-1)
        # Projecting every step's input beforehand is slower: it is too large for the cache.
        gates = ops.split(self.moves(x) + ops.matmul(h, self.kernel) + steady, 4, axis=-1)
        i, g, f, o = (self._normalised(gate, row) for row, gate in enumerate(gates))
        new = ops.sigmoid(i) * ops.tanh(g)
        c = c * ops.sigmoid(f + 1) + (new if keep is None else new * keep)
        h = ops.tanh(self._normalised(c, 4)) * ops.sigmoid(o)
        return h, [c, h, steady]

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
        self.cell = Cell(width, norm, self.moves)
        self.loop = layers.RNN(self.cell, return_sequences=True, name="loop")
        self.dropout = layers.Dropout(dropout, name="dropout") if dropout else None

    def call(
        self, x: Tensor, context: Tensor, state: list[Tensor] | None = None, training: bool = False
    ) -> Tensor:
        if not self.moves.built:
            self.moves(x[:, 0])  # Here, so that its weights are named after this layer.
        steady = self.context(context)
        if training and self.dropout:
            ones = ops.ones((*ops.shape(x)[:2], self.cell.width), x.dtype)
            x = ops.concatenate([x, self.dropout(ones, training=True)], axis=-1)
        state = state or [ops.zeros_like(steady[:, : self.cell.width])] * 2
        return self.loop(x, initial_state=[*state, steady])
