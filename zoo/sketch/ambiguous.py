"""Figures that could be either of two things, in the manner of Carmichael, Hogan & Walter (1932).

Each one's proportions put it about half-way between Quick, Draw!'s drawings of its two labels, as
`judge.Judge` sees them. No memory model had a say, so they are a fair test of one.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from zoo.sketch import stimuli
from zoo.sketch.drawings import Drawing


@dataclass(frozen=True)
class AmbiguousFigure:
    """A `drawing`, and the two `labels` that it could be given."""

    drawing: Drawing
    labels: tuple[str, str]


def ambiguous_figures() -> dict[str, AmbiguousFigure]:
    """Twelve figures, each named for its shape and 255 units on its longer side.

    >>> figure = zoo.sketch.ambiguous_figures()["crescent"]
    >>> zoo.load("sketch").compare([figure.drawing], figure.labels, beta=0.2)
    """
    found = {}
    for (name, one, other), strokes in _strokes().items():
        drawing = stimuli.from_strokes([np.array(stroke, float) for stroke in strokes])
        points = np.c_[drawing.on_grid(), drawing.points[:, 2]]
        found[name] = AmbiguousFigure(Drawing(points, id=name), (one, other))
    return found


def _strokes() -> dict[tuple[str, str, str], Iterable[Any]]:
    """By name and labels. y points down."""
    return {
        ("two-circles", "eyeglasses", "dumbbell"): stimuli.two_circles(),
        ("crossed-legs", "hourglass", "table"): [
            [(0, 0), (200, 0)],
            [(50, 0), (150, 100), (50, 100), (150, 0)],
        ],
        ("spoked-circle", "wheel", "sun"): [
            _arc(34, 34),
            *(_turned([(-50, 0), (50, 0)], angle) for angle in (0, 45, 90, 135)),
        ],
        ("stick-and-wedge", "rifle", "broom"): [
            _turned([(0, 0), (65, 0), (100, -8), (100, 14), (65, 0)], 23)
        ],
        ("triangle-on-stem", "tree", "shovel"): [
            [(0, 0), (20, 50), (-20, 50), (0, 0)],
            [(-3, 50), (-3, 100), (3, 100), (3, 50)],
        ],
        ("crescent", "moon", "banana"): [
            _turned([*_arc(48, 50, 90, 270), *_arc(24, 50, 270, 90)[1:]], -15)
        ],
        ("tilted-sliver", "string bean", "canoe"): [
            _turned([*_arc(50, 22, 180, 360), *_arc(50, 5, 360, 180)[1:]], -21)
        ],
        ("dome-on-stem", "umbrella", "mushroom"): [
            [*_arc(50, 38, 0, 180), (50, 0)],
            [(-4, 0), (-4, 65), (4, 65), (4, 0)],
        ],
        ("crossed-oval", "lollipop", "tennis racquet"): [
            _arc(20, 25),
            [(0, -25), (0, 70)],
            [(-20, 0), (20, 0)],
        ],
        ("slab-on-posts", "chair", "bed"): [
            [(0, 0), (0, 100)],
            [(0, 50), (84, 50), (84, 100)],
            [(0, 68), (84, 68)],
        ],
        ("ring-and-bar", "key", "frying pan"): [
            _arc(22, 20),
            [(21.5, -4), (80, -4), (80, 10), (72, 10), (72, 4), (21.5, 4)],
        ],
        ("four-loops", "flower", "windmill"): [
            *(_turned(_arc(20, 10, -180, 180) + np.array([20, 0]), a) for a in (45, 135, 225, 315)),
            [(0, 0), (0, 80)],
        ],
    }


def _arc(across: float, up: float, start: int = 0, end: int = 360) -> np.ndarray:
    """Part of an ellipse with these radii, between two angles anticlockwise from the right."""
    angles = np.radians(np.linspace(start, end, abs(end - start) // 6 + 1))
    return np.c_[across * np.cos(angles), -up * np.sin(angles)]


def _turned(stroke: Any, degrees: float) -> np.ndarray:
    """Clockwise about the origin."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array(stroke) @ [[cos, sin], [-sin, cos]]
