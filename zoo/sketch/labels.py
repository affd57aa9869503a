"""Labels, as people type them and as a model lists them."""

from collections.abc import Sequence
from typing import Any

from zoo.errors import ZooError
from zoo.sketch import suggestions
from zoo.store.config import Config

# The pairs of the paper's Methods, whose drawings can pass for each other.
PAIRS = (
    ("eyeglasses", "dumbbell"),
    ("chair", "bed"),
    ("wheel", "fan"),
    ("moon", "banana"),
    ("pizza", "wheel"),
)
NINE = tuple(dict.fromkeys(label for pair in PAIRS for label in pair))


def of(config: Config) -> list[str]:
    """The labels that a model can be told. Magenta's networks take none."""
    told = config.network == "ink" or config.architecture["aligned"]
    return list(config.preprocessing["labels"]) if told else []


def plain(label: Any) -> str:
    """In lower case, with single spaces between its words."""
    if not isinstance(label, str) or not (words := label.lower().replace("_", " ").split()):
        raise ZooError(f"A label is a word such as 'dumbbell', not {label!r:.60}.")
    return " ".join(words)


def spelled(label: str, labels: Sequence[str]) -> str:
    """A plain label as `labels` has it, with or without hyphens, if it is there."""
    if label in labels:
        return label
    return next((x for x in labels if x.replace("-", " ") == label.replace("-", " ")), label)


def known(label: Any, labels: Sequence[str]) -> str:
    """One of `labels`, or an error that suggests the nearest."""
    if (word := spelled(plain(label), labels)) in labels:
        return word
    if not labels:
        raise ZooError(f"This model has no labels, so it cannot be told {label!r}.")
    if nearest := suggestions.nearest(word, labels):
        advice = f"The nearest are: {', '.join(nearest)}."
    else:
        advice = "None seems near it. See model.labels, or run: zoo sketch labels"
    raise ZooError(f"{label!r:.60} is not one of the {len(labels)} labels. {advice}")
