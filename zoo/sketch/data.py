"""A sketch training set: simplified drawings with their labels, balanced and split."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from zoo.domains.examples import Dataset, Parent, hold_out
from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.sketch import ambiguous, formats, labels, stimuli, synthetic
from zoo.sketch.drawings import MAX_POINTS, Drawing
from zoo.sketch.examples import RULED, WIDTHS, Drawings
from zoo.sketch.ruled import FIGURES

logger = logging.getLogger("zoo")

VALIDATION_DRAWINGS = 4096


def prepare(
    data: Any,
    rng: np.random.Generator,
    parent: Parent | None = None,
    *,
    validation: float = 0.1,
    label: str | None = None,
    most_per_label: int | None = None,
    oversample: Sequence[str] = (),
    oversample_to: int = 3000,
    reserve: int = 0,
    unlabelled: float = 0.0,
    ruled: int = 0,
    widths: Sequence[int] = WIDTHS,
) -> Dataset:
    """Split by drawing, without repeats. `label` names them all, whatever their files say.

    Each label in `oversample` keeps `reserve` drawings out of sight for testing, and repeats the
    rest to about `oversample_to` in a pass. Any other gives at most `most_per_label`.

    A pass also has the share `unlabelled` of the drawings again with no label, and `ruled` random
    ruled figures. `widths` are the numbers of points that a batch may be padded to.
    """
    left_out = Counter[str]()
    drawings, too_long = _distinct(formats.drawings(data, left_out))
    chosen = None if label is None else labels.plain(label)
    words = [chosen or drawing.label for drawing in drawings.values()]
    names = list(parent.preprocessing["labels"]) if parent else []
    spelling = {word: word and labels.spelled(word, names) for word in set(words)}
    words = [spelling[word] for word in words]
    if parent is None or parent.grows:
        names += sorted(set(filter(None, words)) - set(names))
    places = {name: place for place, name in enumerate([None, *names])}
    numbers = np.array([places.get(word, 0) for word in words])

    if not checks.is_flat(oversample):
        raise ZooError(f"oversample must be a list of labels, not {oversample!r}.")
    favoured = {places[labels.known(name, names)] for name in oversample}
    most = None if most_per_label is None else checks.whole("most_per_label", most_per_label, 1)
    checks.whole("reserve", reserve, 0)
    checks.whole("oversample_to", oversample_to, 1)
    groups = {n: rng.permutation(np.flatnonzero(numbers == n)) for n in np.unique(numbers)}
    used = np.concatenate([g[reserve:] if n in favoured else g[:most] for n, g in groups.items()])
    if not len(used):
        raise ZooError(f"reserve={reserve} leaves no drawings to train on.")
    everything, prints = list(drawings.values()), list(drawings)
    seen = [prints[row] in parent.seen for row in used] if parent else []
    training, held_out = (used[rows] for rows in hold_out(len(used), validation, rng, seen))
    counts = np.bincount(numbers[training], minlength=len(places))
    repeats = np.ones(len(places), int)
    for number in favoured:
        repeats[number] = max(round(oversample_to / max(counts[number], 1)), 1)

    rows = np.repeat(training, repeats[numbers[training]])
    again = training[: round(checks.number("unlabelled", unlabelled, 0, 1) * len(training))]
    figures = _ruled(checks.whole("ruled", ruled, 0), rng, [everything[row] for row in training])
    extra = [everything[row] for row in again] + figures
    rows = np.r_[rows, len(everything) + np.arange(len(extra))]
    everything += extra
    numbers = np.r_[numbers, np.repeat([0, RULED], [len(again), len(figures)])]
    if not checks.is_flat(widths):
        raise ZooError(f"widths must be a list of numbers of points, not {widths!r}.")
    widths = sorted(checks.whole("A width", width, 1, MAX_POINTS) for width in widths)
    checked = held_out[:VALIDATION_DRAWINGS]
    summary = {
        "training_drawings": len(training),
        "validation_drawings": len(held_out),
        "ruled_figures": len(figures),
        "too_long": too_long,
        "blank": left_out[formats.BLANK],
        "labels": len(set(filter(None, words))),
        "median_drawings_per_label": int(np.median(counts[counts > 0])),
        "drawings_of_oversampled_labels": {names[n - 1]: int(counts[n]) for n in sorted(favoured)},
    }
    return Dataset(
        Drawings.of(everything, numbers, rows, augmented=True, widths=widths),
        Drawings.of(everything, numbers, checked, augmented=False, widths=widths)
        if len(checked)
        else None,
        summary,
        {"labels": names},
        seen=[prints[row] for row in used],
    )


def _ruled(count: int, rng: np.random.Generator, doodles: Sequence[Drawing]) -> list[Drawing]:
    """Random figures, with none of those that models are tested on."""
    tests = [figure.drawing for figure in ambiguous.ambiguous_figures().values()]
    tests += map(stimuli.from_strokes, FIGURES.values())
    return list(synthetic.figures(count, rng, doodles, tests)) if count else []


def _distinct(drawings: Any) -> tuple[dict[str, Drawing], int]:
    """The simplified drawings that a model can take, by fingerprint, and how many it cannot."""
    found: dict[str, Drawing] = {}
    too_long = 0
    for drawing in map(Drawing.simplified, drawings):
        if len(drawing.points) > MAX_POINTS:
            too_long += 1
        else:
            found.setdefault(drawing.fingerprint(), drawing)
    if too_long:
        logger.warning("Leaving out %d drawings of over %d points.", too_long, MAX_POINTS)
    if not found:
        raise ZooError(f"There are no drawings of up to {MAX_POINTS} points to train on.")
    return found, too_long
