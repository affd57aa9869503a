"""Word lists in an experiment's table."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from zoo.errors import ZooError
from zoo.inputs import checks, files
from zoo.inputs.sheets import Reading
from zoo.inputs.tables import Table, blank
from zoo.lab.stimuli import Row
from zoo.lab.tasks import Corrector, Tasks
from zoo.memory.results import Recalls
from zoo.memory.rows import listed
from zoo.text import answers, headed, layouts, lists, words
from zoo.text.ends import PATH

if TYPE_CHECKING:
    from pandas import DataFrame

# Unknown words to name in a warning.
NAMED = 20


class TextTasks(Tasks):
    noun, columns, item = "list", ("words", "stimulus"), "kind"
    measures, roles = ("share", "studied"), headed.ROLES
    errors, notes = ("lure_recalled", "intrusions"), ("lure",)

    def rows(self, source: Any, reading: Reading, **settings: Any) -> list[Row]:
        source = listed(source) if checks.is_flat(source) else source
        if _are_texts(source) and all(map(str.isalpha, source)):
            raise ZooError(
                "These are single words. One list of them is [words], in a list of its own."
            )
        return super().rows(source, reading, **settings)

    def arguments(self, arguments: Sequence[str], **_: Any) -> list[Any]:
        """The arguments are the words of one list, or files of lists."""
        paths = [bool(PATH.search(x)) or ("/" in x and _has_folder(x)) for x in arguments]
        if all(paths):
            return [found for argument in arguments for found in layouts.read_lists(argument)]
        if all(map(files.exists, arguments)):
            name = arguments[paths.index(False)]
            raise ZooError(
                f"Is {name!r} the file or folder, or a word? Write './{name}' or '{name},'."
            )
        if any(paths):
            raise ZooError(
                f"{arguments[paths.index(True)]!r} looks like a file: give words or files. "
                "If it is a word, put a comma after it."
            )
        if len(arguments) == 1:
            return list(arguments)
        return [[cell for argument in arguments for cell in words.BETWEEN_ITEMS.split(argument)]]

    def probe_arguments(self, arguments: Sequence[str], **_: Any) -> list[Any]:
        """Each word is a probe."""
        found = self.arguments(arguments)
        return [
            word
            for some in found
            for word in (words.BETWEEN_ITEMS.split(some) if isinstance(some, str) else some)
            if words.item(word)
        ]

    def read(self, path: files.PathLike, **_: Any) -> Iterator[Row]:
        return _rows(layouts.read_lists(path))

    def from_table(self, table: Table) -> Iterator[Row]:
        return _rows(layouts.from_frame(table))

    def holds(self, cell: Any) -> bool:
        """Whether a cell could be a stimulus."""
        return any(map(str.isalpha, str(cell)))

    def length(self, cell: Any) -> int:
        return len(lists.entries(headed.as_text(cell)))

    def is_part(self, cell: Any) -> bool:
        text = headed.as_text(cell)
        return len(lists.separated(text)) == 1 and self.length(text) <= lists.LONGEST_PHRASE

    def corrector(self, model: Any, rows: Sequence[Row], typed: bool, exact: bool) -> Corrector:
        from zoo.text import spelling

        lures = defaultdict[tuple[str, ...], set[str]](set)
        for shown, row in zip(model.plain(row.stimulus for row in rows), rows, strict=True):
            lures[shown].update(filter(None, [_lure(row)]))
        known = spelling.english().union(model.vocabulary, *lures, *lures.values())

        def correct(shown: tuple[str, ...], answer: Any) -> tuple[Any, dict[str, str]]:
            speller = spelling.Speller(shown, lures[shown], known)
            said = answers.said(answer, shown if exact else speller, typed)
            near = [] if exact else [entry for entry in said if entry not in shown]
            matches = {entry: word for entry in near if (word := speller.meant(entry))}
            return answers.Entries(matches.get(entry, entry) for entry in said), matches

        return correct

    def row(self, stimulus: Any) -> Row:
        return next(_rows([stimulus])) if isinstance(stimulus, lists.WordList) else Row(stimulus)

    def from_own_cell(self, cell: Any) -> Any:
        return str(cell).split()

    def to_cell(self, plain: tuple[str, ...]) -> str:
        return " ".join(plain)

    def scores(self, model: Any, results: Recalls, rows: Sequence[Row]) -> dict[str, Any]:
        made: Any = list(results)
        columns = super().scores(model, made, rows)
        lures = [_lure(row) for row in rows]
        if any(lures):
            columns["lure_recalled"] = [
                float(lure in result.answer) if lure in model.vocabulary else np.nan
                for lure, result in zip(lures, made, strict=True)
            ]
        columns["unknown_words"] = [self.to_cell(result.unknown) for result in made]
        return columns

    def caution(self, model: Any, shown: Sequence[tuple[str, ...]], rows: Sequence[Row]) -> str:
        """What of the stimuli the model cannot take in."""
        distinct = dict.fromkeys([*itertools.chain(*shown), *filter(None, map(_lure, rows))])
        unknown = [word for word in distinct if word not in model.vocabulary]
        named = ", ".join(unknown[:NAMED]) + " and others" * (len(unknown) > NAMED)
        return named and (
            f"{model.name} does not know {len(unknown):,} of the {len(distinct):,} words, and its "
            f"scores leave them out: {named}."
        )

    def observed(self, model: Any, row: Row, answer: Any) -> dict[str, float]:
        """Over the words that the model knows, as its own measures are."""
        shown, known, lure = set(row.stimulus), model.vocabulary.keys(), _lure(row)
        said = known & answers.said(answer, shown)
        return {
            "share": len(said & shown) / len(known & shown),
            "studied": len(said & shown),
            "lure_recalled": float(lure in said) if lure in known else np.nan,
            "intrusions": len(said - shown),
        }

    def items(self, model: Any, result: Any, row: Row) -> Iterator[dict[str, Any]]:
        """Each studied word, the lure and each intrusion. `recalled` is NaN for an unknown one."""
        kinds = dict.fromkeys(result.shown, "studied") | dict.fromkeys(
            filter(None, [_lure(row)]), "lure"
        )
        kinds |= {word: "intrusion" for word in result.answer if word not in kinds}
        for word, kind in kinds.items():
            recalled = float(word in result.answer) if word in model.vocabulary else np.nan
            about = {"word": word, "kind": kind, "recalled": recalled}
            yield {**row.items.get(word, {}), **about, **result.positions(word)}

    def probes(self, shown: tuple[str, ...], row: Row) -> list[Any]:
        """Each studied word, and the lure."""
        return [*shown, *filter(None, [_lure(row)])]

    def comparable(self, scores: "DataFrame") -> "DataFrame":
        """A lure is an intrusion. A row with fewer intrusions than lures shows that it was not."""
        lures, intrusions = scores.get("lure_recalled"), scores.get("intrusions")
        if lures is None or intrusions is None or not (intrusions < lures).any():
            return scores
        return scores.assign(intrusions=intrusions + lures.fillna(0))

    def joined(self, shown: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
        return tuple(itertools.chain(*shown))

    def is_studied(self, shown: tuple[str, ...], probe: tuple[str, ...]) -> bool:
        return set(probe) <= set(shown)

    def pool(self, source: Any) -> Any:
        source = listed(source) if checks.is_flat(source) else source
        # No pool of lists has one of a single word, so any others are phrases.
        return [source] if _are_texts(source) and any(map(str.isalpha, source)) else source

    def singles(self, model: Any, row: Row) -> list[Row]:
        [shown] = model.plain([row.stimulus])
        cells = {word: {**row.columns, **row.items.get(word, {})} for word in shown}
        return [Row(word, own) for word, own in cells.items()]

    def studied(self, per_item: "DataFrame") -> "DataFrame":
        rows = per_item[per_item["kind"] == "studied"]
        return rows[["word", "recalled"]].rename(columns={"word": "name"})


def _are_texts(source: Any) -> bool:
    return isinstance(source, list) and len(source) > 1 and all(isinstance(x, str) for x in source)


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


def _lure(row: Row) -> str | None:
    lure = row.get("lure")
    return None if lure is None else words.item(str(lure))


def _has_folder(argument: str) -> bool:
    return files.exists(argument.rpartition("/")[0])
