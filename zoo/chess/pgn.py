"""PGN as a stream of games.

python-chess plays the moves, but its own reader drops whatever it cannot tokenise, which turns
German "Sf3" into the pawn move "f3", and it ends a game at any blank line. Here every word of the
main line must be understood, and a game ends at its result or at the next game's tags.
"""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import chess

from zoo.chess import moves
from zoo.errors import ZooError

MAX_PLIES = 20_000  # The 75-move rule ends any game before this.
_TAG_LINES = 10

# Many exporters do not escape quotes and backslashes, so the standard's form is only tried first.
_TAG = re.compile(r'\[\s*(\w[\w-]*)\s*(?:"([^"\\]*(?:\\.[^"\\]*)*)"|["“](.*?)["”])\s*\]')
_TAG_START = re.compile(r'\[\s*(\w[\w-]*\s*(["“]|$)|$)')
_RULES_TAG = re.compile(r"(?i)\[\s*(FEN|Variant)\b(.*)")
_TO, _HALF = r"\s*[-‐‑–—−:]\s*", r"(?:1[/⁄]2|½|0?[.,]5)"
# Of the signs for a forfeit, "+-" and "+/-" also judge a position, and "0-0" and "--" are moves.
_SCORE = (
    rf"1F?{_TO}0F?|0F?{_TO}1F?|0F{_TO}0F|0:0|{_HALF}{_TO}{_HALF}|1\.0{_TO}0\.0|0\.0{_TO}1\.0|1/2"
    r"|[-+]\s?:\s?[-+]|\+--|--\+|=[-:]=|\*"
)
_RESULT = re.compile(rf"(.*?)(?:{_SCORE})(?:\.|ff?)?")
_TOKEN = re.compile(
    r"[A-Za-z][^\s(){;$]*|\{[^}]*\}?|;.*|[()]|\$\d+"
    rf"|(?=[-+01½.])(?:{_SCORE})\.?(?![^\s(){{;])|\d+\s*[.…]+|[^\s(){{;$]+"
)
_NEXT_FILE = re.compile(r'(?<=[-+012½5*}\ufeff])\s*(?=\[\w+ ")')
_MORE_MOVES = re.compile(r"(?!1\s*\.[^.])(\d+\s*[.…]+\s*)?([KQRBN♔-♞a-h1-8x]*[a-h][1-8]|O-O|0-0)")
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
        if self.tags.get("fen"):
            if _is_chess960(board, self.tags):
                raise UnusableGameError("variant (chess 960)")
            board.castling_rights = board.clean_castling_rights()
        if not self.moves and "fen" not in self.tags:
            raise UnusableGameError("no moves")
        return board


def _is_chess960(board: chess.Board, tags: dict[str, str]) -> bool:
    """Whether a set-up position is Chess960, though no Variant tag says so.

    Board editors leave castling flags on after the king or rook has moved, so odd flags alone
    prove nothing. If such a game does castle in the Chess960 way, that move is illegal.
    """
    if chess.BaseBoard.chess960_pos(board) not in (None, 518):  # 518 is the usual start.
        return True
    if not board.has_chess960_castling_rights():
        return False
    flags = "".join(tags["fen"].split()[2:3])
    if flags.strip("KQkq") or re.search("(?i)960|fischer ?random|freestyle", tags.get("event", "")):
        return True
    # Both sides start on the same files, so true flags mirror each other.
    shuffled = chess.Board(tags["fen"], chess960=True)
    rooks = shuffled.clean_castling_rights()
    return (
        rooks.bit_count() == len(flags)
        and not (flags.isupper() or flags.islower())
        and board.kings == chess.flip_vertical(board.kings)
        and (rooks | chess.flip_vertical(rooks)).bit_count() == 2 * len(set(flags.lower()))
    )


