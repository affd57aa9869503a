"""The Hugging Face Hub, through huggingface_hub with its cache, token and offline mode."""

import contextlib
import logging
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.store import card, folder
from zoo.store.config import FILE, Config

if TYPE_CHECKING:
    from huggingface_hub import HfApi, ModelInfo

SCHEME = "hf://"
_REPOSITORY = re.compile(r"(?:hf://)?([\w.-]+/[\w.-]+)(?:@(\S+))?")
_PAGE = re.compile(
    r"(?:hf://)?(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/"
    r"(?:(?!datasets/|spaces/)([\w.-]+/[\w.-]+)(?:/(?:tree|blob|resolve|commit)/([^/?#\s]+))?)?",
    re.IGNORECASE,
)
# What a repository may hold before it holds a model.
_FRESH = re.compile(r"\.gitattributes|(?i:(readme|licen[cs]e|copying)(\.(md|txt|rst))?)")

logger = logging.getLogger("zoo")


def fetch(address: str) -> Path:
    """The cached folder of hf://owner/repo or hf://owner/repo@revision, downloaded if need be."""
    from huggingface_hub import snapshot_download

    repository, revision = _parse(address, SCHEME)
    # The config comes first, so that another kind of model is refused before its weights come.
    with _talking(repository):
        place: dict[str, Any] = {
            "repo_id": repository,
            "revision": revision,
            "library_name": "memory-zoo",
        }
        path = Path(snapshot_download(**place, allow_patterns=FILE))
        config = Config.read(path)
        place |= {"revision": path.name, "allow_patterns": [folder.CARD, *folder.PROGRAM_FILES]}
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
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

    repository, branch = _parse(address, "")
    if re.fullmatch(r"[0-9a-f]{40}", branch or ""):
        raise ZooError(f"A commit cannot change. Push to {repository} or {repository}@BRANCH.")
    private = None if private is None else checks.flag("private", private)
    api = HfApi(token=token, library_name="memory-zoo")
    with _talking(repository), tempfile.TemporaryDirectory(prefix="zoo-") as scratch:
        draft = Path(scratch) / "model"
        folder.write(draft, config, source, address=SCHEME + repository)
        head = _head(api, repository, branch, private)
        theirs = _inspect(api, repository, head)
        if folder.CARD in theirs and card.edited(theirs[folder.CARD]):
            folder.keep_card(draft, theirs[folder.CARD], config, SCHEME + repository)
        changes: list[CommitOperationAdd | CommitOperationDelete] = [
            CommitOperationAdd(name, draft / name)
            for name in (FILE, folder.CARD, *folder.PROGRAM_FILES)
        ]
        if (spare := folder.SPARE_CARD) in theirs and card.edited(theirs[spare]):
            logger.warning("Keeping the edited %s, which does not describe this model.", spare)
        elif (draft / spare).exists():
            changes.append(CommitOperationAdd(spare, draft / spare))
        elif spare in theirs:
            changes.append(CommitOperationDelete(spare))
        if branch:
            api.create_branch(repository, branch=branch, revision=head.sha, exist_ok=True)
        # With hf_xet, `upload_folder` may make several commits, and checks only the first's parent.
        commit = api.create_commit(
            repository,
            changes,
            revision=branch,
            parent_commit=head.sha,
            commit_message=f"Upload {config.name}, weights {config.weights[:12]}",
        )
    return f"{SCHEME}{repository}@{commit.oid}"


def meant(name: str) -> str | None:
    """The owner/repo[@revision] that a name may have been meant as."""
    return _from_page(name) or (name if _REPOSITORY.fullmatch(name) and name[0] != "." else None)


def _from_page(address: str) -> str | None:
    """The owner/repo[@revision] that a pasted huggingface.co address means, if it is one."""
    if not (page := _PAGE.match(address.strip())):
        return None
    repository = (page[1] or "owner/repo").removesuffix(".git")
    return repository if page[2] in (None, "main") else f"{repository}@{unquote(page[2])}"


def _head(api: "HfApi", repository: str, branch: str | None, private: bool | None) -> "ModelInfo":
    """The commit that a push follows. This makes the repository if there is none."""
    from huggingface_hub.errors import RevisionNotFoundError

    if not api.repo_exists(repository):
        api.create_repo(repository, private=private is not False, exist_ok=True)
    try:
        head = api.model_info(repository, revision=branch)
    except RevisionNotFoundError:
        head = api.model_info(repository)
    if private is not None and head.private != private:
        raise ZooError(
            f"{repository} is already {'private' if head.private else 'public'}. "
            "Change that in its settings on the Hub, or choose another name."
        )
    return head


def _inspect(api: "HfApi", repository: str, head: "ModelInfo") -> dict[str, Path]:
    """Refuse a repository that is neither fresh nor a zoo model's, and download its cards."""
    names = {file.rfilename for file in head.siblings or ()}

    def download(name: str) -> Path:
        return Path(api.hf_hub_download(repository, name, revision=head.sha))

    if FILE in names:
        try:
            Config.parse(download(FILE).read_bytes(), f"Its {FILE}")
        except ZooError as error:
            raise ZooError(f"Cannot push to {repository}. {error} Choose another name.") from error
    elif others := sorted(name for name in names if not _FRESH.fullmatch(name)):
        raise ZooError(
            f"Cannot push to {repository}. It holds {others[0]}, and no memory-zoo model. "
            "Choose another name."
        )
    return {name: download(name) for name in names & {folder.CARD, folder.SPARE_CARD}}


def _parse(address: str, scheme: str) -> tuple[str, str | None]:
    if isinstance(address, str) and (short := _from_page(address)):
        raise ZooError(f"{address!r} is a web page's address. Write {scheme}{short}")
    if not isinstance(address, str) or not (match := _REPOSITORY.fullmatch(address)):
        form = f"{scheme}owner/repo"
        raise ZooError(f"A Hub address is {form} or {form}@revision, not {address!r}.")
    return match[1], match[2]


@contextlib.contextmanager
def _talking(repository: str) -> Iterator[None]:
    try:
        yield
    except ZooError:
        raise
    except Exception as error:  # The client raises its own, its HTTP library's and built-in kinds.
        raise ZooError(_explain(error, repository)) from error


def _explain(error: BaseException, repository: str) -> str:
    from huggingface_hub import errors

    # The client blames the connection for most refusals of a download, and chains the real one.
    cause: BaseException | None = error
    while cause and not isinstance(cause, errors.HfHubHTTPError):
        cause = cause.__cause__
    if not isinstance(cause, errors.HfHubHTTPError):
        return f"Cannot transfer {repository}: {' '.join(str(error).split())}"
    login, status = "Log in with `hf auth login`, or set HF_TOKEN.", cause.response.status_code
    if isinstance(cause, errors.RevisionNotFoundError):
        return f"{repository} has no such revision."
    if isinstance(cause, errors.GatedRepoError):
        return f"{repository} is gated. Ask for access on its page on the Hub. {login}"
    if isinstance(cause, errors.RepositoryNotFoundError):
        return f"{repository} is not on the Hub, or is private. {login}"
    if status == 401:
        return f"The Hub refused the token for {repository}. {login}"
    if status == 412:
        return f"{repository} changed during the push, so nothing was committed. Push again."
    said = " ".join((cause.server_message or cause.response.reason_phrase).split()).rstrip(".")
    answer = f"The Hub answered {status} for {repository}: {said}."
    if status == 403:
        return f"{answer} Access needs a token that may read it, or write to it to push. {login}"
    return answer + " Try again later." * (status == 429 or status >= 500)
