"""Points in and points out inside the SavedModel, in the client's own frame.

A drawing is rows of x, y and pen: 0 to draw on, and 1 to lift. A stimulus states its length, since
TF Serving pads a batch with whatever number comes first in it. A recall's padding has a pen of -1.
"""

import tensorflow as tf

from zoo.memory.channel import Tensor
from zoo.program.graph import Graph, Tensors, between, column, first_error, unless
from zoo.sketch.drawings import GRID, MAX_POINTS, MAX_TEMPERATURE
from zoo.sketch.mixture import DOWN, END
from zoo.sketch.sampling import STEPS
from zoo.sketch.stimuli import LARGEST, SMALLEST


class PointsGraph(Graph):
    """What the graphs of all sketch networks share."""

    stimulus = {"points": column(tf.float64, None, 3), "length": column(tf.int32)}
    cues = {"context": column(tf.string)}
    given = {"frame": column(tf.float64, 3), **cues}
    options = {"temperature": column(tf.float32)}
    most_points = MAX_POINTS

    def __init__(self, labels: list[str]) -> None:
        self.labels = tf.constant(["", *labels])

    def batch(self, points: Tensor, length: Tensor) -> tuple[Tensors, Tensor]:
        """From float64 points scaled to the grid: the network's batch, and its frame there."""
        raise NotImplementedError

    def sample(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The network's own `sampling.sample`."""
        raise NotImplementedError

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
        (label, unknown), most = self.label(context), self.most_points
        error = first_error(
            unless(pens, "The pen must be 0 or 1."),
            unless(length > 0, "The drawing is empty."),
            unless(length <= steps[-1], "length must be at most the number of points."),
            unless(length <= most, f"Simplify the drawing to {most} points or fewer."),
            unless(tf.reduce_all(tf.abs(places) < LARGEST, (1, 2)), "Points must be finite."),
            unless(size > SMALLEST, "The drawing is a single dot, so it has no size."),
            unknown,
        )
        sound = error == ""
        length = tf.where(sound, length, 1)
        grid = (places - low[:, None]) / size[:, None, None] * GRID
        points = tf.where(
            (inside & sound[:, None])[..., None], tf.concat([grid, pen[..., None]], 2), 0
        )
        longest = tf.reduce_max(tf.pad(length, [(0, 1)], constant_values=1))
        batch, frame = self.batch(points[:, :longest], length)
        frame = frame * size[:, None] / GRID + tf.pad(low, [(0, 0), (0, 1)])
        return batch | {"label": label, "frame": frame, "context": context}, error

    def recall(
        self, z: Tensor, age: Tensor, inputs: Tensors, key: Tensor
    ) -> tuple[Tensors, Tensor]:
        frame, temperature = inputs["frame"], inputs["temperature"]
        label, unknown = self.label(inputs["context"])
        framed = tf.reduce_all(tf.math.is_finite(frame), axis=1) & (frame[:, 2] > 0)
        error = first_error(
            unknown,
            unless(framed, "frame must be a finite x, y and positive unit."),
            between("temperature", temperature, 0, MAX_TEMPERATURE),
        )
        sound = (error == "") & tf.reduce_all(tf.math.is_finite(z), axis=1)
        places, states = self.sample(z, age, label, temperature[:, None], key, sound)

        drawn = states[:, :-1] != END
        lifts = tf.cast((states[:, :-1] != DOWN) | (states[:, 1:] == END), tf.float64)
        lifts = tf.where(tf.range(tf.shape(lifts)[1]) == MAX_POINTS - 1, tf.ones_like(lifts), lifts)
        places = tf.cast(places[:, :-1], tf.float64) / STEPS
        places = places * frame[:, None, 2:] + frame[:, None, :2]
        points = tf.concat([places, lifts[..., None]], axis=2)
        recalled = tf.where(drawn[..., None], points, tf.constant([0, 0, -1], tf.float64))
        return {"recalled": recalled, "finished": states[:, -1] == END}, error

    def check(self, given: Tensors) -> Tensor:
        return self.label(given["context"])[1]

    def label(self, context: Tensor) -> tuple[Tensor, Tensor]:
        matches = tf.strings.lower(context)[:, None] == self.labels
        error = unless(tf.reduce_any(matches, axis=1), "context must be a known label, or empty.")
        return tf.argmax(matches, axis=1, output_type=tf.int32), error
