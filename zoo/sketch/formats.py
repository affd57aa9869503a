"""Reading drawings: Quick, Draw!'s ndjson, .bin and CSV, Sketch-RNN's .npz, SVG and pictures."""

import contextlib
import dataclasses
import itertools
import os
import re
import struct
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from zoo.errors import ZooError
from zoo.inputs import checks, files, sheets, tables
from zoo.sketch import npz, stimuli
from zoo.sketch.drawings import Drawing

PICTURES = (".png", ".jpg", ".jpeg")
SUFFIXES = (".ndjson", ".jsonl", ".json", ".bin", ".npz", ".svg", *PICTURES, *sheets.SUFFIXES)
NEEDS = f"Name the column of drawings with {tables.settle('columns', 'drawing', 'NAME')}."
_FIELDS = ("drawing", "word", "key_id")
BLANK = "drawing with no line"
PREVIEW = "picture beside other files of drawings"
MAX_WHOLE_BYTES = 16_000_000
# The key, country, whether it was recognised, the time, and the number of strokes.
_BIN_HEADER = struct.Struct("<Q2s?IH")


def read_drawings(path: files.PathLike, split: str | None = None, **reading: Any) -> list[Drawing]:
    """The drawings in a file, or in a folder or .zip of files.

    `split` picks one array of an .npz file, such as "test". A .bin or .npz file stores no label,
    so its drawings take the file's name. An SVG, PNG or JPEG file's name is its `id`. A folder's
    pictures are read only if it has no other files of drawings. A table takes `columns=`, `where=`
    and `sheet=`: see docs/tables.md.
    """
    reader = _Reader(split)
    found = list(reader.stream(path := sheets.Reading.only(reading).attach(path)))
    files.announce(path, files.counted(len(found), "drawing"), reader.left_out)
    return found


def read_one(path: files.PathLike) -> Drawing:
    """The only drawing in a file."""
    first, *more = itertools.islice((reader := _Reader()).stream(path), 2)
    if more:
        raise ZooError(f"{path} holds several drawings. Read them with zoo.sketch.read_drawings.")
    if reader.left_out[PREVIEW]:
        files.announce(path, "1 drawing", reader.left_out)
    return first


def drawings(data: Any, left_out: Counter[str] | None = None) -> Iterator[Drawing]:
    """Stream the drawings of a path, or of a list of paths and drawings in memory.

    One that is empty or a single dot is passed over, and counted in `left_out` under BLANK.
    """
    reader, paths, count = _Reader(skips=True), [], 0
    reader.left_out = Counter() if left_out is None else left_out
    alone = isinstance(data, Drawing) or stimuli.is_picture(data) or not checks.is_flat(data)
    items = [data] if alone else data
    for number, item in enumerate(items):
        if isinstance(item, str | os.PathLike):
            paths.append(item)
            for drawing in reader.stream(item):
                count += 1
                yield drawing
        else:
            with reader.at(f"Item {number} (counting from 0)"):
                yield stimuli.drawing(item)
                count += 1
    if paths or reader.left_out:
        how = files.counted(count, "drawing")
        files.announce(files.names(paths) or "the drawings", how, reader.left_out)


@dataclasses.dataclass
class _Reader:
    """If it `skips`, a blank drawing is counted, and is no error."""

    split: str | None = None
    skips: bool = False
    left_out: Counter[str] = dataclasses.field(default_factory=Counter)

    def stream(self, path: files.PathLike) -> Iterator[Drawing]:
        count, previews = -self.left_out[BLANK], None
        for name, binary in files.binaries(path, SUFFIXES):
            kind = checks.choice(f"The extension of {name}", files.suffix(name), SUFFIXES)
            if kind in PICTURES:
                previews = _has_strokes(path) if previews is None else previews
                if previews:
                    self.left_out[PREVIEW] += 1
                    continue
            if self.split is not None and kind != ".npz":
                raise ZooError(f"Only an .npz file has splits, and {name} is not one.")
            if kind in sheets.SUFFIXES:
                found = self._table(sheets.Sheet(name, binary, path))
            else:
                sheets.refuse_reading(path, name)
                found = self._read(name, kind, binary)
            with files.reading(name):
                for drawing in found:
                    count += 1
                    yield drawing
        if not count + self.left_out[BLANK]:
            raise ZooError(f"{path} holds no drawings.")

    @contextlib.contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except ZooError as error:
            if not (self.skips and isinstance(error, stimuli.BlankError)):
                raise ZooError(f"{place}: {error}") from error
            self.left_out[BLANK] += 1

    def _read(self, name: str, kind: str, binary: IO[bytes]) -> Iterator[Drawing]:
        if kind == ".svg":
            from zoo.sketch import svg

            with self.at(name):
                drawing = stimuli.from_strokes(svg.strokes(_whole(binary)))
                yield dataclasses.replace(drawing, id=Path(name).stem)
        elif kind in PICTURES:
            from zoo.sketch.tracing import pictures

            with self.at(name):
                drawing = stimuli.from_traced(pictures.from_file(binary, name))
                yield dataclasses.replace(drawing, id=Path(name).stem)
        elif kind == ".npz":
            label = _label(name)
            for number, moves in enumerate(npz.arrays(name, binary, self.split), 1):
                with self.at(f"{name}, drawing {number}"):
                    yield dataclasses.replace(stimuli.from_stroke3(moves), label=label)
        elif kind == ".bin":
            yield from self._binary(name, binary)
        elif kind == ".json":
            with self.at(name):
                found = stimuli.parse_json(_whole(binary).decode("utf-8-sig"))
            for number, record in enumerate(found if isinstance(found, list) else [found], 1):
                with self.at(f"{name}, drawing {number}"):
                    yield _record(record)
        else:
            for line, text in enumerate(files.lines(name, binary), 1):
                if text.strip():
                    with self.at(f"{name}, line {line}"):
                        yield _record(stimuli.parse_json(text))

    def _table(self, sheet: sheets.Sheet) -> Iterator[Drawing]:
        sheet.reading.check(_FIELDS)
        if (header := sheet.header(re.compile("drawing"))) is None:
            raise ZooError(f"{sheet.name} needs a header with a column named drawing. {NEEDS}")
        for table in tables.stream(sheet, header):
            names = {field: table.one([field]) for field in _FIELDS}
            for place, record in table.records():
                with self.at(place):
                    yield stimuli.from_record({k: record.get(v) for k, v in names.items()})
        self.left_out.update(table.left_out)

    def _binary(self, name: str, binary: IO[bytes]) -> Iterator[Drawing]:
        def take(count: int) -> bytes:
            if len(found := binary.read(count)) < count:
                raise ZooError("The file ends within it. Is this a whole Quick, Draw! .bin file?")
            return found

        label, number = _label(name), 0
        while first := binary.read(1):
            with self.at(f"{name}, drawing {(number := number + 1)}"):
                key, *_, count = _BIN_HEADER.unpack(first + take(_BIN_HEADER.size - 1))
                blocks = (take(2 * int.from_bytes(take(2), "little")) for _ in range(count))
                strokes = [np.frombuffer(block, np.uint8).reshape(2, -1).T for block in blocks]
                yield dataclasses.replace(stimuli.from_strokes(strokes), label=label, id=str(key))


def _has_strokes(path: files.PathLike) -> bool:
    """Whether a folder has drawings that are not pictures, of which a picture may be a preview."""
    return any(files.suffix(name) not in PICTURES for name, _ in files.binaries(path, SUFFIXES))


def _record(record: Any) -> Drawing:
    return stimuli.from_record(record if isinstance(record, dict) else {})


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
