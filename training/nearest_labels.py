"""Remake zoo/sketch/nearest.csv.xz, the labels that are nearest in meaning to common words.

    pip install pandas sentence-transformers
    python training/nearest_labels.py NORMS_FOLDER

It takes about eight minutes on one core. The encoder is Sentence Transformers' all-mpnet-base-v2
(Apache-2.0). The folder holds three sets of norms, and the table keeps none of their numbers:

- concreteness: Brysbaert, Warriner & Kuperman (2014), Behavior Research Methods 46:904.
- frequency (SUBTLEX-US): Brysbaert & New (2009), Behavior Research Methods 41:977.
- free association: Nelson, McEvoy & Schreiber (2004), Behavior Research Methods 36:402.
"""

import argparse
import importlib
import json
from pathlib import Path

import numpy as np
import pandas as pd

ZOO = Path(__file__).parents[1] / "zoo"
ENCODER = "sentence-transformers/all-mpnet-base-v2"
# The second picks a word's visible sense: a boot is then a shoe.
PHRASINGS = ("{}", "a picture of a {}")
# The weight of people's associations.
ASSOCIATED = 0.3
# A goatee is no kind of goat, though the encoder finds them alike. A sailboat is a kind of boat.
SAME_START, SAME_END = 0.06, 0.06
# How far above the mean of all pairs a label must score. Below it, most are far-fetched.
NEAR = 0.335
MOST = 5


def vocabulary(norms: Path) -> tuple[list[str], list[str]]:
    """Words for what could be drawn, and other common words, which are listed as near nothing."""
    rated = _read(norms, "concreteness_brysbaert_2014").query("proportion_known >= 0.85")
    counts = _read(norms, "subtlex_us_2009")
    often = counts.groupby(counts["word"].str.lower())["per_million"].sum()
    words, concrete = rated["word"].str.lower().str.replace("-", " "), rated["concreteness"]
    # Phrases have no frequency, so they count as rare.
    frequency = words.map(often).fillna(0)
    drawn = (concrete >= 4.6) | ((concrete >= 3.5) & (frequency >= 0.2))
    drawn |= (concrete >= 3) & (frequency >= 5)
    return sorted({*words[drawn]}), sorted({*words[frequency >= 0.5]} - {*words[drawn]})


def similarity(words: list[str], labels: list[str]) -> np.ndarray:
    """(words, labels) cosines, less each label's mean, since some labels are near everything."""
    encoder = importlib.import_module("sentence_transformers").SentenceTransformer(ENCODER)
    cosines = []
    for phrasing in PHRASINGS:
        phrases = [phrasing.format(word) for word in words + labels]
        vectors = encoder.encode(phrases, batch_size=256, normalize_embeddings=True)
        cosines.append(vectors[: len(words)] @ vectors[len(words) :].T)
    return np.mean(cosines, axis=0) - np.mean(cosines, axis=(0, 1))


def association(norms: Path, words: list[str], labels: list[str]) -> np.ndarray:
    """(words, labels): the share of people who answer the word with the label.

    The other way counts for less: most people answer "canoe" with "boat", but it is an odd boat.
    """
    pairs = _read(norms, "usf_nelson_2004")
    cues, targets = pairs["cue"].str.lower(), pairs["target"].str.lower()
    shares = pd.crosstab(cues, targets, pairs["fsg"], aggfunc="max")
    both = shares, shares.T / 4
    ways = [way.reindex(index=words, columns=labels).fillna(0) for way in both]
    return np.max(ways, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the table of nearest labels.")
    parser.add_argument("norms", type=Path, help="The folder of word norms.")
    norms = parser.parse_args().norms
    config = json.loads((ZOO / "pretrained/sketch/config.json").read_text(encoding="utf-8"))
    labels, (words, others) = config["preprocessing"]["labels"], vocabulary(norms)

    scores = similarity(words, labels) + ASSOCIATED * np.sqrt(association(norms, words, labels))
    scores -= SAME_START * np.array([[w[:3] == label[:3] for label in labels] for w in words])
    scores += SAME_END * np.array([[label.endswith(w) for label in labels] for w in words])
    table = dict.fromkeys(others, "")
    for word, row in zip(words, scores, strict=True):
        table[word] = "|".join(labels[i] for i in np.argsort(-row)[:MOST] if row[i] >= NEAR)
    rows = pd.DataFrame(sorted(table.items()), columns=["word", "labels"])
    rows.to_csv(ZOO / "sketch/nearest.csv.xz", index=False, lineterminator="\n")


def _read(norms: Path, name: str) -> pd.DataFrame:
    # "null" and "none" are words.
    return pd.read_csv(norms / f"{name}.csv.xz", keep_default_na=False, na_values=[""])


if __name__ == "__main__":
    main()
