"""Word lists in a table with a header: a list to a row, or a word to a row."""

import dataclasses
import itertools
import re
from collections import Counter
from typing import Any, NamedTuple

from zoo.errors import ZooError
from zoo.inputs import checks, tables
from zoo.inputs.sheets import plain
from zoo.inputs.tables import Table, blank, settle
from zoo.text import lists, words
from zoo.text.lists import WordList, say

ROLES = ("words", "stimulus", "lure", "list")
WORDS = re.compile(r"((study|studied|list)_?)?(word|item|associate)(s|_?\d+)?|stimul(us|i)")
_LURE = re.compile(r"(critical_)?lure(_word)?|critical_(word|item)")
_LIST = re.compile(r"list(_?(id|name|no\.?|nr|num|number|#))?")
_ORDER = re.compile(r"(serial_?)?pos(ition)?|order|rank")
KNOWN = re.compile("|".join(role.pattern for role in (WORDS, _LURE, _LIST, _ORDER)))
# Names of columns, and cells, that may tell the studied rows from others.
_KIND = re.compile(
    r"type|kind|role|status|phase|event|task|stud|present|shown|crit|lure|old|target"
)
_MARK = re.compile(
    r".*(lure|critical|studied).*|cl|recall|recognition|rec word|study|test|foil|old|new|target"
)
_WHO = re.compile(r"participant|subj|session")
_FLAG = re.compile(r"[\d.]+|true|false|yes|no|y|n|x")


class _Row(NamedTuple):
    place: str
    record: dict[Any, Any]
    cells: list[str]


def read(table: Table) -> list[WordList]:
    """The lists in a table, or an error if its rows could be grouped or studied in another way."""
    table.reading.check(ROLES, ("rows", "long", "blocks"))
    studied, lure = _studied(table), table.one(["lure"], _LURE)
    keys = table.all(["list"], _LIST)[0] or checks.several(lure)
    others = [name for name in table.cells if name not in (*studied, lure)]
    whole = len(studied) > 1 or _holds_lists(table, studied[0], keys)
    lists_of = table.cells.index.to_series() if whole else _lists_of(table, keys)
    once = [] if whole else _on_first_rows(table, lists_of)
    table = _filled_down(table, lists_of, once).filtered()
    if lure is not None:
        kinds = set(map(tables.filled_label, table.cells[lure]))
        if any(kinds) and all(map(_FLAG.fullmatch, filter(None, kinds))):
            raise _which_rows(table, lure, kinds)

    groups: dict[object, list[_Row]] = {}
    for (place, record), key in zip(table.records(), lists_of[table.cells.index], strict=True):
        row = _Row(place, record, [as_text(record[name]) for name in studied])
        if key == -1 and any(row.cells):
            raise ZooError(f"{place}: which list is this word in? Fill in its {keys[0]!r}.")
        if whole or any(row.cells):
            groups.setdefault(key, []).append(row)
        else:
            table.left_out["row with no word"] += 1
    for name in [name for name in table.free if name in others and name not in keys]:
        _check_column(table, name, list(groups.values()), keys)

    # Where a list is named on each of its rows, a cell on its first row alone is that word's.
    shared = [name for name in others if name in once and set(keys) & set(once)]
    found = [_list(table, group, whole, lure, others, shared) for group in groups.values()]
    how = "one to a row" if whole else "a word to a row"
    by = f", by {' and '.join(map(repr, keys))}" * bool(keys and not whole)
    source = repr(studied[0]) + f" to {studied[-1]!r}" * (len(studied) > 1)
    table.announce(f"{lists.summary(found)}, {how}, from {source}{by}")
    return found


def _studied(table: Table) -> list[Any]:
    """The one column of words, or the numbered ones."""
    found, chosen = table.all(ROLES[:2], WORDS)
    if chosen or (len(found) > 1 and all(str(name)[-1].isdigit() for name in found)):
        return found
    column = table.one(ROLES[:2], WORDS, lambda cell: any(map(str.isalpha, as_text(cell))))
    if column is None:
        raise table.error(
            f"no column is known to hold the words. {table.listing} "
            f"Say which with {settle('columns', 'words', 'NAME')}."
        )
    return [column]


def _holds_lists(table: Table, column: Any, keys: list[Any]) -> bool:
    """Whether each cell of words is a whole list."""
    if table.reading.layout or any(map(checks.is_flat, table.cells[column])):
        return table.reading.layout in (None, "rows")
    single = lists.are_items(texts := list(filter(None, map(as_text, table.kept()[column]))))
    # Rows that share a list's name are its phrases.
    if single is None and keys and table.cells[keys].map(tables.label).duplicated().any():
        single = all(len(text.split()) <= lists.LONGEST_PHRASE for text in texts) or None
    if single is None and texts:
        raise table.error(
            f"is each cell of {column!r} a list, or a word or phrase? Say {say('rows', 'long')}."
        )
    return not single


