"""An SVG file's visible shapes as strokes, in the order that it draws them."""

import re
from xml.etree import ElementTree

import numpy as np

from zoo.errors import ZooError
from zoo.sketch import clipping, svg_styles
from zoo.sketch.svg_shapes import Document, Shape

_MARGIN = 0.011  # A background may stop this share of the page short of each edge.


def strokes(content: bytes) -> list[np.ndarray]:
    """Outlines as (n, 2) arrays. A filled shape is its outline, and a background is left out."""
    try:
        root = ElementTree.fromstring(content.strip())
        if svg_styles.tag(root) != "svg":
            raise ZooError("This is not an SVG file: its outer element is not <svg>.")
        document = Document(root)
        shapes = [shape for shape in document.shapes() if _colours(shape)]
    except ZooError:
        raise
    # svgelements reports a malformed value by whichever error it runs into, often with no words.
    except (SyntaxError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        cause = str(error) or "a malformed number, colour or path"
        raise ZooError(f"This is not a sound SVG file ({cause}).") from error
    return _ink(shapes, document.page, _axes_patches(root))


def _ink(
    shapes: list[Shape], page: np.ndarray | None, axes: set[ElementTree.Element]
) -> list[np.ndarray]:
    """The outlines of the shapes that are no background, and that show against what is."""
    found: list[np.ndarray] = []
    grounds = [(np.array([[-np.inf] * 2, [np.inf] * 2]), "#ffffff")]
    covered = False
    for number, shape in enumerate(shapes):
        colours = _colours(shape)
        filled = "fill" in colours
        if not (outline := clipping.clipped(shape.area, filled, shape.clips)):
            continue
        box = _box(outline)
        if filled and (
            (shape.element in axes and not shape.clips)
            or (not found and _is_page(outline, page, shapes[number + 1 :]))
        ):
            opaque = shape.opacity * svg_styles.paint(shape.style, "fill")[1] == 1
            grounds.append((box, colours["fill"] if opaque else ""))
            if len(set(colours.values())) > 1:  # Its border is a frame.
                found += outline
            continue
        behind = next(colour for ground, colour in reversed(grounds) if _holds(ground, box))
        if covered or set(colours.values()) != {behind}:
            found += outline
            covered |= filled
    return found


def _is_page(outline: list[np.ndarray], page: np.ndarray | None, later: list[Shape]) -> bool:
    """Whether this is a rectangle that fills the page, with something drawn on it."""
    if not later:
        return False
    box = _box(outline)
    size, steps = box[1] - box[0], np.abs(np.concatenate([np.diff(s, axis=0) for s in outline]))
    points = np.concatenate(outline)
    on_box = (np.abs(points[:, None] - box) <= 1e-3 * size).any(axis=(1, 2)).all()
    square = (steps <= 1e-3 * size).any(axis=1).all()
    # Three sides will do, since a fill closes the fourth.
    if not (size.all() and on_box and square and (steps / size).sum() > 2.99):
        return False
    if page is None:  # A page of no stated size still starts at the origin.
        rest = [stroke for shape in later for stroke in shape.area.outlines]
        return _holds(box, _box([np.zeros((1, 2)), *rest]))
    return _holds(box, page + _MARGIN * (page[::-1] - page))


def _axes_patches(root: ElementTree.Element) -> set[ElementTree.Element]:
    """Matplotlib's plot backgrounds, which only their names tell from a drawn rectangle."""
    patches = set()
    for group in root.iter():
        names = [child.get("id", "") for child in group]
        # With the axis off there is no background, and the first patch is one of the user's.
        if any(name.startswith("matplotlib.axis_") for name in names) and re.fullmatch(
            r"patch_\d+", names[0]
        ):
            patches |= set(group[0])
    return patches


def _colours(shape: Shape) -> dict[str, str]:
    """The colour of a shape's "fill" and "stroke", if it has them."""
    absent = {
        "fill": svg_styles.tag(shape.element) == "line",
        "stroke": re.fullmatch(r"[0.]+\D*", shape.style["stroke-width"]),
    }
    paints = {name: svg_styles.paint(shape.style, name) for name in absent if not absent[name]}
    return {name: colour for name, (colour, opacity) in paints.items() if opacity}


def _box(outline: list[np.ndarray]) -> np.ndarray:
    points = np.concatenate(outline)
    return np.array([points.min(axis=0), points.max(axis=0)])


def _holds(outer: np.ndarray, inner: np.ndarray) -> bool:
    return bool((outer[0] <= inner[0]).all() and (inner[1] <= outer[1]).all())
