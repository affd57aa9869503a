"""The word model in the SavedModel: words in order, a study time and a person."""

import tensorflow as tf

from zoo.memory.channel import Tensor
from zoo.program.graph import Tensors, between, column, first_error, noise, unless
from zoo.text.graph import WordsGraph
from zoo.text.slots import recalling, recognising
from zoo.text.slots.limits import ABILITY, SECONDS
from zoo.text.slots.network import WordNetwork
from zoo.text.words import MAX_WORDS

# Traces are probed in blocks of at most this many, and of this many slots.
BLOCK_TRACES, BLOCK_SLOTS = 32, 512


class SlotGraph(WordsGraph):
    cues = {"seconds": column(tf.float32), "ability": column(tf.float32)}
    options = {**WordsGraph.options, **cues}
    prior_draws = 0

    def __init__(self, network: WordNetwork, vocabulary: list[str]) -> None:
        super().__init__(vocabulary)
        self.network, self.among = network, recalling.Mentionable.of(network)

    def parse(self, inputs: Tensors) -> tuple[Tensors, Tensor]:
        numbers, error = self.numbered(inputs["words"])
        # Unknown words leave no gap.
        known = tf.reduce_sum(tf.cast(numbers >= 0, tf.int32), axis=1)
        slots = tf.reduce_max(tf.pad(known, [(0, 1)], constant_values=1))
        order = tf.math.top_k(tf.cast(numbers >= 0, tf.int32), slots).indices
        words = tf.gather(numbers, order, batch_dims=1)
        batch = {"words": tf.maximum(words, 0), "counts": tf.cast(words >= 0, tf.float32)}
        if "seconds" in inputs:  # A probe has neither.
            batch |= {"seconds": inputs["seconds"], "ability": _ability(inputs)}
            error = first_error(error, _check_cues(inputs))
        return batch | {"length": known}, error

    def recall(
        self, z: Tensor, age: Tensor, inputs: Tensors, key: Tensor
    ) -> tuple[Tensors, Tensor]:
        error = first_error(
            self.check_options(inputs),
            _check_cues(inputs),
            unless(inputs["length"] <= tf.shape(z)[1], "z must have a slot for each word."),
        )
        sound = error == ""
        length, n = (tf.where(sound, inputs[name], 0) for name in ("length", "n"))
        group, person = (tf.where(sound, x, 0.0) for x in (inputs["ability"], _ability(inputs)))
        seconds, options = (
            tf.where(sound, inputs["seconds"], 1.0),
            (inputs["sample"], inputs["certainty"]),
        )
        asked = recalling.Asked(length, seconds, group, person, n, *options)
        words = recalling.recall(self.network, self.among, _safe(z), self._beta(age), asked, key)
        return {"recalled": self.spelt(tf.where(words < 0, self.size, words))}, error

    def check(self, given: Tensors) -> Tensor:
        return between("length", given["length"], 1, MAX_WORDS)

    def log_likelihoods(self, probes: Tensors, z: Tensor, age: Tensor, given: Tensors) -> Tensor:
        """The traces are all of one list."""
        z, beta = _safe(z)[:, : tf.maximum(given["length"][0], 1)], self._beta(age)
        size = tf.clip_by_value(BLOCK_SLOTS // tf.shape(z)[1], 1, BLOCK_TRACES)

        def block(start: Tensor, found: Tensor) -> tuple[Tensor, Tensor]:
            some = slice(start, start + size)
            signs = recognising.matches(self.network, z[some], beta[some], probes["words"])
            nats = recognising.evidence(self.network, signs, probes["words"])
            return start + size, tf.concat([found, tf.reduce_sum(nats * probes["counts"], 2)], 0)

        _, nats = tf.while_loop(
            lambda start, _: start < tf.shape(z)[0],
            block,
            (tf.constant(0), tf.zeros((0, tf.shape(probes["words"])[0]))),
            shape_invariants=(tf.TensorShape([]), tf.TensorShape([None, None])),
            parallel_iterations=2,
        )
        return tf.transpose(nats)

    def _beta(self, age: Tensor) -> Tensor:
        return self.network.beta(tf.where(tf.math.is_finite(age), age, 0.0))


def _check_cues(inputs: Tensors) -> Tensor:
    ranges = {"seconds": SECONDS, "ability": ABILITY}
    return first_error(*(between(name, inputs[name], *ends) for name, ends in ranges.items()))


def _ability(inputs: Tensors) -> Tensor:
    """The group's, and this person's own, which is a standard normal draw from the seed alone."""
    return inputs["ability"] + noise.normal(noise.stream(inputs["seed"], "person"), 1)[:, 0]


def _safe(z: Tensor) -> Tensor:
    """A bad row must raise nothing, so it has finite numbers, and there is at least one slot."""
    z = tf.clip_by_value(tf.where(tf.math.is_finite(z), z, 0.0), -1e6, 1e6)
    return tf.pad(z, [(0, 0), (0, tf.maximum(1 - tf.shape(z)[1], 0)), (0, 0)])
