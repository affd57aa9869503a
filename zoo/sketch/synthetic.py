"""Random ruled figures for training. Doodles have few long straight lines or exact corners."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from zoo.sketch import scoring
from zoo.sketch.drawings import Drawing

# A part is some strokes of complex numbers, in the square from -1 - 1j to 1 + 1j.
Part = list[np.ndarray]
Rng = np.random.Generator

# A figure's ink is at most a random number of times its size, in this range. More is clutter.
MOST_POINTS, MOST_INK = 96, (4, 12)
# The share that are doodles with most of their points dropped, and how far a line may then stray.
COARSE, COARSE_TOLERANCE = 0.15, (8, 25)
# Two figures are twins if their stretched, blurred ink agrees this well.
TWINS, SIDE = 0.95, 16


def figures(
    count: int, rng: Rng, doodles: Sequence[Drawing], unlike: Sequence[Drawing]
) -> Iterator[Drawing]:
    """Figures, of which none is one of `unlike`, however that is stretched, turned or mirrored."""
    looks = [_look(figure) for figure in unlike]
    turned = [np.rot90(side, k) for look in looks for side in (look, look.T) for k in range(4)]
    avoided = np.reshape(turned, (-1, SIDE**2))
    while count:
        if rng.random() < COARSE:
            figure = doodles[int(rng.integers(len(doodles)))].simplified(
                rng.uniform(*COARSE_TOLERANCE)
            )
        else:
            figure = _composed(rng).simplified(rng.uniform(0.5, 2))
        ink = sum(np.hypot(*np.diff(stroke, axis=0).T).sum() for stroke in figure)
        usable = len(figure.points) <= MOST_POINTS and 1e-3 < ink < figure.size * rng.uniform(
            *MOST_INK
        )
        if usable and (avoided @ _look(figure).ravel() < TWINS).all():
            count -= 1
            yield figure


def _composed(rng: Rng) -> Drawing:
    """A few parts, on one lattice so that they often touch, nest or line up."""
    strokes: Part = []
    lattice, part = rng.choice([2, 3, 4, 6, 12]), None
    for index in range(rng.choice([1, 2, 3, 4, 5], p=[0.25, 0.35, 0.25, 0.1, 0.05])):
        if part is None or rng.random() > 0.25:
            part = _KINDS[rng.choice(len(_KINDS), p=_SHARES)](rng)
            turn = rng.choice([rng.integers(4) / 4, rng.integers(8) / 8, rng.random()], p=_TURNS)
            part = [stroke * np.exp(2j * np.pi * turn) for stroke in part]
        size = rng.integers(1, lattice + 1, 2)
        size[1] = size[0] if rng.random() < 0.6 else size[1]
        centre = (rng.integers(0, lattice - size + 1) + size / 2 - lattice / 2) @ [1, 1j]
        centre *= index > 0 and rng.random() > 0.2
        strokes += [(s.real * size[0] + 1j * s.imag * size[1]) / 2 + centre for s in part]
    if rng.random() < 0.12:
        strokes += [rng.choice([0, lattice]) - stroke.conj() for stroke in strokes]
    rows = [np.c_[s.real, s.imag, np.arange(len(s)) == len(s) - 1] for s in strokes]
    return Drawing(np.concatenate(rows))


def _path(rng: Rng) -> Part:
    """Through points of a lattice, or any points. It may close, or keep to right angles."""
    count, steps = rng.integers(2, 9), rng.choice([1, 2, 3, 4, 6, 100])
    x, y = rng.integers(0, steps + 1, (2, count)) * 2 / steps - 1
    if rng.random() < 0.3:
        x, y = np.repeat(x, 2)[1 : count + 2], np.repeat(y, 2)[: count + 1]
    places = x + 1j * y
    if rng.random() < 0.3:
        places = places[np.argsort(np.angle(places - places.mean()))]
    return [np.r_[places, places[:1]] if rng.random() < 0.45 else places]


def _symmetric(rng: Rng) -> Part:
    """An outline whose halves mirror each other."""
    count, steps = rng.integers(2, 7), rng.choice([2, 3, 4, 6, 100])
    x, y = rng.integers(0, steps + 1, (2, count)) / steps
    half = x + 1j * (2 * np.sort(y) - 1)
    whole = np.r_[half, -half[::-1].conj()]
    return [np.r_[whole, whole[:1]] if rng.random() < 0.7 else whole]


def _lines(rng: Rng) -> Part:
    steps = rng.choice([1, 2, 4, 100])
    ends = rng.integers(0, steps + 1, (rng.integers(1, 5), 2, 2)) * 2 / steps - 1
    return list(ends @ np.array([1, 1j]))


def _box(rng: Rng) -> Part:
    """A rectangle, or some of its sides. It may be sheared, or drawn in depth."""
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
    corners = corners + corners.imag * rng.uniform(-0.5, 0.5) * (rng.random() < 0.15)
    if rng.random() < 0.1:
        far = corners + rng.uniform(0.3, 1, 2) @ [1, -1j]
        return [corners, far[: rng.choice([3, 5])], *np.c_[corners, far][: rng.integers(3, 5)]]
    return [corners[: rng.choice([3, 4, 5], p=[0.1, 0.15, 0.75])]]


def _polygon(rng: Rng) -> Part:
    """A regular polygon, a star, or their spokes."""
    count, kind = rng.choice([3, 3, 4, 4, 5, 5, 6, 7, 8]), rng.random()
    corners = -1j * np.exp(2j * np.pi * np.arange(2 * count + 1) / (2 * count))
    inner = rng.uniform(0.2, 0.7)
    if kind < 0.2:
        return [corners * np.where(np.arange(len(corners)) % 2, inner, 1)]
    if kind < 0.35:
        return [corner * np.array([inner * (kind < 0.25), 1]) for corner in corners[:-1:2]]
    skip = rng.integers(1, (count + 1) // 2) if kind < 0.55 else 1
    return [corners[np.arange(count + 1) * 2 * skip % (2 * count)]]


def _round(rng: Rng) -> Part:
    """A circle, an arc, a spiral or a dot."""
    turns = rng.choice([1, 0.5, rng.uniform(0.2, 0.9), rng.uniform(1.5, 3), 0], p=_ROUNDS)
    along = np.linspace(0, 1, 121)
    curve = -1j * np.exp(-2j * np.pi * turns * along) * (along if turns > 1 else 1)
    return [np.r_[curve, curve[:1]] if rng.random() < 0.15 and turns < 1 else curve]


def _repeated(rng: Rng) -> Part:
    """Bars, a grid, a zigzag, battlements or a wave."""
    count, kind = rng.integers(2, 7), rng.integers(5)
    x, y = np.linspace(-1, 1, count + 1), (-1.0) ** np.arange(count + 1)
    if kind < 2:
        bars = [place + np.array([-1j, 1j]) for place in x[: count + (count < 5)]]
        return bars + [1j * bar for bar in bars] * kind
    if kind < 4:
        return [x + 1j * y if kind == 2 else np.repeat(x, 2)[1:] + 1j * np.repeat(y, 2)[:-1]]
    along = np.linspace(-1, 1, 121)
    return [along + 1j * np.sin(along * count * np.pi / 2) * rng.uniform(0.2, 1)]


def _look(figure: Drawing) -> np.ndarray:
    """A figure stretched to a square, as a blurred picture of length 1."""
    places = figure.on_grid()
    places *= (SIDE - 1) / np.maximum(places.max(axis=0), 1)
    ink = scoring.ink(Drawing(np.c_[places, figure.points[:, 2]]), 0.5)
    x, y = np.exp(-np.square(ink.T[..., None] - np.arange(SIDE)))
    look = y.T @ x
    return np.asarray(look / np.linalg.norm(look))


_KINDS: list[Callable[[Rng], Part]] = [_path, _symmetric, _lines, _box, _polygon, _round, _repeated]
_SHARES = [0.22, 0.1, 0.18, 0.14, 0.14, 0.16, 0.06]
_TURNS = [0.75, 0.13, 0.12]
_ROUNDS = [0.55, 0.2, 0.15, 0.05, 0.05]
