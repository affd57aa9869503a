"""The one rule for writing: whole or not at all, over nothing unasked, and never over an input."""

import contextlib
import contextvars
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from zoo.errors import ZooError
from zoo.inputs import checks

_DRAFT = ".zoo-draft-"
# Seconds to wait for another process that is writing to the same place.
_PATIENCE = 60

_inputs: contextvars.ContextVar[set[Path] | None] = contextvars.ContextVar("inputs", default=None)


@contextlib.contextmanager
def guarding_inputs() -> Iterator[None]:
    """Within one command, refuse to write over whatever is given to `note_inputs`."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def note_inputs(*names: Any) -> None:
    """Note the files and folders that are read. A name that is neither is passed over."""
    if (inputs := _inputs.get()) is not None:
        paths = (os.path.expanduser(name) for name in names if name)  # noqa: PTH111
        inputs.update(Path(path).resolve() for path in paths if os.path.exists(path))


def check(path: Path, overwrite: bool) -> None:
    """Refuse a place for a file where writing would lose something, or cannot work."""
    check_place(path)
    if path.exists() and not path.is_file():
        raise ZooError(f"{path} is a folder or a device. Name a file.")
    if not checks.flag("overwrite", overwrite) and os.path.lexists(path):
        raise taken(path)


def check_place(path: Path) -> None:
    """Refuse an input, a folder that holds one, and a place that cannot be written."""
    if path.exists():
        place = path.resolve()
        for read in _inputs.get() or ():
            if place.samefile(read) or place in read.parents:
                how = "holds" if place in read.parents else "is"
                raise ZooError(f"{path} {how} an input of this command. Choose another output.")
    parent = next((parent for parent in path.absolute().parents if parent.exists()), path)
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise ZooError(f"Cannot write {path}: {parent} is not a folder you can write to.")


def taken(path: Path, how: str = "exists") -> ZooError:
    return ZooError(f"{path} {how}. Pass overwrite=True (--overwrite) to replace it.")


@contextlib.contextmanager
def writing(path: Path, overwrite: bool) -> Iterator[Path]:
    """Yield a draft of a file, and move it into place only if the block succeeds."""
    check(path, overwrite)
    path = path.resolve() if path.is_symlink() else path
    with drafting(path) as draft:
        yield draft
        try:
            # Taking the name is atomic, so a file that came meanwhile is not lost.
            path.touch(exist_ok=False)
        except FileExistsError:
            if not overwrite:
                raise taken(path) from None
        with contextlib.suppress(OSError):  # Not every file system has permissions.
            shutil.copymode(path, draft)
        os.replace(draft, path)


def write_records(path: Path, records: Iterable[Any], overwrite: bool) -> None:
    """Write a line of JSON for each record."""
    with writing(path, overwrite) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


@contextlib.contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield a free hidden name beside `path`, from where a rename is atomic.

    One writer has it at a time, so whatever is found there was left by one that was killed.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(_DRAFT + hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16])
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(_holding(draft, _PATIENCE))
        except TimeoutError:
            raise ZooError(f"Another process is writing {path}.") from None
        yield draft


def clear_drafts(folder: Path) -> None:
    """Delete every draft in a folder whose writer is dead."""
    for draft in {path.with_suffix("") for path in folder.glob(f"{_DRAFT}*")}:
        with contextlib.suppress(OSError), _holding(draft, 0):
            pass


@contextlib.contextmanager
def _holding(draft: Path, seconds: float) -> Iterator[None]:
    from filelock import FileLock

    lock = draft.with_suffix(".lock")
    with FileLock(lock, timeout=seconds):
        try:
            _delete(draft)
            yield
        finally:
            _delete(draft)
            with contextlib.suppress(OSError):  # On Windows, releasing the lock deletes it.
                lock.unlink()


def _delete(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    draft.unlink(missing_ok=True)
