"""Word lists as pictures and as terminal text: one recall, and the paper's Fig 2A over many."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text

from zoo.memory.strips import Tile

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, with a mark or a hatch as well, so that none depends on colour.
COLOURS = {"studied": "#0072B2", "lure": "#D55E00", "intruded": "#D55E00", "other": "#777777"}
COLOURS |= {"recalled": "#000000", "omitted": "#777777", "unknown": "#777777"}
HATCHES = {"studied": "", "lure": "///", "other": "..."}
ROWS = 40


def text(groups: Mapping[str, Sequence[str]], footer: list[str]) -> Text:
    """A line for each group of words that has any."""
    lines = [
        Text.assemble(f"{name:<9}", (" ".join(words), "" if name == "recalled" else COLOURS[name]))
        for name, words in groups.items()
        if words or name == "recalled"
    ]
    return Text("\n").join([*lines, *map(Text, footer)])


def figure(columns: Mapping[str, Sequence[tuple[str, str]]], footer: list[str]) -> "Figure":
    """Columns of (word, kind), side by side. An error's kind is written after the word."""
    from matplotlib.figure import Figure

    rows = min(max(map(len, columns.values())), ROWS + 1) + 4.5
    picture = Figure(figsize=(6.4, 0.24 * rows))
    for place, (title, entries) in enumerate(columns.items()):
        if len(entries) > ROWS + 1:
            entries = [*entries[:ROWS], (f"and {len(entries) - ROWS} more", "recalled")]
        x = 0.12 + 0.44 * place
        picture.text(x, 1 - 1.1 / rows, title, size=12, weight="bold")
        for row, (word, kind) in enumerate(entries):
            label = word if kind in ("studied", "recalled") else f"{word}  ({kind})"
            weight = "bold" if kind == "intruded" else "normal"
            picture.text(x, 1 - (row + 2.3) / rows, label, color=COLOURS[kind], weight=weight)
    picture.text(0.5, 0.3 / rows, "\n".join(footer), ha="center", va="bottom", size=8, wrap=True)
    return picture


def tile(words: Sequence[str], intruded: Sequence[str], unknown: Sequence[str]) -> Tile:
    """A column of words, with a sign before each that is an intrusion or is unknown."""
    marked = {word: (f"+{word}", COLOURS["intruded"]) for word in intruded}
    marked |= {word: (f"?{word}", COLOURS["unknown"]) for word in unknown}
    entries = [marked.get(word, (word, "")) for word in words] or [("(nothing)", "")]
    if len(entries) > ROWS + 1:
        entries = [*entries[:ROWS], (f"and {len(entries) - ROWS} more", "")]

    def draw(axes: Any) -> None:
        axes.set(xlim=(-1, 1), ylim=(len(entries), 0))
        for row, (word, colour) in enumerate(entries):
            axes.text(0, row + 0.8, word, color=colour or "black", ha="center", size=9)

    inches = max(0.075 * max(len(word) for word, _ in entries), 0.8), 0.18 * len(entries)
    key = "+ not in the original" + ", ? unknown to the model" * bool(unknown)
    return Tile(draw, inches, [Text(*entry) for entry in entries], key)


def bar_text(bars: Sequence[tuple[str, str, float]], footer: list[str]) -> Text:
    """A line for each (word, kind, probability)."""
    width = max(len(word) for word, _, _ in bars)
    lines = [
        Text.assemble(f"{word:<{width}} {kind:<7} {p:.2f} ", ("█" * round(30 * p), COLOURS[kind]))
        for word, kind, p in bars
    ]
    return Text("\n").join([*lines, *map(Text, footer)])


def bar_figure(bars: Sequence[tuple[str, str, float]], footer: list[str]) -> "Figure":
    """A bar for each (word, kind, probability)."""
    from matplotlib.figure import Figure

    picture = Figure(figsize=(min(max(6.4, 0.3 * len(bars)), 60), 3.9), layout="constrained")
    axes = picture.subplots()
    for kind, hatch in HATCHES.items():
        if found := [(x, p) for x, (_, its_kind, p) in enumerate(bars) if its_kind == kind]:
            places, heights = zip(*found, strict=True)
            axes.bar(
                places, heights, color=COLOURS[kind], hatch=hatch, edgecolor="white", label=kind
            )
    axes.set_xticks(
        range(len(bars)), [bar[0] for bar in bars], rotation=55, ha="right", rotation_mode="anchor"
    )
    axes.set(ylim=(0, 1), xlim=(-0.7, len(bars) - 0.3), ylabel="probability of recall")
    axes.spines[["top", "right"]].set_visible(False)
    picture.legend(loc="outside upper center", ncols=3, frameon=False)
    picture.supxlabel("\n".join(footer), size=8, wrap=True)
    return picture
