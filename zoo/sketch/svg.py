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
_HIDDEN = re.compile(r"(^|[;\s])(display:\s*none|visibility:\s*hidden|opacity:\s*0*\.?0+\s*(;|$))")
_PATH = re.compile(r"[\d\s,.+eEaAcChHlLmMqQsStTvVzZ-]*")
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
    shapes = [e for e in document.elements() if isinstance(e, svg.Shape) and _colours(e)]
    segments = [shape.segments(transformed=False) for shape in shapes]
    if sum(map(len, segments)) > MAX_SEGMENTS:
        raise ZooError(f"An SVG file may have at most {MAX_SEGMENTS:,} lines and curves.")
    outlines = [
        list(_outlines(s.transform, path)) for s, path in zip(shapes, segments, strict=True)
    ]
    found: list[np.ndarray] = []
    page, covered = "#ffffff", False
    for number, (shape, outline) in enumerate(zip(shapes, outlines, strict=True)):
        colours, filled = _colours(shape), _painted(shape.fill)
        if (
            not found
            and filled
            and len(colours) == 1
            and _is_page(outline, document, outlines[number + 1 :])
        ):
            page = shape.fill.hexrgb
        elif covered or colours != {page}:
            found += outline
            covered |= filled
    return found


def _is_page(outline: list[np.ndarray], document: Any, later: list[list[np.ndarray]]) -> bool:
    """Whether this is a rectangle that fills the page, or that holds everything after it."""
    rest = [stroke for strokes in later for stroke in strokes]
    if len(outline) != 1 or not rest:
        return False
    box, low, high = outline[0], outline[0].min(axis=0), outline[0].max(axis=0)
    cornered = (np.isclose(box, low) | np.isclose(box, high)).all()
    sized = document.viewbox is not None or "width" in document.values
    fills = sized and (high - low >= 0.95 * np.array([document.width, document.height])).all()
    holds = all(((low <= stroke) & (stroke <= high)).all() for stroke in rest)
    return bool(cornered and (fills or holds))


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
    _prune(root)
    # A style sheet applies to what comes before it too.
    root[:0] = [element for element in root.iter() if _tag(element) == "style"]
    return ElementTree.tostring(root)


def _prune(element: ElementTree.Element) -> None:
    """Drop what is hidden, set templates aside, and refuse what would be drawn wrongly."""
    for child in list(element):
        tag, style = (
            _tag(child),
            ";".join(f"{k}:{v}" if k != "style" else v for k, v in child.items()),
        )
        unused = tag == "foreignObject" and _tag(element) == "switch"
        if (
            unused
            or _HIDDEN.search(style)
            or (tag == "text" and not "".join(child.itertext()).strip())
        ):
            element.remove(child)
            continue
        if tag in _UNREADABLE:
            raise ZooError(f"<{tag}> has no strokes. Convert it to paths, or remove it.")
        if (
            "transform-origin" in style
            or tag == "svg"
            or (tag == "symbol" and child.get("viewBox"))
        ):
            raise ZooError(
                "A nested <svg>, a <symbol> with a viewBox and transform-origin are not read. "
                "Ungroup or flatten the drawing, and save it again."
            )
        if tag == "path" and not _PATH.fullmatch(path := child.get("d", "")):
            raise ZooError(f"A path has something other than numbers and commands: {path!r:.60}")
        _prune(child)
        if tag in _TEMPLATES:
            aside = element[list(element).index(child)] = ElementTree.Element("defs")
            aside.append(child)


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _colours(shape: Any) -> set[str]:
    """What a shape paints with, which is nothing if it is hidden."""
    if _HIDDEN.search(";".join(f"{k}:{shape.values.get(k)}" for k in ("opacity", "visibility"))):
        return set()
    paints: list[Any] = [shape.fill, shape.stroke if shape.stroke_width else None]
    return {paint.hexrgb for paint in paints if _painted(paint)}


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
