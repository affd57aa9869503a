"""The second half of the decoder: a pen that draws the remembered picture, a point at a time.

A step has three choices: to draw on, move or stop; one of 16 × 16 cells; and one of 16 × 16 spots
in that cell. It sees the ink that is remembered and not yet drawn, so it knows what is left to do.
Training takes all steps at once and recall one at a time, through the same methods.
"""

from typing import NamedTuple

import keras
import numpy as np
from keras import layers, ops

from zoo.memory.channel import Tensor
from zoo.sketch.drawings import GRID
from zoo.sketch.ink import canvas
from zoo.sketch.ink.attention import HEADS, NOTE, Block, normalised
from zoo.sketch.ink.sight import CELLS, FEATURES, PATCHES, REMEMBERED, Scene
from zoo.sketch.mixture import DOWN
from zoo.sketch.pen import Pen

SPOTS = (GRID + 1) // CELLS
HIDDEN = 192
# How much each head prefers recent steps, in nats a step.
RECENCY = np.array([0.5, 0.1, 0.02, 0], np.float32)
_CENTRES = np.stack(np.meshgrid(*[canvas.centres(CELLS)] * 2), axis=-1).reshape(-1, 2)
_WAVES = np.float32(np.pi * 2.0 ** np.arange(6) / (GRID + 1))


class Thought(NamedTuple):
    """What the pen knows at some steps: the blocks' output, and each cell's ink left and drawn."""

    h: Tensor
    left: Tensor
    drawn: Tensor


class Hand(keras.layers.Layer):
    """A `Pen` here is on the grid, and its `state` is the choice that brought it to its place."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__(name="hand")
        self.views = layers.Dense(depth * NOTE, use_bias=False, name="views")
        self.intent = layers.Dense(width, name="intent")
        self.feel = layers.Dense(width, use_bias=False, name="feel")
        self.glance = layers.Dense(width, use_bias=False, name="glance")
        self.blocks = [Block(width, f"hand_{i}") for i in range(depth)]
        small = keras.initializers.RandomNormal(stddev=0.01)
        self.actions = layers.Dense(3, kernel_initializer=small, name="actions")
        self.aims = layers.Dense(2 * (FEATURES + 5), kernel_initializer=small, name="aims")
        self.close = [layers.Dense(HIDDEN, "silu", name=f"close_{i}") for i in range(2)]
        self.spots = layers.Dense(SPOTS**2, kernel_initializer=small, name="spots")

    def begin(self, scene: Scene) -> tuple[Tensor, Tensor, list[Tensor]]:
        """What every step is told, the remembered ink, and each block's notes on the patches."""
        notes = ops.split(self.views(scene.patches), len(self.blocks), axis=-1)
        remembered = ops.stop_gradient(ops.sigmoid(scene.logits))
        return self.intent(scene.idea)[:, None], remembered[:, None], notes

    def think(
        self,
        intent: Tensor,
        remembered: Tensor,
        notes: list[Tensor],
        pen: Pen,
        under: Tensor,
        drawn: Tensor,
        steps: Tensor,
    ) -> tuple[Thought, list[Tensor]]:
        """Take the `steps` that follow those in `notes`.

        `under` has the features of the pen's cell, and `drawn` the sum of each line's ink so far.
        """
        drawn = ops.minimum(drawn, 1.0)
        left = remembered - drawn
        rows, count = ops.shape(left)[0], ops.shape(left)[1]
        felt = ops.concatenate([ops.cast(_feelings(pen, steps), under.dtype), under], axis=-1)
        x = intent + self.feel(felt) + self.glance(ops.reshape(left, (rows, count, REMEMBERED**2)))
        bias, later = _bias(steps), []
        for block, earlier in zip(self.blocks, notes, strict=True):
            x, own = block(x, earlier, bias)
            later.append(own)
        return Thought(normalised(x), _by_cell(ops.relu(left)), _by_cell(drawn)), later

    def action(self, thought: Thought) -> Tensor:
        """Logits of DOWN, UP and END."""
        return ops.cast(self.actions(thought.h), "float32")

    def cell(self, thought: Thought, pen: Pen, cells: Tensor, action: Tensor) -> Tensor:
        """Logits of the next point's cell: by what is there, what is left, and how near it is."""
        aim = ops.where(action[..., None] == DOWN, *ops.split(self.aims(thought.h), 2, axis=-1))
        look = ops.cast(ops.matmul(aim[..., :FEATURES], ops.swapaxes(cells, 1, 2)), "float32")
        left, drawn, near, x, y = ops.split(ops.cast(aim[..., FEATURES:], "float32"), 5, axis=-1)
        across = ops.square((_CENTRES[:, 0] - pen.place[..., :1]) / 64 - x)
        down = ops.square((_CENTRES[:, 1] - pen.place[..., 1:]) / 64 - y)
        pull = ops.softplus(2 * near - 1) * (across + down)
        return look + left * thought.left + drawn * thought.drawn - pull

    def spot(
        self, thought: Thought, pen: Pen, cell: Tensor, there: Tensor, action: Tensor
    ) -> Tensor:
        """Logits of the spot in a chosen cell, which has the features `there`."""
        centre = ops.take(_CENTRES, cell, axis=0)
        ways = ops.concatenate([pen.place - centre, pen.start - centre], axis=-1)
        sense = [ops.tanh(ways / 12), ways / 64, ops.one_hot(action, 3)]
        x = ops.concatenate([thought.h, there, *(ops.cast(s, there.dtype) for s in sense)], axis=-1)
        for layer in self.close:
            x = layer(x)
        return ops.cast(self.spots(x), "float32")


