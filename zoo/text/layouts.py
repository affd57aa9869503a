"""Files of word lists. A layout is inferred only where the file can be read in one way."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from zoo import checks, files, sheets, tables
from zoo.errors import ZooError
from zoo.sheets import Header, Reading, Sheet
from zoo.text import headed, lists, words
from zoo.text.lists import WordList

SUFFIXES = (".txt", *sheets.SUFFIXES)
LAYOUTS = {
    "rows": "one to a row",
    "long": "a word to a row",
    "blocks": "a word to a row, between empty rows",
    "columns": "one to a column",
    "named-columns": "one to a column, under its name",
    "lure-columns": "one to a column, under its lure",
}

_BULLET = re.compile(r"^\s*(\d+[.)]\s*(?=\D)|[-*•]\s)")
_REMARK = re.compile(r"\s#\s.*")
_NAME = re.compile(r"(?i)((word|study)[\s_-]*)?list([\s_#-]*\d+|[\s_-]+[a-z])[.:]?")
_TITLE = re.compile(r"(?i)\d|\b(lists?|words|items|stimuli|study|experiment|session|pilot)\b")
_SECTION = re.compile(r"(?i)(set|block|group|part|trial|condition) \w")
# What shows that a text file is a spreadsheet's cells, and not lists as someone typed them.
_GRIDS = ((r"\t", r"\t"), (r"\S[,;|]\S", r"[,;|]"), (r"\w {2,}\w", r" {2,}"))

Grid = dict[int, list[str]]


def read_lists(path: files.PathLike, **reading: Any) -> list[WordList]:
    """The word lists in a .txt, .csv, .tsv or .xlsx file, or in a folder of them.

    `columns=`, `layout=`, `where=` and `sheet=` say how to read it: see docs/tables.md.
    """
    found: list[WordList] = []
    for sheet in sheets.read(Reading.only(reading).attach(path), SUFFIXES):
        if kind := files.suffix(sheet.name):
            checks.choice(f"The extension of {sheet.name}", kind, SUFFIXES)
        sheet.reading.check(headed.ROLES, LAYOUTS)
        if header := _header(sheet):
            found += headed.read(tables.whole(sheet, header))
        else:
            found += _Bare(sheet).read()
    if not found:
        raise ZooError(f"{path} holds no words.")
    return found


def _header(sheet: Sheet) -> Header | None:
    """None unless a line surely names the columns, since "word" and "item" may be studied too."""
    reading, header = sheet.reading, sheet.header(headed.KNOWN)
    if header is None or reading.named:
        return header
    named = [name for name in header.names if headed.WORDS.fullmatch(sheets.plain(name))]
    alone = not any(map(files.is_filled, sheet.top[header.line :]))
    if header.doubtful or alone or not named or reading.layout not in (None, "rows", "long"):
        return None
    weak = sheets.plain(named[0]) in ("item", "associate")
    if header.roles > 1 or (sheet.is_table and not weak):
        return header
    if reading.layout is None and (sheet.is_table or len(header.names) == 1):
        layout = "long" if len(header.names) == 1 else "rows"
        raise ZooError(
            f"{sheet.name}, line {header.line}: is {named[0]!r} a heading, or a word to study? Say "
            f"{tables.settle('columns', 'words', named[0])}, or {headed.say(layout)} to study it."
        )
    return None


class _Bare:
    """A file with no header."""

    def __init__(self, sheet: Sheet) -> None:
        self.name, self.layout, self.left_out = sheet.name, sheet.reading.layout, Counter[str]()
        sheet.lines = map(self._uncommented, files.within_limit(sheet.name, sheet.lines))
        rows = sheet.rows(sheet.delimiter()) if sheet.is_table else _typed(list(sheet.lines))
        self.grid: Grid = {n: cells for n, cells in rows if any(map(words.is_word, cells))}
        if all(len(cells) > 1 and cells[0].isdecimal() for cells in self.grid.values()):
            self.grid = {n: cells[1:] for n, cells in self.grid.items()}
        # Text that is not a spreadsheet's may have rows of any lengths, but columns never grow.
        widths = [len(cells) for cells in self.grid.values()]
        shaped = sheet.is_table or widths[1:] == sorted(widths[1:], reverse=True)
        self.is_grid = shaped and sum(sum(map(bool, x)) > 1 for x in self.grid.values()) > 1
        self.lines = {
            n: _BULLET.sub("", ", ".join(filter(None, cells))) for n, cells in self.grid.items()
        }

    def read(self) -> list[WordList]:
        if not self.grid:
            return []
        if not self.layout and any(map(_NAME.fullmatch, self.lines.values())):
            found, how = list(self._under_names()), "each under its name"
        else:
            layout = self.layout or self._infer()
            if layout == "rows":
                found = [self._row(number) for number in self.lines]
            elif layout in ("long", "blocks"):
                blocks = self._blocks() if layout == "blocks" else [list(self.lines)]
                found = [self._list(block) for block in blocks]
            else:
                found = list(self._columns(layout))
            how = LAYOUTS[layout]
        files.announce(self.name, f"{headed.summary(found)}, {how}", self.left_out)
        return found

    def _infer(self) -> str:
        rows, texts = list(self.grid.values()), list(self.lines.values())
        if self.is_grid:
            if all(map(_NAME.fullmatch, filter(None, rows[0]))):
                return "named-columns"
            if all(_NAME.fullmatch(cells[0]) or ":" in cells[0] for cells in rows):
                return "rows"
            raise ZooError(
                f"{self.name}: it is not clear which cells are a list. Say {headed.say('rows')} or "
                '"columns"; or "named-columns" or "lure-columns" if the first row names each. If '
                f"it is a header, say {tables.settle('columns', 'words', 'NAME')}."
            )
        sizes = {number: len(lists.entries(text)) for number, text in self.lines.items()}
        usual, first = Counter(list(sizes.values())[::-1]).most_common(1)[0][0], min(sizes)
        single, blocks = lists.are_items(texts), self._blocks()
        for number, text in self.lines.items():
            on_top = number == first and sizes[number] != usual and ":" not in text
            titled = on_top and (_TITLE.search(text) or (len(blocks) > 1 and blocks[0] == [first]))
            if sizes[number] > 1 and (titled or (single and _SECTION.fullmatch(text))):
                raise ZooError(
                    f"{self._at(number)}: is {text!r:.60} a title? Start it with #, or say "
                    f"{headed.say('long' if usual == 1 else 'rows')} to study it."
                )
        if single is None:
            odd = max(sizes, key=lambda number: abs(sizes[number] - usual))
            raise ZooError(
                f"{self._at(odd)}: is each line a list, or a word or phrase of one list? Say "
                f'{headed.say("rows")} or "long". Start a title with #.'
            )
        if single and len(blocks) > 1:
            raise ZooError(
                f"{self.name}: does the gap after line {blocks[0][-1]} start a new list? Say "
                f'{headed.say("blocks")}, or "long" for one list.'
            )
        return "long" if single else "rows"

    def _blocks(self) -> list[list[int]]:
        """The lines' numbers, parted at each gap that is wider than the narrowest."""
        numbers = list(self.lines)
        gaps = [later - earlier for earlier, later in itertools.pairwise(numbers)]
        narrowest = min(gaps, default=1)
        cuts = [place for place, gap in enumerate(gaps, 1) if gap > narrowest]
        return [numbers[a:b] for a, b in itertools.pairwise([0, *cuts, len(numbers)])]

    def _under_names(self) -> Iterator[WordList]:
        numbers = list(self.lines)
        cuts = [place for place, n in enumerate(numbers) if _NAME.fullmatch(self.lines[n])]
        if cuts[0]:
            raise ZooError(f"{self._at(numbers[0])} is under no list's name. Start a title with #.")
        for a, b in itertools.pairwise([*cuts, len(numbers)]):
            texts = [self.lines[number] for number in numbers[a + 1 : b]]
            if len(texts) == 1:
                yield self._row(numbers[a + 1], self.lines[numbers[a]])
            elif lists.are_items(texts):
                yield self._list(numbers[a + 1 : b], self.lines[numbers[a]])
            else:
                raise ZooError(
                    f"{self._at(numbers[a])}: put this list on one line, or a word to each."
                )

    def _columns(self, layout: str) -> Iterator[WordList]:
        rows = [x if self.is_grid else lists.entries(self.lines[n]) for n, x in self.grid.items()]
        for number, column in enumerate(itertools.zip_longest(*rows, fillvalue=""), 1):
            if any(column):
                named = layout != "columns" or _NAME.fullmatch(column[0])
                head, place = column[0] if named else "", f"{self.name}, column {number}"
                cells = lists.unpadded(list(column[bool(named) :]), self.left_out)
                lure = head if layout == "lure-columns" else None
                yield _named(lists.items(cells, place), lure, "" if lure else head, place)

    def _row(self, number: int, name: str = "") -> WordList:
        """With any lure, or the list's name, before a colon."""
        lure, _, rest = self.lines[number].rpartition(":")
        cells = lists.entries(rest)
        if len(self.grid[number]) > 1 and not lure:
            cells = list(filter(None, self.grid[number]))
            cells = lists.unpadded(cells, self.left_out) if self.is_grid else cells
            lure = cells.pop(0) if cells and _NAME.fullmatch(cells[0]) else ""
        if _NAME.fullmatch(lure.strip()):
            name, lure = lure.strip(), ""
        # A lure or a name before a tab or a comma, and then a list between spaces.
        if not cells or (len(cells) == 2 and len(cells[1].split()) > 2):
            raise ZooError(
                f'{self._at(number)} is not a list. Write "lure: word word ...", or start a title '
                "with #."
            )
        place = self._at(number)
        return _named(lists.items(cells, place), "".join(lists.items([lure], place)), name, place)

    def _list(self, numbers: list[int], name: str = "") -> WordList:
        found = [
            x for n in numbers for x in lists.items(lists.separated(self.lines[n]), self._at(n))
        ]
        return _named(found, None, name, self._at(numbers[0]))

    def _uncommented(self, line: str) -> str:
        if sheets.COMMENT.match(line):
            self.left_out["comment"] += 1
            return "\n"
        return line

    def _at(self, number: int) -> str:
        return f"{self.name}, line {number}"


def _typed(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """A text file's lines, each one cell unless the file is laid out as a table."""
    lines = [_REMARK.sub("", line).strip(" \n") for line in lines]
    marks = (between for mark, between in _GRIDS if any(re.search(mark, x) for x in lines))
    between = next(marks, "\n")
    for number, line in enumerate(lines, 1):
        yield number, [cell.strip() for cell in re.split(between, _BULLET.sub("", line))]


def _named(studied: list[str], lure: str | None, name: str, place: str) -> WordList:
    own = {"list": name.rstrip(".:")} if name else {}
    return lists.checked(studied, lure, place, columns=own, cells=dict.fromkeys(studied, own))
