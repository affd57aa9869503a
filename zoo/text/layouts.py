"""Files of word lists. A layout is inferred only where the file can be read in one way."""

from typing import Any

from zoo.errors import ZooError
from zoo.inputs import checks, files, sheets, tables
from zoo.inputs.sheets import Header, Reading, Sheet
from zoo.text import bare, headed, lists
from zoo.text.lists import WordList

SUFFIXES = (".txt", *sheets.SUFFIXES)


def read_lists(path: files.PathLike, **reading: Any) -> list[WordList]:
    """The word lists in a .txt, .csv, .tsv or .xlsx file, or in a folder of them.

    `columns=`, `layout=`, `where=` and `sheet=` say how to read it: see docs/tables.md.
    """
    found: list[WordList] = []
    for sheet in sheets.read(Reading.only(reading).attach(path), SUFFIXES):
        if kind := files.suffix(sheet.name):
            checks.choice(f"The extension of {sheet.name}", kind, SUFFIXES)
        sheet.reading.check(headed.ROLES, bare.LAYOUTS)
        if header := _header(sheet):
            found += headed.read(tables.whole(sheet, header))
        else:
            found += bare.read(sheet)
    if not found:
        raise ZooError(f"{path} holds no words.")
    return found


def from_frame(table: tables.Table) -> list[WordList]:
    """The lists in a DataFrame, whose columns' names are a file's first row."""
    layout, names = table.reading.layout, [str(name) for name in table.cells]
    if "columns" not in (layout or "") and not all(map(bare.NAME.fullmatch, names)):
        return headed.read(table)
    cells = table.filtered().cells.map(headed.as_text)
    layout = "lure-columns" if layout == "lure-columns" else "named-columns"
    rows = enumerate([names, *cells.to_numpy().tolist()], 1)
    return bare.from_rows(table.name, rows, layout, table.left_out)


def _header(sheet: Sheet) -> Header | None:
    """None unless a line surely names the columns, since "word" and "item" may be studied too."""
    reading, header = sheet.reading, sheet.header(headed.KNOWN)
    if header is None or reading.expected:
        return header
    names = list(filter(None, map(sheets.plain, header.names)))
    named = list(filter(headed.WORDS.fullmatch, names)) or names * (len(names) == 1)
    if not named or reading.layout not in (None, "rows", "long", "blocks"):
        return None
    roles = sum(bool(headed.KNOWN.fullmatch(name)) for name in names)
    if not any(map(files.is_filled, sheet.top[header.line :])):
        return header if headed.KNOWN.fullmatch(names[0]) and roles > len(names) / 2 else None
    weak = named[0] in ("item", "associate") or not headed.WORDS.fullmatch(named[0])
    above = sheet.top[: header.line - 1]
    doubtful = _like_data(above, header)
    if roles > 1 or (sheet.is_table and not (weak or doubtful)):
        return header
    # One word above "word" may be a title, and more are the start of a list.
    studied = doubtful and (weak or sum(map(files.is_filled, above)) > 1 or len(names) > 1)
    if studied or reading.layout or not (sheet.is_table or len(names) == 1):
        return None
    layout = "long" if len(names) == 1 else "rows"
    raise lists.heading_or_word(f"{sheet.name}, line {header.line}", named[0], layout)


def _like_data(above: list[str], header: Header) -> bool:
    """Whether lines above a header are as wide as it, and are not titles with a gap below."""
    rows = {x: sheets.cells(x, header.delimiter) for x in above if not sheets.COMMENT.match(x)}
    wide = [x for x, cells in rows.items() if sheets.width(cells) >= sheets.width(header.names)]
    return bool(wide) and (files.is_filled(above[-1]) or any(" " not in x.strip() for x in wide))
