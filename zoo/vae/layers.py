"""The stack of hidden layers that a dense network puts on each side of the trace."""

import keras
from keras import layers, ops

from zoo.memory.channel import Tensor


class Stack(keras.layers.Layer):
    """`depth` dense layers of one width.

    A plain stack is the paper's. In a residual one the first layer is linear and each later one
    adds to it, so detail reaches the other end untouched; each may also be scaled and shifted by
    the trace's age.
    """

    def __init__(
        self, width: int, depth: int, activation: str, residual: bool, aged: bool, name: str
    ) -> None:
        super().__init__(name=name)
        self.residual = residual
        self.activation = keras.activations.get(activation)
        self.hidden = [layers.Dense(width, name=f"hidden_{i}") for i in range(depth)]
        self.films = [
            layers.Dense(2 * width, kernel_initializer="zeros", use_bias=False, name=f"film_{i}")
            for i in range(depth if aged else 0)
        ]

    def call(self, x: Tensor, age: Tensor = None) -> Tensor:
        for i, layer in enumerate(self.hidden):
            h = layer(x)
            if self.films:
                gain, shift = ops.split(self.films[i](age), 2, axis=-1)
                h = h * (1 + gain) + shift
            if self.residual and i == 0:
                x = h
            else:
                x = x + self.activation(h) if self.residual else self.activation(h)
        return x
