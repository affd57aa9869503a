"""Recognition: a probe is compared with every slot, and with what the slots bring to mind."""

import math

import tensorflow as tf

from zoo.memory.channel import Tensor
from zoo.text.slots import reading
from zoo.text.slots.network import PLACE, WordNetwork, kept
from zoo.text.slots.reading import table
from zoo.text.slots.topics import PLACES


def matches(network: WordNetwork, z: Tensor, beta: Tensor, probes: Tensor) -> Tensor:
    """Three signs that some words are in each trace (rows, slots, latents), as (3, rows, *probes).

    They are the strength of the slots that may hold it, the root of its activation, and noise.
    """
    found = reading.read(network, z, beta, tf.ones(tf.shape(z)[:2], tf.bool))
    topics, places = network.code_of(found.words)
    heights = tf.gather(found.heights, places, batch_dims=2)
    strengths = found.chances * tf.square(tf.nn.relu(heights) / PLACE)
    held = (reading.flat(found.words), reading.flat(strengths))
    sums = [reading.summed(*x, network.size) for x in (held, reading.suggested(network, found))]
    # The trace's own noise is in its finest detail. sin(π z) keeps that, and nothing of the words.
    # A person's noise is the same in every list, so each slot's is turned by its topic.
    fine = z[..., network.topic : network.topic + PLACES] / kept(beta)[:, 1, None, None]
    fine = tf.gather(fine, (tf.range(PLACES) + topics[..., :1]) % PLACES, batch_dims=2)
    slots = tf.cast(tf.shape(z)[1], tf.float32)
    noise = tf.reduce_sum(tf.sin(math.pi * fine), axis=1) * tf.sqrt(2 / slots)
    roots = [tf.sqrt(tf.gather(each, probes, axis=1)) for each in sums]
    return tf.stack([*roots, tf.gather(noise, network.code_of(probes)[1], axis=1)])


def evidence(network: WordNetwork, signs: Tensor, probes: Tensor) -> Tensor:
    """In nats, from `matches`. People's default criterion is at 0."""
    of = {name: table(weight) for name, weight in network.read_out.of.items()}
    distinct, familiar = (
        tf.gather(table(x), probes) for x in (network.distinctness, network.familiarity)
    )
    studied, suggested, noise = tf.unstack(signs, 3)
    total = of["studied"] * tf.exp(distinct) * studied + of["suggested"] * suggested
    return of["nats"] * (total + noise + familiar + of["offset"])
