"""The chess model and its results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import chess
import numpy as np

from zoo.chess import boards, formats, scoring, stimuli
from zoo.errors import ZooError
from zoo.model import Model
from zoo.options import CERTAINTY
from zoo.results import Recall
from zoo.runtime import Arrays

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.text import Text

    from zoo.strips import Tile


class ChessRecall(Recall):
    """Only the pieces are remembered: a recalled board has White to move and no castling rights."""

    @property
    def stimulus(self) -> chess.Board | None:
        return None if self.shown is None else boards.to_board(self.shown)

    @property
    def recalled(self) -> chess.Board:
        return chess.Board(self.answer)

    @property
    def score(self) -> scoring.Score | None:
        seen, recalled = self._codes()
        return None if seen is None else scoring.score(seen, recalled)

    def passed_on(self) -> str:
        if not boards.codes(self.answer).any():
            raise ZooError("No piece was recalled.")
        return self.answer

    def tile(self) -> "Tile":
        from zoo.chess import drawing

        return drawing.tile(*self._codes())

    def figure(self) -> "Figure":
        from zoo.chess import drawing

        return drawing.figure(*self._codes(), self.footer)

    def __rich__(self) -> "Text":
        from zoo.chess import drawing

        return drawing.text(*self._codes(), self.footer)

    def _codes(self) -> tuple[np.ndarray | None, np.ndarray]:
        return None if self.shown is None else boards.codes(self.shown), boards.codes(self.answer)


class ChessModel(Model):
    """Recalls the most likely piece on each square, if its probability reaches `certainty`."""

    options = {"certainty": CERTAINTY}
    chunk = 1024

    @classmethod
    def read_arguments(cls, arguments: Sequence[str], ply: int = stimuli.PLY) -> list[Any]:
        """Each argument is a FEN or a file. The fields of an unquoted FEN are joined again."""
        if len(arguments) in range(2, 7) and arguments[1] in ("w", "b"):
            arguments = [" ".join(arguments)]
        found: list[Any] = []
        for argument in arguments:
            found += (
                [argument] if formats.is_fen(argument) else stimuli.read_positions(argument, ply)
            )
        return [boards.to_fen(board) for board in found]

    read_probes = read_arguments

    def _plain(self, stimulus: Any) -> str:
        return boards.to_fen(stimulus)

    def _inputs(self, shown: list[Any]) -> Arrays:
        return {"fen": np.array([fen.encode(errors="replace") for fen in shown], object)}

    def _result(self, recalled: bytes, **fields: Any) -> ChessRecall:
        return ChessRecall(answer=recalled.decode(), **fields)


MODEL = ChessModel
