"""Text recall through each interface, beside the paper's network at the same vocabulary."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

import zoo
from benchmarks import timing
from zoo import fitting
from zoo.cli import printing
from zoo.text import presets

MANY, LENGTH = 1000, 15


def main() -> None:
    """Time 1 and 1,000 lists of random words."""
    model, paper = zoo.load("text"), presets.PRESETS["paper"]
    vocabulary = np.array(model.config.preprocessing["vocabulary"])
    numbers = np.random.default_rng(0).integers(len(vocabulary), size=(MANY, LENGTH), dtype="int32")
    lists = vocabulary[numbers].tolist()
    vae = fitting.build(
        "text", paper.architecture, model.config.preprocessing, paper.beta_range, 0.0
    )

    def paper_recall(words: Any) -> Any:
        mean, scale = vae.fresh({"words": words, "counts": tf.ones(words.shape)})
        z = mean + scale * tf.random.normal(mean.shape)
        return tf.math.top_k(vae.network.logits(z, None, None), LENGTH)

    peer, rows = tf.function(paper_recall), []
    for some in (lists[:1], lists):
        lines = [" ".join(words) for words in some]
        calls = {
            "paper's network, bare tensors": partial(peer, tf.constant(numbers[: len(some)])),
            "SavedModel, words to words": timing.bare(model, words=lines),
            "recall_many, sample=True": partial(model.recall_many, some, sample=True),
        }
        rows += timing.beside_peer(calls, model, some)
    printing.table("Warm calls", rows)
    timing.print_replays(model, lists)
    with tempfile.TemporaryDirectory() as scratch:
        listed = Path(scratch, "lists.txt")
        listed.write_text("\n".join(lines), encoding="utf-8")
        timing.print_cold("text", lists[0], listed)


if __name__ == "__main__":
    main()
