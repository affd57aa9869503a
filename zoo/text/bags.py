"""Tensor operations on bags of words, held as `words` (rows, longest) and their `counts`."""

import numpy as np
from keras import ops

from zoo.memory.channel import Tensor

EXAMPLE = {"words": np.zeros((1, 1), "int32"), "counts": np.ones((1, 1), "float32")}


def surprise(logits: Tensor, words: Tensor, counts: Tensor) -> Tensor:
    """-log p of each bag, whose words are independent draws from one softmax."""
    # TFP's Multinomial would add the log of the number of orderings, which perplexity leaves out.
    return -ops.sum(spread(words, counts, logits.shape[1]) * ops.log_softmax(logits), axis=1)


def spread(columns: Tensor, values: Tensor, width: int) -> Tensor:
    """A dense (rows, width) matrix that sums each row's values into its columns."""
    places, size = ops.ravel(_flat(columns, width)), ops.shape(columns)[0] * width
    return ops.reshape(ops.segment_sum(ops.ravel(values), places, size), (-1, width))


def pick(matrix: Tensor, columns: Tensor) -> Tensor:
    """Each row's entries at its columns, as `take_along_axis` gives them but far faster."""
    return ops.take(ops.ravel(matrix), _flat(columns, matrix.shape[1]), axis=0)


def _flat(columns: Tensor, width: int) -> Tensor:
    return columns + ops.arange(ops.shape(columns)[0])[:, None] * width
