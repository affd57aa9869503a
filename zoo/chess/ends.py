"""From boards to the SavedModel's FEN strings, and back."""

from typing import Any

import numpy as np

from zoo.chess import boards
from zoo.chess.results import ChessRecall
from zoo.memory.rows import Arrays
from zoo.recall.ends import Ends


class ChessEnds(Ends):
    def plain(self, stimulus: Any) -> str:
        return boards.to_fen(stimulus)

    def inputs(self, shown: list[Any]) -> Arrays:
        return {"fen": np.array([fen.encode(errors="replace") for fen in shown], object)}

    def result(self, recalled: bytes, **fields: Any) -> ChessRecall:
        return ChessRecall(answer=recalled.decode(), **fields)