def _lists_of(table: Table, keys: list[Any]) -> Any:
    """For each row that is a word, its list, or -1 if others are named and it is not."""
    cells, layout = table.cells, table.reading.layout
    if keys:
        labels = cells[keys].map(tables.filled_label).mask(lambda x: x == "")
        # Where no name repeats on the next row, each holds for the empty cells below it.
        labels = labels.apply(lambda x: x if (x == x.shift()).any() else x.ffill())
        named = labels.notna().any(axis=1)
        return labels.groupby(keys, dropna=False).ngroup().mask(~named & named.any(), -1)
    blocks = cells.index.to_series().isin(table.gaps).cumsum()
    if not layout and blocks.nunique() > 1 and blocks.value_counts().min() > 2:
        raise table.error(f"do the empty rows part its lists? Say {say('blocks', 'long')}.")
    return blocks * (layout == "blocks")


def _on_first_rows(table: Table, lists_of: Any) -> list[Any]:
    """The columns that are empty past each list's first row, as merged cells are."""
    later = table.cells[lists_of.duplicated()]
    return [name for name in later if all(map(blank, later[name]))]


def _filled_down(table: Table, lists_of: Any, once: list[Any]) -> Table:
    """A column filled `once` holds for whole lists in `where`, unless that asks for empty cells."""
    cells = table.cells.copy()
    for name, values in table.reading.where.items():
        if (name := table.column(name)) in once and not any(
            map(blank, checks.several(values) or [""])
        ):
            cells[name] = cells[name].groupby(lists_of).transform("first")
    return dataclasses.replace(table, cells=cells)


def _check_column(table: Table, name: Any, groups: list[list[_Row]], keys: list[Any]) -> None:
    """Refuse a column that may mark rows as not studied, or divide a list into several."""
    columns = [[tables.label(row.record[name]) for row in group] for group in groups]
    kinds, long = set(itertools.chain(*columns)), any(len(group) > 1 for group in groups)
    named, marked = _KIND.search(plain(name)), any(map(_MARK.fullmatch, kinds))
    varies = any(len(set(values)) > 1 for values in columns)
    marks = ((named and varies) or marked) if long else (named and marked)
    if marks and 1 < len(kinds) <= 6 and plain(name) not in map(plain, table.reading.where):
        raise _which_rows(table, name, kinds)
    for values in columns:
        counts = Counter(filter(None, values))
        runs = len(list(itertools.groupby(filter(None, values))))
        even, worded = len(set(counts.values())) == 1, not any(map(_FLAG.fullmatch, counts))
        cycles = not keys and (even or (worded and min(counts.values(), default=0) > 1))
        divides = runs == len(counts) or cycles
        restarts = _ORDER.fullmatch(plain(name)) or _WHO.match(plain(name))
        if len(counts) > 1 and (
            (divides and len(counts) <= len(values) / 2)
            or (restarts and len(counts) < counts.total())
        ):
            raise table.error(
                f"does the column {name!r} divide the rows into more lists? Name the columns that "
                f"tell lists apart, as in {settle('columns', 'list', [*keys, name])}, or if it "
                f"does not, say {settle('columns', name, None)}."
            )


def _which_rows(table: Table, name: Any, kinds: set[str]) -> ZooError:
    worded = not any(_MARK.fullmatch(kind) or _FLAG.fullmatch(kind) for kind in kinds)
    return table.error(
        f"the column {name!r} may mark rows that were not studied: it has "
        f"{', '.join(map(repr, sorted(kinds)))}. Keep the studied ones with "
        f"{settle('where', name, 'VALUE')}, or if all were, say {settle('columns', name, None)}."
        + f" If it holds each list's lure, say {settle('columns', 'lure', name)}."
        * worded
    )


def _list(
    table: Table, rows: list[_Row], whole: bool, lure: Any, others: list[Any], shared: list[Any]
) -> WordList:
    studied: list[str] = []
    beside: dict[str, dict[Any, Any]] = {}
    for place, record, cells in rows:
        if whole:
            cells = (
                lists.entries(*cells) if len(cells) == 1 else lists.unpadded(cells, table.left_out)
            )
        studied += (own := lists.items(cells, place))
        theirs = {name: (rows[0].record if name in shared else record)[name] for name in others}
        beside |= dict.fromkeys(own, theirs)
    lures = {words.item(str(x)) for row in rows if not blank(x := row.record.get(lure))}
    if len(lures) > 1:
        raise ZooError(f"{rows[0].place}: this list has two lures.")
    columns = {words.item(str(name)): cell for name, cell in rows[0].record.items()}
    return lists.checked(
        studied, min(lures, default=None), rows[0].place, columns=columns, cells=beside
    )


def as_text(cell: Any) -> str:
    """A cell of a DataFrame as a file would hold it."""
    if checks.is_flat(cell):
        return " ".join(map(words.item, cell))
    return cell if isinstance(cell, str) else "" if blank(cell) else str(cell)
