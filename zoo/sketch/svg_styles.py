"""The CSS that decides what an SVG element draws: the cascade, lengths and colours."""

import math
import re
from collections import defaultdict
from xml.etree.ElementTree import Element

import svgelements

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
_DECISIVE = {"display", "visibility", "opacity", "transform", "clip-path", "fill", "stroke"}
_PIXELS = {"": 1, "px": 1, "in": 96, "pt": 96 / 72, "pc": 16, "cm": 96 / 2.54, "mm": 96 / 25.4}
_FONT_SIZES = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24}
_AT_RULE = re.compile(r"@([^{};]*)(?:;|\{((?:[^{}]|\{[^{}]*\})*)\})")
_MARK = re.compile(r"[.#]?[\w-]+|\*|:root|\[[\w-]+(?:=[^]]*)?\]")


def tag(element: Element) -> str:
    """An element's name, less the SVG namespace."""
    return element.tag.removeprefix("{http://www.w3.org/2000/svg}")


def declared(root: Element) -> dict[Element, Style]:
    """Each element's attributes, overridden by style sheets and then by its own `style`."""
    marked: dict[str, set[Element]] = defaultdict(set, {":root": {root}})
    for element in root.iter():
        marks = ["*", tag(element), f"#{element.get('id')}"]
        marks += [f".{name}" for name in element.get("class", "").split()]
        marks += [mark for k, v in element.items() for mark in (f"[{k}]", f"[{k}={v}]")]
        for mark in marks:
            marked[mark].add(element)

    layers = [((math.inf, 0, 0), {e}, e.get("style", "")) for e in root.iter()]
    sheet = "".join(e.text or "" for e in root.iter() if tag(e) == "style")
    sheet = _AT_RULE.sub(
        lambda rule: rule[2] or "" if re.fullmatch(r"media\s+(screen|all)\s*", rule[1]) else "",
        re.sub(r"(?s)/\*.*?\*/", "", sheet),
    )
    for rule in sheet.split("}"):
        selectors, _, body = rule.partition("{")
        for selector in re.sub("[\"']", "", selectors).split(",") if body else []:
            if not _MARK.sub("", selector).replace(">", "").strip():
                kinds = [m[0] for m in _MARK.findall(selector)]
                weight = (
                    kinds.count("#"),
                    sum(map(kinds.count, ".[:")),
                    sum(map(str.isalpha, kinds)),
                )
                layers.append((weight, _selected(selector, marked), body))
            elif _DECISIVE & {name for name, *_ in _declarations(body)} and not re.search(
                ":(hover|focus|active)|::", selector
            ):
                raise ZooError(
                    f"The CSS selector {selector.strip()!r:.60} is not read. Use a class instead."
                )

    styles = {element: {k: v.strip() for k, v in element.items()} for element in root.iter()}
    settings = [
        ((important, weight), elements, name, value)
        for weight, elements, body in layers
        for name, value, important in _declarations(body)
    ]
    for _, elements, name, value in sorted(settings, key=lambda setting: setting[0]):
        for element in elements:
            styles[element][name] = value
    return styles


def _selected(selector: str, marked: dict[str, set[Element]]) -> set[Element]:
    found: set[Element] | None = None
    for child, step in re.findall(r"(>?)\s*((?:\[[^]]*\]|[^\s>])+)", selector):
        matching = set.intersection(*(marked[mark] for mark in _MARK.findall(step)))
        if found is not None:
            matching &= {e for above in found for e in above.iterfind("*" if child else ".//*")}
        found = matching
    return found or set()


def _declarations(body: str) -> list[tuple[str, str, bool]]:
    """Each name, value, and whether it is !important."""
    found = []
    for declaration in re.sub(r"(?s)/\*.*?\*/", "", body).split(";"):
        name, _, value = declaration.partition(":")
        value, important, _ = value.partition("!")
        name = name.strip().lower()
        if name == "font" and (size := re.search(rf"{NUMBER}[a-z%]+", value)):
            name, value = "font-size", size[0]
        if value.strip():
            found.append((name, value.strip(), bool(important)))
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
