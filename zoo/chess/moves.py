"""Playing a move in SAN about three times as fast as `Board.push_san`, with no history kept.

Only an ordinary move that one piece could make is played here. python-chess takes the rest.
With `push_san` for every move, reading PGN is under twice as fast as a `read_game` loop.
"""

import functools
import re

import chess

_ORDINARY = re.compile(r"([NBRQK]?)([a-h]?)([1-8]?)x?([a-h][1-8])")
_KINDS = {"": "pawns", "N": "knights", "B": "bishops", "R": "rooks", "Q": "queens", "K": "kings"}
_FILES = dict(zip(chess.FILE_NAMES, chess.BB_FILES, strict=True))
_RANKS = dict(zip(chess.RANK_NAMES, chess.BB_RANKS, strict=True))


def play(board: chess.Board, san: str) -> None:
    """Change the board in place. After a ValueError it is of no further use."""
    kind, among, square = _parse(san)
    us, target, occupied = board.turn, 1 << square, board.occupied
    own, sides = board.occupied_co[us], board.occupied_co
    pieces = getattr(board, kind) & own & among
    if kind == "pawns" and not occupied & target:
        source = target >> 8 if us else target << 8
        if not occupied & source and target & (chess.BB_RANK_4 if us else chess.BB_RANK_5):
            source = source >> 8 if us else source << 8
        source &= pieces
    else:
        source = pieces & board.attackers_mask(us, square)
    king = board.kings & own
    if source.bit_count() != 1 or king.bit_count() != 1 or target & (own | board.kings):
        board.push_san(san)
        return

    if occupied & target:
        for name in _KINDS.values():
            setattr(board, name, getattr(board, name) & ~target)
        sides[not us] ^= target
    setattr(board, kind, getattr(board, kind) ^ source ^ target)
    sides[us] ^= source | target
    board.occupied = occupied ^ source | target
    board.promoted = 0
    board.castling_rights &= ~(source | target)
    if source == king:
        king = target
        board.castling_rights &= ~(chess.BB_RANK_1 if us else chess.BB_RANK_8)
    leapt = kind == "pawns" and source in (target >> 16, target << 16)
    board.ep_square = square + (-8 if us else 8) if leapt else None
    board.halfmove_clock = 0 if kind == "pawns" or occupied & target else board.halfmove_clock + 1
    board.fullmove_number += not us
    board.turn = not us
    if board.attackers_mask(not us, king.bit_length() - 1):
        raise chess.IllegalMoveError(f"{san} leaves the king in check")


@functools.lru_cache(maxsize=20_000)
def _parse(san: str) -> tuple[str, int, int]:
    """The kind of piece, where it may start (nowhere, if the move is unusual), and the target."""
    if not (match := _ORDINARY.fullmatch(san)):
        return "kings", 0, 0
    letter, file, rank, target = match.groups()
    if not letter and (rank or target[1] in "18"):
        return "kings", 0, 0
    among = _FILES.get(file or ("" if letter else target[0]), chess.BB_ALL)
    return _KINDS[letter], among & _RANKS.get(rank, chess.BB_ALL), chess.parse_square(target)
