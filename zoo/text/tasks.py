"""Word lists in an experiment's table."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from zoo import checks, files
from zoo.errors import ZooError
from zoo.lab.stimuli import Row
from zoo.results import Recalls
from zoo.text import lists, words

COLUMNS = ("words", "stimulus")
MEASURES = ("share", "studied")


def read(path: files.PathLike) -> Iterator[Row]:
    return map(row, lists.read_lists(path))


def group(table: Any) -> list[Row] | None:
    """The lists of a DataFrame that has a word to a cell, as its CSV file would give them."""
    whole = [name for name in table if words.item(str(name)) in COLUMNS]
    if whole and not all(
        isinstance(x, str) and len(words.items(x, ())) == 1 for x in table[whole[0]]
    ):
        return None
    return list(map(row, lists.from_table(table.to_csv(index=False).splitlines(), True) or ()))


def row(stimulus: Any) -> Row:
    """A column that varies within a list belongs to its words, and not to the list."""
    if not isinstance(stimulus, lists.WordList):
        return Row(stimulus)
    cells = list(stimulus.cells.values())
    values = {name: {each[name] for each in cells} for name in (cells[0] if cells else ())}
    # A spreadsheet often fills a list's own columns on its first row alone.
    whole = {
        name: cells[0][name] for name, seen in values.items() if seen - {""} <= {cells[0][name]}
    }
    own = {
        word: {k: v for k, v in each.items() if k not in whole}
        for word, each in stimulus.cells.items()
    }
    return Row(stimulus, whole | ({"lure": stimulus.lure} if stimulus.lure else {}), items=own)


def from_cell(cell: Any, folder: Path) -> Any:
    return cell


def to_cell(plain: tuple[str, ...]) -> str:
    return " ".join(plain)


def scores(model: Any, results: Recalls, rows: Sequence[Row]) -> dict[str, Any]:
    made: list[Any] = list(results)
    found = [vars(result.score) for result in made]
    columns = {name: [score[name] for score in found] for name in found[0]}
    lures = [_lure(row) for row in rows]
    if any(lures):
        columns["lure_recalled"] = [
            float(lure in result.answer) if lure in model.vocabulary else np.nan
            for lure, result in zip(lures, made, strict=True)
        ]
    return {"recalled": [to_cell(result.answer) for result in made], **columns}


def observed(model: Any, shown: tuple[str, ...], answer: Any) -> dict[str, float]:
    """The measures of a person's recall, over the words that the model knows, as its own are."""
    if not checks.is_flat(answer) and not (
        isinstance(answer, str) and (not answer or any(map(str.isalpha, answer)))
    ):
        raise ZooError(f"{answer!r} is not words. Head a column of scores share or studied.")
    known = set(shown) & model.vocabulary.keys()
    said = words.items(answer, shown) if isinstance(answer, str) else map(words.item, answer)
    studied = len(known.intersection(said))
    return {"share": studied / len(known), "studied": studied}


def items(model: Any, result: Any, row: Row) -> Iterator[dict[str, Any]]:
    """Each studied word, the lure, and each intrusion. `recalled` is NaN for an unknown word."""
    kinds = dict.fromkeys(result.shown, "studied") | dict.fromkeys(
        filter(None, [_lure(row)]), "lure"
    )
    kinds |= {word: "intrusion" for word in result.answer if word not in kinds}
    for word, kind in kinds.items():
        recalled = float(word in result.answer) if word in model.vocabulary else np.nan
        yield {**row.items.get(word, {}), "word": word, "kind": kind, "recalled": recalled}


def probes(shown: tuple[str, ...], row: Row) -> list[Any]:
    """Each studied word, and the lure."""
    return [*shown, *filter(None, [_lure(row)])]


def is_studied(shown: tuple[str, ...], probe: tuple[str, ...]) -> bool:
    return set(probe) <= set(shown)


def _lure(row: Row) -> str | None:
    lure = row.get("lure")
    return None if lure is None else words.item(str(lure))
