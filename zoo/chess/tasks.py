"""Positions in an experiment's table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import chess
import numpy as np

from zoo import checks, files, sheets, tables
from zoo.chess import boards, formats, scoring, stimuli
from zoo.lab import stimuli as lab
from zoo.lab.stimuli import Row
from zoo.results import Recall, Recalls

COLUMNS = ROLES = formats.COLUMNS
# The column that only a per-item table has.
ITEM = "outcome"
MEASURES = ("share", "correct", "squares")
_TAGS = ("event", "site", "date", "round", "white", "black", "eco")
_SQUARES = [file + rank for rank in chess.RANK_NAMES[::-1] for file in chess.FILE_NAMES]


def read(path: files.PathLike, ply: int = stimuli.PLY) -> Iterator[Row]:
    """A table with a header keeps its columns, and a game keeps the tags that identify it."""
    for sheet in formats.open_sheets(path) if files.suffix(path) in sheets.SUFFIXES else ():
        if header := formats.header(sheet):
            yield from from_table(tables.whole(sheet, header))
            return
    for game in formats.games(path, boards.to_fen, Counter(), checks.whole("ply", ply, 0)):
        yield Row(game.positions[0], {tag: game.tags[tag] for tag in _TAGS if tag in game.tags})


def from_table(table: tables.Table) -> list[Row]:
    table.reading.check(ROLES)
    table = table.filtered()
    name = formats.column(table) or lab.column(table, COLUMNS, holds)
    found = list(lab.in_column(table, name, from_cell))
    table.announce(f"{files.counted(len(found), 'position')}, from {name!r}")
    return found


holds = formats.holds


def row(stimulus: Any) -> Row:
    return Row(stimulus)


def from_cell(cell: Any, folder: Path) -> Any:
    """An empty cell is a board with nothing on it."""
    cell = "/".join("8" * 8) if isinstance(cell, str) and not cell else cell
    boards.to_board(boards.to_fen(cell))
    return cell


def from_probe_cell(cell: Any) -> Any:
    return cell


def to_cell(plain: str) -> str:
    return plain


def scores(model: Any, results: Recalls, rows: Sequence[Row]) -> dict[str, Any]:
    recalled = [fen.decode() for fen in results.column("recalled")]
    counts = scoring.counts(boards.all_codes(results.column("shown")), boards.all_codes(recalled))
    share = counts["correct"] / np.where(counts["pieces"], counts["pieces"], np.nan)
    return {"recalled": recalled, **counts, "share": share}


def observed(model: Any, shown: str, answer: Any) -> dict[str, float]:
    """The measures of a person's recall."""
    score = scoring.score(
        *(boards.codes(boards.to_board(boards.to_fen(fen)).fen()) for fen in (shown, answer))
    )
    return {"share": score.correct / max(score.pieces, 1), **vars(score)}


def items(model: Any, result: Recall, row: Row) -> Iterator[dict[str, Any]]:
    """Each square that holds a piece on either board."""
    seen, recalled = boards.codes(result.shown), boards.codes(result.answer)
    for square, one, other, mark in zip(
        _SQUARES, seen, recalled, scoring.marks(seen, recalled), strict=True
    ):
        if mark:
            pieces = {
                "piece": boards.STATES[one].strip("."),
                "recalled_piece": boards.STATES[other].strip("."),
            }
            yield {"square": square, **pieces, "outcome": scoring.Mark(mark).name.lower()}


def probes(shown: str, row: Row) -> list[Any]:
    """The board itself."""
    return [shown]


def is_studied(shown: str, probe: str) -> bool:
    return shown.split()[0] == probe.split()[0]
