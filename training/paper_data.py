"""Remake the positions and judges of `zoo reproduce`: python -m training.paper_data DATA"""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import typer

import zoo
from training import players
from training.human.tables import write_json
from zoo.chess import boards, formats, stimuli
from zoo.experiments import judges, positions
from zoo.sketch import PAIRS, Drawing, labels, read_drawings
from zoo.store.config import Config

POSITIONS = 300
# The archive is shuffled, so its first games are a fair sample.
GAMES_READ = 4000
# Drawings of each label on which a judge's accuracy is measured, and from which it does not learn.
KEPT_BACK = 80


def choose(games: Any, configs: Sequence[Config], used: Collection[str]) -> dict[str, str]:
    """The first positions, by game, that no model has seen and whose pieces are not in `used`."""
    read = itertools.islice(formats.games(games, boards.to_fen, Counter(), stimuli.PLY), GAMES_READ)
    fens = positions.unseen({game.fingerprint: game.positions[0] for game in read}, configs)
    fresh = ((game, fen) for game, fen in fens.items() if fen.split()[0] not in used)
    return dict(itertools.islice(fresh, POSITIONS))


def fit(first: Sequence[Drawing], second: Sequence[Drawing]) -> judges.Shipped:
    """A judge between the drawings of two labels."""
    rng = np.random.default_rng(0)
    sides = [[side[row] for row in rng.permutation(len(side))] for side in (first, second)]
    judge = judges.LinearJudge.fit(*(side[KEPT_BACK:] for side in sides))
    test = [drawing for side in sides for drawing in side[:KEPT_BACK]]
    return judges.Shipped(judges.accuracy(judge.lean(test), test, str(first[0].label)), judge)


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds chess/ and sketch/.")],
) -> None:
    """Write the two files in zoo/experiments/data."""
    names = [model.name for model in zoo.available() if model.domain == "chess"]
    configs = [zoo.loading.locate(name, {})[1] for name in names]
    # The players' numbers were fitted on positions from the same archive.
    chosen = choose(data / "chess/masters.pgn.xz", configs, set(players.positions(data)["game"]))
    lines = [
        f"# One position at ply {stimuli.PLY} from each game, under that game's fingerprint.",
        f"# {positions.CREDIT}",
        "game,fen",
        *map(",".join, chosen.items()),
    ]
    positions.FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")

    folder = data / "sketch/quickdraw"
    drawn = {label: read_drawings(folder / f"{label}.ndjson.xz") for label in labels.NINE}
    fitted = {",".join(pair): fit(*(drawn[label] for label in pair)) for pair in PAIRS}
    contents = judges.Contents(f"Fitted to {judges.CREDIT}.", fitted)
    write_json(judges.FILE, msgspec.to_builtins(contents))
    accuracies = {name: shipped.accuracy for name, shipped in fitted.items()}
    print(f"Wrote {len(chosen)} positions, and judges with the accuracies {accuracies}.")


if __name__ == "__main__":
    typer.run(main)
