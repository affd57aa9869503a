"""What is shown for each of the paper's pairs of labels, and what judges its recalls."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import zoo
from zoo.experiments import judges
from zoo.sketch import PAIRS, Drawing, ambiguous_figures, evaluation
from zoo.sketch.judge import Judge

PER_LABEL = 80
# Recalls of each real drawing, where a claim follows one trace as it ages.
REPEATS = 3
# No figure was made for wheel and fan, or for pizza and wheel, so the one wheel serves for both.
FIGURES = {
    ("eyeglasses", "dumbbell"): "two-circles",
    ("chair", "bed"): "slab-on-posts",
    ("wheel", "fan"): "spoked-circle",
    ("moon", "banana"): "crescent",
    ("pizza", "wheel"): "spoked-circle",
}


@dataclass(frozen=True)
class Pair:
    """`shown` is real drawings of both labels, or else a copy of one `figure` for each subject."""

    labels: tuple[str, str]
    shown: list[Drawing]
    judge: Judge | judges.LinearJudge
    accuracy: float
    figure: str | None = None

    @property
    def units(self) -> str:
        return "subjects" if self.figure else "drawings"

    @property
    def repeats(self) -> int:
        return 1 if self.figure else REPEATS

    def most_ambiguous(self, count: int) -> list[Drawing]:
        return [self.shown[place] for place in np.argsort(abs(self.judge.lean(self.shown)))[:count]]


def gather(model: Any, drawings: Any, seed: int) -> list[Pair]:
    """The paper's five pairs. One that `drawings` has too few of is tested on a figure."""
    found = {} if drawings is None else _of_drawings(model, drawings, seed)
    return [found.get(labels) or _of_figure(labels) for labels in PAIRS]


def basis(pairs: list[Pair], source: str) -> str:
    """What the verdicts on drawings rest on, for the report."""
    real, ruled = ([p for p in pairs if bool(p.figure) == kind] for kind in (False, True))
    sentences = []
    if real:
        sentences.append(
            f"Drawings from {source} that the model never saw, up to {PER_LABEL} of each label. "
            "Each pair's judge is a classifier of pictures that learned from the other drawings. "
            f"Of those shown, it labels rightly: {_accuracies(real)}."
        )
    if real and ruled:
        sentences.append("There were too few drawings of the remaining pairs, which rest on less.")
    if ruled:
        names = ", ".join(dict.fromkeys(str(pair.figure) for pair in ruled))
        sentences.append(
            f"One of the package's ruled figures for each pair ({names}), recalled by "
            f"{2 * PER_LABEL} simulated subjects. So a verdict is about that one figure, and not "
            "about drawings in general: give --drawings for that. No person has rated the figures. "
            "Their proportions were fitted to lie between two labels for a classifier of pictures. "
            "The judge of recalls is a linear classifier of the same features, which learned from "
            f"people's drawings in {judges.CREDIT}, as the model did, and from nothing that a "
            f"model drew. Of real drawings new to it, it labels rightly: {_accuracies(ruled)}."
        )
    for pair in ruled:
        if (own := ambiguous_figures()[FIGURES[pair.labels]].labels) != pair.labels:
            sentences.append(
                f"For {' and '.join(pair.labels)}, {pair.figure} stands in, though it was fitted "
                f"to {' and '.join(own)}."
            )
    return " ".join(sentences)


def _accuracies(pairs: list[Pair]) -> str:
    return ", ".join(f"{' or '.join(pair.labels)} {pair.accuracy:.0%}" for pair in pairs)


def _of_figure(labels: tuple[str, str]) -> Pair:
    """With as many subjects as there would be real drawings."""
    name, shipped = FIGURES[labels], judges.read(labels)
    copies = [ambiguous_figures()[name].drawing] * (2 * PER_LABEL)
    return Pair(labels, copies, shipped.judge, shipped.accuracy, name)


def _of_drawings(model: Any, drawings: Any, seed: int) -> dict[tuple[str, str], Pair]:
    test, rest = evaluation.held_out(model, drawings, PER_LABEL, seed)
    found = {}
    for labels, judge in evaluation.judges(model, test, rest).items():
        shown = [*test[labels[0]], *test[labels[1]]]
        accuracy = judges.accuracy(judge.lean(shown), shown, labels[0])
        found[labels] = Pair(labels, shown, judge, accuracy)
    if PAIRS[0] not in found:
        raise zoo.ZooError(
            f"The drawings need over {PER_LABEL + evaluation.LEAST_FOR_A_JUDGE} each of "
            "eyeglasses and dumbbell, some of them unseen by the model."
        )
    return found
