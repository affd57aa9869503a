"""What text declares to the shared code."""

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from zoo.domains import Command, Domain
from zoo.domains.examples import Dataset, Parent
from zoo.domains.options import CERTAINTY, CERTAINTY_FLAG, Flag, Option
from zoo.inputs import checks
from zoo.lab.reports import Report
from zoo.store.config import Config
from zoo.text import presets, words
from zoo.text.ends import TextEnds
from zoo.text.model import TextModel
from zoo.text.tasks import TextTasks

if TYPE_CHECKING:
    from zoo.program.graph import Graph
    from zoo.vae import Network, Origin


class Text(Domain):
    presets, tuning, card = presets.PRESETS, presets.TUNING, presets.CARD
    model, ends, tasks = TextModel, TextEnds, TextTasks()
    networks = ("sparse", "dense")
    options = {
        "n": Option(None, functools.partial(checks.whole, low=1, high=words.MAX_WORDS)),
        "sample": Option(False, checks.flag),
        "certainty": CERTAINTY,
    }
    data_settings = ("validation", "vocabulary_size", "min_count", "field", "vocabulary")
    evaluation_settings = ("subjects", "vocabulary")
    flags = {
        "n": Flag(int, "how many words to recall.", "-n"),
        "sample": Flag(bool, "draw the words, as the paper does."),
        "certainty": CERTAINTY_FLAG,
    }

    def example(self, config: Config) -> str:
        known, usual = config.preprocessing["vocabulary"], "bed rest awake tired dream blanket nap"
        return usual if set(usual.split()) <= set(known) else " ".join(known[:7])

    def network(self, origin: "Origin") -> "Network":
        from zoo.text.network import create

        return create(origin)

    def network_of_format_1(self, architecture: Mapping[str, Any]) -> str:
        return "sparse" if "negatives" in architecture else "dense"

    def graph(self, network: Any, config: Config) -> "Graph":
        from zoo.text.graph import TextGraph

        table = config.preprocessing
        return TextGraph(network, table["vocabulary"], words.longest(table))

    def prepare(
        self, data: Any, rng: np.random.Generator, parent: Parent | None, **settings: Any
    ) -> Dataset:
        from zoo.text.data import prepare

        return prepare(data, rng, parent, **settings)

    def evaluate(self, models: Sequence[Any], data: Any, seed: int, **settings: Any) -> Report:
        from zoo.text.evaluation import evaluate

        return evaluate(models, data, seed, **settings)

    def commands(self) -> Sequence[Command]:
        from zoo.text.commands import COMMANDS

        return COMMANDS


TEXT = Text()
