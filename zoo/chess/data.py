"""A chess training set: whole games up to a skill, and the paper's uniform boards."""

from collections import Counter
from typing import Any

import numpy as np

from zoo.chess import boards, formats
from zoo.domains.examples import Dataset, Parent, Table, hold_out
from zoo.errors import ZooError
from zoo.inputs import checks

FULL_SKILL, UNIFORM_BOARDS = 250_000, 10_000
VALIDATION_POSITIONS = 10_000


def prepare(
    data: Any,
    rng: np.random.Generator,
    parent: Parent | None = None,
    *,
    validation: float = 0.1,
    skill: float | None = None,
    uniform_boards: int | None = None,
) -> Dataset:
    """Split by game, and train on `skill` × 250,000 positions, or on all that are left.

    Under one seed, every skill has the same validation games, and a lower skill's games are among
    a higher one's.
    """
    wanted = None if skill is None else checks.positive("skill", skill) * FULL_SKILL
    if uniform_boards is not None:
        checks.whole("uniform_boards", uniform_boards, 0, 10_000_000)
    skipped: Counter[str] = Counter()
    games: dict[str, np.ndarray] = {}
    for game in formats.games(data, boards.bitboards, skipped):
        if game.fingerprint in games:
            skipped["repeated"] += 1
        games[game.fingerprint] = boards.bitboard_codes(game.positions)

    fingerprints = np.array(sorted(games))
    seen = [game in parent.seen for game in fingerprints] if parent else []
    training, held_out = (fingerprints[p] for p in hold_out(len(games), validation, rng, seen))
    totals = np.cumsum([len(games[game]) for game in training])
    if wanted is not None:
        if totals[-1] < wanted:
            raise ZooError(
                f"skill={skill:g} needs {wanted:,.0f} training positions, and the data has "
                f"{totals[-1]:,}. Lower it, or leave it out to train on them all."
            )
        training = training[: np.searchsorted(totals, wanted) + 1]

    if uniform_boards is None:
        # Fine-tuning keeps to the expert's share of them, however few games it has.
        share = int(totals[len(training) - 1] * UNIFORM_BOARDS / FULL_SKILL)
        uniform_boards = min(share, UNIFORM_BOARDS) if parent else UNIFORM_BOARDS
    uniform = rng.integers(len(boards.STATES), size=(uniform_boards, boards.SQUARES), dtype="uint8")
    squares = np.concatenate([games[game] for game in training] + [uniform])
    checked = None
    if len(held_out):
        positions = rng.permutation(np.concatenate([games[game] for game in held_out]))
        checked = Table({"squares": positions[:VALIDATION_POSITIONS]})
    summary = {
        "skill": skill,
        "training_games": len(training),
        "training_positions": len(squares) - uniform_boards,
        "uniform_boards": uniform_boards,
        "validation_games": len(held_out),
        "skipped_games": dict(skipped),
    }
    return Dataset(Table({"squares": squares}), checked, summary, seen=[*training, *held_out])
