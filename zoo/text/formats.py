"""Corpora: text files, JSON Lines, documents in memory, and Miao's .feat bags of words."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from zoo.errors import ZooError
from zoo.inputs import checks, files, sheets
from zoo.text import words

JSON_LINES = (".jsonl", ".ndjson")
SUFFIXES = (".txt", *JSON_LINES)
# A plain text file is cut at line ends into passages, so that a single file has some to hold out.
PASSAGE_WORDS = 200


def documents(data: Any, field: str = "text") -> Iterator[str]:
    """Stream the documents of a file or folder, or of a list of files, strings or word lists."""
    paths, count = list[files.PathLike](), 0
    for document in _documents(data, field, paths):
        count += bool(document)
        yield document
    if paths:
        files.announce(files.names(paths), files.counted(count, "document"), {})


def _documents(data: Any, field: str, paths: list[files.PathLike]) -> Iterator[str]:
    if isinstance(data, str | os.PathLike):
        paths.append(data)
        sheets.refuse_reading(data, os.fspath(data))
        for name, lines in files.texts(data, SUFFIXES):
            kind = files.suffix(name)
            if kind in JSON_LINES or kind == ".json":
                yield from _json_lines(name, lines, field)
            elif kind in (".csv", ".tsv", ".xlsx", ".feat", ".html", ".xml"):
                raise ZooError(
                    f"{name} is not running text. Give .txt or .jsonl, or one .feat file alone."
                )
            else:
                yield from _passages(lines)
        return
    if not checks.is_flat(data):
        raise ZooError(
            f"Text data is a path, or a list of paths or documents, not a {type(data).__name__}."
        )
    for entry in data:
        if _is_path(entry):
            yield from _documents(entry, field, paths)
        elif isinstance(entry, str):
            yield entry
        elif isinstance(entry, list | tuple) and all(isinstance(word, str) for word in entry):
            yield " ".join(entry)
        else:
            raise ZooError(f"A document is a string or a list of words, not {entry!r:.60}.")


def only_path(data: Any) -> Path | None:
    """The path, if the data is one file or folder."""
    if isinstance(data, list | tuple) and len(data) == 1 and _is_path(data[0]):
        data = data[0]
    return Path(data).expanduser() if isinstance(data, str | os.PathLike) else None


def feat(
    path: Path, vocabulary: files.PathLike | None = None
) -> tuple[list[str], list[dict[int, int]]]:
    """A .feat file's vocabulary, and each document's counts by word number, from 0.

    A line is `label id:count id:count ...`, where an id is a line number in the vocabulary file:
    by default, the one named "vocab" beside it.
    """
    beside = sorted(path.parent.glob("vocab*"))
    if vocabulary is None and len(beside) != 1:
        raise ZooError(f"{path} needs one file named vocab beside it, or vocabulary=FILE.")
    names = [words.item(fields[0]) for _, fields in _rows(vocabulary or beside[0])]
    if "" in names or len(set(names)) < len(names):
        raise ZooError(f"The vocabulary of {path} repeats a word, or has an entry that is not one.")
    bags = []
    for place, fields in _rows(path):
        bag: dict[int, int] = {}
        for pair in fields[":" not in fields[0] :]:
            number, _, count = pair.partition(":")
            if not (number.isdecimal() and count.isdecimal() and 0 < int(number) <= len(names)):
                raise ZooError(
                    f"{place}: {pair!r:.40} is not id:count with an id from 1 to {len(names)}."
                )
            if int(count):
                bag[int(number) - 1] = bag.get(int(number) - 1, 0) + int(count)
        bags += [bag] if bag else []
    if not bags:
        raise ZooError(f"{path} holds no documents.")
    return names, bags


def fingerprint(names: list[str], bag: dict[int, int]) -> str:
    """Identifies a bag of words under any numbering of its vocabulary."""
    return hashlib.sha256(repr(sorted((names[i], n) for i, n in bag.items())).encode()).hexdigest()[
        :12
    ]


def _is_path(entry: Any) -> bool:
    if not isinstance(entry, str):
        return isinstance(entry, os.PathLike)
    named = files.suffix(entry) in (*SUFFIXES, ".json", ".feat", ".zip")
    return (named and len(entry.split()) <= 3) or (
        (named or os.sep in entry) and os.path.exists(entry)
    )


def _rows(path: files.PathLike) -> Iterator[tuple[str, list[str]]]:
    for name, lines in files.texts(path, (".feat",)):
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield f"{name}, line {number}", line.split()


def _passages(lines: Iterable[str]) -> Iterator[str]:
    passage: list[str] = []
    for line in lines:
        passage += line.split()
        if len(passage) >= PASSAGE_WORDS:
            yield " ".join(passage)
            passage = []
    yield " ".join(passage)


def _json_lines(name: str, lines: Iterable[str], field: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise ZooError(
                f"{name}, line {number}: not JSON. Write one record to a line."
            ) from error
        if isinstance(record, dict):
            record = record.get(
                field, {key.lower(): v for key, v in record.items()}.get(field.lower())
            )
        if not isinstance(record, str):
            raise ZooError(
                f'{name}, line {number}: no text under "{field}". Name its key with field=.'
            )
        yield record
