"""The word model's own calls."""

import functools
import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from zoo.inputs import checks
from zoo.memory.results import Recalls
from zoo.memory.rows import listed
from zoo.memory.trace import Trace
from zoo.text.model import TextModel
from zoo.text.slots.limits import ABILITY

if TYPE_CHECKING:
    from pandas import DataFrame

# Two words that begin alike for this long are taken to share a stem.
STEM = 4

logger = logging.getLogger("zoo")


class WordModel(TextModel):
    """Recalls a list in order, and stops when a person would. A seed is a person."""

    criterion, has_people, abilities = 0.0, True, ABILITY

    def judge(
        self, trace: Trace, probes: Iterable[Any], *, criterion: float | None = None
    ) -> "DataFrame":
        """Each `probe`, its `evidence`, and whether it is called `old`: <NA> if it is unknown."""
        import pandas as pd

        level = checks.number("criterion", self.criterion if criterion is None else criterion, -1e9)
        shown = self.plain(listed(probes), as_probes=True)
        evidence = pd.Series(self.recognize(trace, shown))
        old = (evidence > level).astype("boolean").mask(evidence.isna())
        return pd.DataFrame({"probe": list(map(" ".join, shown)), "evidence": evidence, "old": old})

    def imagine(
        self, count: int = 1, *, beta: float | None = None, seed: int | None = None, **options: Any
    ) -> Recalls:
        """A trace from the prior names no word, so by default each slot's word is drawn."""
        return super().imagine(count, beta=beta, seed=seed, **{"sample": True} | options)

    def _nearness(self, word: int) -> np.ndarray:
        """How strongly each brings the other to mind, and then how alike they are.

        Only words that people give as associates count, and none that is a form of this one.
        """
        associates, links, meanings = (
            self._weights[f"network/{name}"] for name in ("associates", "links", "meanings")
        )
        forward = np.bincount(associates[word].astype(int), links[word], len(links))
        backward = (links * (associates == word)).sum(axis=1)
        nearness = forward + self._trust * backward + 0.01 * meanings @ meanings[word]
        own = list(self.vocabulary)[word]
        if word not in self.config.preprocessing["measured"]:
            logger.warning("People's associations to %r were not measured: these are a guess.", own)
        stems = (own[: max(STEM, len(own) - 1)], f"{own}_")
        forms = [other.startswith(stems) or other == own[:-1] for other in self.vocabulary]
        return np.where(self._given & ~(np.array(forms) & (forward < 0.05)), nearness, -np.inf)

    @functools.cached_property
    def _given(self) -> np.ndarray:
        associates, links = self._weights["network/associates"], self._weights["network/links"]
        return np.isin(np.arange(len(links)), associates[links > 0])

    @functools.cached_property
    def _trust(self) -> np.ndarray:
        """A link that was only predicted counts for less."""
        measured = np.isin(np.arange(len(self.vocabulary)), self.config.preprocessing["measured"])
        return np.where(measured, 0.5, 0.1)
