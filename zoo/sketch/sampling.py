"""Drawing from a trace, a step at a time for the whole batch, inside the SavedModel."""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

from zoo.memory.channel import Tensor
from zoo.program.graph import noise
from zoo.sketch.drawings import GRID, MAX_POINTS
from zoo.sketch.mixture import END, Mixture
from zoo.sketch.network import SPAN, SketchNetwork
from zoo.sketch.pen import Pen

# The pen lands on this many places in a frame's unit, which for the default network is Quick,
# Draw!'s grid. Otherwise the last digits, which vary with the batch, would grow at each step.
STEPS = GRID / SPAN
# From the step's number and the rows' state: their next state, place and choice.
Step = Callable[[Tensor, Any], tuple[Any, Tensor, Tensor]]


def sample(
    network: SketchNetwork,
    z: Tensor,
    age: Tensor,
    label: Tensor,
    temperature: Tensor,
    key: Tensor,
    sound: Tensor,
) -> tuple[Tensor, Tensor]:
    """Each row's places, in steps from the frame's origin, and pen states."""
    decoder, rows = network.decoder, tf.shape(z)[0]
    plan = network.plan(z, age, label)
    constants = (tf.range(rows), decoder.lstm.context(plan.context), plan.films, temperature, key)
    draws = decoder.mixtures + 2

    def step(t: Tensor, live: Any) -> tuple[Any, Tensor, Tensor]:
        pen, state, left, constants = live
        who, gates, films, heat, keys = constants
        now, window = Pen(*(field[:, None] for field in pen)), tf.gather(plan.window(t, 1), who)
        read = decoder.read(films, now, window)
        h, (*state, _) = decoder.lstm.cell(read[:, 0], [*state, gates])
        mixture = decoder.predict(films, now, window, read, h[:, None])
        uniform = noise.uniform(keys, tf.range(draws + 2) + t * (draws + 2))
        gumbel = tf.cast(-tf.math.log(-tf.math.log(uniform[:, 2:])), tf.float32)
        normal = tf.cast(tf.math.ndtri(uniform[:, :2]), tf.float32)
        offset, chosen, log_go = Mixture(*(x[:, 0] for x in mixture)).sample(gumbel, normal, heat)
        offset = tf.round(offset * STEPS) / STEPS
        left += log_go
        chosen = tf.where((left < 0) & (t > 0), END, chosen)
        pen = pen.moved(offset, chosen, t == 0)
        return (pen, list(state), left, constants), pen.place, chosen

    first = (Pen.at_rest(rows), plan.state, patience(key, temperature), constants)
    places, states = run(step, first, sound)
    return tf.round(places * STEPS), states


def patience(key: Tensor, temperature: Tensor) -> Tensor:
    """In nats, how unlikely each drawing may become to have come so far, before it ends.

    A low temperature pulls this one draw toward a half. Cooling each step's small chance of ending
    would make a drawing endless.
    """
    draw = noise.uniform(key, [-1])
    odds = tf.cast(tf.math.log(draw / (1 - draw)), tf.float32) * temperature
    return tf.nn.softplus(odds[:, 0])


def run(
    step: Step, first: Any, sound: Tensor, growing: Sequence[Tensor] = ()
) -> tuple[Tensor, Tensor]:
    """The sound rows' places and choices, until all have chosen END or are one past the limit.

    A row that has ended leaves the batch, so one long drawing does not slow the rest. `growing`
    are the parts of the `first` state whose second axis lengthens at each step.
    """
    rows = tf.shape(sound)[0]

    def among(kept: Tensor, tensors: Any) -> Any:
        places = tf.where(kept)[:, 0]
        return tf.nest.map_structure(lambda x: tf.gather(x, places), tensors)

    def logged(t: Tensor, live: Any, log: Any) -> tuple[Tensor, Any, Any]:
        who, (state, place, chosen) = live[0], step(t, live[1])
        entry = tf.concat([place, tf.cast(chosen - END, tf.float32)[:, None]], axis=1)
        log = log.write(t, tf.scatter_nd(who[:, None], entry, [rows, 3]))
        live, going = (who, state), chosen != END
        return t + 1, tf.cond(tf.reduce_all(going), lambda: live, lambda: among(going, live)), log

    def shape(x: Tensor) -> tf.TensorShape:
        free = 1 + any(x is each for each in growing)
        return tf.TensorShape([None] * free + x.shape[free:].as_list())

    live = (tf.range(rows), first)
    log = tf.TensorArray(tf.float32, 0, dynamic_size=True, element_shape=(None, 3))
    _, _, log = tf.while_loop(
        lambda t, live, _: (t == 0) | ((t <= MAX_POINTS) & (tf.size(live[0]) > 0)),
        logged,
        (tf.constant(0), among(sound, live), log),
        shape_invariants=(
            tf.TensorShape([]),
            tf.nest.map_structure(shape, live),
            tf.TensorShape(None),
        ),
        parallel_iterations=1,
    )
    moves = tf.transpose(log.stack(), [1, 0, 2])
    return moves[..., :2], tf.cast(moves[..., 2], tf.int32) + END