def stroke(pen: Pen) -> Tensor:
    """The ink (..., y, x) of the move that brought the pen to its place."""
    spans = pen.offset * pen.state[..., DOWN : DOWN + 1]
    return canvas.ink(canvas.distances(pen.place, spans, REMEMBERED))


def address(place: Tensor) -> tuple[Tensor, Tensor]:
    """The cell and the spot of places on the grid."""
    x, y = ops.unstack(ops.cast(place, "int32"), axis=-1)
    return y // SPOTS * CELLS + x // SPOTS, y % SPOTS * SPOTS + x % SPOTS


def place_at(cell: Tensor, spot: Tensor) -> Tensor:
    x, y = cell % CELLS * SPOTS + spot % SPOTS, cell // CELLS * SPOTS + spot // SPOTS
    return ops.cast(ops.stack([x, y], axis=-1), "float32")


def _feelings(pen: Pen, steps: Tensor) -> Tensor:
    phases = ops.concatenate([pen.place[..., :1] * _WAVES, pen.place[..., 1:] * _WAVES], axis=-1)
    ways = ops.concatenate([pen.offset, pen.start - pen.place], axis=-1)
    heading = pen.offset * ops.rsqrt(ops.sum(ops.square(pen.offset), axis=-1, keepdims=True) + 1)
    time = ops.log1p(ops.cast(steps, "float32"))[:, None] - 2 + 0 * pen.place[..., :1]
    felt = [ops.sin(phases), ops.cos(phases), ways / 64, ops.tanh(ways / 12), heading]
    return ops.concatenate([*felt, pen.state, time], axis=-1)


def _bias(steps: Tensor) -> Tensor:
    """For the attention of some steps to the patches, and to every step up to the last of them."""
    every = steps if steps.shape[0] != 1 else ops.arange(steps[0] + 1, dtype="int32")
    ago = ops.cast(steps[:, None, None] - every, "float32")
    bias = ops.where(ago >= 0, -ago * RECENCY[:, None], -1e9)
    bias = ops.reshape(bias, (ops.shape(steps)[0] * HEADS, -1))
    return ops.pad(bias, [(0, 0), (PATCHES**2, 0)])


def _by_cell(pixels: Tensor) -> Tensor:
    pixels = pixels[:, :, ::2] + pixels[:, :, 1::2]
    pixels = pixels[..., ::2] + pixels[..., 1::2]
    return ops.reshape(pixels, (ops.shape(pixels)[0], ops.shape(pixels)[1], CELLS**2))
