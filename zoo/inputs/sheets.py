"""A text file or a workbook's sheet as rows of cells, and what the user says of how to read it."""

import csv
import io
import itertools
import os
import re
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import IO, Any, NamedTuple

from zoo.errors import ZooError
from zoo.inputs import checks, files

SUFFIXES = (".csv", ".tsv", ".xlsx")
# In lines, and in characters.
HEADER_WITHIN, LONGEST_HEADER = 50, 100_000
# A cell such as #N/A or #REF! is a spreadsheet's error, "#3" is a number, and "#," is a column.
# Excel takes its separator from a first line such as "sep=;".
ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
COMMENT = re.compile(rf'[\s"]*(?!{ERROR.pattern})(#(?![\d,;\t|"])|sep=|```)')

_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\x1f"

csv.field_size_limit(max(csv.field_size_limit(), files.MAX_LINE))


def plain(name: Any) -> str:
    """A column's name in lower case, with "_" between its words."""
    return "_".join(re.findall(r"[^\s_:-]+", unicodedata.normalize("NFKC", str(name)).casefold()))


@dataclass(frozen=True)
class Reading:
    """docs/tables.md describes each field."""

    columns: Mapping[str, Any] = field(default_factory=dict)
    layout: str | None = None
    where: Mapping[str, Any] = field(default_factory=dict)
    sheet: str | None = None

    @classmethod
    def take(cls, options: dict[str, Any]) -> "Reading":
        """From among a call's options, which lose them."""
        given = {f.name: v for f in fields(cls) if (v := options.pop(f.name, None)) is not None}
        for name in given.keys() & {"columns", "where"}:
            if not isinstance(given[name], Mapping):
                raise ZooError(f"{name} must be a dictionary, not {given[name]!r:.60}.")
        columns = {plain(role): name for role, name in given.pop("columns", {}).items()}
        return cls(columns, **given)

    @classmethod
    def only(cls, options: dict[str, Any]) -> "Reading":
        """From a call that has no other options."""
        reading = cls.take(options)
        for name in options:
            checks.choice("A way to read a table", name, [f.name for f in fields(cls)])
        return reading

    @property
    def named(self) -> set[str]:
        """The plain names of the columns that the user has given a part."""
        given = [name for names in self.columns.values() for name in checks.several(names)]
        return set(map(plain, given))

    @property
    def expected(self) -> set[str]:
        """The plain names that the header must have."""
        return self.named | set(map(plain, self.where))

    def check(self, roles: Collection[str], layouts: Collection[str] = ()) -> None:
        for role, name in self.columns.items():
            if name is not None:
                checks.choice("A column's role here", role, roles)
        if self.layout is not None and not layouts:
            raise ZooError("Only word lists have a layout.")
        if self.layout is not None:
            checks.choice("layout", self.layout, layouts)

    def attach(self, data: Any) -> Any:
        """The data, with each of its paths carrying this to whichever reader opens it."""
        if self == Reading():
            return data
        many = isinstance(data, list | tuple)
        items = [
            File(os.fspath(x), self) if files.exists(x) or not many else x
            for x in (data if many else [data] * isinstance(data, str | os.PathLike))
        ]
        if not any(isinstance(item, File) for item in items):
            raise ZooError(
                "columns, layout, where and sheet are for a table's file, and none was found."
            )
        return items if many else items[0]


class File(str):
    """A path, with the way to read it."""

    reading: Reading

    def __new__(cls, path: str, reading: Reading) -> "File":
        file = super().__new__(cls, path)
        file.reading = reading
        return file


def reading_of(source: Any) -> Reading:
    return source.reading if isinstance(source, File) else Reading()


def refuse_reading(source: Any, name: str) -> None:
    """For a file that is not a table: a filter that was passed over would be a wrong answer."""
    if reading_of(source).expected or reading_of(source).layout:
        raise ZooError(f"{name} is not a table with a header, so columns and where do not apply.")


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


