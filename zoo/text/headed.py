"""Word lists in a table with a header: a list to a row, or a word to a row."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from zoo import checks, files, tables
from zoo.errors import ZooError
from zoo.sheets import plain
from zoo.tables import Table, blank, settle
from zoo.text import lists, words
from zoo.text.lists import WordList

ROLES = ("words", "stimulus", "lure", "list")
WORDS = re.compile(r"(stud(y|ied)_|list_)?(word|item|associate)(s|_?\d+)?|stimul(us|i)")
_LURE = re.compile(r"(critical_)?lure(_word)?|critical_(word|item)")
_LIST = re.compile(r"list(_?(id|name|no\.?|nr|num|number|#))?")
_ORDER = re.compile(r"(serial_?)?pos(ition)?|order|rank")
KNOWN = re.compile("|".join(role.pattern for role in (WORDS, _LURE, _LIST, _ORDER)))
# Names of columns, and cells, that may tell the studied rows from others.
_KIND = re.compile(
    r"type|kind|role|status|phase|event|task|stud|present|shown|crit|lure|old|target"
)
_UNSTUDIED = re.compile(r".*(lure|critical).*|cl|recall|rec word|test|foil|new|(un|non ?)studied")
_WHO = re.compile(r"participant|subj|session")
_FLAG = re.compile(r"[\d.]+|true|false|yes|no|y|n|x")


class _Row(NamedTuple):
    place: str
    record: dict[Any, Any]
    cells: list[str]


def say(layout: str) -> str:
    return f'layout="{layout}" (--layout {layout})'


def summary(found: Sequence[WordList]) -> str:
    """Such as "10 lists of 15 words"."""
    low, high = min(map(len, found), default=0), max(map(len, found), default=0)
    lures = sum(each.lure is not None for each in found)
    sizes = f"{low} to " * (low < high) + files.counted(high, "word")
    lured = f" with {files.counted(lures, 'lure')}" * bool(lures)
    return f"{files.counted(len(found), 'list')} of {sizes}{lured}"


def read(table: Table) -> list[WordList]:
    """The lists in a table, or an error if its rows could be grouped or studied in another way."""
    table.reading.check(ROLES, ("rows", "long"))
    studied, lure = _studied(table), table.one(["lure"], _LURE)
    keys = table.all(["list"], _LIST)[0] or checks.several(lure)
    others = [name for name in table.cells if name not in (*studied, lure)]
    rows = [_Row(at, r, [_text(r[n]) for n in studied]) for at, r in table.records()]
    if lure is not None:
        kinds = Counter("" if blank(cell) else tables.label(cell) for cell in table.cells[lure])
        if any(kinds) and all(map(_FLAG.fullmatch, filter(None, kinds))):
            raise _which_rows(table, lure, kinds)
    whole = len(studied) > 1 or _holds_lists(table, studied[0], rows, keys)

    groups: dict[object, list[_Row]] = {}
    key: object = ()
    for row in rows:
        label = tuple("" if blank(x := row.record[name]) else tables.label(x) for name in keys)
        # A spreadsheet often names a list on its first row alone.
        key = row.place if whole else label if any(label) else key
        if whole or any(row.cells):
            groups.setdefault(key, []).append(row)
        else:
            table.left_out["row with no word"] += 1
    for name in [name for name in table.free if name in others and name not in keys]:
        _check_column(table, name, list(groups.values()), keys)

    found = [_list(table, group, whole, lure, others) for group in groups.values()]
    how = "one to a row" if whole else "a word to a row"
    by = f", by {' and '.join(map(repr, keys))}" * bool(keys and not whole)
    source = repr(studied[0]) + f" to {studied[-1]!r}" * (len(studied) > 1)
    table.announce(f"{summary(found)}, {how}, from {source}{by}")
    return found


def _studied(table: Table) -> list[Any]:
    """The one column of words, or the numbered ones."""
    found, chosen = table.all(ROLES[:2], WORDS)
    if chosen or (len(found) > 1 and all(str(name)[-1].isdigit() for name in found)):
        return found
    column = table.one(ROLES[:2], WORDS, lambda cell: any(map(str.isalpha, _text(cell))))
    if column is None:
        raise table.error(
            f"no column is known to hold the words. {table.listing} "
            f"Say which with {settle('columns', 'words', 'NAME')}."
        )
    return [column]


def _holds_lists(table: Table, column: Any, rows: list[_Row], keys: list[Any]) -> bool:
    if table.reading.layout or any(map(checks.is_flat, table.cells[column])):
        return table.reading.layout != "long"
    single = lists.are_items(filter(None, (row.cells[0] for row in rows)))
    if (
        keys
        and len(rows) > 1
        and not any(len(lists.entries(r.cells[0])) > lists.LONGEST_PHRASE for r in rows)
    ):
        labels = table.cells[keys].map(tables.label)
        single = single or bool(labels.duplicated().any() or (labels == "").any(axis=None))
    if single is None and rows:
        raise table.error(
            f'is each cell of {column!r} a list, or a word or phrase? Say {say("rows")} or "long".'
        )
    return not single


def _check_column(table: Table, name: Any, groups: list[list[_Row]], keys: list[Any]) -> None:
    """Refuse a column that may mark rows as not studied, or divide a list into several."""
    columns = [[tables.label(row.record[name]) for row in group] for group in groups]
    kinds, long = Counter(itertools.chain(*columns)), any(len(group) > 1 for group in groups)
    named, marked = _KIND.search(plain(name)), any(map(_UNSTUDIED.fullmatch, kinds))
    varies = any(len(set(values)) > 1 for values in columns)
    if 1 < len(kinds) <= 6 and (((named and varies) or marked) if long else (named and marked)):
        raise _which_rows(table, name, kinds)
    for values in columns:
        counts = Counter(filter(None, values))
        runs = len(list(itertools.groupby(filter(None, values))))
        may_cycle = not keys or _ORDER.fullmatch(plain(name))
        divides = runs == len(counts) or (may_cycle and len(set(counts.values())) == 1)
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


def _which_rows(table: Table, name: Any, kinds: Counter[str]) -> ZooError:
    value = min(kinds, key=lambda kind: (bool(_UNSTUDIED.fullmatch(kind)), -kinds[kind]))
    return table.error(
        f"the column {name!r} may mark rows that were not studied. Keep the studied ones, as in "
        f"{settle('where', name, value)}, or if all were, say {settle('columns', name, None)}."
    )


def _list(table: Table, rows: list[_Row], whole: bool, lure: Any, others: list[Any]) -> WordList:
    studied: list[str] = []
    beside: dict[str, dict[Any, Any]] = {}
    for place, record, cells in rows:
        if whole:
            cells = (
                lists.entries(*cells) if len(cells) == 1 else lists.unpadded(cells, table.left_out)
            )
        studied += (own := lists.items(cells, place))
        theirs = {name: record[name] for name in others}
        beside |= dict.fromkeys(own, theirs)
    lures = {words.item(str(x)) for row in rows if not blank(x := row.record.get(lure))}
    if len(lures) > 1:
        raise ZooError(f"{rows[0].place}: this list has two lures.")
    columns = {words.item(str(name)): cell for name, cell in rows[0].record.items()}
    return lists.checked(
        studied, min(lures, default=None), rows[0].place, columns=columns, cells=beside
    )


def _text(cell: Any) -> str:
    """A cell of a DataFrame as a file would hold it."""
    if checks.is_flat(cell):
        return " ".join(map(words.item, cell))
    return cell if isinstance(cell, str) else "" if blank(cell) else str(cell)
