"""The perplexity bound of Miao, Yu & Blunsom (2016), on the documents of a .feat file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from zoo.errors import ZooError
from zoo.inputs import files
from zoo.lab.reports import Report
from zoo.text import formats
from zoo.text.examples import Bags
from zoo.text.model import TextModel

BATCH = 256


def report(model: TextModel, path: Path, vocabulary: files.PathLike | None, seed: int) -> Report:
    """The bound on all the documents, as published figures have it, and on the unseen ones."""
    if not model.beta_range[0] <= 1 <= model.beta_range[1]:
        raise ZooError(f"Perplexity is bounded at β = 1, which is outside {model.name}'s range.")
    names, bags = formats.feat(path, vocabulary)
    numbers = {word: number for number, word in enumerate(model.vocabulary)}
    if unknown := {names[word] for bag in bags for word in bag} - numbers.keys():
        raise ZooError(
            f"{model.name} lacks {len(unknown):,} words of {path}, so has no perplexity on it."
        )
    nats, lengths = bounds(
        model.keras_model(),
        [{numbers[names[word]]: n for word, n in bag.items()} for bag in bags],
        seed,
    )
    seen = model.config.all_seen()
    new = np.array([formats.fingerprint(names, bag) not in seen for bag in bags])
    if not new.any():
        raise ZooError(f"Every document of {path} was in training or validation.")
    counts = np.array(list(model.vocabulary.values())) + 1
    log_p = dict(zip(model.vocabulary, np.log(counts / counts.sum()), strict=True))
    blank = np.array([-sum(n * log_p[names[word]] for word, n in bag.items()) for bag in bags])
    rows = [
        {"documents": label, "count": int(some.sum()), **perplexities(nats[some], lengths[some])}
        | {"word frequencies alone": perplexities(blank[some], lengths[some])["by corpus"]}
        for label, some in {"not seen in training": new, "all": np.ones_like(new)}.items()
    ]
    method = (
        f"exp((distortion + rate) / words) at β = 1, from one trace a document, with seed {seed}."
    )
    return Report(
        method,
        {model.name: model.config.weights},
        {model.name: rows[0]},
        {"Perplexity bound": rows},
    )


def bounds(vae: Any, bags: Sequence[Mapping[int, int]], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each document's negative ELBO in nats, and its number of words."""
    examples, rng, nats = Bags.of(bags), np.random.default_rng(seed), []
    for rows in np.array_split(np.arange(len(bags)), len(bags) // BATCH + 1):
        noise = rng.standard_normal((len(rows), vae.network.latents), "float32")
        beta = np.ones(len(rows), "float32")
        rate, distortion = vae.rate_and_distortion(examples.batch(rows, rng), beta, noise)
        nats.append(np.array(rate + distortion, float))
    return np.concatenate(nats), np.array([sum(bag.values()) for bag in bags])


def perplexities(nats: np.ndarray, lengths: np.ndarray) -> dict[str, float]:
    """Averaged over all the words, and over the documents."""
    return {
        "by corpus": float(np.exp(nats.sum() / lengths.sum())),
        "by document": float(np.exp(np.mean(nats / lengths))),
    }
