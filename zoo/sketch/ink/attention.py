"""A Transformer block whose heads share one small note on each token, as both key and value.

A drawing's notes are all that sampling carries from step to step, so they are kept small.
"""

import keras
from keras import layers, ops

from zoo.memory.channel import Tensor

HEADS, NOTE = 4, 96


class Block(keras.layers.Layer):
    def __init__(self, width: int, name: str) -> None:
        super().__init__(name=name)
        self.note = layers.Dense(NOTE, use_bias=False, name="note")
        self.query = layers.Dense(HEADS * NOTE, use_bias=False, name="query")
        self.heard = layers.Dense(width, use_bias=False, kernel_initializer="zeros", name="heard")
        self.up = layers.Dense(3 * width, "silu", name="up")
        self.down = layers.Dense(width, use_bias=False, kernel_initializer="zeros", name="down")

    def call(self, x: Tensor, earlier: Tensor = None, bias: Tensor = None) -> tuple[Tensor, Tensor]:
        """Tokens (rows, steps, width) after the block, and the `earlier` notes with their own.

        `bias` (steps × heads, notes) is added to the attention's logits.
        """
        rows, steps, scaled = ops.shape(x)[0], ops.shape(x)[1], normalised(x)
        notes = self.note(scaled)
        if earlier is not None:
            notes = ops.concatenate([earlier, notes], axis=1)
        queries = ops.reshape(self.query(scaled) * NOTE**-0.5, (rows, steps * HEADS, NOTE))
        logits = ops.cast(ops.matmul(queries, ops.swapaxes(notes, 1, 2)), "float32")
        weights = ops.cast(ops.softmax(logits if bias is None else logits + bias), notes.dtype)
        x += self.heard(ops.reshape(ops.matmul(weights, notes), (rows, steps, HEADS * NOTE)))
        return x + self.down(self.up(normalised(x))), notes


def normalised(x: Tensor) -> Tensor:
    """With a root mean square of 1 along the last axis."""
    wide = ops.cast(x, "float32")
    power = ops.mean(ops.square(wide), axis=-1, keepdims=True)
    return ops.cast(wide * ops.rsqrt(power + 1e-6), x.dtype)
