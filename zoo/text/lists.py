"""Word lists: from text files and spreadsheets, and the 36 DRM lists with their human rates."""

import csv
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from zoo import checks, files
from zoo.errors import ZooError
from zoo.text import words

TABLES = (".csv", ".tsv")
SUFFIXES = (".txt", *TABLES)
LONGEST_PHRASE = 3

_BULLET = re.compile(r"^\s*(\d+[.)]\s|\d+\t|[-*•]\s)")
_COMMENT = re.compile(r"^\s*#(?!\d).*|\s#\s.*")
_MISSING = ("NA", "N/A", "#N/A", "NaN")
_WORDS_COLUMN = re.compile(r"(stud(y|ied)_|list_)?(word|item|associate)(s|_?\d+)?|stimul(us|i)")
_LURE_COLUMN = re.compile(r"(critical_)?lure(_word)?|critical_(word|item)")
_LIST_COLUMN = re.compile(r"list(_?(id|name|no|number))?")
_ROLES = (_WORDS_COLUMN, _LURE_COLUMN, _LIST_COLUMN)


@dataclass(frozen=True)
class WordList:
    """A list to study, which can be passed as a stimulus.

    `columns` has its first row's cells. `cells` has each word's other columns, as they were headed.
    """

    words: tuple[str, ...]
    lure: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    cells: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        # In plain form, so that a list made by hand is scored as one from a file is.
        if not checks.is_flat(self.words):
            raise ZooError(f"A WordList takes a list of words, not {self.words!r:.60}.")
        object.__setattr__(self, "words", tuple(filter(None, map(words.item, self.words))))
        object.__setattr__(self, "lure", self.lure and words.item(self.lure))
        if self.lure in self.words:
            raise ZooError(f"The lure {self.lure!r} is on its own list. A lure is not studied.")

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
        kept = [_COMMENT.sub("", line) for line in files.within_limit(name, lines)]
        try:
            table = from_table(kept, spreadsheet=files.suffix(name) in TABLES)
            found += _lines(kept) if table is None else table
        except (ZooError, csv.Error) as error:
            raise ZooError(f"{name}: {error}") from error
    if not found:
        raise ZooError(f"{path} holds no words.")
    return found


def from_table(lines: list[str], spreadsheet: bool) -> list[WordList] | None:
    """The lists under a header that names the words' column, or None if this is not a table.

    In a text file "word" may be a word to study, so a header there must name the lists too.
    """
    headers = []
    for delimiter in ",;\t|":
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        for number, row in enumerate(rows):
            names = [words.item(cell) for cell in row]
            studied, *labels = (any(map(role.fullmatch, names)) for role in _ROLES)
            if studied and (spreadsheet or any(labels)):
                headers.append((row, dict(enumerate(rows[number + 1 :], number + 2))))
                break
    if headers:
        return _under(*max(headers, key=lambda header: len(header[0])))
    filled = [line for line in lines if words.item(line)]
    if spreadsheet and len(filled) > 1 and any(len(_cells(line)) > 1 for line in filled):
        raise ZooError(
            'it is not clear which cells are a list. Head a column "words" (a list to a row) '
            'or "word" (a word to a row, with a "list" or "lure" column).'
        )
    return None


