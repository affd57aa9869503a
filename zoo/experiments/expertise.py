"""Fig 1: chess skill helps on boards from games, and far less on shuffled ones."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import zoo
from zoo.chess import evaluation, shuffled, stimuli
from zoo.experiments import panels, positions
from zoo.experiments.claims import Claim
from zoo.experiments.panels import Panel, Part

MOST, UNITS = 5000, "positions"
# The paper's read-out: the most likely state of every square.
PAPER = {"certainty": 0}
DIFFERENCES = (
    "The paper trains a network of 23.6 million weights for one β. Each skill here is a much "
    "smaller residual network for every β, trained on games from the paper's server, FICS, "
    "with the paper's 10,000 uniform boards. The per-level human means behind the paper's Fig 1D "
    "were not found, so only the two levels of de Groot & Gobet (1996) are drawn, as CHREST's "
    "authors quote them. The models place their best guess on every square, where people leave "
    "out what they doubt."
)


def make(games: Any, seed: int, other_runs: Sequence[Path]) -> Part:
    """`other_runs` are folders of the four models, trained again under other seeds."""
    runs = [[zoo.load(model.name, **PAPER) for model in zoo.available() if model.domain == "chess"]]
    for folder in other_runs:
        runs.append([zoo.load(Path(folder) / model.name, **PAPER) for model in runs[0]])
    fens = [_held_out(run, games)[:MOST] for run in runs]
    basis = (
        f"{len(fens[0]):,} positions at ply {stimuli.PLY}, one from each of as many games that no "
        "model trained or was validated on. "
    )
    if games is None:
        basis += f"They come with the package. {positions.CREDIT} The paper tests on FICS games."
    else:
        basis += f"They are from {panels.source(games)}."
    return Part("Chess (Fig 1)", basis, DIFFERENCES, _panels(runs, fens, seed))


def _held_out(models: list[zoo.Model], games: Any) -> list[str]:
    if games is not None:
        return evaluation.held_out(models, games, stimuli.PLY)[0]
    if found := positions.unseen(positions.read(), (model.config for model in models)):
        return list(found.values())
    raise zoo.ZooError("These models saw the games of all the package's positions. Give --games.")


def _panels(runs: list[list[zoo.Model]], fens: list[list[str]], seed: int) -> Iterator[Panel]:
    shares = [_shares(run, some, seed) for run, some in zip(runs, fens, strict=True)]
    game, dealt = shares[0].values()
    expert, top = runs[0][-1], game.columns[-1]

    examples = {
        "1A": (
            fens[0][0],
            "from a game",
            Claim.of(
                "The expert recalls most of a game position.",
                "The share of pieces that the expert recalls is over a half.",
                {"Share recalled, less 0.5": game[top] - 0.5},
                UNITS,
            ),
        ),
        "1B": (
            shuffled(fens[0][0], seed),
            "with its pieces shuffled",
            Claim.of(
                "The expert recalls less of a shuffled one.",
                "The expert recalls a greater share of the pieces before they are shuffled.",
                {"Share recalled, game less shuffled": game[top] - dealt[top]},
                UNITS,
            ),
        ),
    }
    for name, (board, kind, claim) in examples.items():
        table = expert.simulate([board], seed=seed, per_item=True, progress=False)
        figure = expert.replay(table.iloc[0]).figure()
        yield Panel(
            name,
            f"The expert's recall of the first position, {kind}.",
            figure,
            table,
            [claim],
        )

    figure, axes = panels.plot(
        "skill (share of 250,000 training positions)",
        "share of pieces recalled",
        xscale="log",
        ylim=(0, 1),
    )
    tables = [panels.lines(axes, **shares[0]).assign(run=0)]
    for number, run in enumerate(shares[1:], 1):
        for (name, table), style in zip(run.items(), panels.STYLES, strict=False):
            tables.append(panels.summary(table, name).assign(run=number))
            axes.plot(table.mean(), color=style["color"], linewidth=0.7, alpha=0.6)
    for name, share in {"masters": evaluation.MASTERS, "novices": evaluation.NOVICES}.items():
        axes.axhline(share, color="#777777", linestyle=":", linewidth=1)
        place = {"x": top, "ha": "right"} if name == "novices" else {"x": game.columns[0]}
        axes.text(y=share + 0.01, s=f"human {name}, game boards", size=8, **place)
    gains = [table[top] - table.iloc[:, 0] for table in (game, dealt)]
    claims = [
        Claim.of(
            "Recall of game boards rises with skill.",
            "Each skill recalls a greater share of the pieces than the one below.",
            panels.steps(game, "Gain from skill {:g} to {:g}"),
            UNITS,
        ),
        Claim.of(
            "Skill helps more on game boards than on shuffled ones.",
            "The gain from the lowest skill to the highest is greater on game boards.",
            {"Gain on game boards, less that on shuffled ones": gains[0] - gains[1]},
            UNITS,
        ),
    ]
    spread = (
        f" Thin lines are {len(runs) - 1} more training seeds, each with its own subset of games."
        * (len(runs) > 1)
    )
    yield Panel(
        "1C",
        f"Recall by skill, at β = {expert.beta:g}.{spread}",
        figure,
        pd.concat(tables),
        claims,
    )


def _shares(models: list[zoo.Model], fens: list[str], seed: int) -> dict[str, pd.DataFrame]:
    kinds = {"game": fens, "shuffled": [shuffled(fen, seed).fen() for fen in fens]}
    return {
        kind: pd.DataFrame(
            {
                m.config.variant["skill"]: m.simulate(boards, seed=seed, progress=False)["share"]
                for m in models
            }
        ).rename_axis(columns="skill")
        for kind, boards in kinds.items()
    }
