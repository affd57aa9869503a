"""Random numbers inside the SavedModel: a pure function of the row's seed, not of its batch."""

import math
import zlib

from zoo.channel import Tensor
from zoo.runtime import import_tensorflow

tf = import_tensorflow()

_GOLDEN = 0x9E3779B97F4A7C15


def stream(seed: Tensor, operation: str, *betas: Tensor) -> Tensor:
    """A key for each row. Another operation or β gives independent noise under the same seed."""
    key = _mix(tf.cast(seed, tf.uint64))
    key = _mix(key ^ _uint(zlib.crc32(operation.encode())))
    for beta in betas:
        key = _mix(key ^ tf.cast(tf.bitcast(beta, tf.uint32), tf.uint64))
    return key


def uniform(key: Tensor, columns: Tensor) -> Tensor:
    """Float64 draws in (0, 1), (rows, len(columns)): SplitMix64's outputs at those places."""
    words = _mix(key[:, None] + tf.cast(columns, tf.uint64) * _uint(_GOLDEN))
    return (tf.cast(tf.bitcast(_shift(words, 12), tf.int64), tf.float64) + 0.5) * 2.0**-52


def normal(key: Tensor, count: int) -> Tensor:
    """Standard normal draws, (rows, count), by Box-Muller.

    Float32 log and cos round differently in the vector and scalar parts of a batch; float64 hides
    that.
    """
    u, v = tf.split(uniform(key, tf.range(count + count % 2)), 2, axis=1)
    radius, angle = tf.sqrt(-2 * tf.math.log(u)), 2 * math.pi * v
    pairs = tf.concat([radius * tf.cos(angle), radius * tf.sin(angle)], axis=1)
    return tf.cast(pairs[:, :count], tf.float32)


def _mix(x: Tensor) -> Tensor:
    x += _uint(_GOLDEN)
    x = (x ^ _shift(x, 30)) * _uint(0xBF58476D1CE4E5B9)
    x = (x ^ _shift(x, 27)) * _uint(0x94D049BB133111EB)
    return x ^ _shift(x, 31)


def _shift(x: Tensor, places: int) -> Tensor:
    return tf.bitwise.right_shift(x, _uint(places))


def _uint(value: int) -> Tensor:
    return tf.constant(value, tf.uint64)