def _under(header: list[str], rows: dict[int, list[str]]) -> list[WordList]:
    """The lists in a table's rows, which are given by line number."""
    names = [words.item(cell) for cell in header]
    spelled = {name: cell.strip() for name, cell in zip(names, header, strict=True) if name}
    studied, lures, labels = ([n for n in names if role.fullmatch(n)] for role in _ROLES)
    if len(studied) > 1 and sum(name[-1].isdigit() for name in set(studied)) < len(studied):
        raise ZooError(f"which column is to be studied: {' or '.join(studied)}?")
    table = {}
    for line, row in rows.items():
        if any(cell.strip() for cell in row[len(names) :]):
            raise ZooError(
                f"line {line} has more cells than the header. Quote a cell that holds separators."
            )
        cells = ["" if cell.strip() in _MISSING else cell.strip() for cell in row]
        if any(map(words.item, cells)) and list(map(words.item, cells)) != names:
            table[line] = dict(itertools.zip_longest(names, cells[: len(names)], fillvalue=""))
    several = [len(_entries(row[studied[0]])) > 1 for row in table.values()]
    plural = studied[0].endswith(("s", "i")) and studied[0] != "stimulus"
    whole_cells = len(studied) == 1 and plural and 2 * sum(several) > len(several)

    groups: dict[object, dict[int, dict[str, str]]] = {}
    key: object = ()
    for line, record in table.items():
        label = tuple(words.item(record[name]) for name in labels or lures)
        # A spreadsheet often names a list on its first row alone.
        key = line if whole_cells or len(studied) > 1 else label if any(label) else key
        groups.setdefault(key, {})[line] = record

    found = []
    for group in groups.values():
        _check_one_list(group, others=set(names) - {*studied, *lures, *labels})
        items: list[str] = []
        beside: dict[str, dict[str, str]] = {}
        for line, record in group.items():
            cells = _entries(record[studied[0]]) if whole_cells else [record[n] for n in studied]
            items += (own := _items(cells, line))
            others = {spelled[n]: record[n] for n in spelled if n not in (*studied, *lures)}
            beside |= dict.fromkeys(own, others)
        named = {words.item(record[name]) for record in group.values() for name in lures[:1]} - {""}
        if not items or len(named) > 1:
            raise ZooError(
                f"the list on line {min(group)} has {'two lures' if items else 'no words'}."
            )
        found.append(WordList(tuple(items), min(named, default=None), group[min(group)], beside))
    return found


def _check_one_list(group: dict[int, dict[str, str]], others: set[str]) -> None:
    """Refuse rows that another column divides into blocks, or marks as a lure."""
    for name in sorted(others) if len(group) > 1 else ():
        values = [words.item(record[name]) for record in group.values()]
        runs = len(list(itertools.groupby(values)))
        if 1 < runs == len(set(values)) <= len(values) / 2:
            raise ZooError(
                f"does the column {name!r} divide the rows from line {min(group)} into lists? "
                'Give each list its own value in a "list" column, or remove that column.'
            )
        if any(map(_LURE_COLUMN.fullmatch, values)):
            raise ZooError(
                f'the column {name!r} marks a row as a lure. Move it to a "lure" column.'
            )


def _lines(lines: list[str]) -> list[WordList]:
    """A list to a line, with its lure before a colon, or one list with a word to a line."""
    filled = {
        n: _BULLET.sub("", line).strip() for n, line in enumerate(lines, 1) if words.item(line)
    }
    if 2 * sum(len(_entries(line)) == 1 for line in filled.values()) < len(filled):
        return [_line(number, line) for number, line in filled.items()]
    gaps = {earlier: later - earlier for earlier, later in itertools.pairwise(filled)}
    usual = min(gaps.values(), default=0)
    for number, gap in gaps.items():
        if gap > usual:
            raise ZooError(
                f"does the gap after line {number} start a new list? "
                "Remove it, or write each list on a line of its own."
            )
    items = tuple(item for number, line in filled.items() for item in _items(_cells(line), number))
    return [WordList(items)] if items else []


def _line(number: int, line: str) -> WordList:
    lure, _, rest = line.rpartition(":")
    entries = _entries(rest)
    if not words.item(rest):
        raise ZooError(f"line {number} looks like a title. Start it with #.")
    labelled = " - " in rest or (len(entries) == 2 and len(entries[1].split()) > 2)
    if labelled or any(re.fullmatch(r"[\d.\s]+", entry) for entry in entries):
        raise ZooError(f'line {number} has more than words on it. Write "lure: word word ...".')
    return WordList(_items(entries, number), words.item(lure) or None)


def _cells(text: str) -> list[str]:
    return [cell for cell in words.BETWEEN_ITEMS.split(text) if words.item(cell)]


def _entries(text: str) -> list[str]:
    """A list's entries: between its commas if it has any, and otherwise between its spaces."""
    cells = _cells(text)
    return cells if len(cells) > 1 else text.split()


def _items(cells: list[str], line: int) -> tuple[str, ...]:
    for cell in cells:
        if len(cell.split()) > LONGEST_PHRASE or ":" in cell:
            raise ZooError(
                f"line {line}: {cell.strip()!r:.60} is not a word or phrase. Start a title with #."
            )
    return tuple(filter(None, map(words.item, cells)))
