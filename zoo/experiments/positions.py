"""The package's own game positions, which `python -m training.paper_data` chooses."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from zoo.store.config import Config

FILE = Path(__file__).with_name("data") / "positions.csv"
CREDIT = (
    "The games are tournament games from github.com/chesslablab/chess-data (MIT, and earlier "
    "GPL-3.0), which appear to be PGN Mentor's collections."
)


def read() -> dict[str, str]:
    """Each position's FEN, by the fingerprint of its whole game."""
    table = pd.read_csv(FILE, comment="#", dtype=str)
    return dict(zip(table["game"], table["fen"], strict=True))


def unseen(by_game: dict[str, str], configs: Iterable[Config]) -> dict[str, str]:
    """Those from games that none of the models trained or was validated on."""
    seen = set[str]().union(*(config.all_seen() for config in configs))
    return {game: fen for game, fen in by_game.items() if game not in seen}
