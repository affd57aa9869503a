"""Drawings from what users have in memory: records, strokes, stroke-3 arrays and pictures."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.sketch import labels
from zoo.sketch.drawings import GRID, MAX_RAW_POINTS, Drawing

# Beyond these, a drawing's size could overflow or vanish.
LARGEST, SMALLEST = 1e100, 1e-100
# No array of points has rows this long, so an array with two such sides is a picture.
MIN_SIDE = 8


class BlankError(ZooError):
    """A drawing with no line in it. Training leaves it out, and as a stimulus it is an error."""


def two_circles(gap: float = 1.0) -> Drawing:
    """Carmichael, Hogan & Walter's figure: two circles, joined by a line `gap` diameters long."""
    turn = np.linspace(0, 2 * np.pi, 61)
    circle = np.c_[0.5 - np.sin(turn) / 2, 0.5 - np.cos(turn) / 2]
    far = 1 + checks.number("gap", gap, 0, 100)
    strokes = [circle, np.array([[1, 0.5], [far, 0.5]]), circle + np.array([far, 0])]
    return from_strokes([stroke * GRID / (far + 1) for stroke in strokes])


def drawing(stimulus: Any) -> Drawing:
    """A Quick, Draw! record, a list of (n, 2) strokes, a stroke-3 array, or a picture."""
    if isinstance(stimulus, Drawing):
        return stimulus
    if isinstance(getattr(stimulus, "drawing", None), Drawing):  # An ambiguous figure.
        return stimulus.drawing
    if is_picture(stimulus):
        from zoo.sketch.tracing import pictures

        return from_traced(pictures.from_memory(stimulus))
    if isinstance(stimulus, Mapping) or hasattr(stimulus, "to_dict"):
        return from_record(stimulus if isinstance(stimulus, Mapping) else stimulus.to_dict())
    if not checks.is_flat(stimulus):
        raise ZooError(
            "A drawing is a Quick, Draw! record, a list of (n, 2) strokes, a stroke-3 array, a "
            f"picture or an SVG file, not {stimulus!r:.60}."
        )
    parts = [_numbers(part) for part in stimulus]
    if parts and all(part.ndim == 1 and part.size for part in parts):
        found = from_stroke3(parts)
        if len(parts) > 3 and np.min(parts) >= 0:
            raise ZooError(
                "No offset here is negative. If these are places, give a list of (n, 2) strokes."
            )
        return found
    if any(part.size and part.shape[1:] != (2,) for part in parts):
        raise ZooError(
            "Each stroke must be an (n, 2) array of x and y. For Quick, Draw!'s lists of "
            "[xs, ys], pass the record: {'drawing': strokes}. A picture is an array of "
            "(height, width), or (height, width, 3 or 4)."
        )
    return from_strokes(parts)


def is_picture(stimulus: Any) -> bool:
    """Whether this is a PIL image, or an array of grey, RGB or RGBA pixels."""
    if hasattr(stimulus, "getbands"):
        return True
    shape = () if hasattr(stimulus, "to_dict") else tuple(getattr(stimulus, "shape", ()))
    return len(shape) > 1 and min(shape[:2]) >= MIN_SIDE and shape[2:] in ((), (1,), (3,), (4,))


def from_traced(strokes: list[np.ndarray]) -> Drawing:
    """From the strokes that were found in a picture."""
    if not strokes:
        raise BlankError("The picture is blank: no line stands out from its ground.")
    return from_strokes([stroke.round(2) for stroke in strokes])


def from_record(record: Mapping[Any, Any]) -> Drawing:
    """Quick, Draw!'s schema, in which a stroke is [xs, ys], or [xs, ys, times]."""
    fields = {str(name).strip().lower(): value for name, value in record.items()}
    if isinstance(fields.get("drawing"), str):  # As in a row of a table.
        fields["drawing"] = parse_json(fields["drawing"])
    if not checks.is_flat(fields.get("drawing")):
        raise ZooError("A record needs a 'drawing': a list of strokes, each [xs, ys].")
    xs: list[Any] = []
    ys: list[Any] = []
    ends, pairs, timed = [], True, False
    try:
        for x, y, *times in fields["drawing"]:
            if len(x) != len(y) or len(times) > 1 or isinstance(x, str):
                raise ValueError
            pairs, timed = pairs and len(x) == 2, timed or bool(times)
            xs.extend(x)
            ys.extend(y)
            ends += [len(xs) - 1] * bool(len(x))
    except (TypeError, ValueError) as error:
        raise ZooError("Each stroke of a record must be [xs, ys], of equal lengths.") from error
    if pairs and timed:
        raise ZooError("These look like [x, y] points. Pass the strokes alone, not as a record.")
    points = _numbers([xs, ys, [0] * len(xs)]).T.copy()
    points[ends, 2] = 1
    word, key = fields.get("word"), fields.get("key_id")
    label = labels.plain(str(word)) if word is not None and str(word).strip() else None
    return checked(points, label, None if key in (None, "") else str(key))


def from_strokes(strokes: list[np.ndarray], label: str | None = None) -> Drawing:
    """From (n, 2) arrays. An empty one is no stroke."""
    strokes = [stroke for stroke in strokes if stroke.size]
    points = np.zeros((sum(map(len, strokes)), 3))
    if strokes:
        points[:, :2] = np.concatenate(strokes)
        points[np.cumsum([len(stroke) for stroke in strokes]) - 1, 2] = 1
    return checked(points, label)


def from_stroke3(moves: Any) -> Drawing:
    """Rows of dx, dy, and 1 where the pen lifts. As in Magenta, the first move is not drawn."""
    moves = _numbers(moves)
    if moves.ndim != 2 or moves.shape[1] != 3 or not np.isin(moves[:, 2], (0, 1)).all():
        raise ZooError(
            "A stroke-3 array has rows of dx, dy and 0 or 1. For one stroke of (x, y) points, "
            "put it in a list: [points]."
        )
    points = np.c_[np.cumsum(moves[:, :2], axis=0), moves[:, 2]]
    points[-1:, 2] = 1
    return checked(points)


def checked(points: np.ndarray, label: str | None = None, key: str | None = None) -> Drawing:
    """A drawing of finite points that are not all in one place."""
    if not len(points):
        raise BlankError("The drawing is empty.")
    if len(points) > MAX_RAW_POINTS:
        raise ZooError(f"A drawing may have at most {MAX_RAW_POINTS:,} points.")
    if not np.abs(points).max() < LARGEST:
        raise ZooError("The drawing has a coordinate that is NaN, infinite or over 1e100.")
    if not np.abs(points[:, :2] - points[0, :2]).max() > SMALLEST:
        raise BlankError("The drawing is a single dot, so it has no size.")
    return Drawing(points, label, key)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ZooError(f"This is not whole JSON ({error}).") from error


def _numbers(values: Any) -> np.ndarray:
    try:
        return np.array(values, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ZooError("A drawing's points must be numbers, in rows of one length.") from error
