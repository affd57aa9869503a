"""What counts as a word. Case, punctuation and Unicode form never matter."""

import unicodedata
from collections.abc import Container, Mapping
from typing import Any

import regex

from zoo.errors import ZooError

JOINER = "_"
MAX_WORDS = 1000
# The most words in an excerpt of running text. A model that learned from those can hold no more.
LONGEST = 32
TOO_LONG = (
    f"This model learned from lists of up to {LONGEST} words, and cannot hold more. Split it."
)
NONE_KNOWN = "The model knows none of these words."

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
# Apostrophes and invisible characters, such as a soft hyphen, sit inside a word.
_INSIDE = regex.compile(r"['’ʼ`\p{Cf}]")
# One slash between letters, as in "and/or", is within an item.
BETWEEN_ITEMS = regex.compile(r"[,;\n\t|、，；]|\s/|/\s|(?<=/[^/,;]{1,40})/|/(?=[^/,;]{1,40}/)")
_BETWEEN_WORDS = regex.compile(r"[^\p{L}\p{M}\p{N}\p{Cf}'’ʼ`_\-‐‑]+|--+")


def longest(preprocessing: Mapping[str, Any]) -> int:
    """The most known words that a model takes in a list."""
    return LONGEST if preprocessing["thinned"] else MAX_WORDS


def split(text: str) -> list[str]:
    """The words of running text."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return list(_WORD.findall(_INSIDE.sub("", folded)))


def is_word(text: str) -> bool:
    return bool(_WORD.search(text))


def item(text: str) -> str:
    """One entry of a list. "United States", "united-states" and "united_states" are the same."""
    if not isinstance(text, str):
        raise ZooError(f"A word must be a string, not {text!r:.60}.")
    return text.lower() if text.isascii() and text.isalpha() else JOINER.join(split(text))


def items(text: str, vocabulary: Container[str]) -> list[str]:
    """The entries of a list written as one string.

    Spaces separate them, except in a phrase that the model knows and that stands between commas.
    """
    found: list[str] = []
    for part in BETWEEN_ITEMS.split(text):
        whole = item(part)
        known = whole in vocabulary and part.strip() != text.strip()
        found += [whole] if known else map(item, _BETWEEN_WORDS.split(part))
    return found
