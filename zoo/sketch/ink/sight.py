"""From a picture to a trace, and from a trace to the picture that is remembered.

The trace starts with the gist, which is about the whole picture. Then comes the detail: a few
latents for each of 8 × 8 patches.
"""

from typing import NamedTuple

import keras
import numpy as np
from keras import layers, ops

from zoo.memory.channel import Tensor
from zoo.sketch.ink.attention import Block, normalised

# The sides of what is seen, of what is remembered, of the pen's cells, and of the patches.
SEEN, REMEMBERED, CELLS, PATCHES = 64, 32, 16, 8
FEATURES, SPREAD = 64, 16
# A mean is bounded. Otherwise training outshouts the noise, and pays in bits that tell nothing.
LOUDEST, FIRST_LOG_SCALE = 1.5, -3.0


class Scene(NamedTuple):
    """What a trace brings to mind.

    `idea` (rows, width) is about all of it, `patches` is (rows, patches, width), `cells` is (rows,
    cells, features), and `logits` (rows, y, x) is how likely each pixel is to have ink.
    """

    idea: Tensor
    patches: Tensor
    cells: Tensor
    logits: Tensor


class Eye(keras.layers.Layer):
    """The encoder."""

    def __init__(self, gist: int, detail: int, width: int, depth: int) -> None:
        super().__init__(name="eye")
        self.edges = layers.Conv2D(FEATURES, 8, SEEN // CELLS, "same", name="edges")
        self.shapes = layers.Conv2D(width, 4, CELLS // PATCHES, "same", name="shapes")
        self.places = _places(PATCHES, width, "places")
        self.told = layers.Dense(width, name="told")
        self.blocks = [Block(width, f"block_{i}") for i in range(depth)]
        self.narrow = layers.Dense(SPREAD, name="narrow")
        self.gist = layers.Dense(2 * gist, name="gist")
        self.detail = layers.Dense(2 * detail, name="detail")

    def call(self, picture: Tensor, label: Tensor) -> Tensor:
        """The fresh trace's mean and log scale, side by side."""
        x = self.shapes(ops.silu(self.edges(4 * picture[..., None])))
        x = ops.reshape(x, (-1, PATCHES**2, x.shape[-1])) + _all(self.places)
        x += self.told(label)[:, None]
        for block in self.blocks:
            x, _ = block(x)
        x = normalised(x)
        gist = self.gist(_flat(self.narrow(x)))
        halves = zip(ops.split(gist, 2, -1), ops.split(self.detail(x), 2, -1), strict=True)
        mean, log_scale = (
            ops.cast(ops.concatenate([whole, _flat(parts)], axis=-1), "float32")
            for whole, parts in halves
        )
        mean = LOUDEST * ops.tanh(mean / (2 * LOUDEST))
        return ops.concatenate([mean, ops.log_sigmoid(log_scale + FIRST_LOG_SCALE)], axis=-1)


class MindsEye(keras.layers.Layer):
    """The first half of the decoder."""

    def __init__(self, gist: int, detail: int, width: int, depth: int, idea: int) -> None:
        super().__init__(name="minds_eye")
        self.sizes = gist, detail
        self.idea = layers.Dense(idea, "silu", name="idea")
        self.spread = layers.Dense(PATCHES**2 * SPREAD, name="spread")
        self.patches = layers.Dense(width, name="patches")
        self.shared = layers.Dense(width, use_bias=False, name="shared")
        self.places = _places(PATCHES, width, "places")
        self.blocks = [Block(width, f"block_{i}") for i in range(depth)]
        self.finer = layers.Dense(4 * FEATURES, name="finer")
        self.blend = layers.Conv2D(FEATURES, 3, padding="same", name="blend")
        self.cell_places = _places(CELLS, FEATURES, "cell_places")
        self.pixels = layers.Dense(4, name="pixels")

    def call(self, z: Tensor, age: Tensor, label: Tensor) -> Scene:
        gist, detail = ops.split(z, self.sizes[:1], axis=-1)
        idea = self.idea(ops.concatenate([gist, age, label], axis=-1))
        spread = ops.reshape(self.spread(idea), (-1, PATCHES**2, SPREAD))
        detail = ops.reshape(detail, (-1, PATCHES**2, self.sizes[1]))
        x = self.patches(ops.concatenate([spread, detail], axis=-1)) + _all(self.places)
        x += self.shared(idea)[:, None]
        for block in self.blocks:
            x, _ = block(x)
        x = normalised(x)
        cells = _doubled(self.finer(x), PATCHES)
        cells += self.blend(ops.silu(cells))
        logits = ops.cast(_doubled(self.pixels(ops.silu(cells)), CELLS)[..., 0], "float32")
        cells = ops.reshape(cells, (-1, CELLS**2, FEATURES)) + _all(self.cell_places)
        return Scene(idea, x, cells, logits - 2)


def _places(side: int, width: int, name: str) -> layers.Embedding:
    """A learned code for each square of a grid. It starts as waves, so neighbours start alike."""
    rng = np.random.default_rng(0)
    squares = np.indices((side, side)).reshape(2, -1).T / side
    waves = np.sin(squares @ rng.normal(0, 5, (2, width)) + rng.uniform(0, 2 * np.pi, width))
    return layers.Embedding(side**2, width, keras.initializers.Constant(waves / 2), name=name)


def _all(table: layers.Embedding) -> Tensor:
    return table(ops.arange(table.input_dim, dtype="int32"))


def _flat(x: Tensor) -> Tensor:
    return ops.reshape(x, (-1, x.shape[1] * x.shape[2]))


def _doubled(x: Tensor, side: int) -> Tensor:
    """A grid of twice the side, each square's features shared among its four quarters."""
    features = x.shape[-1] // 4
    halves = ops.transpose(ops.reshape(x, (-1, side, 2, 2 * features)), (0, 2, 1, 3))
    return ops.reshape(halves, (-1, 2 * side, 2 * side, features))
