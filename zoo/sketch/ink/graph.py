"""The ink network inside the SavedModel. Its inputs and outputs are those of any sketch model."""

import tensorflow as tf

from zoo.memory.channel import Tensor
from zoo.program.graph import Tensors
from zoo.sketch.drawings import GRID, MAX_INK_POINTS
from zoo.sketch.ink import sampling
from zoo.sketch.ink.network import PIXEL, InkNetwork, picture
from zoo.sketch.ink.sight import REMEMBERED, SEEN
from zoo.sketch.network import SPAN
from zoo.sketch.points import PointsGraph


class InkGraph(PointsGraph):
    most_points = MAX_INK_POINTS

    def __init__(self, network: InkNetwork, labels: list[str]) -> None:
        super().__init__(labels)
        self.network = network

    def sample(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        return sampling.sample(self.network, *inputs)

    def batch(self, points: Tensor, length: Tensor) -> tuple[Tensors, Tensor]:
        batch = {"points": tf.cast(points, tf.float32), "length": length}
        centre = tf.reduce_max(points[..., :2], axis=1) / 2
        frame = tf.pad(centre, [(0, 0), (0, 1)], constant_values=GRID / SPAN)
        return batch | {"seen": _pictures(batch, SEEN)}, frame

    def log_likelihoods(self, probes: Tensors, z: Tensor, age: Tensor, given: Tensors) -> Tensor:
        logits = self.network.scene(z, age, self.label(given["context"])[0]).logits
        ink = _pictures(probes, REMEMBERED)
        ink, logits = (tf.reshape(x, (-1, REMEMBERED**2)) for x in (ink, logits))
        blank = tf.reduce_sum(tf.math.log_sigmoid(-logits), axis=1)
        return PIXEL * (tf.matmul(ink, logits, transpose_b=True) + blank)


def _pictures(batch: Tensors, side: int) -> Tensor:
    """A row at a time, so that time and memory do not grow with the longest."""
    return tf.map_fn(
        lambda row: picture(row[0][None, : row[1]], side)[0],
        (batch["points"], batch["length"]),
        parallel_iterations=1,
        fn_output_signature=tf.TensorSpec((side, side)),
    )
