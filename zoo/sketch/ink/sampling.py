"""Drawing a remembered picture, a step at a time for the whole batch, inside the SavedModel."""

from typing import Any

import tensorflow as tf

from zoo.memory.channel import Tensor
from zoo.program.graph import noise
from zoo.sketch.drawings import GRID
from zoo.sketch.ink import hand
from zoo.sketch.ink.network import InkNetwork
from zoo.sketch.ink.sight import FEATURES, REMEMBERED
from zoo.sketch.mixture import DOWN, END, UP
from zoo.sketch.pen import Pen
from zoo.sketch.sampling import patience, run

# A temperature of 0 is this, at which the likeliest choice all but always wins.
COLDEST = 1e-4


def sample(
    network: InkNetwork,
    z: Tensor,
    age: Tensor,
    label: Tensor,
    temperature: Tensor,
    key: Tensor,
    sound: Tensor,
) -> tuple[Tensor, Tensor]:
    """As `zoo.sketch.sampling.sample`."""
    scene, rows = network.scene(z, age, label), tf.shape(z)[0]
    intent, remembered, notes = network.hand.begin(scene)
    zeros = tf.zeros((rows, 1, 2))
    pen = Pen(zeros, tf.one_hot(tf.fill((rows, 1), END), 3), zeros, zeros)
    under, drawn = tf.zeros((rows, 1, FEATURES)), tf.zeros((rows, 1, REMEMBERED, REMEMBERED))
    constants = (intent, remembered, scene.cells, tf.maximum(temperature, COLDEST), key)

    def step(t: Tensor, live: Any) -> tuple[Any, Tensor, Tensor]:
        notes, pen, under, drawn, left, constants = live
        intent, remembered, cells, heat, keys = constants
        thought, notes = network.hand.think(intent, remembered, notes, pen, under, drawn, t[None])
        draws = tf.cast(noise.uniform(keys, tf.range(3) + 3 * t), tf.float32)
        actions = tf.nn.log_softmax(network.hand.action(thought))[..., :END]
        action = tf.where(t > 0, _choice(actions, tf.sqrt(heat), draws[:, :1]), UP)
        cell = _choice(network.hand.cell(thought, pen, cells, action), heat, draws[:, 1:2])
        under = tf.gather(cells, cell, batch_dims=1)
        spot = _choice(network.hand.spot(thought, pen, cell, under, action), heat, draws[:, 2:])
        place = hand.place_at(cell, spot)
        start = tf.where(action[..., None] == UP, place, pen.start)
        pen = Pen(place - pen.place, tf.one_hot(action, 3), place, start)
        left += tf.reduce_logsumexp(actions[:, 0], axis=1)
        live = (notes, pen, under, drawn + hand.stroke(pen), left, constants)
        return live, place[:, 0], tf.where((left < 0) & (t > 0), END, action[:, 0])

    first = (notes, pen, under, drawn, patience(key, temperature), constants)
    places, actions = run(step, first, sound, growing=notes)
    # An action brings the pen to a point. A state is what the pen does after one.
    onward = tf.pad(actions[:, 1:], [(0, 0), (0, 1)], constant_values=END)
    return places - GRID / 2, tf.where(actions == END, END, tf.where(onward == DOWN, DOWN, UP))


def _choice(logits: Tensor, heat: Tensor, draw: Tensor) -> Tensor:
    """One of (rows, 1, choices) for each uniform `draw` (rows, 1)."""
    chances = tf.cumsum(tf.nn.softmax(logits[:, 0] / heat), axis=1)
    chosen = tf.searchsorted(chances, draw * chances[:, -1:])
    return tf.minimum(chosen, logits.shape[-1] - 1)
