"""The text model."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from zoo import checks, files, folder, runtime, seeds
from zoo.errors import ZooError
from zoo.model import Model
from zoo.options import CERTAINTY, Option
from zoo.runtime import Arrays
from zoo.text import layouts, lists, words
from zoo.text.results import RecallProbabilities, TextRecall

# A path, or a name with an extension. With spaces in it, only an extension that is well known.
_PATH = re.compile(
    r"^(\.{0,2}|~)[/\\]|^[^\s,]*(\\|/$|\w\.[a-z]\w{1,6}$)"
    r"|\.(txt|csv|tsv|xlsx?|ods|docx?|dat|json|md|pdf|zip|gz|bz2|xz|zst)$",
    re.IGNORECASE,
)


class TextModel(Model):
    """Recalls the `n` most likely words, or draws them if `sample` is set.

    `n` is by default the number of studied words that the model knows. `certainty` leaves out a
    word whose expected count in the list is lower.
    """

    options = {
        "n": Option(None, functools.partial(checks.whole, low=1, high=words.MAX_WORDS)),
        "sample": Option(False, checks.flag),
        "certainty": CERTAINTY,
    }
    chunk = 64
    imagined = {"length": 15}

    @functools.cached_property
    def vocabulary(self) -> dict[str, int]:
        """Each word that the model knows, with its count in the corpus."""
        table = self.config.preprocessing
        return dict(zip(table["vocabulary"], table["counts"], strict=True))

    def recall_probabilities(
        self,
        stimulus: Any,
        *,
        lure: str | None = None,
        subjects: int = 100,
        seed: int | None = None,
        **settings: Any,
    ) -> RecallProbabilities:
        """How often each word is recalled, over many subjects: the paper's Fig 2A.

        A `WordList` brings its own lure. `settings` are those of `recall`.
        """
        studied, seed = self._plain(stimulus), int(seeds.one(seed)[0])
        lure = lists.WordList(studied, lure or getattr(stimulus, "lure", None)).lure
        first = self.recall(studied, **settings)
        rows = [studied] * checks.whole("subjects", subjects, 1, 1_000_000)
        counts = Counter(w for r in self.recall_many(rows, seed=seed, **settings) for w in r.answer)
        shares = {word: count / subjects for word, count in counts.most_common()}
        provenance = {k: getattr(first, k) for k in ("model", "weights", "beta", "bits")}
        provenance |= {"seed": seed, "subjects": subjects, **first.settings}
        return RecallProbabilities(studied, lure, shares, provenance, self.vocabulary)

    def associates(self, word: str, n: int = 15, *, min_count: int = 0) -> list[str]:
        """The words nearest to a word by the cosine of their embeddings, nearest first.

        Only words that the corpus has `min_count` times are considered.
        """
        word, n = words.item(word), checks.whole("n", n, 1)
        if word not in self.vocabulary:
            raise ZooError(f"The model does not know {word!r}.")
        names, counts, directions = self._embeddings
        own = names.index(word)
        common = np.flatnonzero(counts >= checks.whole("min_count", min_count, 0))
        eligible = common[common != own]
        nearest = np.argsort(-(directions @ directions[own])[eligible], kind="stable")[:n]
        return [names[number] for number in eligible[nearest]]

    def drm_list(self, lure: str, n: int = 15, *, min_count: int = 100) -> lists.WordList:
        """A new list for a lure: its `n` nearest associates among words seen `min_count` times."""
        nearest = self.associates(lure, n, min_count=min_count)
        if len(nearest) < n:
            raise ZooError(
                f"Only {len(nearest)} other words occur {min_count} times. Lower n or min_count."
            )
        return lists.WordList(tuple(nearest), words.item(lure))

    @functools.cached_property
    def _embeddings(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The words, their counts, and the unit vectors that the decoder scores them by."""
        folder.verify(self.path, self.config)  # It may have been replaced since it was loaded.
        weights = runtime.weights(self.path / folder.PROGRAM)
        gist = "gist" in self.config.architecture
        vectors = weights["network/embeddings"] if gist else weights["words/kernel"].T
        directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return list(self.vocabulary), np.array(list(self.vocabulary.values())), directions

    @classmethod
    def read_arguments(cls, arguments: Sequence[str]) -> list[Any]:
        """The arguments are the words of one list, or files of lists."""
        paths = [bool(_PATH.search(x)) or ("/" in x and _has_folder(x)) for x in arguments]
        if all(paths):
            return [found for argument in arguments for found in layouts.read_lists(argument)]
        if all(map(files.exists, arguments)):
            name = arguments[paths.index(False)]
            raise ZooError(
                f"Is {name!r} the file or folder, or a word? Write './{name}' or '{name},'."
            )
        if any(paths):
            raise ZooError(
                f"{arguments[paths.index(True)]!r} looks like a file: give words or files."
            )
        if len(arguments) == 1:
            return list(arguments)
        return [[cell for argument in arguments for cell in words.BETWEEN_ITEMS.split(argument)]]

    @classmethod
    def read_probes(cls, arguments: Sequence[str]) -> list[Any]:
        """Each word is a probe."""
        found = cls.read_arguments(arguments)
        return [
            word
            for some in found
            for word in (words.BETWEEN_ITEMS.split(some) if isinstance(some, str) else some)
            if words.item(word)
        ]

    def _plain(self, stimulus: Any) -> tuple[str, ...]:
        if isinstance(stimulus, str):
            if _PATH.search(stimulus):
                raise ZooError(f"{stimulus!r} looks like a file. Read it with zoo.text.read_lists.")
            found = words.items(stimulus, self.vocabulary)
        elif checks.is_flat(stimulus):
            found = [
                w if isinstance(w, str) and w in self.vocabulary else words.item(w)
                for w in stimulus
            ]
        else:
            raise ZooError(f"A text stimulus is a list of words or a string, not {stimulus!r:.60}.")
        shown = tuple(dict.fromkeys(filter(None, found)))
        # The graph refuses it too, unless it was exported without the limit.
        most = words.longest(self.config.preprocessing)
        if most < len(shown) <= words.MAX_WORDS and sum(w in self.vocabulary for w in shown) > most:
            raise ZooError(words.TOO_LONG)
        return shown

    def _probe(self, probe: Any) -> tuple[str, ...]:
        # As in any list, a string is one item. A probe of several words is a list itself.
        return self._plain([probe] if isinstance(probe, str) else probe)

    def _inputs(self, shown: list[Any]) -> Arrays:
        return {"words": np.array([" ".join(items).encode() for items in shown], object)}

    def _result(self, recalled: bytes, **fields: Any) -> TextRecall:
        unknown = tuple(word for word in fields["shown"] or () if word not in self.vocabulary)
        return TextRecall(answer=tuple(recalled.decode().split()), unknown=unknown, **fields)

    def _unknown(self, errors: np.ndarray) -> np.ndarray:
        return np.asarray(errors == words.NONE_KNOWN.encode())


def _has_folder(argument: str) -> bool:
    return files.exists(argument.rpartition("/")[0])


MODEL = TextModel
