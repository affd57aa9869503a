"""The paper's synthetic corpus, from Latent Dirichlet Allocation."""

import numpy as np

from zoo.inputs import checks
from zoo.memory import seeds


def lda_corpus(
    documents: int = 20_000,
    *,
    words: int = 1000,
    topics: int = 10,
    word_concentration: float = 0.1,
    topic_concentration: float = 0.1,
    length: int = 40,
    seed: int | None = 0,
) -> list[str]:
    """Documents of the made-up words w0, w1, ..., ready for `zoo.train("text", ...)`.

    The defaults are the paper's. It gives no `length`, so that is its Wikipedia excerpts'.
    """
    for name, count in {
        "documents": documents,
        "words": words,
        "topics": topics,
        "length": length,
    }.items():
        checks.whole(name, count, 1)
    rng = np.random.default_rng(seeds.one(seed))
    meanings = rng.dirichlet(
        [checks.positive("word_concentration", word_concentration)] * words, topics
    )
    mixtures = rng.dirichlet(
        [checks.positive("topic_concentration", topic_concentration)] * topics, documents
    )
    names = np.array([f"w{number}" for number in range(words)])
    return [" ".join(rng.choice(names, length, p=mixture @ meanings)) for mixture in mixtures]
