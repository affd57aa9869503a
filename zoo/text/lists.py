"""Word lists: from text files and spreadsheets, and the 36 DRM lists with their human rates."""

import csv
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from zoo import files
from zoo.errors import ZooError
from zoo.text import words

TABLES = (".csv", ".tsv")
SUFFIXES = (".txt", *TABLES)
LONGEST_PHRASE = 3

_BULLET = re.compile(r"^\s*(\d+[.)]|[-*•])\s+")
_WORDS_COLUMN = re.compile(r"(stud(y|ied)_|list_)?(word|item|associate)(s|_?\d+)?|stimul(us|i)")
_LURE_COLUMN = re.compile(r"(critical_)?lure(_word)?|critical_(word|item)")
_LIST_COLUMN = re.compile(r"list(_?(id|name|no|number))?")


@dataclass(frozen=True)
class WordList:
    """A list to study, which can be passed as a stimulus. `columns` has its row's other cells."""

    words: tuple[str, ...]
    lure: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)


def drm_lists() -> dict[str, WordList]:
    """The 36 lists of Stadler, Roediger & McDermott (1999), by lure.

    Their `columns` hold `human_studied`, `human_lure` and `human_lure_recognized`, the rates in
    Roediger, Watson, McDermott & Gallo (2001), and `paper`: "1" for the ten that the paper uses.
    """
    return {str(found.lure): found for found in read_lists(Path(__file__).with_name("drm.csv"))}


def read_lists(path: files.PathLike) -> list[WordList]:
    """The word lists in a .txt, .csv or .tsv file, in the layouts that docs/text.md shows."""
    found: list[WordList] = []
    for name, lines in files.texts(path, SUFFIXES):
        kept = ["\n" if line.lstrip().startswith("#") else line for line in lines]
        try:
            table = _table(kept, bare=files.suffix(name) in TABLES)
            found += _lines(kept) if table is None else table
        except (ZooError, csv.Error) as error:
            raise ZooError(f"{name}: {error}") from error
    if not found:
        raise ZooError(f"{path} holds no words.")
    return found


def _table(lines: list[str], bare: bool) -> list[WordList] | None:
    """The lists under a header that names the words' column, or None if this is not a table.

    A header of one cell counts only if `bare`: in a text file, "word" may be a word to study.
    """
    headers = []
    for delimiter in ",;\t|":
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        for number, row in enumerate(rows):
            names = [words.item(cell) for cell in row]
            roles = [
                any(map(c.fullmatch, names)) for c in (_WORDS_COLUMN, _LURE_COLUMN, _LIST_COLUMN)
            ]
            if roles[0] and (bare or any(roles[1:])):
                headers.append((len(names), names, rows[number + 1 :], number + 2))
                break
    if headers:
        return _under(*max(headers, key=lambda header: header[0])[1:])
    filled = [line for line in lines if words.item(line)]
    if bare and len(filled) > 1 and any(len(_cells(line)) > 1 for line in filled):
        raise ZooError(
            'it is not clear which cells are a list. Head a column "words" (a list to a row) '
            'or "word" (a word to a row, with a "list" or "lure" column).'
        )
    return None


def _under(names: list[str], rows: list[list[str]], first_line: int) -> list[WordList]:
    studied, lures, labels = (
        [i for i, name in enumerate(names) if pattern.fullmatch(name)]
        for pattern in (_WORDS_COLUMN, _LURE_COLUMN, _LIST_COLUMN)
    )
    if len(studied) > 1 and not all(names[i][-1].isdigit() for i in studied):
        raise ZooError(f"which column is to be studied: {' or '.join(names[i] for i in studied)}?")
    table = {}
    for line, row in enumerate(rows, first_line):
        if any(cell.strip() for cell in row[len(names) :]):
            raise ZooError(
                f"line {line} has more cells than the header. Quote a cell with separators in it."
            )
        if any(words.item(cell) for cell in row) and list(map(words.item, row)) != names:
            table[line] = [cell.strip() for cell in row] + [""] * (len(names) - len(row))
    sizes = [len(row[studied[0]].split()) + row[studied[0]].count(",") for row in table.values()]
    whole_lists = len(studied) == 1 and 2 * sum(size > 1 for size in sizes) > len(sizes)

    groups: dict[object, WordList] = {}
    key: object = ()
    for line, row in table.items():
        label = tuple(words.item(row[i]) for i in labels or lures)
        # A spreadsheet often names a list on its first row alone.
        key = line if whole_lists or len(studied) > 1 else label if any(label) else key
        cells = _entries(row[studied[0]]) if whole_lists else [row[i] for i in studied]
        lure = words.item(row[lures[0]]) if lures else ""
        so_far = groups.get(key, WordList((), lure or None, dict(zip(names, row, strict=False))))
        if lure and lure != so_far.lure:
            raise ZooError(f"line {line} gives its list a second lure, {lure!r}.")
        groups[key] = WordList(so_far.words + _items(cells, line), so_far.lure, so_far.columns)
    if not all(groups.values()):
        raise ZooError(f"a list has nothing under {names[studied[0]]!r}. Remove its row.")
    return list(groups.values())


def _lines(lines: list[str]) -> list[WordList]:
    """A list to a line, with its lure before a colon, or one list with a word to a line."""
    filled = {
        n: _BULLET.sub("", line).strip() for n, line in enumerate(lines, 1) if words.item(line)
    }
    if 2 * sum(len(_entries(line)) == 1 for line in filled.values()) < len(filled):
        found = []
        for number, line in filled.items():
            lure, _, rest = line.rpartition(":")
            if not words.item(rest):
                raise ZooError(f"line {number} looks like a title. Start it with #.")
            found.append(WordList(_items(_entries(rest), number), words.item(lure) or None))
        return found
    numbers = list(filled)
    gaps = [later - earlier for earlier, later in itertools.pairwise(numbers)]
    for number, gap in zip(numbers, gaps, strict=False):
        if gap > min(gaps):
            raise ZooError(
                f"does the gap after line {number} start a new list? "
                "Remove it, or write each list on a line of its own."
            )
    found_words = tuple(
        item for number, line in filled.items() for item in _items(_cells(line), number)
    )
    return [WordList(found_words)] if found_words else []


def _cells(text: str) -> list[str]:
    return [cell for cell in words.BETWEEN_ITEMS.split(text) if words.item(cell)]


def _entries(text: str) -> list[str]:
    """A list's entries: between its commas if it has any, and otherwise between its spaces."""
    cells = _cells(text)
    return cells if len(cells) > 1 else text.split()


def _items(cells: list[str], line: int) -> tuple[str, ...]:
    for cell in cells:
        if len(cell.split()) > LONGEST_PHRASE or cell.endswith(":"):
            raise ZooError(
                f"line {line}: {cell.strip()!r:.60} is not a word or phrase. Start a title with #."
            )
    return tuple(filter(None, map(words.item, cells)))
