"""Word lists in a file with no header."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator

from zoo import files, sheets, tables
from zoo.errors import ZooError
from zoo.sheets import Sheet
from zoo.text import headed, lists, words
from zoo.text.lists import WordList

LAYOUTS = {
    "rows": "one to a row",
    "long": "a word to a row",
    "blocks": "a word to a row, between empty rows",
    "columns": "one to a column",
    "named-columns": "one to a column, under its name",
    "lure-columns": "one to a column, under its lure",
}

NAME = re.compile(
    r"(?i)((word|study)[\s_-]*)?list([\s_#-]*\d+|[\s_-]+([a-z]|one|two|three|four|five|six|seven"
    r"|eight|nine|ten))(\s*\([^()]*\))?[.:]?"
)
_BULLET = re.compile(r"^\s*(?:(\d+)(?:[.)]\s*(?=\D)| +(?=[^\W\d]))|[-*•]\s)")
_REMARK = re.compile(r"\s#\s.*")
_TITLE = re.compile(r"(?i)\d|\b(lists?|words|items|stimuli|study|experiment|session|pilot)\b")
_SECTION = re.compile(r"(?i)(set|block|group|part|trial|condition) \w|.*\blist\b.*")
# What R, pandas, Excel and PsychoPy put above a lone column.
_HEADING = re.compile(r"(?i)x|v\d+|col(umn)? ?\d*|stims?|text|values?|names?|cue|target")
# What shows that a text file is a spreadsheet's cells, and not lists as someone typed them.
_GRIDS = ((r"\t", r"\t", 1), (r"\S[,;|]\S", r"[,;|]", 1), (r"\w {2,}\w", r" {2,}", 2))

Grid = dict[int, list[str]]


class Bare:
    """A file with no header."""

    def __init__(self, sheet: Sheet) -> None:
        self.name, self.layout, self.left_out = sheet.name, sheet.reading.layout, Counter[str]()
        sheet.lines = map(self._uncommented, files.within_limit(sheet.name, sheet.lines))
        rows = sheet.rows(sheet.delimiter()) if sheet.is_table else _typed(list(sheet.lines))
        self.grid: Grid = {n: cells for n, cells in rows if any(map(words.is_word, cells))}
        self.is_table, self.ranks = sheet.is_table, self._take_numbering()
        # Text that is not a spreadsheet's may have rows of any lengths, but columns never grow.
        widths = [len(cells) for cells in self.grid.values()]
        shaped = sheet.is_table or widths[1:] == sorted(widths[1:], reverse=True)
        self.is_grid = shaped and sum(sum(map(bool, x)) > 1 for x in self.grid.values()) > 1
        self.lines = {n: ", ".join(filter(None, cells)) for n, cells in self.grid.items()}

    def read(self) -> list[WordList]:
        if not self.grid:
            return []
        if not self.layout and any(map(NAME.fullmatch, self.lines.values())):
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

    def _take_numbering(self) -> dict[int, int]:
        """Each numbered line's number, which is taken off it with any other bullet."""
        ranks, rows = {}, list(self.grid.items())
        # Lists in columns have their names beside the heading of the numbers.
        named = rows and ("-" in (self.layout or "") or all(map(NAME.fullmatch, rows[0][1][1:])))
        if all(len(cells) > 1 and cells[0].isdecimal() for _, cells in rows[bool(named) :] or rows):
            ranks = {n: int(cells[0][:18]) for n, cells in rows if cells[0].isdecimal()}
            self.grid = {n: cells[1:] for n, cells in rows}
        for number, cells in self.grid.items():
            if bullet := _BULLET.match(cells[0]):
                cells[0] = cells[0][bullet.end() :]
                ranks |= {number: int(bullet[1][:18])} if bullet[1] else {}
        for (_, one), (number, other) in itertools.pairwise(ranks.items()):
            if one == other:
                raise ZooError(
                    f"{self._at(number)} repeats the number {one}. If the numbers name lists, "
                    "make a table with the header list,word."
                )
        return ranks

    def _infer(self) -> str:
        rows, texts = list(self.grid.values()), list(self.lines.values())
        if self.is_grid:
            if all(map(NAME.fullmatch, filter(None, rows[0]))):
                return "named-columns"
            if all(NAME.fullmatch(cells[0]) or ":" in cells[0] for cells in rows):
                return "rows"
            raise ZooError(
                f"{self.name}: it is not clear which cells are a list. Say {headed.say('rows')} or "
                '"columns"; or "named-columns" or "lure-columns" if the first row names each. If '
                f"it is a header, say {tables.settle('columns', 'words', 'NAME')}."
            )
        if self.is_table and len(texts) > 1 and _HEADING.fullmatch(texts[0]):
            raise headed.heading_or_word(self._at(min(self.lines)), texts[0], "long")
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
                f"{self.name}: does the {'numbering' if self.ranks else 'gap'} after line "
                f'{blocks[0][-1]} start a new list? Say {headed.say("blocks")}, or "long" for one.'
            )
        lured = any(":" in text for text in texts)
        for before, (number, text) in zip([None, *self.grid], self.lines.items(), strict=False):
            runs_on = before and self.lines[before].endswith(",")
            if not single and ((lured and ":" not in text) or runs_on):
                raise ZooError(
                    f"{self._at(number)}: is this a new list? Join it to the line that it "
                    f"continues, or say {headed.say('rows')}."
                )
        return "long" if single else "rows"

    def _blocks(self) -> list[list[int]]:
        """The lines, parted where their numbering starts again, or at any wider gap."""
        numbers = list(self.lines)
        narrowest = min((b - a for a, b in itertools.pairwise(numbers)), default=1)
        cuts = [
            place
            for place, (a, b) in enumerate(itertools.pairwise(numbers), 1)
            if b - a > narrowest or self.ranks.get(b, math.inf) < self.ranks.get(a, 0)
        ]
        return [numbers[a:b] for a, b in itertools.pairwise([0, *cuts, len(numbers)])]

    def _under_names(self) -> Iterator[WordList]:
        numbers = list(self.lines)
        cuts = [place for place, n in enumerate(numbers) if NAME.fullmatch(self.lines[n])]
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
                named = layout != "columns" or NAME.fullmatch(column[0])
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
            lure = cells.pop(0) if cells and NAME.fullmatch(cells[0]) else ""
        if NAME.fullmatch(lure.strip()):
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
    marks = (
        between
        for mark, between, least in _GRIDS
        if sum(bool(re.search(mark, line)) for line in lines) >= least
    )
    between = next(marks, "\n")
    for number, line in enumerate(lines, 1):
        # A tab after a bullet is no border between cells.
        cells = re.split(between, re.sub(r"^(\d+[.)]|[-*•])\s+", r"\1 ", line))
        yield number, [cell.strip() for cell in cells]


def _named(studied: list[str], lure: str | None, name: str, place: str) -> WordList:
    own = {"list": name.rstrip(".:")} if name else {}
    return lists.checked(studied, lure, place, columns=own, cells=dict.fromkeys(studied, own))
