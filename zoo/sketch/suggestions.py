"""What someone may have meant by a word that is not a label.

Meanings come from nearest.csv.xz, which training/nearest_labels.py makes and credits.
"""

import csv
import difflib
import functools
import lzma
import re
from collections.abc import Sequence
from pathlib import Path

MOST = 3
# How like a label's spelling a text must be, as a variant ("mustache") or as a typo: in a phrase,
# in a word, and in a word of three letters.
VARIANT, PHRASE, TYPO, SHORT = 0.91, 0.8, 0.75, 0.66
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("feet", "foot"))


def nearest(text: str, labels: Sequence[str]) -> list[str]:
    """Up to three of `labels`, nearest first, for a plain label. There are none if none is near.

    A word of English goes by its meaning, so that "heart" does not suggest "beard". Any other is a
    typo, or else a phrase that goes by its words, from the last.
    """
    text = re.sub(r"^(an?|the) ", "", text.replace("-", " "))
    forms = [text, *(text.removesuffix(a) + b for a, b in _PLURALS if text.endswith(a))]
    same = {_letters(form) for form in [*forms, f"{text}s"]}
    found = [label for label in labels if _letters(label) in same]
    found += _spelled_like(text, labels, VARIANT)
    meant = next((_meanings()[form] for form in forms if form in _meanings()), None)
    found += [label for label in meant or () if label in labels]
    if len(text) > 2 and text != "the":
        found += [label for label in labels if f" {text} " in f" {label} "]
    if not found and meant is None:
        words = text.split()[-MOST:]
        found = [label for label in labels if sorted(label) == sorted(text)]
        least = PHRASE if len(words) > 1 else SHORT if len(text) == 3 else TYPO
        found += _spelled_like(text, labels, least)
        if not found and len(words) > 1:
            found = [label for word in reversed(words) for label in nearest(word, labels)[:1]]
    return list(dict.fromkeys(found))[:MOST]


def _spelled_like(text: str, labels: Sequence[str], least: float) -> list[str]:
    """The labels whose spelling is closest, if that is close enough."""
    typed = _letters(text)[:100]
    alike = {x: difflib.SequenceMatcher(None, _letters(x), typed).ratio() for x in labels}
    return [label for label in labels if least <= alike[label] == max(alike.values())]


def _letters(label: str) -> str:
    return re.sub(r"^the |[ -]", "", label)


@functools.cache
def _meanings() -> dict[str, list[str]]:
    """Common words, each with the Quick, Draw! labels that are near it, if any are."""
    with lzma.open(Path(__file__).with_name("nearest.csv.xz"), "rt", encoding="utf-8") as file:
        return {row["word"]: row["labels"].split("|") for row in csv.DictReader(file)}