class Sheet:
    """Its lines can be read once. `top` has the first of them, to tell what it holds."""

    def __init__(self, name: str, binary: IO[bytes], source: Any, errors: str = "strict") -> None:
        self.name, self.reading = name, reading_of(source)
        self.is_table = files.suffix(name) in SUFFIXES or bool(self.reading.expected)
        if files.suffix(name) in (".xls", ".ods", ".numbers"):
            raise ZooError(f"{name} is a kind of workbook that is not read. Save it as .xlsx.")
        workbook = files.suffix(name) == ".xlsx"
        # The first is for a header of one cell.
        self._delimiters = "\t" if workbook else _ONE_COLUMN + _DELIMITERS
        lines = self._workbook(binary) if workbook else files.lines(name, binary, errors)
        self.top = list(files.within_limit(name, itertools.islice(lines, HEADER_WITHIN)))
        self.lines: Iterator[str] = itertools.chain(self.top, lines)

    def header(
        self, wanted: re.Pattern[str], is_data: Callable[[str], Any] = lambda line: False
    ) -> Header | None:
        """The first of the lines that name the most columns, `wanted` or named by the user."""
        named, by_roles = self.reading.expected, defaultdict[int, list[Header]](list)
        for number, line in enumerate(itertools.takewhile(lambda x: not is_data(x), self.top), 1):
            for delimiter in self._delimiters * (len(line) < LONGEST_HEADER):
                names = cells(line, delimiter)
                roles = sum((x in named) + bool(wanted.fullmatch(x)) for x in map(plain, names))
                if roles and (len(names) > 1 or delimiter == self._delimiters[0]):
                    by_roles[roles].append(Header(number, delimiter, names))
        if not by_roles:
            if named:
                raise ZooError(f"{self.name} has no header with a column {min(named)!r}.")
            return None
        first, *others = by_roles[max(by_roles)]
        if not (others and width(first.names) == 1 < width(others[0].names)):
            return first
        # A title of one cell may be a column's name too, such as "Words".
        if others[0].line == first.line + 1:
            raise ZooError(
                f"{self.name}: is line {first.line} a title, or the header? "
                "Remove a title, or quote each cell that holds separators."
            )
        return others[0]

    def delimiter(self) -> str:
        """For a table with no header: the one that makes the most cells."""
        return max(self._delimiters, key=lambda d: sum(len(cells(line, d)) for line in self.top))

    def rows(self, delimiter: str, after: int = 0) -> Iterator[tuple[int, list[str]]]:
        """Each row past some lines, with the number of its first line."""
        # Spaces may follow a closing quote, which a strict reader would refuse.
        closing = re.compile(rf'" +(?={re.escape(delimiter)}|$)')
        lines = (closing.sub('"', line) for line in itertools.islice(self.lines, after, None))
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        number = after + 1
        try:
            for row in rows:
                # Two stray quotes make one cell of the whole rows between them.
                if after + rows.line_num > number and len(row) > 1:
                    spanned = delimiter.join(row).split("\n")
                    if all(line.count(delimiter) == len(row) - 1 for line in spanned):
                        raise csv.Error
                yield number, [cell.strip() for cell in row]
                number = after + rows.line_num + 1
        except csv.Error as error:
            raise ZooError(
                f"{self.name}, line {number} has a quote that does not close at the end of its "
                'cell. Remove it, or write it as "" inside a quoted cell.'
            ) from error

    def _workbook(self, binary: IO[bytes]) -> Iterator[str]:
        """A line to a row. pandas would fill the whole rectangle out to any stray cell."""
        import openpyxl

        with files.reading(self.name), warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in zipfile.ZipFile(binary).infolist()) > files.MAX_TABLE:
                raise ZooError(f"{self.name} unpacks to over {files.MAX_TABLE // 10**6} MB.")
            pages = {}
            for page in openpyxl.load_workbook(binary, read_only=True, data_only=True).worksheets:
                page.reset_dimensions()
                if any(cell is not None for row in page.values for cell in row):
                    pages[page.title] = page
            wanted = self.reading.sheet
            chosen = [title for title in pages if wanted is None or plain(title) == plain(wanted)]
            if len(pages) > 0 and len(chosen) != 1:
                raise ZooError(
                    f"{self.name} has the sheets {', '.join(map(repr, pages))}. "
                    "Name one with sheet= (--sheet)."
                )
            rows = pages[chosen[0]].values if pages else ()
            return iter(list(files.within_limit(self.name, map(_line, rows))))


def read(source: Any, suffixes: tuple[str, ...], errors: str = "strict") -> Iterator[Sheet]:
    """A file, or each file with one of the `suffixes` in a folder or .zip, one after another."""
    return (Sheet(name, file, source, errors) for name, file in files.binaries(source, suffixes))


def cells(line: str, delimiter: str) -> list[str]:
    """One line's, whatever its quotes."""
    try:
        rows = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
        return [cell.strip() for row in rows for cell in row]
    except csv.Error:
        return []


def width(row: list[str]) -> int:
    return sum(map(bool, row))


def _line(row: tuple[Any, ...]) -> str:
    text = io.StringIO()
    values = [str(x).upper() if isinstance(x, bool) else x for x in row]
    csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n").writerow(values)
    return text.getvalue()
