"""The two decoders: Magenta's, and one that also reads a noisy copy of each point.

Both run on whole drawings in training and a step at a time in recall, through the same methods.
"""

from typing import NamedTuple

import keras
import numpy as np
from keras import layers, ops

from zoo.memory.channel import Tensor
from zoo.sketch.cells import Recurrent
from zoo.sketch.drawings import MAX_POINTS
from zoo.sketch.mixture import Mixture
from zoo.sketch.pen import Pen

# The points of the trace that a step reads, counted from the one that it is to draw.
BEHIND, AHEAD = 2, 4
WINDOW = BEHIND + 1 + AHEAD
# The gist lays out a cue for each of some stages of the drawing, which lengthen as it goes on.
STAGES, CUE = 20, 16
HINTS, HEAD = 64, 128
# Half a pixel of Quick, Draw!'s grid. Any sharper, and the likelihood would reward the grid.
LEAST_SCALE = 0.008


class Plan(NamedTuple):
    """What a decoder works out once from a trace.

    `context` and `state` are for the LSTM, `films` scale and shift the layers around it, and
    `track` (rows, steps, features) has something for each step to read.
    """

    context: Tensor
    state: list[Tensor]
    films: list[Tensor]
    track: Tensor

    def window(self, first: Tensor, steps: Tensor) -> Tensor:
        """The part of the track that some steps read."""
        return self.track[:, first : first + steps + WINDOW - 1]


class PlainDecoder(keras.layers.Layer):
    """Ha & Eck's: the trace sets the first state, and is an input at every step."""

    def __init__(self, width: int, mixtures: int, norm: bool, dropout: float) -> None:
        super().__init__(name="decoder")
        self.mixtures = mixtures
        small = keras.initializers.RandomNormal(stddev=1e-3)
        self.first = layers.Dense(2 * width, "tanh", kernel_initializer=small, name="first")
        self.lstm = Recurrent(width, norm, dropout, "decoder_lstm")
        self.out = layers.Dense(3 + 6 * mixtures, name="out")

    def plan(self, z: Tensor, age: Tensor, label: Tensor) -> Plan:
        return Plan(z, ops.split(self.first(z), 2, axis=-1), [], z[:, None, :0])

    def read(self, films: list[Tensor], pen: Pen, window: Tensor) -> Tensor:
        """The LSTM's input at each step, (rows, steps, features)."""
        return pen.features(placed=False)

    def predict(
        self, films: list[Tensor], pen: Pen, window: Tensor, read: Tensor, h: Tensor
    ) -> Mixture:
        """The next move at each step, from the LSTM's output `h`."""
        outputs = ops.cast(self.out(h), "float32")
        return Mixture.of(ops.split(outputs[..., 3:], 6, axis=-1), outputs[..., :3, None])


class AlignedDecoder(keras.layers.Layer):
    """Reads the trace's copy of the points around the next one, and the gist's cue for it.

    The trace's age decides how far to trust it. Each component can head straight for the
    remembered point, and has its own pen state, so that closing a loop and lifting go together.
    """

    def __init__(self, width: int, mixtures: int, norm: bool, dropout: float) -> None:
        super().__init__(name="decoder")
        self.mixtures = mixtures
        self.idea = layers.Dense(width, "silu", name="idea")
        self.first = layers.Dense(2 * width, "tanh", name="first")
        self.films = layers.Dense(2 * (HINTS + HEAD), kernel_initializer="zeros", name="films")
        self.cues = layers.Dense(STAGES * CUE, name="cues")
        self.hints = layers.Dense(HINTS, name="hints")
        self.lstm = Recurrent(width, norm, dropout, "decoder_lstm")
        self.head = layers.Dense(HEAD, name="head")
        small = keras.initializers.RandomNormal(stddev=0.02)
        self.out = layers.Dense(10 * mixtures, kernel_initializer=small, name="out")

    def plan(self, z: Tensor, age: Tensor, label: Tensor) -> Plan:
        gist, copy = z[:, : -3 * MAX_POINTS], z[:, -3 * MAX_POINTS :]
        age = ops.cast(age, label.dtype)
        idea = self.idea(ops.concatenate([ops.cast(gist, label.dtype), age, label], axis=-1))
        context = ops.concatenate([idea, age], axis=-1)
        cuts = [HINTS, 2 * HINTS, 2 * HINTS + HEAD]
        films = ops.split(self.films(context)[:, None], cuts, axis=-1)
        copy = ops.pad(
            ops.reshape(copy, (-1, MAX_POINTS, 3)), [(0, 0), (BEHIND, AHEAD + 1), (0, 0)]
        )
        stage = (STAGES - 1) * (np.arange(MAX_POINTS + WINDOW) / (MAX_POINTS + WINDOW)) ** 0.5
        blend = np.maximum(1 - abs(stage[:, None] - np.arange(STAGES)), 0).astype("float32")
        cues = ops.reshape(ops.cast(self.cues(idea), "float32"), (-1, STAGES, CUE))
        track = ops.concatenate([copy, ops.matmul(blend, cues)], axis=-1)
        return Plan(context, ops.split(self.first(idea), 2, axis=-1), films, track)

    def read(self, films: list[Tensor], pen: Pen, window: Tensor) -> Tensor:
        here, features = ops.pad(pen.place, [(0, 0), (0, 0), (0, 1)]), pen.features(placed=True)
        near = [_shifted(window[..., :3], shift) - here for shift in range(WINDOW)]
        hints = self.hints(
            ops.concatenate([features, *near, _shifted(window, 0)[..., 3:]], axis=-1)
        )
        hints = ops.silu(hints * (1 + films[0]) + films[1])
        return ops.concatenate([ops.cast(features, hints.dtype), hints], axis=-1)

    def predict(
        self, films: list[Tensor], pen: Pen, window: Tensor, read: Tensor, h: Tensor
    ) -> Mixture:
        hidden = self.head(ops.concatenate([h, read], axis=-1))
        hidden = ops.silu(hidden * (1 + films[2]) + films[3])
        outputs = ops.split(ops.cast(self.out(hidden), "float32"), 10, axis=-1)
        logits, x, y, log_x, log_y, tilt, trust, *pens = outputs
        aim = _shifted(window[..., :2], BEHIND) - pen.place
        x, y = x + trust * aim[..., :1], y + trust * aim[..., 1:]
        parameters = [logits, x, y, log_x - 1, log_y - 1, tilt]
        return Mixture.of(parameters, ops.stack(pens, axis=-2), LEAST_SCALE)


def _shifted(window: Tensor, shift: int) -> Tensor:
    return window[:, shift : shift + 1 - WINDOW or None]
