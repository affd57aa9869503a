"""Figs 3 and 4: a drawing's recall bends toward its label, and more so as the trace ages."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import zoo
from zoo.experiments import pairs, panels
from zoo.experiments.claims import Claim
from zoo.experiments.pairs import Pair
from zoo.experiments.panels import Panel, Part
from zoo.sketch import measures, stimuli

BETA, BETAS = 0.2, (0.01, 0.02, 0.04, 0.07, 0.2, 1, 3)
EXAMPLES = 4
# A change in the line's share of the width that counts as a distortion.
CHANGE = 0.05
DIFFERENCES = (
    "The paper trains Magenta's Sketch-RNN for each label and each β, on 75,000 drawings a label. "
    "This is one smaller network for 345 labels and every β, which saw about 350 drawings of most "
    "of these. Its trace holds a copy of each point that is made to fade early, and its β is on "
    "another scale. The paper judged distortions by eye. Here they are measured by code, and by a "
    "classifier that learns from people's drawings. The human figures behind Figs 3D and 4B were "
    "not found, so only the pattern is compared."
)


def make(drawings: Any, seed: int) -> Part:
    model = zoo.load("sketch")
    found = pairs.gather(model, drawings, seed)
    basis = pairs.basis(found, panels.source(drawings))
    return Part("Drawings (Figs 3 and 4)", basis, DIFFERENCES, _panels(model, found, seed))


def _panels(model: Any, found: list[Pair], seed: int) -> Iterator[Panel]:
    first, *others = found
    yield _labelled("3A", model, [first], EXAMPLES, seed)
    yield _labelled("3C", model, others, 1, seed)
    table = model.simulate(
        first.shown,
        beta=BETAS,
        context=first.labels,
        subjects=first.repeats,
        seed=seed,
        progress=False,
    )
    table["line"] = [
        measures.bar_share(stimuli.from_record({"drawing": cell})) for cell in table["recalled"]
    ]
    yield _line(first, table[table["beta"] == BETA])
    yield _trade_off(first, table)
    yield _distortions(first, table)


def _labelled(name: str, model: Any, some: list[Pair], count: int, seed: int) -> Panel:
    grids = [model.compare(p.most_ambiguous(count), p.labels, beta=BETA, seed=seed) for p in some]
    rows = [row for grid in grids for row in grid.recalls]
    kinds = dict.fromkeys(
        "a ruled figure" if pair.figure else "a drawing that the judge finds most ambiguous"
        for pair in some
    )
    return Panel(
        name,
        f"Each row is one subject's recall of {' or '.join(kinds)}, under each label, at "
        f"β = {BETA:g}. The rows were not chosen by their recalls.",
        _stacked(rows),
        pd.DataFrame([recall.to_dict() for row in rows for recall in row]),
        [_pull(model, pair, seed) for pair in some],
    )


def _pull(model: Any, pair: Pair, seed: int) -> Claim:
    one, other = pair.labels
    recalls = (model.recall_many(pair.shown, beta=BETA, context=k, seed=seed) for k in pair.labels)
    first, second = (pair.judge.lean([recall.answer for recall in some]) for some in recalls)
    return Claim.of(
        f"Recall bends toward the label: {one} and {other}.",
        f"The judge calls more recalls “{one}” when the model is told “{one}” than when it is "
        f"told “{other}”.",
        {f"Share judged {one}, told {one} less told {other}": 1.0 * (first > 0) - (second > 0)},
        pair.units,
        f"The judge calls {np.mean(first > 0):.0%} of recalls “{one}” under that label, and "
        f"{np.mean(second > 0):.0%} under “{other}”. On its scale from −1 ({other}) to 1 ({one}) "
        f"they average {first.mean():.2f} and {second.mean():.2f}, and what was shown "
        f"{pair.judge.lean(pair.shown).mean():.2f}.",
    )


def _line(pair: Pair, table: pd.DataFrame) -> Panel:
    line = panels.by_stimulus(table, "line", "context")[list(pair.labels)]
    figure, axes = panels.plot("the label that was given", "the line's share of the width")
    missed = table["line"].isna().groupby(table["context"]).mean()
    claim = Claim.of(
        "The connecting line is longer in a dumbbell.",
        "The line takes a greater share of a recall's width when the model is told “dumbbell”.",
        {"Share, told dumbbell less told eyeglasses": line["dumbbell"] - line["eyeglasses"]},
        pair.units,
    )
    caption = (
        f"The line between the two rounds, at β = {BETA:g}. None could be measured in "
        f"{missed['eyeglasses']:.0%} of recalls as eyeglasses, and {missed['dumbbell']:.0%} as "
        "dumbbells."
    )
    return Panel("3D", caption, figure, panels.bars(axes, model=line), [claim])


def _distortions(pair: Pair, table: pd.DataFrame) -> Panel:
    own = np.array([measures.bar_share(drawing) for drawing in pair.shown])[table["item"]]
    toward = (table["line"] - own) * np.where(table["context"] == "dumbbell", 1, -1)
    moved = {
        name: panels.by_stimulus(
            table.assign(moved=(sign * toward > CHANGE).where(toward.notna()).astype(float)),
            "moved",
        )
        for name, sign in {"toward the label": 1, "away from it": -1}.items()
    }
    figure, axes = panels.plot(
        "β", "share of recalls whose line changed", xscale="log", ylim=panels.SHARES
    )
    net = moved["toward the label"] - moved["away from it"]
    claim = Claim.of(
        "Distortions toward the label grow with compression.",
        "The share of recalls that change toward the label, less the share that change away from "
        "it, rises at each of two steps in β.",
        panels.steps(net[[0.01, 0.07, 3]], "Rise from β {:g} to {:g}"),
        pair.units,
    )
    return Panel(
        "4C",
        f"Changes of over {CHANGE:g} in the line's share of the width, as one trace ages.",
        figure,
        panels.lines(axes, **moved),
        [claim],
    )


def _trade_off(pair: Pair, table: pd.DataFrame) -> Panel:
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
    for place, (title, drawing) in enumerate([*examples.items(), ("shown", pair.shown[0])]):
        inset = axes.inset_axes(
            (0.01 + place / 8, 0.76, 0.11, 0.18), aspect="equal", yinverted=True
        )
        for stroke in drawing:
            inset.plot(*stroke.T, color="black", linewidth=0.8)
        inset.set_axis_off()
        axes.text(0.065 + place / 8, 0.96, title, size=8, ha="center", transform=axes.transAxes)
    claim = Claim.of(
        "Distortion rises as the rate falls.",
        "The Chamfer distance, the mean gap between a recall's ink and the drawing's as a share of "
        "its size, rises at each of three steps in β.",
        panels.steps(distance[[0.01, 0.04, 0.2, 3]], "Rise from β {:g} to {:g}"),
        pair.units,
    )
    caption = (
        "Rate against distortion, over both labels. The small drawings are one trace that was told "
        "eyeglasses, as it ages."
    )
    return Panel("4A", caption, figure, curve, [claim])


def _stacked(rows: list[Any]) -> Any:
    from zoo.sketch import drawing

    figure = drawing.figure(
        [[a.answer, a.shown, b.answer] for a, b in rows], ["", drawing.SHOWN, ""], []
    )
    for row, *sides in zip(rows, figure.axes[::3], figure.axes[2::3], strict=True):
        for recall, panel in zip(row, sides, strict=True):
            panel.set_title(f'told "{recall.settings["context"]}"', size=10)
    return figure
