"""A corpus as one array of word numbers, and its vocabulary, chosen by frequency alone."""

import array
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from zoo.errors import ZooError
from zoo.text import words

# Two neighbours become one item when they are this common, and this tightly bound (normalised
# pointwise mutual information: "united states" has .85, and "of the" .3).
PHRASE_COUNT, PHRASE_BOND = 100, 0.6
_BLOCK = 4_000_000
_CACHED_TOKENS = 1_000_000


@dataclass(frozen=True)
class Corpus:
    """Document `d` is `tokens[bounds[d]:bounds[d + 1]]`, each an index into `vocabulary`."""

    vocabulary: list[str]
    tokens: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, documents: Iterable[str]) -> "Corpus":
        """Number the words of documents, holding the text of only one at a time."""
        numbers, tokens, bounds = _Numbers(), array.array("i"), [0]
        for text in documents:
            tokens.extend(itertools.chain.from_iterable(map(numbers.__getitem__, text.split())))
            if len(tokens) > bounds[-1]:
                bounds.append(len(tokens))
        if not tokens:
            raise ZooError("The data holds no words.")
        return cls(list(numbers.words), np.frombuffer(tokens, np.int32), np.array(bounds))

    def counts(self) -> np.ndarray:
        """How often each word occurs."""
        blocks = np.array_split(self.tokens, len(self.tokens) // _BLOCK + 1)
        return np.sum([np.bincount(b, minlength=len(self.vocabulary)) for b in blocks], axis=0)

    def with_phrases(self, known: Sequence[str] = ()) -> "Corpus":
        """Join the pairs of words that act as one, here or in a `known` vocabulary."""
        size, total, counts = len(self.vocabulary), len(self.tokens), self.counts()
        numbered = {word: number for number, word in enumerate(self.vocabulary)}
        halves = (word.partition(words.JOINER)[::2] for word in known)
        joined = [(numbered[a], numbered[b]) for a, b in halves if a in numbered and b in numbered]
        inherited = np.array(joined, np.int64).reshape(-1, 2)
        common = ((counts >= PHRASE_COUNT) | np.isin(np.arange(size), inherited))[self.tokens]
        paired = common[:-1] & common[1:]
        paired[self.bounds[1:-1] - 1] = False
        pairs = self.tokens[:-1][paired].astype(np.int64) * size + self.tokens[1:][paired]
        kinds, seen = np.unique(pairs, return_counts=True)
        first, second = np.divmod(kinds, size)
        information = np.log(seen * float(total) / counts[first] / counts[second])
        bound = information >= PHRASE_BOND * np.log(total / seen)
        phrases = kinds[(seen >= PHRASE_COUNT) & bound & (first != second)]
        phrases = np.union1d(phrases, inherited @ [size, 1])

        is_phrase = np.concatenate([np.isin(b, phrases) for b in np.array_split(pairs, 64)])
        paired[paired] = is_phrase
        places, numbers = np.flatnonzero(paired), np.searchsorted(phrases, pairs[is_phrase])
        free = np.diff(places, prepend=-2) > 1  # Of two that overlap, the first wins.
        tokens = self.tokens.copy()
        tokens[places[free]], tokens[places[free] + 1] = size + numbers[free], -1
        names = [words.JOINER.join(self.vocabulary[i] for i in divmod(p, size)) for p in phrases]
        return self._without_gaps(self.vocabulary + names, tokens)

    def most_common(self, size: int, min_count: int, known: Sequence[str] = ()) -> "Corpus":
        """Keep the `known` words and then `size` others, from the commonest, and drop the rest."""
        places = {word: number for number, word in enumerate(known)}
        numbers = np.array([places.get(word, -1) for word in self.vocabulary], np.int32)
        counts = self.counts() * (numbers < 0)
        order = np.argsort(-counts, kind="stable")[:size]
        order = order[counts[order] >= min_count]
        if len(order) + (numbers >= 0).sum() < 2:
            raise ZooError(
                f"Under two words occur {min_count} times. Add text, or lower min_count."
            )
        numbers[order] = len(known) + np.arange(len(order))
        vocabulary = [*known, *(self.vocabulary[i] for i in order)]
        return self._without_gaps(vocabulary, numbers[self.tokens])

    def _without_gaps(self, vocabulary: list[str], tokens: np.ndarray) -> "Corpus":
        """This corpus with new tokens, less those marked -1 and any documents left empty."""
        bounds = self.bounds - np.searchsorted(np.flatnonzero(tokens < 0), self.bounds)
        return Corpus(vocabulary, tokens[tokens >= 0], np.unique(bounds))


class _Numbers(dict[str, tuple[int, ...]]):
    """The numbers of the words between two spaces, worked out once. Numerals are left out."""

    def __init__(self) -> None:
        self.words: dict[str, int] = {}

    def __missing__(self, token: str) -> tuple[int, ...]:
        if len(self) > _CACHED_TOKENS:
            self.clear()
        found = [word for word in words.split(token) if not word[0].isdigit()]
        self[token] = tuple(self.words.setdefault(word, len(self.words)) for word in found)
        return self[token]
