"""The Hugging Face Hub, through huggingface_hub with its cache, token and offline mode."""

import contextlib
import logging
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from zoo import card, checks, folder
from zoo.config import FILE, Config
from zoo.errors import ZooError

SCHEME = "hf://"
_REPOSITORY = re.compile(r"(?:hf://)?([\w.-]+/[\w.-]+)(?:@(\S+))?")

logger = logging.getLogger("zoo")


def fetch(address: str) -> Path:
    """The cached folder of hf://owner/repo or hf://owner/repo@revision, downloaded if need be."""
    from huggingface_hub import snapshot_download

    repository, revision = _parse(address)
    # The config comes first, so that another kind of model is refused before its weights come.
    with _talking(repository):
        place: dict[str, Any] = {
            "repo_id": repository,
            "revision": revision,
            "library_name": "memory-zoo",
        }
        path = Path(snapshot_download(**place, allow_patterns=FILE))
        config = Config.read(path)
        place |= {"revision": path.name, "allow_patterns": [folder.CARD, f"{folder.PROGRAM}/*"]}
        snapshot_download(**place)
        try:
            folder.verify(path, config)
        except ZooError:
            logger.warning("The cached copy of %s is damaged. Downloading it again.", repository)
            snapshot_download(**place, force_download=True)
    return path


def push(
    source: Path, config: Config, address: str, private: bool | None, token: str | None
) -> str:
    """Upload a model in one commit, and return an address that always loads that commit."""
    from huggingface_hub import HfApi

    repository, branch = _parse(address)
    private = None if private is None else checks.flag("private", private)
    api = HfApi(token=token, library_name="memory-zoo")
    with _talking(repository), tempfile.TemporaryDirectory(prefix="zoo-") as scratch:
        draft = Path(scratch) / "model"
        folder.write(draft, config, source, address=SCHEME + repository)
        api.create_repo(repository, private=private is not False, exist_ok=True)
        if branch:
            api.create_branch(repository, branch=branch, exist_ok=True)
        info = api.model_info(repository, revision=branch)
        if private is not None and info.private != private:
            raise ZooError(
                f"{repository} is already {'private' if info.private else 'public'}. "
                "Change that in its settings on the Hub, or choose another name."
            )
        names = {file.rfilename for file in info.siblings or ()}
        if FILE in names and f"{folder.PROGRAM}/saved_model.pb" not in names:
            raise ZooError(f"{repository} holds another kind of model. Choose another name.")
        if folder.CARD in names:
            theirs = Path(api.hf_hub_download(repository, folder.CARD, revision=info.sha))
            if card.edited(theirs):
                folder.keep_card(draft, theirs, config, SCHEME + repository)
        commit = api.upload_folder(
            repo_id=repository,
            folder_path=draft,
            revision=branch,
            parent_commit=info.sha,
            commit_message=f"Upload {config.name}, weights {config.weights[:12]}",
            delete_patterns=[f"{folder.PROGRAM}/*", folder.SPARE_CARD],
        )
    return f"{SCHEME}{repository}@{commit.oid}"


def _parse(address: str) -> tuple[str, str | None]:
    if not isinstance(address, str) or not (match := _REPOSITORY.fullmatch(address)):
        raise ZooError(f"A Hub address is owner/repo or owner/repo@revision, not {address!r}.")
    return match[1], match[2]


@contextlib.contextmanager
def _talking(repository: str) -> Iterator[None]:
    from huggingface_hub import errors

    login = "Log in with `hf auth login`, or set HF_TOKEN."
    try:
        yield
    except ZooError:
        raise
    except errors.RevisionNotFoundError as error:
        raise ZooError(f"{repository} has no such revision.") from error
    except errors.RepositoryNotFoundError as error:
        raise ZooError(
            f"{repository} is not on the Hub, or is private or gated. {login}"
        ) from error
    except Exception as error:  # The client raises its own, its HTTP library's and built-in kinds.
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403):
            raise ZooError(f"The Hub refused the token for {repository}. {login}") from error
        raise ZooError(f"Cannot transfer {repository}: {' '.join(str(error).split())}") from error
