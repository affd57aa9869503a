"""The shapes that an SVG document shows, each placed on its page.

svgelements supplies the curves, but its own reader resolves no font-relative length, drops a shape
that it cannot parse, and knows too little CSS to say what is hidden.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import svgelements as svg

from zoo.errors import ZooError
from zoo.sketch import svg_styles
from zoo.sketch.clipping import Area
from zoo.sketch.svg_styles import NUMBER, Style, tag

# Elements, counting each again for every <use> of it, and the depth that they may nest to.
MAX_ELEMENTS, MAX_DEPTH = 10_000, 100
MAX_SEGMENTS = 100_000
_UNSIZED = 1000.0  # What 100% is, on a page that has no size.
_CURVE = np.linspace(0, 1, 33)[1:]
_PATH = re.compile(r"[\d\s,.+eEaAcChHlLmMqQsStTvVzZ-]*")
_TRANSFORM = re.compile(r"(matrix|rotate|(?:translate|scale|skew)[xy]?)\s*\(([^()]*)\)")
_TEXTS = {"text", "tspan", "textPath", "flowRoot", "flowPara", "flowSpan"}
_GROUPS = {"g", "a", *_TEXTS}
_SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
_DRAWN = {"svg", "use", "switch", "image", "foreignObject", *_GROUPS, *_SHAPES}
_FLATTEN = "Ungroup or flatten the drawing, and save it again."


@dataclass(frozen=True)
class Shape:
    """A drawn element. `opacity` and `clips` include those of the groups around it."""

    element: Element
    area: Area
    style: Style
    opacity: float
    clips: list[list[Area]]


@dataclass(frozen=True)
class _Setting:
    """What an element hands down to its children."""

    style: Style
    matrix: Any
    clips: list[list[Area]]
    opacity: float = 1
    depth: int = 0


class Document:
    """`page` is its low and high corners, or None if it has no size."""

    def __init__(self, root: Element) -> None:
        self._elements = self._segments = 0
        _check_count(sum(1 for _ in root.iter()))
        self._root, self._declared = root, svg_styles.declared(root)
        self._named = {f"#{e.get('id')}": e for e in reversed(list(root.iter()))}
        self._units = {"rem": 16.0}
        style = svg_styles.computed(self._declared[root], svg_styles.INHERITED, self._units)
        self._units["rem"] = float(style["font-size"])

        # A share of the window, or "auto", says nothing of the page's size.
        width, height = (
            svg_styles.length(text, style, self._units, 0)
            if re.fullmatch(rf"{NUMBER}(?!d?v)[a-zA-Z]*", text := style.get(name, ""))
            else 0
            for name in ("width", "height")
        )
        box = [float(number) for number in re.findall(NUMBER, style.get("viewBox", ""))]
        if box and (len(box) != 4 or min(box[2:]) <= 0):
            raise ZooError(f"A viewBox is x, y, width and height, not {style['viewBox']!r:.60}.")
        sized = bool(box or (width and height))
        box = box or [0, 0, width or _UNSIZED, height or _UNSIZED]
        scale = width / box[2] or height / box[3] or 1
        width, height = width or box[2] * scale, height or box[3] * scale
        self._size = box[2], box[3]
        self._units |= {"vw": width / 100, "vh": height / 100}
        self._units |= {"vmin": min(width, height) / 100, "vmax": max(width, height) / 100}
        fit = style.get("preserveAspectRatio")
        self._view = svg.Matrix(svg.Viewbox.viewbox_transform(0, 0, width, height, *box, fit))
        corners = _placed([box[:2], np.add(box[:2], box[2:])], self._view)
        self.page = corners if sized else None

    def shapes(self) -> list[Shape]:
        """In the order that they are drawn."""
        return list(self._walk(self._root, _Setting(svg_styles.INHERITED, svg.Matrix(), [])))

    def _walk(self, element: Element, above: _Setting) -> Iterator[Shape]:
        self._elements += 1
        _check_count(self._elements)
        if above.depth > MAX_DEPTH:
            raise ZooError(f"An SVG file's elements may nest at most {MAX_DEPTH} deep.")
        name, style = (
            tag(element),
            svg_styles.computed(self._declared[element], above.style, self._units),
        )
        opacity = above.opacity * svg_styles.opacity(style)
        if style.get("display", "").lower() == "none" or not opacity:
            return
        if (name == "svg" and above.depth) or (name == "symbol" and "viewBox" in style):
            raise ZooError(f"A nested <svg> and a <symbol> with a viewBox are not read. {_FLATTEN}")
        matrix = self._transform(style) * above.matrix
        if name == "svg":
            matrix = self._view * matrix
        elif name == "use":
            matrix = svg.Matrix.translate(*self._lengths(style, "x", "y")) * matrix
        if not matrix.determinant:
            return
        here = _Setting(style, matrix, above.clips, opacity, above.depth + 1)
        if style.get("clip-path", "none") != "none":
            here = replace(here, clips=[*here.clips, *self._clip(here)])

        # Unlike display, visibility can be turned back on by a child.
        if style["visibility"].lower() not in ("hidden", "collapse"):
            if name in _SHAPES and (outlines := self._outlines(name, style, matrix)):
                area = Area(outlines, style["fill-rule"] == "evenodd")
                yield Shape(element, area, style, opacity, here.clips)
            elif self._has_no_strokes(element, style):
                kind = "text" if name in _TEXTS else name
                raise ZooError(f"<{kind}> has no strokes. Convert it to paths, or remove it.")
        for child in self._children(element):
            yield from self._walk(child, here)

    def _children(self, element: Element) -> list[Element]:
        name, children = tag(element), [child for child in element if tag(child) in _DRAWN]
        if name == "use":
            link = element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "#")
            if not link.startswith("#"):
                raise ZooError(f"<use> refers to another file, {link!r:.60}. {_FLATTEN}")
            used = self._named.get(link)
            return [used] if used is not None and tag(used) in {"symbol", *_DRAWN} else []
        if name == "switch":
            return [child for child in children if tag(child) != "foreignObject"][:1]
        return children if name in {"svg", "symbol", "clipPath", *_GROUPS} else []

    def _has_no_strokes(self, element: Element, style: Style) -> bool:
        """Whether this shows text or pixels."""
        if tag(element) in ("image", "foreignObject"):
            return not any(re.fullmatch(r"[0.]+\D*", style.get(n, "")) for n in ("width", "height"))
        words = "".join([element.text or "", *(child.tail or "" for child in element)]).strip()
        return bool(tag(element) in _TEXTS and words) and any(
            svg_styles.paint(style, name)[1] for name in ("fill", "stroke")
        )

    def _clip(self, here: _Setting) -> list[list[Area]]:
        """The region that an element is cut to. A link to nothing cuts nothing."""
        link = re.fullmatch(r"""url\(\s*["']?(#.*?)["']?\s*\)""", here.style["clip-path"])
        path = self._named.get(link[1]) if link else None
        if link and (path is None or tag(path) != "clipPath"):
            return []
        if path is not None and path.get("clipPathUnits") != "objectBoundingBox":
            parts = list(
                self._walk(path, _Setting(svg_styles.INHERITED, here.matrix, [], 1, here.depth))
            )
            if not any(part.clips for part in parts):
                return [[Area(p.area.outlines, p.style["clip-rule"] == "evenodd") for p in parts]]
        raise ZooError(f"The clip-path {here.style['clip-path']!r:.60} is not read. {_FLATTEN}")

    def _transform(self, style: Style) -> Any:
        matrix, text = svg.Matrix(), style.get("transform", "none").lower()
        if text == "none":
            return matrix
        if _TRANSFORM.sub("", text).replace(",", "").strip():
            raise ZooError(f"The transform {text!r:.60} is not read. {_FLATTEN}")
        if "transform-origin" in style or style.get("transform-box", "view-box") != "view-box":
            raise ZooError(f"transform-origin and transform-box are not read. {_FLATTEN}")
        for name, inside in _TRANSFORM.findall(text):
            values = re.findall(rf"{NUMBER}[a-z%]*", inside)
            if name.startswith("translate"):
                wholes = self._size[name == "translatey" :]
                pairs = zip(values, wholes, strict=False)
                values = [svg_styles.length(v, style, self._units, whole) for v, whole in pairs]
            try:
                if not values or (name == "matrix" and len(values) != 6):
                    raise ValueError(name)
                matrix = svg.Matrix(f"{name}({','.join(map(str, values))})") * matrix
            except (IndexError, TypeError, ValueError) as error:
                raise ZooError(f"This is not a sound SVG transform: {text!r:.60}") from error
        return matrix

    def _lengths(self, style: Style, *names: str) -> list[float]:
        """Pixels. A percentage is of the page's width, height or diagonal, as SVG lays down."""
        width, height = self._size
        found = []
        for name in names:
            whole = width if "x" in name or name == "width" else height
            whole = math.hypot(width, height) / math.sqrt(2) if name == "r" else whole
            text = style.get(name, "auto")
            found.append(
                0 if text == "auto" else svg_styles.length(text, style, self._units, whole)
            )
        return found

    def _path(self, name: str, style: Style) -> list[Any]:
        """A shape's segments. One with no size has none."""
        if name == "line":
            return svg.SimpleLine(*self._lengths(style, "x1", "y1", "x2", "y2")).segments()
        if name in ("circle", "ellipse", "rect"):
            radii = [radius for radius in ("rx", "ry") if style.get(radius, "auto") != "auto"]
            # One radius stands for both.
            radii = ["r", "r"] if name == "circle" else (radii * 2 or ["rx", "ry"])[:2]
            rx, ry = self._lengths(style, *radii)
            if name != "rect":
                centre = self._lengths(style, "cx", "cy")
                return svg.Ellipse(*centre, rx, ry).segments() if min(rx, ry) > 0 else []
            box = self._lengths(style, "x", "y", "width", "height")
            return svg.Rect(*box, rx, ry).segments() if min(box[2:]) > 0 else []
        # Matplotlib writes a path with no data for a line that is out of view.
        path = style.get("d" if name == "path" else "points", "none")
        if path == "none":
            return []
        if name != "path":
            path = f"M{path}{'z' * (name == 'polygon')}"
        if not _PATH.fullmatch(path):
            raise ZooError(f"A path has something other than numbers and commands: {path!r:.60}")
        if path[0] not in "Mm":
            raise ZooError("A path must start with M.")
        try:
            return svg.Path(path).segments(transformed=False)
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise ZooError(f"This is not a sound SVG path: {path!r:.60}") from error

    def _outlines(self, name: str, style: Style, matrix: Any) -> list[np.ndarray]:
        """Sampled first and transformed after, since a skewed arc is another kind of arc."""
        segments = self._path(name, style)
        self._segments += len(segments)
        if self._segments > MAX_SEGMENTS:
            raise ZooError(f"An SVG file may have at most {MAX_SEGMENTS:,} lines and curves.")
        paths: list[list[Any]] = []
        for segment in segments:
            if isinstance(segment, svg.Move):
                paths.append([tuple(segment.end)])
            elif isinstance(segment, svg.Linear):
                paths[-1].append(tuple(segment.end))
            else:
                paths[-1] += map(tuple, segment.npoint(_CURVE))
        return [_placed(path, matrix) for path in paths if len(path) > 1]


def _check_count(elements: int) -> None:
    if elements > MAX_ELEMENTS:
        raise ZooError(f"An SVG file may draw at most {MAX_ELEMENTS:,} elements.")


def _placed(points: Any, matrix: Any) -> np.ndarray:
    turn = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]], float)
    with np.errstate(all="ignore"):
        placed = np.array(points, float) @ turn + [matrix.e, matrix.f]
    if not np.isfinite(placed).all():
        raise ZooError("A shape has a coordinate that is missing or too large.")
    return placed
