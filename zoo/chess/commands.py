"""`zoo chess ...`: making stimuli."""

import enum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from zoo.chess import stimuli
from zoo.domains import Command
from zoo.memory import seeds
from zoo.terminal import flags


class Control(enum.StrEnum):
    SHUFFLED = "shuffled"
    SCATTERED = "scattered"


@flags.takes("tables")
def positions(
    games: Annotated[list[Path], Argument(help="PGN, EPD or FEN files.")],
    ply: Annotated[int, Option(help="The half-move to take from each game.")] = stimuli.PLY,
    control: Annotated[Control | None, Option(help="Deal each board's pieces again.")] = None,
    seed: Annotated[int | None, Option(help="Fixes the deal.")] = None,
    *,
    chosen: dict[str, Any],
) -> None:
    """Print a FEN for each game, as a list that `zoo recall` reads."""
    boards = stimuli.read_positions(games, ply, **chosen)
    deal = stimuli.shuffled if control == Control.SHUFFLED else stimuli.scattered
    for board, subject in zip(boards, seeds.for_rows(seed, len(boards)).tolist(), strict=True):
        print((deal(board, subject) if control else board).fen())


COMMANDS: list[Command] = [positions]
