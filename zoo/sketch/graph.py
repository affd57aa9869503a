"""The graph of a network that reads strokes in order."""

import tensorflow as tf

from zoo.memory.channel import Tensor
from zoo.program.graph import Tensors
from zoo.sketch import sampling
from zoo.sketch.network import SketchNetwork
from zoo.sketch.points import PointsGraph


class StrokeGraph(PointsGraph):
    def __init__(self, network: SketchNetwork, labels: list[str]) -> None:
        super().__init__(labels)
        self.network = network

    def batch(self, points: Tensor, length: Tensor) -> tuple[Tensors, Tensor]:
        # Rounded finely first, so that an exact half falls the same way at every scale.
        points = tf.round(tf.round(points * 1e6) / 1e6)
        batch = {"points": tf.cast(points, tf.float32), "length": length}
        return batch, tf.cast(tf.concat(self.network.frame(batch), axis=1), tf.float64)

    def sample(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        return sampling.sample(self.network, *inputs)

    def log_likelihoods(self, probes: Tensors, z: Tensor, age: Tensor, given: Tensors) -> Tensor:
        label, traces = self.label(given["context"])[0], tf.shape(z)[0]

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
