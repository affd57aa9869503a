"""An SVG file's visible shapes as strokes, in the order that it draws them."""

import functools
import io
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np
import svgelements as svg

from zoo.errors import ZooError

# Elements, counting each again for every <use> of it, and the depth that they may nest to.
MAX_ELEMENTS, MAX_DEPTH = 10_000, 100
MAX_SEGMENTS = 100_000
_CURVE = np.linspace(0, 1, 33)[1:]
_TEMPLATES = {"symbol", "marker", "mask"}
_UNREADABLE = {"text", "image", "foreignObject"}


def strokes(content: bytes) -> list[np.ndarray]:
    """Outlines as (n, 2) arrays. A filled shape is its outline, and a background is left out."""
    try:
        document = svg.SVG.parse(io.BytesIO(_checked(content)), reify=False, on_error="raise")
    except (ElementTree.ParseError, AttributeError, IndexError, TypeError, ValueError) as error:
        if isinstance(error, ZooError):
            raise
        raise ZooError(f"This is not a sound SVG file ({error or 'a bad path'}).") from error
    shapes = [e for e in document.elements() if isinstance(e, svg.Shape) and _visible(e)]
    segments = [shape.segments(transformed=False) for shape in shapes]
    if sum(map(len, segments)) > MAX_SEGMENTS:
        raise ZooError(f"An SVG file may have at most {MAX_SEGMENTS:,} lines and curves.")
    outlines = [
        list(_outlines(shape.transform, path)) for shape, path in zip(shapes, segments, strict=True)
    ]
    found = [stroke for outline in outlines for stroke in outline]
    if len(found) > 1 and isinstance(shapes[0], svg.Rect) and not _painted(shapes[0].stroke):
        box, everything = found[0], np.concatenate(found)
        if np.allclose(np.ptp(box, axis=0), np.ptp(everything, axis=0)):
            return found[1:]
    return found


def _checked(content: bytes) -> bytes:
    """The file within its limits, less what svgelements would wrongly draw."""
    root = ElementTree.fromstring(content.strip())
    if _tag(root) != "svg":
        raise ZooError("This is not an SVG file: its outer element is not <svg>.")
    named = {f"#{element.get('id')}": element for element in root.iter()}

    @functools.cache
    def size(element: ElementTree.Element, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise ZooError(f"An SVG file's elements may nest at most {MAX_DEPTH} deep.")
        links = [named.get(value) for name, value in element.items() if name.endswith("href")]
        inner = [*element, *(link for link in links if link is not None and _tag(element) == "use")]
        return 1 + sum(size(child, depth + 1) for child in inner)

    if size(root, 0) > MAX_ELEMENTS:
        raise ZooError(f"An SVG file may draw at most {MAX_ELEMENTS:,} elements.")
    for element in list(root.iter()):
        if _tag(element) in _UNREADABLE:
            raise ZooError(f"<{_tag(element)}> has no strokes. Convert it to paths, or remove it.")
        if _tag(element) == "path" and not re.fullmatch(
            r"[\d\s,.+eEaAcChHlLmMqQsStTvVzZ-]*", element.get("d", "")
        ):
            raise ZooError(
                f"A path has something other than numbers and commands: {element.get('d')!r:.60}"
            )
        for place, child in enumerate(element):
            if _tag(child) in _TEMPLATES:
                element[place] = ElementTree.Element("defs")
                element[place].append(child)
    return ElementTree.tostring(root)


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _visible(shape: Any) -> bool:
    hidden = shape.values.get("visibility") in ("hidden", "collapse")
    hidden |= bool(re.fullmatch(r"0*\.?0*", str(shape.values.get("opacity", 1))))
    filled = _painted(shape.fill) and shape.fill.hexrgb != "#ffffff"
    return not hidden and (_painted(shape.stroke) or filled)


def _painted(colour: Any) -> bool:
    return colour is not None and colour.value is not None and colour.alpha > 0


def _outlines(matrix: Any, segments: list[Any]) -> Iterator[np.ndarray]:
    """Sampled first and transformed after, since a skewed arc is no longer the same kind of arc."""
    paths: list[list[Any]] = []
    for segment in segments:
        if isinstance(segment, svg.Move):
            paths.append([tuple(segment.end)])
        elif not paths:
            raise ZooError("A path must start with M.")
        else:
            straight = isinstance(segment, svg.Linear)
            paths[-1] += [tuple(segment.end)] if straight else map(tuple, segment.npoint(_CURVE))
    turn = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]], float)
    shift = np.array([matrix.e, matrix.f], float)
    return (np.array(path, float) @ turn + shift for path in paths if len(path) > 1)
