"""The CSS that decides what an SVG element draws: the cascade, lengths and colours."""

import contextlib
import math
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import svgelements
import tinycss2

from zoo.errors import ZooError

Style = dict[str, str]

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# The properties that a child takes from its parent, as they start.
INHERITED = {
    "color": "black",
    "fill": "black",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "clip-rule": "nonzero",
    "stroke": "none",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "visibility": "visible",
    "font-size": "16",
}
_PIXELS = {"": 1, "px": 1, "in": 96, "pt": 96 / 72, "pc": 16, "cm": 96 / 2.54, "mm": 96 / 25.4}
_FONT_SIZES = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24}


def tag(element: Element) -> str:
    """An element's name, less the SVG namespace."""
    return element.tag.removeprefix("{http://www.w3.org/2000/svg}")


def declared(root: Element) -> dict[Element, Style]:
    """Each element's attributes, overridden by style sheets and then by its own `style`."""
    matcher = cssselect2.Matcher()
    for rule in _rules("".join(e.text or "" for e in root.iter() if tag(e) == "style")):
        # As in a browser, a rule with a selector that is not sound is passed over.
        with contextlib.suppress(cssselect2.SelectorError):
            for selector in cssselect2.compile_selector_list(rule.prelude):
                matcher.add_selector(selector, _declarations(rule.content))
    styles = {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        found = [each for *_, pseudo, some in matcher.match(wrapper) if not pseudo for each in some]
        found += _declarations(element.get("style", ""))
        styles[element] = {name: value.strip() for name, value in element.items()}
        styles[element] |= {name: value for name, value, _ in sorted(found, key=lambda x: x[2])}
    return styles


def _rules(sheet: Any) -> Iterator[Any]:
    """The rules that apply on a screen."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media":
            shown = tinycss2.serialize(rule.prelude).strip() in ("screen", "all")
            yield from _rules(rule.content or ()) if shown else ()


def _declarations(body: Any) -> list[tuple[str, str, bool]]:
    """Each name, value, and whether it is !important."""
    found = []
    for each in tinycss2.parse_blocks_contents(body, skip_comments=True):
        if each.type == "declaration":
            name = each.lower_name
            value = tinycss2.serialize(x for x in each.value if x.type != "comment").strip()
            if name == "font" and (size := re.search(rf"{NUMBER}[a-z%]+", value)):
                name, value = "font-size", size[0]
            found += [(name, value, each.important)] * bool(value)
    return found


def computed(own: Style, parent: Style, units: dict[str, float]) -> Style:
    """An element's style, with what it inherits, and its font size in pixels."""
    style = {name: parent[name] for name in INHERITED}
    style |= {name: value for name, value in own.items() if value not in ("", "inherit")}
    if (size := style["font-size"]) != parent["font-size"]:
        try:
            pixels = _FONT_SIZES.get(size) or length(
                size, parent, units, float(parent["font-size"])
            )
        except ZooError:
            pixels = math.nan  # An error only if a length is measured in it.
        style["font-size"] = str(pixels)
    return style


def length(text: str, style: Style, units: dict[str, float], whole: float) -> float:
    """Pixels. `whole` is 100%, and `units` has those that depend on the document."""
    em = float(style["font-size"])
    # With no font to measure, CSS takes ex and ch to be half an em.
    scales = _PIXELS | units | {"em": em, "ex": em / 2, "ch": em / 2, "%": whole / 100}
    match = re.fullmatch(rf"({NUMBER})([a-z%]*)", text.lower())
    if not match or match[2] not in scales:
        raise ZooError(f"{text!r:.60} is not a length. Give a number, such as 12, 12px or 3mm.")
    if math.isnan(scales[match[2]]):
        raise ZooError(f"{text} depends on a font-size that is not read. Give the size in px.")
    return float(match[1]) * scales[match[2]]


def opacity(style: Style, name: str = "opacity") -> float:
    """From 0 to 1. As in a browser, a value that is not a number hides nothing."""
    match = re.fullmatch(rf"({NUMBER})(%?)", style.get(name, "1"))
    return min(max(float(match[1]) / (100 if match[2] else 1), 0), 1) if match else 1


def paint(style: Style, name: str) -> tuple[str, float]:
    """The colour and opacity of the "fill" or "stroke". A gradient is a colour of its own."""
    text = style["color"] if style[name].lower() == "currentcolor" else style[name]
    alpha = opacity(style, f"{name}-opacity")
    if text.lower() in ("none", "transparent"):
        return "", 0
    # svgelements reads as black any function but these, and these too unless they have commas.
    if "(" in text and not text.lower().startswith(("rgb", "hsl")):
        return text, alpha
    colour = svgelements.Color(re.sub(r"(?<=[\d%])[\s/]+(?=[\d.])", ",", text.lower()))
    return colour.hexrgb, alpha * colour.opacity
