"""Games and positions from files (PGN, EPD, lists of FEN) and from objects in memory."""

import hashlib
import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import chess
import chess.pgn

from zoo import checks, files
from zoo.chess import boards, pgn
from zoo.errors import ZooError

T = TypeVar("T")

SUFFIXES = (".pgn", ".epd", ".fen", ".txt", ".csv", ".tsv")

_FEN = re.compile(
    r'(?<![^\s,;"\'|=:.])([^\s,;"\'|=:./]*(?:/[^\s,;"\'|=:./]*){2,})'
    r"(\s+[wb]\s+[-A-Ha-hKQkq]+\s+(?:-|[a-h][36])(?:\s+\d+\s+\d+\b)?)?"
)
_RANKS = re.compile(r"(?=.*(8/8|[A-Za-z]))[1-8pnbrqkPNBRQK/]+")
_PGN_START = re.compile(r'\s*(\[\w+\s+"|1\s*\.\s*(N?[a-h][34]|N[a-h]3)\b)')
_HEADER = re.compile(r'(?i)[,;\t]\s*"?fen"?\s*([,;\t]|$)|^"?fen"?\s*[,;\t]')
_TITLE_LINES = 50


@dataclass(frozen=True)
class Game(Generic[T]):
    """What was kept of a game's positions. A listed position is a game of one.

    The fingerprint depends on the positions alone, so it knows a game under other tags.
    """

    fingerprint: str
    positions: list[T]
    tags: Mapping[str, str] = field(default_factory=dict)


def games(
    data: Any,
    keep: Callable[[chess.Board], T],
    skipped: Counter[str],
    ply: int | None = None,
) -> Iterator[Game[T]]:
    """Stream the games in a file, folder, game or position, or in any iterable of those.

    Each holds `keep(board)` for its position at `ply`, or for all of them. `ply` does not apply to
    listed positions. Unusable games are counted in `skipped`, and it is an error if all are.
    """
    found = False
    for source in _sources(data):
        listed = isinstance(source, chess.Board)
        try:
            game = _walk([source] if listed else source.play(), keep, None if listed else ply)
        except pgn.UnusableGameError as reason:
            skipped[str(reason)] += 1
        else:
            found = True
            yield game if listed else replace(game, tags=source.tags)
    if not found:
        name = os.fspath(data) if isinstance(data, str | os.PathLike) else "The data"
        raise ZooError(f"{name} holds no usable game or position. {describe(skipped)}".strip())


def describe(skipped: Mapping[str, int]) -> str:
    """A sentence on the skipped games, or nothing if there were none."""
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in Counter(skipped).most_common())
    return reasons and f"Games skipped: {sum(skipped.values()):,} ({reasons})."


def _walk(
    positions: Iterable[chess.Board], keep: Callable[[chess.Board], T], ply: int | None
) -> Game[T]:
    kept, snapshots = [], []
    for board in positions:
        snapshots.append(boards.bitboards(board))
        if ply is None or board.ply() == ply:
            kept.append(keep(board))
    if not kept:
        raise pgn.UnusableGameError(f"no position at ply {ply}")
    return Game(hashlib.sha256(boards.bitboard_codes(snapshots).tobytes()).hexdigest()[:12], kept)


def _sources(data: Any) -> Iterator[Any]:
    """Each game as a `pgn.Record`, and each listed position as a board."""
    if isinstance(data, chess.pgn.Game):
        yield from pgn.records(str(data).splitlines())
    elif isinstance(data, chess.BaseBoard) or (isinstance(data, str) and is_fen(data)):
        yield boards.to_board(boards.to_fen(data))
    elif isinstance(data, str) and not data.strip():
        return  # A blank line of a list in memory.
    elif isinstance(data, str | os.PathLike):
        # Moves and FEN are ASCII, so a name in another encoding can do no harm.
        for name, lines in files.texts(data, SUFFIXES, errors="replace"):
            head = list(itertools.islice(lines, _TITLE_LINES))
            whole = itertools.chain(head, lines)
            is_pgn = files.suffix(name) == ".pgn" or any(map(_PGN_START.match, head))
            yield from pgn.records(whole) if is_pgn else _listed(name, whole)
    elif checks.is_flat(data):
        for item in data:
            yield from _sources(item)
    else:
        raise ZooError(
            f"Chess data is files, games, boards or FEN strings, not a {type(data).__name__}."
        )


def is_fen(text: str) -> bool:
    """Whether a string is meant as a position, sound or not, and not as a file's name."""
    first = "".join(text.split()[:1])
    slashes = first.count("/")
    like_fen = (slashes >= 6 and "." not in first) or (slashes > 0 and _RANKS.fullmatch(first))
    return bool(like_fen) and not os.path.exists(text)


def _listed(name: str, lines: Iterable[str]) -> Iterator[chess.Board]:
    """The one FEN on each line, in whichever column. Lines above the first, or down to a
    table's header, are headings.

    A bad line is an error and is not skipped, since that would shift every later row.
    """
    started = False
    for number, line in enumerate(lines, 1):
        if not line.strip(' \t\n,;"') or re.match(r"\s*#(?!\d)", line):
            continue
        # Dates and addresses have slashes too, so a near miss counts only if it is mostly FEN.
        found = [m for m in _FEN.finditer(line) if m[1].count("/") >= 6 or _RANKS.fullmatch(m[1])]
        whole = [match for match in found if match[1].count("/") == 7]
        try:
            if len(whole) > 1:
                raise ZooError(f"It has {len(whole)} positions. Keep one to a line.")
            if found:
                started = True
                yield boards.to_board((whole or found)[0][0])
            elif started:
                raise ZooError(f"There is no FEN in {line.strip()!r:.80}.")
            else:
                started = bool(_HEADER.search(line))
        except ZooError as error:
            raise ZooError(f"{name}, line {number}: {error}") from error
