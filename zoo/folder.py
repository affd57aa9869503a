"""The model folder on disk: checked when it is read, and written whole or not at all."""

import hashlib
import logging
import os
import shutil
from pathlib import Path

from zoo import card, files
from zoo.config import FILE, Config
from zoo.errors import ZooError

PROGRAM = "1"
CARD = "README.md"
# Where the generated card goes when README.md has been edited.
SPARE_CARD = "GENERATED.md"

logger = logging.getLogger("zoo")


def checksums(folder: Path) -> dict[str, str]:
    """SHA-256 of each file of the SavedModel, by its path inside the folder."""
    paths = sorted(path for path in (folder / PROGRAM).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): _sha256(path) for path in paths}


def verify(folder: Path, config: Config) -> None:
    """Refuse a folder whose SavedModel is not the one that its config describes."""
    found = checksums(folder)
    for name in (f"{PROGRAM}/saved_model.pb", *config.checksums):
        if name not in found or found[name] != config.checksums.get(name):
            fault = "fails its checksum" if name in found else "is missing"
            raise ZooError(f"The model in {folder} is damaged: {name} {fault}. Copy it again.")


def check_target(target: Path, overwrite: bool) -> None:
    """Refuse a place where saving would lose something, or cannot work."""
    recover(target)
    if not target.exists():
        parent = next(parent for parent in target.absolute().parents if parent.exists())
        if not (parent.is_dir() and os.access(parent, os.W_OK)):
            raise ZooError(f"Cannot save to {target}: {parent} is not a folder you can write to.")
        return
    if not target.is_dir():
        raise ZooError(f"Cannot save to {target}: it is a file, and a model is a folder.")
    if target.samefile("."):
        raise ZooError("Cannot replace the current folder. Name a new folder inside it.")
    names = {path.name for path in target.iterdir()} - {".DS_Store"}
    ours = {FILE, PROGRAM, CARD, SPARE_CARD}
    if names and not {FILE, PROGRAM} <= names <= ours:
        other = min(names - ours or names)
        raise ZooError(f"{target} holds {other}, which is not a model's. Choose another folder.")
    if names and not overwrite:
        raise ZooError(
            f"{target} already holds a model. Pass overwrite=True (--overwrite) to replace it."
        )


def write(
    target: Path, config: Config, source: Path, overwrite: bool = False, address: str = "."
) -> None:
    """Make `target` a model folder, from a config and the SavedModel in the folder `source`."""
    check_target(target, overwrite)
    target = target.resolve()
    draft, old = files.beside(target), _previous(target)
    shutil.rmtree(old, ignore_errors=True)
    try:
        shutil.copytree(source / PROGRAM, draft / PROGRAM, copy_function=shutil.copyfile)
        verify(draft, config)
        (draft / FILE).write_text(config.to_json(), encoding="utf-8")
        (draft / CARD).write_text(card.render(config, address), encoding="utf-8")
        for theirs in [path / CARD for path in (target, source) if card.edited(path / CARD)][:1]:
            keep_card(draft, theirs, config, address)
        if target.exists():
            target.rename(old)
        draft.rename(target)
    finally:
        recover(target)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)


def keep_card(draft: Path, theirs: Path, config: Config, address: str) -> None:
    """Give a new folder a card that someone edited, with the generated one beside it."""
    shutil.copyfile(theirs, draft / CARD)
    (draft / SPARE_CARD).write_text(card.render(config, address), encoding="utf-8")
    logger.warning("Keeping the edited %s. %s has this model's own figures.", CARD, SPARE_CARD)


def recover(target: Path) -> None:
    """Put a model back, if a save was killed between moving it aside and moving the new one in."""
    if not target.exists() and _previous(target.resolve()).exists():
        _previous(target.resolve()).rename(target.resolve())


def _previous(target: Path) -> Path:
    return target.with_name(f".{target.name}.previous")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
