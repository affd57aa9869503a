"""`zoo chess ...`: making stimuli."""

import enum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from zoo import seeds
from zoo.chess import stimuli
from zoo.cli import options as o


class Control(enum.StrEnum):
    SHUFFLED = "shuffled"
    SCATTERED = "scattered"


@o.reads_tables
def positions(
    games: Annotated[list[Path], Argument(help="PGN, EPD or FEN files.")],
    ply: Annotated[int, Option(help="The half-move to take from each game.")] = stimuli.PLY,
    control: Annotated[Control | None, Option(help="Deal each board's pieces again.")] = None,
    seed: Annotated[int | None, Option(help="Fixes the deal.")] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Print a FEN for each game, as a list that `zoo recall` reads."""
    boards = stimuli.read_positions(games, ply, **reading)
    deal = stimuli.shuffled if control == Control.SHUFFLED else stimuli.scattered
    for board, subject in zip(boards, seeds.for_rows(seed, len(boards)).tolist(), strict=True):
        print((deal(board, subject) if control else board).fen())


COMMANDS = [positions]
