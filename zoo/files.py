"""Reading users' text files, compressed or not, and writing files without half-written states."""

import contextlib
import io
import json
import os
import secrets
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, TypeAlias

from xopen import xopen

from zoo.errors import ZooError

PathLike: TypeAlias = str | os.PathLike[str]

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
MAX_LINE, MAX_TABLE = 16_000_000, 200_000_000


def texts(
    path: PathLike, suffixes: tuple[str, ...], errors: str = "strict"
) -> Iterator[tuple[str, Iterator[str]]]:
    """Stream a file, or each file with one of the `suffixes` in a folder or .zip, as (name, lines).

    Read one file's lines before asking for the next.
    """
    return ((name, lines(name, binary, errors)) for name, binary in binaries(path, suffixes))


def binaries(path: PathLike, suffixes: tuple[str, ...]) -> Iterator[tuple[str, IO[bytes]]]:
    """As `texts`, but each file is open for bytes. Read it within `reading`."""
    if not isinstance(path, str | os.PathLike) or path == "":
        raise ZooError(f"Expected the path of a file or folder, not {path!r:.60}.")
    path = Path(path).expanduser()
    if path.is_dir():
        for file in _among(path, sorted(path.rglob("*")), (*suffixes, ".zip")):
            yield from binaries(file, suffixes)
    elif path.suffix.lower() == ".zip":
        with reading(str(path)), zipfile.ZipFile(path) as archive:
            members = [path / name for name in archive.namelist() if not name.endswith("/")]
            for member in _among(path, members, suffixes):
                with archive.open(member.relative_to(path).as_posix()) as binary:
                    yield str(member), binary
    else:
        with reading(str(path)), xopen(path, "rb", threads=0) as binary:
            yield str(path), binary


def within_limit(name: str, lines: Iterable[str]) -> Iterator[str]:
    """The lines of a file that is to be held whole."""
    size = 0
    for line in lines:
        # An empty line takes room too.
        if (size := size + len(line) + 50) > MAX_TABLE:
            raise ZooError(f"{name} has over {MAX_TABLE // 10**6} MB of text. Split it.")
        yield line


def optional(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path).expanduser()


def suffix(name: PathLike) -> str:
    """A file's extension in lower case, under any compression: ".pgn" for "Games.PGN.gz"."""
    path = Path(os.fspath(name).lower())
    return (path.with_suffix("") if path.suffix in COMPRESSED else path).suffix


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path beside `path`, and move it into place only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = beside(path)
    try:
        yield draft
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_records(path: Path, records: Iterable[Any]) -> None:
    """Write a line of JSON for each record."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def beside(path: Path) -> Path:
    """An unused hidden name in the same folder, from where a rename is atomic."""
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}")


def _among(parent: Path, paths: list[Path], suffixes: tuple[str, ...]) -> list[Path]:
    wanted = [
        path
        for path in paths
        if suffix(path) in suffixes
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(parent).parts)
    ]
    if not wanted:
        raise ZooError(f"{parent} holds no {' or '.join(suffixes)} file.")
    return wanted


def lines(name: str, binary: IO[bytes], errors: str = "strict") -> Iterator[str]:
    """The lines of an open UTF-8 file."""
    with reading(name), io.TextIOWrapper(binary, encoding="utf-8-sig", errors=errors) as text:
        while line := text.readline(MAX_LINE + 1):
            if len(line) > MAX_LINE:
                raise ZooError(f"{name} has a line of over {MAX_LINE:,} characters.")
            if "\0" in line:
                raise UnicodeError
            yield line


@contextlib.contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever goes wrong with a file into an error that names it."""
    try:
        yield
    except (ZooError, MemoryError):
        raise
    except UnicodeError as error:
        raise ZooError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    except Exception as error:  # Each decompressor has exception classes of its own.
        raise ZooError(f"Cannot read {name}: {getattr(error, 'strerror', 0) or error}.") from error
