"""Positions in an experiment's table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from zoo.chess import boards, formats, scoring, stimuli
from zoo.inputs import checks, files, sheets, tables
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Tasks
from zoo.memory.results import Recall, Recalls

_TAGS = ("event", "site", "date", "round", "white", "black", "eco")


class ChessTasks(Tasks):
    noun, columns, item = "position", formats.COLUMNS, "outcome"
    measures = ("share", "correct", "squares")
    errors = ("commissions",)

    def arguments(self, arguments: Sequence[str], ply: int = stimuli.PLY, **_: Any) -> list[Any]:
        """Each argument is a FEN or a file. The fields of an unquoted FEN are joined again."""
        if len(arguments) in range(2, 7) and arguments[1] in ("w", "b"):
            arguments = [" ".join(arguments)]
        found: list[Any] = []
        for argument in arguments:
            found += (
                [argument] if formats.is_fen(argument) else stimuli.read_positions(argument, ply)
            )
        return [boards.to_fen(board) for board in found]

    def column(self, table: tables.Table) -> Any:
        return formats.column(table) or super().column(table)

    def holds(self, cell: Any) -> bool:
        return formats.holds(cell)

    def read(self, path: files.PathLike, ply: int = stimuli.PLY, **_: Any) -> Iterator[Row]:
        """A table with a header keeps its columns, and a game keeps the tags that identify it."""
        for sheet in formats.open_sheets(path) if files.suffix(path) in sheets.SUFFIXES else ():
            if header := formats.header(sheet):
                yield from self.from_table(tables.whole(sheet, header))
                return
        for game in formats.games(path, boards.to_fen, Counter(), checks.whole("ply", ply, 0)):
            yield Row(game.positions[0], {tag: game.tags[tag] for tag in _TAGS if tag in game.tags})

    def from_cell(self, cell: Any, folder: Path) -> Any:
        """An empty cell is a board with nothing on it."""
        cell = "/".join("8" * 8) if isinstance(cell, str) and not cell else cell
        boards.to_board(boards.to_fen(cell))
        return cell

    def to_cell(self, plain: str) -> str:
        return plain

    def scores(self, model: Any, results: Recalls, rows: Sequence[Row]) -> dict[str, Any]:
        recalled = [fen.decode() for fen in results.column("recalled")]
        counts = scoring.counts(
            boards.all_codes(results.column("shown")), boards.all_codes(recalled)
        )
        share = counts["correct"] / np.where(counts["pieces"], counts["pieces"], np.nan)
        return {"recalled": recalled, **counts, "share": share}

    def observed(self, model: Any, row: Row, answer: Any) -> dict[str, float]:
        score = scoring.score(
            *(
                boards.codes(boards.to_board(boards.to_fen(fen)).fen())
                for fen in (row.stimulus, answer)
            )
        )
        return {"share": score.correct / max(score.pieces, 1), **vars(score)}

    def items(self, model: Any, result: Recall, row: Row) -> Iterator[dict[str, Any]]:
        """Each square that holds a piece on either board."""
        seen, recalled = boards.codes(result.shown), boards.codes(result.answer)
        for square, one, other, mark in zip(
            boards.NAMES, seen, recalled, scoring.marks(seen, recalled), strict=True
        ):
            if mark:
                pieces = {
                    "piece": boards.STATES[one].strip("."),
                    "recalled_piece": boards.STATES[other].strip("."),
                }
                yield {"square": square, **pieces, "outcome": scoring.Mark(mark).name.lower()}

    def is_studied(self, shown: str, probe: str) -> bool:
        return shown.split()[0] == probe.split()[0]
