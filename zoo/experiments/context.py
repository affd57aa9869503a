"""Figs 3 and 4: a drawing's recall bends toward its label, and more so as the trace ages."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import zoo
from zoo.experiments import panels
from zoo.experiments.panels import Claim, Panel
from zoo.sketch import PAIRS, Drawing, evaluation, measures, stimuli, two_circles
from zoo.sketch.judge import Judge

BETA, BETAS = 0.2, (0.01, 0.02, 0.04, 0.07, 0.2, 1, 3)
PER_LABEL, SUBJECTS, EXAMPLES = 80, 3, 4
# A change in the line's share of the width that counts as a distortion.
CHANGE = 0.05
DIFFERENCES = (
    "The paper trains Magenta's Sketch-RNN for each label and each β, on 75,000 drawings a label. "
    "This is one smaller network for 345 labels and every β, which saw about 350 drawings of most "
    "of these. Its trace holds a copy of each point that is made to fade early, and its β is on "
    "another scale. The paper judged distortions by eye. Here they are measured by code, and by a "
    "classifier that learns from the other drawings. The human figures behind Figs 3D and 4B were "
    "not found, so only the pattern is compared."
)


def make(drawings: Any, seed: int) -> Iterator[Panel]:
    model: Any = zoo.load("sketch")
    generated, judges = drawings is None, {}
    if generated:
        test = _generated()
    else:
        test, rest = evaluation.held_out(model, drawings, PER_LABEL, seed)
        judges = evaluation.judges(model, test, rest)
        if PAIRS[0] not in judges:
            raise zoo.ZooError(
                f"The drawings need over {PER_LABEL + evaluation.LEAST_FOR_A_JUDGE} each of "
                "eyeglasses and dumbbell, some of them unseen by the model."
            )
    shown = {pair: [*test[pair[0]], *test[pair[1]]] for pair in (PAIRS if generated else judges)}

    def pull(pair: tuple[str, str]) -> np.ndarray:
        recalls = (model.recall_many(shown[pair], beta=BETA, context=k, seed=seed) for k in pair)
        first, second = (judges[pair].says_first([r.answer for r in some]) for some in recalls)
        return first.astype(float) - second

    test_of_pull = (
        "The share judged to be the first label when told it, less the share when told the second."
    )
    groups = {
        "3A": ("The most ambiguous eyeglasses and dumbbells", {PAIRS[0]: EXAMPLES}),
        "3C": ("The most ambiguous drawing of each other pair", dict.fromkeys(list(shown)[1:], 1)),
    }
    for name, (title, counts) in groups.items():
        if counts:
            grids = [
                model.compare(
                    _ambiguous(shown[pair], judges.get(pair), count), pair, beta=BETA, seed=seed
                )
                for pair, count in counts.items()
            ]
            table = pd.DataFrame(
                [r.to_dict() for grid in grids for row in grid.recalls for r in row]
            )
            claims = [
                Claim.of(
                    f"Recall bends toward the label: {' and '.join(pair)}.",
                    test_of_pull,
                    [] if generated else pull(pair),
                )
                for pair in counts
            ]
            yield Panel(
                name,
                f"{title}, recalled under each label at β = {BETA:g}.",
                _stacked(grids),
                table,
                claims,
                generated,
            )

    table = model.simulate(
        shown[PAIRS[0]], beta=BETAS, context=PAIRS[0], subjects=SUBJECTS, seed=seed, progress=False
    )
    table["line"] = [
        measures.bar_share(stimuli.from_record({"drawing": cell})) for cell in table["recalled"]
    ]
    line = panels.by_stimulus(table[table["beta"] == BETA], "line", "context")[list(PAIRS[0])]
    figure, axes = panels.plot("the label that was given", "the line's share of the width")
    missed = table["line"][table["beta"] == BETA].isna().groupby(table["context"]).mean()
    claim = Claim.of(
        "The connecting line is longer in a dumbbell.",
        "Its share when told dumbbell, less that when told eyeglasses.",
        line["dumbbell"] - line["eyeglasses"],
    )
    caption = (
        f"At β = {BETA:g}. No line could be measured in {missed['eyeglasses']:.0%} of recalls as "
        f"eyeglasses, and {missed['dumbbell']:.0%} as dumbbells."
    )
    yield Panel("3D", caption, figure, panels.bars(axes, model=line), [claim], generated)
    yield _trade_off(model, shown[PAIRS[0]], table, generated)

    own = np.array([measures.bar_share(drawing) for drawing in shown[PAIRS[0]]])[table["item"]]
    toward = (table["line"] - own) * np.where(table["context"] == "dumbbell", 1, -1)
    moved = {
        name: panels.by_stimulus(
            table.assign(moved=(sign * toward > CHANGE).where(toward.notna()).astype(float)),
            "moved",
        )
        for name, sign in {"toward the label": 1, "away from it": -1}.items()
    }
    figure, axes = panels.plot(
        "β", "share of recalls whose line changed", xscale="log", ylim=(0, 1)
    )
    net = moved["toward the label"] - moved["away from it"]
    claim = Claim.of(
        "Distortions toward the label grow with compression.",
        "Those toward it less those away: the rise from β 0.01 to 0.07, and from there to 3.",
        net[0.07] - net[0.01],
        net[3] - net[0.07],
    )
    yield Panel(
        "4C",
        f"Changes of over {CHANGE:g} in the line's share of the width, as one trace ages.",
        figure,
        panels.lines(axes, **moved),
        [claim],
        generated,
    )


def _trade_off(model: Any, shown: list[Drawing], table: pd.DataFrame, generated: bool) -> Panel:
    distance = panels.by_stimulus(table, "chamfer")
    curve = panels.summary(distance, "model").assign(
        bits=table.groupby("beta")["bits"].mean().to_numpy()
    )
    figure, axes = panels.plot(
        "rate (bits)", "Chamfer distance", ylim=(0, 1.45 * curve["mean"].max())
    )
    axes.errorbar(
        curve["bits"], curve["mean"], curve["margin"], markersize=4, capsize=2, **panels.STYLES[0]
    )
    first = table.query("item == 0 and subject == 0 and context == 'eyeglasses'")[::-1]
    examples = {
        f"β {row.beta:g}": stimuli.from_record({"drawing": row.recalled})
        for row in first.itertuples()
    }
    for place, (title, drawing) in enumerate([*examples.items(), ("shown", shown[0])]):
        inset = axes.inset_axes(
            (0.01 + place / 8, 0.76, 0.11, 0.18), aspect="equal", yinverted=True
        )
        for stroke in drawing:
            inset.plot(*stroke.T, color="black", linewidth=0.8)
        inset.set_axis_off()
        axes.text(0.065 + place / 8, 0.96, title, size=8, ha="center", transform=axes.transAxes)
    steps = distance[[0.01, 0.04, 0.2, 3]].diff(axis=1).to_numpy().T[1:]
    claim = Claim.of(
        "Distortion rises as the rate falls.",
        "The rise in distance from β 0.01 to 0.04, to 0.2 and to 3.",
        *steps,
    )
    return Panel(
        "4A",
        "Rate against distortion, under one trace that was told eyeglasses.",
        figure,
        curve,
        [claim],
        generated,
    )


def _ambiguous(drawings: list[Drawing], judge: Judge | None, count: int) -> list[Drawing]:
    order = (
        np.argsort(abs(judge.lean(drawings)))
        if judge
        else np.linspace(0, len(drawings) - 1, count, dtype=int)
    )
    return [drawings[place] for place in order[:count]]


def _stacked(grids: list[Any]) -> Any:
    from zoo.sketch import drawing

    rows = [row for grid in grids for row in grid.recalls]
    figure = drawing.figure(
        [[a.answer, a.shown, b.answer] for a, b in rows], ["", drawing.SHOWN, ""], []
    )
    for row, *sides in zip(rows, figure.axes[::3], figure.axes[2::3], strict=True):
        for recall, panel in zip(row, sides, strict=True):
            panel.set_title(f'told "{recall.settings["context"]}"', size=10)
    return figure


def _generated() -> dict[str | None, list[Drawing]]:
    """Geometric figures that could pass for either label of a pair."""
    turn = np.linspace(0, 2 * np.pi, 41)
    circle = np.c_[-np.sin(turn), -np.cos(turn)]
    spokes = [circle, *(np.array([[0, 0], point]) for point in circle[:-1:8])]
    crescent = [np.vstack([circle[8:31], circle[30:7:-1] * [1, 0.3] + [0, 0.05]])]
    seat = [[(0, 0), (0, 10)], [(0, 6), (11, 6), (11, 10)]]
    figures = {"chair": seat, "bed": seat, "moon": crescent, "banana": crescent}
    figures |= dict.fromkeys(("wheel", "fan", "pizza"), spokes)
    gaps = np.linspace(0.4, 1.4, 20).tolist()
    lines: dict[str | None, list[Drawing]] = {
        "eyeglasses": list(map(two_circles, gaps[:10])),
        "dumbbell": list(map(two_circles, gaps[10:])),
    }
    return {**lines, **{label: [stimuli.drawing(strokes)] for label, strokes in figures.items()}}
