"""Word lists in an experiment's table."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from zoo import files
from zoo.lab.stimuli import Row
from zoo.results import Recalls
from zoo.tables import Table, blank
from zoo.text import answers, headed, layouts, lists, words

COLUMNS = ("words", "stimulus")
ROLES = headed.ROLES
MEASURES = ("share", "studied")
# The column that only a per-item table has.
ITEM = "kind"
# Unknown words to name in a warning.
NAMED = 20


def read(path: files.PathLike) -> Iterator[Row]:
    return _rows(layouts.read_lists(path))


def from_table(table: Table) -> Iterator[Row]:
    return _rows(layouts.from_frame(table))


def holds(cell: Any) -> bool:
    """Whether a cell could be a stimulus."""
    return any(map(str.isalpha, str(cell)))


def row(stimulus: Any) -> Row:
    return next(_rows([stimulus])) if isinstance(stimulus, lists.WordList) else Row(stimulus)


def _rows(found: Sequence[lists.WordList]) -> Iterator[Row]:
    """A column that varies within any list is the words'.

    The lists keep it too if its later cells are only empty, as under a condition typed once.
    """
    varied, disputed = set[str](), set[str]()
    for each in found:
        first, *later = list(each.cells.values()) or [{}]
        for cells in later:
            differ = [k for k in first if cells is not first and str(cells[k]) != str(first[k])]
            varied.update(differ)
            disputed.update(name for name in differ if not blank(cells[name]))
    for each in found:
        first = next(iter(each.cells.values()), {})
        whole = {name: cell for name, cell in first.items() if name not in disputed}
        own = {word: {k: v for k, v in x.items() if k in varied} for word, x in each.cells.items()}
        yield Row(each, whole | ({"lure": each.lure} if each.lure else {}), items=own)


def from_cell(cell: Any, folder: Path) -> Any:
    return cell


def from_probe_cell(cell: Any) -> Any:
    return str(cell).split()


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
    columns["unknown_words"] = [to_cell(result.unknown) for result in made]
    return {"recalled": [to_cell(result.answer) for result in made], **columns}


def caution(model: Any, shown: Sequence[tuple[str, ...]], rows: Sequence[Row]) -> str:
    """What of the stimuli the model cannot take in."""
    distinct = dict.fromkeys([*itertools.chain(*shown), *filter(None, map(_lure, rows))])
    unknown = [word for word in distinct if word not in model.vocabulary]
    named = ", ".join(unknown[:NAMED]) + " and others" * (len(unknown) > NAMED)
    return named and (
        f"{model.name} does not know {len(unknown):,} of the {len(distinct):,} words, and its "
        f"scores leave them out: {named}."
    )


def observed(model: Any, shown: tuple[str, ...], answer: Any) -> dict[str, float]:
    """The measures of a person's recall, over the words that the model knows, as its own are."""
    known = set(shown) & model.vocabulary.keys()
    studied = len(known.intersection(answers.said(answer, set(shown))))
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