def records(lines: Iterable[str]) -> Iterator[Record]:
    """Split PGN into games. Text outside any game, such as a title, is passed over."""
    game, depth, in_comment, in_moves = Record(), 0, False, False
    for line, following in itertools.pairwise(itertools.chain(_mended(lines), [""])):
        # Only an Event tag may cut a comment short: one missing brace must not swallow the file.
        if line[0] == "[" and (not in_comment or line.startswith("[Event ")):
            tags, rest = _tags(line)
            if tags:
                if in_moves or {"event", "fen"} & tags.keys() & game.tags.keys():
                    yield _cut_off(game, in_comment or depth > 0)
                    game, depth, in_moves = Record(), 0, False
                game.tags.update(tags)
                line, in_comment = rest, False
        if in_comment:
            _, closed, line = line.partition("}")
            in_comment = not closed
        elif not line or line[0] == "%" or not (in_moves or _may_open_moves(line, game)):
            continue
        tokens, over = _TOKEN.findall(line), False
        for index, token in enumerate(tokens, 1):
            if token[0] in "{;":
                in_comment = token[0] == "{" and token[-1] != "}"
            elif token == "(" or (token == ")" and depth):
                depth += 1 if token == "(" else -1
            elif not (depth or over):
                move, ends = _plain(token)
                if ends:
                    rest = " ".join(word for word in tokens[index:] if word[0] not in "{;$")
                    # With more moves to come, "Nc6*" marks a footnote: do not cut the game short.
                    if _MORE_MOVES.match(rest or following if move else rest) and (
                        move or not _OPENING.match(rest)
                    ):
                        move, ends = token, False
                if move:
                    in_moves = True
                    if len(game.moves) <= MAX_PLIES:
                        game.moves.append(move)
                if ends:
                    yield game
                    game, in_moves, over = Record(), False, not _OPENING.match(rest)
    if game.tags or in_moves:
        yield _cut_off(game, in_comment or depth > 0)


def _mended(lines: Iterable[str]) -> Iterator[str]:
    """The lines that hold anything, with a wrapped tag on one, and each game starting its own."""
    held: list[str] = []
    for whole in lines:
        # Joining files that have no last line break puts a tag straight after a result.
        for line in _NEXT_FILE.split(whole) if whole.find("[", 1) > 0 else (whole,):
            if not (line := line.strip("\ufeff \t\r\n\x1a")):
                continue
            if held and (len(held) == _TAG_LINES or _TAG_START.match(line)):
                yield from held
                held = []
            joined = " ".join([*held, line]) if held else line
            if (
                joined[0] == "["
                and not joined.endswith('"]')
                and _TAG_START.match(_TAG.sub("", joined).lstrip())
            ):
                held.append(line)
            elif held:
                yield from [joined] if _TAG.match(joined) else [*held, line]
                held = []
            else:
                yield line
    yield from held


def _tags(line: str) -> tuple[dict[str, str], str]:
    """The tags that a line starts with, and the rest of it."""
    tags = {}
    while match := _TAG.match(line):
        name, escaped, bare = match.groups("")
        tags[name.lower()] = (
            re.sub(r'\\(["\\])', r"\1", escaped) if "\\" in escaped else escaped or bare
        )
        line = line[match.end() :].lstrip()
    # Other malformed tags are passed over, but without these the moves would mean something else.
    if line and (match := _RULES_TAG.match(line)):
        tags[match[1].lower()], line = match[2].strip(" \t\"'“”‘’]"), ""
    return tags, line


def _cut_off(game: Record, unclosed: bool) -> Record:
    """End a game at no known result. Only its tag tells a double forfeit, "0-0", from castling."""
    if game.moves and game.moves[-1] == game.tags.get("result", "").translate(_FIGURINES):
        game.moves.pop()
    game.unclosed = unclosed
    return game


def _may_open_moves(line: str, game: Record) -> bool:
    """After tags, anything but a malformed tag does. With none: a first move, or a comment."""
    return not line.startswith("[") if game.tags else bool(_OPENING.match(line))


@functools.lru_cache(maxsize=20_000)
def _plain(token: str) -> tuple[str, bool]:
    """A move less its marks of check and quality ("" for a remark), and if a result ends it."""
    result = _RESULT.fullmatch(token)
    if result and result[1].isdigit():
        result = None  # The end of a longer number, as in "11-0".
    token = result[1] if result else token
    if token not in _NULL_MOVES and _REMARK.fullmatch(token):
        return "", bool(result)
    return token.removesuffix("e.p.").rstrip("+#!?").translate(_FIGURINES) or token, bool(result)
