"""Chess recall through each interface, beside the paper's network, and PGN beside python-chess."""

import io
import itertools
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import chess.pgn
import numpy as np
import tensorflow as tf
import typer

import zoo
from benchmarks import timing
from zoo import files, fitting
from zoo.chess import boards, formats, presets
from zoo.cli import printing

MANY = 10_000


def main(games: Path) -> None:
    """Time 1 and 10,000 positions from the start of a PGN file."""
    model = zoo.load("chess")
    found = (game.positions[0] for game in formats.games(games, boards.to_fen, Counter(), 41))
    fens = list(itertools.islice(found, MANY))
    paper = presets.PRESETS["paper"]
    vae = fitting.build("chess", paper.architecture, {}, paper.beta_range, 0.0)

    def paper_recall(squares: Any) -> Any:
        mean, scale = vae.fresh({"squares": squares})
        return tf.argmax(vae.network.logits(mean + scale * tf.random.normal(mean.shape), None), 2)

    peer = tf.function(paper_recall)
    rows = []
    for some in (fens[:1], fens):
        squares = tf.constant(np.stack([boards.codes(fen) for fen in some]))
        calls = {
            "paper's network, bare tensors": partial(peer, squares),
            "SavedModel, FEN to FEN": timing.bare(model, fen=some),
        }
        rows += timing.beside_peer(calls, model, some)
    printing.table("Warm calls", rows)
    timing.print_replays(model, fens)

    with tempfile.TemporaryDirectory() as scratch:
        listed, sample = Path(scratch, "many.fen"), Path(scratch, "sample.pgn")
        listed.write_text("\n".join(fens))
        for _, lines in files.texts(games, formats.SUFFIXES):
            sample.write_text("".join(itertools.islice(lines, 20_000)))
        readers: dict[str, Any] = {
            "read_game, replaying the moves": _read_game_loop,
            "read_positions": zoo.chess.read_positions,
        }
        printing.table(
            "20,000 lines of PGN",
            [
                {"reader": k, "s": timing.seconds(partial(read, sample))}
                for k, read in readers.items()
            ],
        )
        timing.print_cold("chess", fens[:1], listed)


def _read_game_loop(path: Path) -> list[chess.Board]:
    positions, text = [], io.StringIO(path.read_text())
    while game := chess.pgn.read_game(text):
        board = game.board()
        for move in game.mainline_moves():
            board.push(move)
            if board.ply() == 41:
                positions.append(board.copy(stack=False))
    return positions


if __name__ == "__main__":
    typer.run(main)
