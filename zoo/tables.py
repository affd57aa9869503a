"""The rows of a CSV file as spreadsheets save it: any separator, under a header among titles."""

import csv
import itertools
from collections.abc import Collection, Iterator

from zoo import files
from zoo.errors import ZooError

SUFFIXES = (".csv", ".tsv")
HEADER_WITHIN = 50

csv.field_size_limit(max(csv.field_size_limit(), files.MAX_LINE))


def plain(name: str) -> str:
    """A column's name in lower case, with "_" between its words."""
    return "_".join(name.lower().split())


def header(top: list[str], wanted: Collection[str]) -> tuple[int, str, list[str]] | None:
    """The line number, separator and names of the widest line that has a `wanted` column."""
    found = [
        (len(row), -number, delimiter, [cell.strip() for cell in row])
        for number, line in enumerate(top, 1)
        for delimiter in ",;\t|"
        for row in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
        if any(plain(cell) in wanted for cell in row)
    ]
    return (-max(found)[1], *max(found)[2:]) if found else None


def records(
    name: str, lines: Iterator[str], wanted: Collection[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row with its line number, under the header that has a `wanted` column."""
    top = list(itertools.islice(lines, HEADER_WITHIN))
    try:
        if (found := header(top, wanted)) is None:
            raise ZooError(f"{name} needs a header with a column named {' or '.join(wanted)}.")
        before, delimiter, names = found
        named = [plain(cell) for cell in names if cell]
        if len(set(named)) < len(named):
            raise ZooError(f"{name} has two columns named {max(named, key=named.count)}.")
        rows = csv.reader(
            itertools.chain(top[before:], lines), delimiter=delimiter, skipinitialspace=True
        )
        for row in rows:
            cells, line = [cell.strip() for cell in row], rows.line_num + before
            if any(cells[len(names) :]):
                raise ZooError(
                    f"{name}, line {line} has more cells than the header. "
                    "Quote a cell that holds separators."
                )
            if any(cells) and cells != names:
                pairs = itertools.zip_longest(names, cells, fillvalue="")
                yield line, {column: cell for column, cell in pairs if column}
    except csv.Error as error:
        raise ZooError(f"{name}: {error}") from error
