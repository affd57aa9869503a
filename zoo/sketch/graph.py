"""Points in and points out inside the SavedModel, in the client's own frame.

A drawing is rows of x, y and pen: 0 to draw on, and 1 to lift. A stimulus states its length, since
TF Serving pads a batch with whatever number comes first in it. A recall's padding has a pen of -1.
"""

from collections.abc import Mapping
from typing import Any

import tensorflow as tf

from zoo.channel import Tensor
from zoo.graph import Graph, Tensors, between, column, first_error, unless
from zoo.sketch.drawings import GRID, MAX_POINTS, MAX_TEMPERATURE
from zoo.sketch.mixture import DOWN, END
from zoo.sketch.network import SketchNetwork
from zoo.sketch.sampling import STEPS, sample
from zoo.sketch.stimuli import LARGEST, SMALLEST


class SketchGraph(Graph):
    stimulus = {"points": column(tf.float64, None, 3), "length": column(tf.int32)}
    cues = {"context": column(tf.string)}
    given = {"frame": column(tf.float64, 3), **cues}
    options = {"temperature": column(tf.float32)}

    def __init__(self, network: SketchNetwork, labels: list[str]) -> None:
        self.network, self.labels = network, tf.constant(["", *labels])

    def parse(self, inputs: Tensors) -> tuple[Tensors, Tensor]:
        points, length = tf.pad(inputs["points"], [(0, 0), (0, 1), (0, 0)]), inputs["length"]
        places, pen, steps = points[..., :2], points[..., 2], tf.range(tf.shape(points)[1])
        inside = steps < length[:, None]
        pens = tf.reduce_all((pen == 0) | (pen == 1) | ~inside, axis=1)
        pen = tf.where(steps == length[:, None] - 1, tf.ones_like(pen), pen)
        places = tf.where(inside[..., None], places, places[:, :1])
        low = tf.reduce_min(places, axis=1)
        size = tf.reduce_max(places - low[:, None], axis=(1, 2))
        context = inputs.get("context", tf.fill(tf.shape(length), ""))
        label, unknown = self._label(context)
        error = first_error(
            unless(pens, "The pen must be 0 or 1."),
            unless(length > 0, "The drawing is empty."),
            unless(length <= steps[-1], "length must be at most the number of points."),
            unless(length <= MAX_POINTS, f"Simplify the drawing to {MAX_POINTS} points or fewer."),
            unless(tf.reduce_all(tf.abs(places) < LARGEST, (1, 2)), "Points must be finite."),
            unless(size > SMALLEST, "The drawing is a single dot, so it has no size."),
            unknown,
        )
        sound = error == ""
        length = tf.where(sound, length, 1)
        # Rounded finely first, so that an exact half falls the same way at every scale.
        grid = tf.round(tf.round((places - low[:, None]) / size[:, None, None] * GRID * 1e6) / 1e6)
        points = tf.where(
            (inside & sound[:, None])[..., None], tf.concat([grid, pen[..., None]], 2), 0
        )
        longest = tf.reduce_max(tf.pad(length, [(0, 1)], constant_values=1))
        batch = {"points": tf.cast(points[:, :longest], tf.float32), "length": length}
        frame = tf.cast(tf.concat(self.network.frame(batch), axis=1), tf.float64)
        frame = frame * size[:, None] / GRID + tf.pad(low, [(0, 0), (0, 1)])
        return batch | {"label": label, "frame": frame, "context": context}, error

    def recall(
        self, z: Tensor, age: Tensor, inputs: Tensors, key: Tensor
    ) -> tuple[Tensors, Tensor]:
        frame, temperature = inputs["frame"], inputs["temperature"]
        label, unknown = self._label(inputs["context"])
        framed = tf.reduce_all(tf.math.is_finite(frame), axis=1) & (frame[:, 2] > 0)
        error = first_error(
            unknown,
            unless(framed, "frame must be a finite x, y and positive unit."),
            between("temperature", temperature, 0, MAX_TEMPERATURE),
        )
        sound = (error == "") & tf.reduce_all(tf.math.is_finite(z), axis=1)
        places, states = sample(self.network, z, age, label, temperature[:, None], key, sound)

        drawn = states[:, :-1] != END
        lifts = tf.cast((states[:, :-1] != DOWN) | (states[:, 1:] == END), tf.float64)
        lifts = tf.where(tf.range(tf.shape(lifts)[1]) == MAX_POINTS - 1, tf.ones_like(lifts), lifts)
        places = tf.cast(tf.round(places[:, :-1] * STEPS), tf.float64) / STEPS
        places = places * frame[:, None, 2:] + frame[:, None, :2]
        points = tf.concat([places, lifts[..., None]], axis=2)
        recalled = tf.where(drawn[..., None], points, tf.constant([0, 0, -1], tf.float64))
        return {"recalled": recalled, "finished": states[:, -1] == END}, error

    def log_likelihoods(self, probes: Tensors, z: Tensor, age: Tensor, given: Tensors) -> Tensor:
        label, traces = self._label(given["context"])[0], tf.shape(z)[0]

        def one_probe(probe: tuple[Tensor, Tensor]) -> Tensor:
            points, length = probe
            batch = {
                "points": tf.repeat(points[None, :length], traces, axis=0),
                "length": tf.fill([traces], length),
                "label_at_recall": label,
            }
            return -self.network.distortion(batch, z, age)

        rows = (probes["points"], probes["length"])
        return tf.map_fn(one_probe, rows, parallel_iterations=1, fn_output_signature=tf.float32)

    def check(self, given: Tensors) -> Tensor:
        return self._label(given["context"])[1]

    def _label(self, context: Tensor) -> tuple[Tensor, Tensor]:
        matches = tf.strings.lower(context)[:, None] == self.labels
        error = unless(tf.reduce_any(matches, axis=1), "context must be a known label, or empty.")
        return tf.argmax(matches, axis=1, output_type=tf.int32), error


def create(network: SketchNetwork, preprocessing: Mapping[str, Any]) -> SketchGraph:
    return SketchGraph(network, preprocessing["labels"] if network.aligned else [])
