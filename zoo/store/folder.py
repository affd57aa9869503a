"""The model folder on disk: checked when it is read, and written whole or not at all."""

import contextlib
import hashlib
import logging
import os
import shutil
from pathlib import Path

from zoo.errors import ZooError
from zoo.inputs import checks, files, outputs
from zoo.store import card
from zoo.store.config import FILE, Config

PRETRAINED = Path(__file__).parents[1] / "pretrained"
PROGRAM = "1"
PROGRAM_FILES = tuple(
    f"{PROGRAM}/{name}"
    for name in (
        "saved_model.pb",
        "variables/variables.data-00000-of-00001",
        "variables/variables.index",
    )
)
CARD = "README.md"
# Where the generated card goes when README.md has been edited.
SPARE_CARD = "GENERATED.md"
# What a download or a file browser leaves in a model's folder. It stays when the model is replaced.
_BYSTANDERS = (".cache", ".gitattributes", ".DS_Store", "Thumbs.db", "desktop.ini")

logger = logging.getLogger("zoo")


def checksums(folder: Path) -> dict[str, str]:
    """SHA-256 of each file of the SavedModel, by its path inside the folder."""
    return {name: _sha256(folder / name) for name in PROGRAM_FILES if (folder / name).is_file()}


def verify(folder: Path, config: Config) -> None:
    """Refuse a folder whose files are not the ones that its config lists."""
    found = checksums(folder)
    for name in PROGRAM_FILES:
        if name not in found or found[name] != config.checksums.get(name):
            fault = "fails its checksum" if name in found else "is missing"
            raise ZooError(f"The model in {folder} is damaged: {name} {fault}. Copy it again.")


def who_takes(weights: object) -> str:
    """For a refusal: which shipped model has some weights, if one does."""
    configs = (Config.read(path.parent) for path in sorted(PRETRAINED.glob(f"*/{FILE}")))
    name = next((config.name for config in configs if config.weights == weights), None)
    return f' The model that takes it is "{name}".' if name else ""


def stamp(target: Path) -> tuple[int, int] | None:
    """Something that changes at each step of a save, so that a load can tell it was overtaken."""
    try:
        return (status := (target / FILE).stat()).st_ino, status.st_ctime_ns
    except OSError:
        return None


def current(target: Path) -> Path:
    """Where a folder's model is. Between a save's two renames, that is beside it."""
    aside = _previous(target.resolve()) if not target.exists() else target
    return aside if aside.exists() else target


def check_target(target: Path, overwrite: bool) -> None:
    """Refuse a place where saving would lose something, or cannot work."""
    checks.flag("overwrite", overwrite)
    outputs.check_place(target)
    if not (place := current(target)).exists():
        return
    if not place.is_dir():
        raise ZooError(f"Cannot save to {target}: it is a file, and a model is a folder.")
    if place.samefile("."):
        raise ZooError("Cannot replace the current folder. Name a new folder inside it.")
    if _holds_a_model(place) and not overwrite:
        raise outputs.taken(target, "already holds a model")


def write(
    target: Path, config: Config, source: Path, overwrite: bool = False, address: str = "."
) -> None:
    """Make `target` a model folder, from a config and the SavedModel in the folder `source`."""
    check_target(target, overwrite)
    target = target.resolve()
    old = _previous(target)
    outputs.clear_drafts(target.parent)
    with outputs.drafting(target) as draft:
        check_target(target, overwrite)  # Another save may have come first.
        _fill(draft, config, source, address, current(target))
        _settle(target, old)
        try:
            if target.exists():
                target.rename(old)
            draft.rename(target)
        finally:
            _settle(target, old)


def keep_card(draft: Path, theirs: Path, config: Config, address: str) -> None:
    """Give a new folder a card that someone edited, with the generated one beside it."""
    shutil.copyfile(theirs, draft / CARD)
    (draft / SPARE_CARD).write_text(card.render(config, address), encoding="utf-8")
    logger.warning("Keeping the edited %s. %s has this model's own figures.", CARD, SPARE_CARD)


def copy_program(source: Path, draft: Path, config: Config) -> None:
    """Copy the SavedModel's own files and nothing else, and check the copy."""
    for name in PROGRAM_FILES:
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        if (source / name).is_file():
            shutil.copyfile(source / name, draft / name)
    if checksums(draft) != config.checksums:
        raise ZooError(f"The files in {source} have changed since {config.name} was loaded.")


def _fill(draft: Path, config: Config, source: Path, address: str, replaced: Path) -> None:
    copy_program(source, draft, config)
    (draft / FILE).write_text(config.to_json(), encoding="utf-8")
    (draft / CARD).write_text(card.render(config, address), encoding="utf-8")
    cards = [place / CARD for place in (replaced, source) if _is_inside(place / CARD, place)]
    for theirs in list(filter(card.edited, cards))[:1]:
        keep_card(draft, theirs, config, address)
    with contextlib.suppress(OSError):  # A private folder stays so, where there are permissions.
        shutil.copymode(replaced, draft)
    for name in _BYSTANDERS:
        if (replaced / name).is_dir():
            shutil.copytree(replaced / name, draft / name, symlinks=True)
        elif (replaced / name).exists():
            shutil.copyfile(replaced / name, draft / name)


def _settle(target: Path, old: Path) -> None:
    """Put back a model that was moved aside, or delete it if another has taken its place."""
    if old.exists() and not target.exists():
        old.rename(target)
    elif old.exists():
        _holds_a_model(old)
        # Moved first, so that a kill leaves a draft to clear, and not half of a model.
        with outputs.drafting(old) as doomed:
            old.rename(doomed)


def _holds_a_model(place: Path) -> bool:
    """False for an empty folder. Anything in it that we did not write is an error."""
    ours, held = {FILE, CARD, SPARE_CARD, *PROGRAM_FILES, PROGRAM, f"{PROGRAM}/variables"}, False
    for parent, folders, names in os.walk(place):
        for path in sorted(Path(parent, name) for name in [*folders, *names]):
            name = path.relative_to(place).as_posix()
            passing = name in _BYSTANDERS or path.name == ".DS_Store"
            edited = name == SPARE_CARD and card.edited(path)
            if path.is_symlink() or edited or not (passing or name in ours):
                raise ZooError(
                    f"{place} holds {name}, which is not a model's. Choose another folder."
                )
            held |= not passing
        folders[:] = set(folders) - set(_BYSTANDERS)
    if held:
        try:
            Config.read(place)
        except ZooError as error:
            raise ZooError(f"{error} Choose another folder.") from error
    return held


def _is_inside(path: Path, folder: Path) -> bool:
    """Whether a file is the folder's own. In the Hub's cache, each is a link to a blob."""
    folder = folder.resolve()
    cached = folder.parent.name == "snapshots" and folder.parents[1].name.startswith("models--")
    return path.resolve().parent == folder or (
        cached and path.resolve().parent == folder.parents[1] / "blobs"
    )


def _previous(target: Path) -> Path:
    return target.with_name(f".{target.name}.previous")


def _sha256(path: Path) -> str:
    with files.reading(str(path)), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
