"""Reading drawings: Quick, Draw!'s ndjson, .bin and CSV, Sketch-RNN's .npz, and SVG."""

import contextlib
import dataclasses
import itertools
import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from zoo import checks, files, tables
from zoo.errors import ZooError
from zoo.sketch import npz, stimuli
from zoo.sketch.drawings import Drawing

SUFFIXES = (".ndjson", ".jsonl", ".json", ".bin", ".npz", ".svg", *tables.SUFFIXES)
MAX_WHOLE_BYTES = 16_000_000
# The key, country, whether it was recognised, the time, and the number of strokes.
_BIN_HEADER = struct.Struct("<Q2s?IH")


def read_drawings(path: files.PathLike, split: str | None = None) -> list[Drawing]:
    """The drawings in a file, or in a folder or .zip of files.

    `split` picks one array of an .npz file, such as "test". A .bin or .npz file stores no label,
    so its drawings take the file's name. An SVG file's name is its `id`.
    """
    return list(_stream(path, split))


def read_one(path: files.PathLike) -> Drawing:
    """The only drawing in a file."""
    first, *more = itertools.islice(_stream(path, None), 2)
    if more:
        raise ZooError(f"{path} holds several drawings. Read them with zoo.sketch.read_drawings.")
    return first


def drawings(data: Any) -> Iterator[Drawing]:
    """Stream the drawings of a path, or of a list of paths and drawings in memory."""
    for number, item in enumerate(
        data if checks.is_flat(data) and not isinstance(data, Drawing) else [data]
    ):
        if isinstance(item, str | os.PathLike):
            yield from _stream(item, None)
        else:
            with _at(f"Item {number} (counting from 0)"):
                yield stimuli.drawing(item)


def _stream(path: files.PathLike, split: str | None) -> Iterator[Drawing]:
    count = 0
    for name, binary in files.binaries(path, SUFFIXES):
        kind = checks.choice(f"The extension of {name}", files.suffix(name), SUFFIXES)
        if split is not None and kind != ".npz":
            raise ZooError(f"Only an .npz file has splits, and {name} is not one.")
        with files.reading(name):
            for drawing in _read(name, kind, binary, split):
                count += 1
                yield drawing
    if not count:
        raise ZooError(f"{path} holds no drawings.")


def _read(name: str, kind: str, binary: IO[bytes], split: str | None) -> Iterator[Drawing]:
    if kind == ".svg":
        from zoo.sketch import svg

        with _at(name):
            drawing = stimuli.from_strokes(svg.strokes(_whole(binary)))
            yield dataclasses.replace(drawing, id=Path(name).stem)
    elif kind == ".npz":
        label = _label(name)
        for number, moves in enumerate(npz.arrays(name, binary, split), 1):
            with _at(f"{name}, drawing {number}"):
                yield dataclasses.replace(stimuli.from_stroke3(moves), label=label)
    elif kind == ".bin":
        yield from _binary(name, binary)
    elif kind in tables.SUFFIXES:
        for line, record in tables.records(name, files.lines(name, binary), ["drawing"]):
            with _at(f"{name}, line {line}"):
                yield stimuli.from_record(record)
    elif kind == ".json":
        with _at(name):
            found = stimuli.parse_json(_whole(binary).decode("utf-8-sig"))
            yield from map(_record, found if isinstance(found, list) else [found])
    else:
        for line, text in enumerate(files.lines(name, binary), 1):
            if text.strip():
                with _at(f"{name}, line {line}"):
                    yield _record(stimuli.parse_json(text))


def _record(record: Any) -> Drawing:
    return stimuli.from_record(record if isinstance(record, dict) else {})


def _binary(name: str, binary: IO[bytes]) -> Iterator[Drawing]:
    def take(count: int) -> bytes:
        if len(found := binary.read(count)) < count:
            raise ZooError("The file ends within it. Is this a whole Quick, Draw! .bin file?")
        return found

    label, number = _label(name), 0
    while first := binary.read(1):
        with _at(f"{name}, drawing {(number := number + 1)}"):
            key, *_, count = _BIN_HEADER.unpack(first + take(_BIN_HEADER.size - 1))
            blocks = (take(2 * int.from_bytes(take(2), "little")) for _ in range(count))
            strokes = [np.frombuffer(block, np.uint8).reshape(2, -1).T for block in blocks]
            yield dataclasses.replace(stimuli.from_strokes(strokes), label=label, id=str(key))


def _label(name: str) -> str | None:
    """From a name such as full_binary_alarm clock.bin or sketchrnn_cat.full.npz."""
    stem = re.sub(
        r"^(full_binary|binary|sketchrnn)_|(_(train|valid|test))?\..*", "", Path(name).name.lower()
    )
    return " ".join(stem.replace("_", " ").split()) or None


def _whole(binary: IO[bytes]) -> bytes:
    if len(content := binary.read(MAX_WHOLE_BYTES + 1)) > MAX_WHOLE_BYTES:
        raise ZooError(f"The limit for this kind of file is {MAX_WHOLE_BYTES // 10**6} MB.")
    return content


@contextlib.contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ZooError as error:
        raise ZooError(f"{place}: {error}") from error
