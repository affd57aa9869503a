"""What chess declares to the shared code."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import chess

from zoo.chess import players, presets
from zoo.chess.data import prepare
from zoo.chess.ends import ChessEnds
from zoo.chess.model import ChessModel
from zoo.chess.participant import ChessParticipant
from zoo.chess.tasks import ChessTasks
from zoo.domains import Command, Domain
from zoo.domains.options import CERTAINTY, CERTAINTY_FLAG, Flag, Option
from zoo.lab.reports import Report
from zoo.lab.stimuli import Row
from zoo.memory.results import Recall
from zoo.store.config import Config

if TYPE_CHECKING:
    from zoo.program.graph import Graph
    from zoo.vae import Network, Origin


class Chess(Domain):
    presets, tuning, card = presets.PRESETS, presets.TUNING, presets.CARD
    model, ends, tasks = ChessModel, ChessEnds, ChessTasks()
    prepare = staticmethod(prepare)
    participant = ChessParticipant
    networks = ("dense",)
    options = players.OPTIONS
    variant, choosers = {"skill": 0.9}, ("player",)
    revision = players.REVISION
    reader_settings = evaluation_settings = ("ply",)
    data_settings = ("validation", "skill", "uniform_boards")
    flags = {
        "certainty": CERTAINTY_FLAG,
        "skill": Flag(float, "the share of 250,000 training positions."),
        "player": Flag(str, f"{', '.join(players.SKILLS)}. It chooses the skill."),
        "seconds": Flag(float, "how long a player sees the board, 1 to 60 (default 5)."),
        "ply": Flag(int, "the half-move to take from a game (default 41)."),
    }

    def example(self, config: Config) -> str:
        return "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R"

    def network(self, origin: "Origin") -> "Network":
        from zoo.chess.network import ChessNetwork

        return ChessNetwork(**origin.architecture)

    def graph(self, network: Any, config: Config) -> "Graph":
        from zoo.chess.graph import ChessGraph

        return ChessGraph(network, config)

    def options_of(self, config: Config) -> Mapping[str, Option]:
        return self.options if config.revision >= players.REVISION else {"certainty": CERTAINTY}

    def settle(self, settings: dict[str, Any]) -> dict[str, Any]:
        return players.settle(settings)

    def variant_for(self, settings: Mapping[str, Any]) -> Mapping[str, Any]:
        if "player" not in settings:
            return self.variant
        return {"skill": players.SKILLS[players.check("player", settings["player"])]}

    def evaluate(self, models: Sequence[Any], data: Any, seed: int, **settings: Any) -> Report:
        from zoo.chess.evaluation import evaluate

        return evaluate(models, data, seed, **settings)

    def commands(self) -> Sequence[Command]:
        from zoo.chess.commands import COMMANDS

        return COMMANDS

    def demo_choices(self, shipped: Sequence[Config]) -> dict[str, Any]:
        from chess import svg

        return {"pieces": {x: svg.piece(chess.Piece.from_symbol(x)) for x in "KQRBNPkqrbnp"}}

    def demo_marks(self, result: Recall) -> dict[str, Any]:
        items = self.tasks.items(None, result, Row(None))
        return {"marks": {item["square"]: item["outcome"] for item in items}}


CHESS = Chess()
