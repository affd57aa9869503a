"""PGN as a stream of games.

python-chess plays the moves, but its own reader drops whatever it cannot tokenise, which turns
German "Sf3" into the pawn move "f3", and it ends a game at any blank line. Here every word of the
main line must be understood, and a game ends at its result or at the next game's tags.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import chess

from zoo.chess import moves
from zoo.errors import ZooError

MAX_PLIES = 20_000  # The 75-move rule ends any game before this.

_TAG = re.compile(r'\[\s*(\w+)\s+["“](.*?)["”]\s*\]')
_TOKEN = re.compile(r"\{[^}]*\}?|;.*|[()]|\$\d+|\d+\s*[.…]+|[^\s(){;$]+")
_RESULT = re.compile(r"1[-–:]0|0[-–:]1|1/2([-–]1/2)?|½[-–]½|\*")
_REMARK = re.compile(r"\d*\s*[.…]*|\$\d+|e\.p\.|N|[!?±∓⩲⩱∞]+|[-+=]/?[-+=]|=")
_OPENING = re.compile(r"1\s*\.|\{|N?[a-h][34]\s")
_NULL_MOVES = ("--", "Z0")
_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞–", "KQRBNKQRBN-")
_STANDARD = ("", "standard", "chess", "normal", "classical", "from position")


class UnusableGameError(ZooError):
    """A game to skip. The message is the reason that it is counted under."""


@dataclass
class Record:
    """A game as written: its tags, with names in lower case, and the words of its main line."""

    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    unclosed: bool = False

    def play(self) -> Iterator[chess.Board]:
        """Yield one board, changed in place: at the start, and after each move."""
        board = self._start()
        if self.unclosed:
            raise UnusableGameError("unclosed comment or variation")
        if len(self.moves) > MAX_PLIES:
            raise UnusableGameError(f"over {MAX_PLIES:,} plies")
        yield board
        for move in self.moves:
            try:
                moves.play(board, move)
            except chess.InvalidMoveError as error:
                raise UnusableGameError("unreadable move") from error
            except ValueError as error:
                raise UnusableGameError("illegal or ambiguous move") from error
            yield board

    def _start(self) -> chess.Board:
        variant = self.tags.get("variant", "").strip().lower()
        if variant not in _STANDARD:
            raise UnusableGameError(f"variant ({variant[:30]})")
        try:
            board = chess.Board(self.tags.get("fen") or chess.STARTING_FEN)
        except ValueError as error:
            raise UnusableGameError("bad FEN tag") from error
        if "fen" in self.tags and board.has_chess960_castling_rights():
            raise UnusableGameError("variant (chess 960)")
        if not self.moves and "fen" not in self.tags:
            raise UnusableGameError("no moves")
        return board


def records(lines: Iterable[str]) -> Iterator[Record]:
    """Split PGN into games. Text outside any game, such as a title, is passed over."""
    game, depth, in_comment, in_moves = Record(), 0, False, False
    for line in lines:
        line = line.strip("\ufeff \t\n\x1a")
        # Only an Event tag may cut a comment short: one missing brace must not swallow the file.
        if _TAG.match(line) and (not in_comment or line.startswith("[Event ")):
            tags = {name.lower(): value for name, value in _TAG.findall(line)}
            if in_moves or ("event" in tags and "event" in game.tags):
                game.unclosed = in_comment or depth > 0
                yield game
                game, depth, in_moves = Record(), 0, False
            game.tags.update(tags)
            line, in_comment = _TAG.sub("", line).strip(), False
        if in_comment:
            _, closed, line = line.partition("}")
            in_comment = not closed
        elif line.startswith("%") or not (in_moves or _may_open_moves(line, game)):
            continue
        for token in _TOKEN.findall(line):
            if token[0] in "{;":
                in_comment = token[0] == "{" and token[-1] != "}"
            elif token == "(" or (token == ")" and depth):
                depth += 1 if token == "(" else -1
            elif depth:
                continue
            elif (move := _plain(token)) is None:
                yield game
                game, in_moves = Record(), False
            elif move:
                in_moves = True
                if len(game.moves) <= MAX_PLIES:
                    game.moves.append(move)
    if game.tags or in_moves:
        game.unclosed = in_comment or depth > 0
        yield game


def _may_open_moves(line: str, game: Record) -> bool:
    """After tags, anything but a malformed tag does. With none: a first move, or a comment."""
    return not line.startswith("[") if game.tags else bool(_OPENING.match(line))


@functools.lru_cache(maxsize=20_000)
def _plain(token: str) -> str | None:
    """A move without its marks of check and quality, "" for a remark, or None for a result."""
    if _RESULT.fullmatch(token):
        return None
    if token not in _NULL_MOVES and _REMARK.fullmatch(token):
        return ""
    return token.removesuffix("e.p.").rstrip("+#!?").translate(_FIGURINES) or token
