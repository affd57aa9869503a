"""The real huggingface_hub client against the stand-in that conftest.py points it at."""

import re
import subprocess
import sys
import zlib

import pytest
from cases import ENDING
from hub_standin import Refusal, Repository
from huggingface_hub import ModelCard, constants

import zoo
from zoo.store import card

SAVED_MODEL = {
    "1/saved_model.pb",
    "1/variables/variables.index",
    "1/variables/variables.data-00000-of-00001",
}
OURS = {"config.json", "README.md", *SAVED_MODEL}


@pytest.fixture
def novice(shipped):
    return shipped("chess-0.001")


@pytest.fixture
def name(request):
    return f"me/test-{zlib.crc32(request.node.name.encode())}"


@pytest.fixture(params=["xet", "lfs"])
def transport(request, hub, monkeypatch, tmp_path):
    """Xet, which users get, or LFS, from an empty cache and a Hub with no large files."""
    settings = {"HF_HUB_DISABLE_XET": request.param == "lfs", "HF_HUB_CACHE": str(tmp_path / "hub")}
    for setting, value in settings.items():
        monkeypatch.setattr(constants, setting, value)
        monkeypatch.setenv(setting, str(value))
    monkeypatch.setattr(hub, "large", {})
    monkeypatch.setattr(hub, "xet_hashes", {})
    return request.param


def existing(hub, name, files):
    hub.repositories[name] = Repository(private=True)
    hub.repositories[name].commit({".gitattributes": b""} | files)
    return hub.repositories[name]


def refusing(pattern, status, headers):
    def before(request):
        if re.match(pattern, request):
            raise Refusal(status, headers)

    return before


def test_a_pushed_model_is_private_and_loads_by_revision(hub, novice, shipped, name, monkeypatch):
    first = novice.push_to_hub(name)
    shipped("chess-0.01").push_to_hub(name)
    novice.push_to_hub(f"{name}@trial")
    assert hub.repositories[name].private
    assert zoo.load(f"hf://{name}").name == "chess-0.01"
    assert zoo.load(f"hf://{name}@trial").name == "chess-0.001"
    assert zoo.load(first, beta=0.3).recall(ENDING, seed=0) == novice.recall(
        ENDING, beta=0.3, seed=0
    )
    with pytest.raises(zoo.ZooError, match="no such revision"):
        zoo.load(f"hf://{name}@v9")

    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    asked = len(hub.requests)
    assert zoo.load(f"hf://{name}").name == "chess-0.01"
    with pytest.raises(zoo.ZooError, match="outgoing traffic has been disabled"):
        zoo.load("hf://me/never-fetched")
    assert len(hub.requests) == asked


@pytest.mark.slow
def test_the_whole_zoo_is_published_with_cards_that_run(hub, python, monkeypatch, capsys, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    done = python("-m", "export", "publish", "org", "--public")
    assert len(done.stdout.splitlines()) == len(zoo.available()), done.stderr
    monkeypatch.delenv("HF_TOKEN")
    for model in zoo.available():
        text = hub.repositories[f"org/{model.name}"].files["README.md"].decode()
        assert (ModelCard(text).data.license, ModelCard(text).data.library_name) == (
            "apache-2.0",
            "memory-zoo",
        )
        assert all(part in text for part in ("| source |", "## Measured", "## Limits"))
        if model.default:
            exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})
            assert model.name in capsys.readouterr().out

    assert "models--org--chess-0.1" in str(zoo.load("chess", skill=0.1, hub="org").path)
    monkeypatch.setenv("ZOO_HUB", "org")
    assert "models--org--sketch" in str(zoo.load("sketch").path)
    assert zoo.load("chess", hub="").path.parent == zoo.loading.PRETRAINED


def test_an_edited_card_is_kept(hub, novice, shipped, name, tmp_path):
    novice.push_to_hub(name)
    repository = hub.repositories[name]
    mine = repository.files["README.md"].replace(b"## Use", b"Cite our paper.\n\n## Use")
    repository.commit(repository.files | {"README.md": mine, "notes.txt": b"ours"})
    shipped("chess-0.01").push_to_hub(name)
    assert (repository.files["README.md"], repository.files["notes.txt"]) == (mine, b"ours")
    assert b"chess-0.01" in repository.files["GENERATED.md"]

    zoo.load(f"hf://{name}").save(tmp_path / "copy")
    novice.save(tmp_path / "copy", overwrite=True)
    assert (tmp_path / "copy/README.md").read_bytes() == mine
    assert (tmp_path / "copy/GENERATED.md").read_text(encoding="utf-8") == card.render(
        novice.config
    )


def test_a_push_never_surprises(hub, novice, name):
    novice.push_to_hub(name, private=False)
    with pytest.raises(zoo.ZooError, match="already public"):
        novice.push_to_hub(name, private=True)
    hub.repositories[name].commit({"config.json": b"{}", "model.safetensors": b"theirs"})
    with pytest.raises(zoo.ZooError, match="Cannot push.*not a memory-zoo model"):
        novice.push_to_hub(name)
    with pytest.raises(zoo.ZooError, match="not a memory-zoo model"):
        zoo.load(f"hf://{name}")


def test_a_push_is_one_commit_by_either_transport(hub, novice, name, transport):
    asked = len(hub.requests)
    address = novice.push_to_hub(name)
    repository = hub.repositories[name]
    assert (len(repository.commits), repository.files.keys()) == (2, OURS | {".gitattributes"})
    assert zoo.load(address).recall(ENDING, seed=0) == novice.recall(ENDING, seed=0)
    log = " ".join(hub.requests[asked:])
    used = {"xet": "/shards" in log and "GET /xet/" in log, "lfs": "PUT /lfs/" in log}
    assert [kind for kind in used if used[kind]] == [transport]


def test_a_push_yields_to_a_commit_made_meanwhile(hub, novice, name, transport, monkeypatch):
    repository = existing(hub, name, {})
    theirs = {"config.json": b"{}", "model.safetensors": b"theirs"}
    monkeypatch.setattr(
        hub, "before", lambda asked: "/preupload/" in asked and repository.commit(theirs)
    )
    with pytest.raises(zoo.ZooError, match="changed during the push"):
        novice.push_to_hub(name)
    assert repository.files == theirs


@pytest.mark.parametrize("branch", ["", "@trial"])
@pytest.mark.parametrize(
    "names",
    [
        ["model.safetensors"],
        ["README.md", "1/participant1.csv"],
        ["GENERATED.md"],
        ["licenses/data.csv"],
        sorted(SAVED_MODEL),
        sorted(OURS),
    ],
)
def test_another_repository_is_left_as_it_is(hub, novice, name, names, branch):
    repository = existing(hub, name, dict.fromkeys(names, b'{"format": 1}'))
    asked = len(hub.requests)
    with pytest.raises(zoo.ZooError, match="Cannot push.*Choose another name"):
        novice.push_to_hub(name + branch)
    assert {request.split()[0] for request in hub.requests[asked:]} <= {"GET", "HEAD"}
    assert (len(repository.commits), list(repository.branches)) == (1, ["main"])


def test_a_fresh_repository_may_have_a_card_and_a_licence(hub, novice, name):
    theirs = {"README.md": b"Ours.", "LICENSE": b"MIT", "licence.txt": b"MIT"}
    repository = existing(hub, name, theirs)
    novice.push_to_hub(name)
    assert repository.files.items() > theirs.items()
    assert repository.files.keys() > OURS


def test_only_the_models_own_files_move(hub, novice, shipped, name, transport):
    repository = existing(hub, name, {"README.md": b"Ours."})
    novice.push_to_hub(name)
    theirs = {"1/participant1.csv": b"1", "1/variables/notes.txt": b"2", "model.onnx": b"3"}
    kept = {path: content for path, content in repository.files.items() if path != "README.md"}
    assert "GENERATED.md" in kept
    repository.commit(kept | theirs)
    model = zoo.load(shipped("chess-0.01").push_to_hub(name))
    assert repository.files.keys() == OURS | {".gitattributes", *theirs}
    assert repository.files.items() > theirs.items()
    assert not any((model.path / path).exists() for path in theirs)
    assert model.config.checksums.keys() == SAVED_MODEL


@pytest.mark.parametrize("cards", [["GENERATED.md"], ["GENERATED.md", "README.md"]])
def test_an_edited_spare_card_is_kept(hub, novice, name, cards, caplog):
    novice.push_to_hub(name)
    repository = hub.repositories[name]
    repository.commit(repository.files | dict.fromkeys(cards, b"Ours."))
    novice.push_to_hub(name)
    assert repository.files["GENERATED.md"] == b"Ours."
    assert "Keeping the edited GENERATED.md" in caplog.text


def test_a_commit_is_not_taken_for_a_branch(hub, novice, name):
    with pytest.raises(zoo.ZooError, match="A commit cannot change"):
        novice.push_to_hub(novice.push_to_hub(name))
    assert list(hub.repositories[name].branches) == ["main"]


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        ("https://huggingface.co/me/novice", "me/novice"),
        ("huggingface.co/me/novice/tree/main", "me/novice"),
        ("https://hf.co/me/novice.git", "me/novice"),
        ("https://www.huggingface.co/me/novice/?library=x", "me/novice"),
        ("https://huggingface.co/me/novice/blob/trial/config.json", "me/novice@trial"),
        ("https://huggingface.co/me/novice/tree/refs%2Fpr%2F1", "me/novice@refs/pr/1"),
        ("huggingface.co/me", "owner/repo"),
        ("https://huggingface.co/datasets/me/games", "owner/repo"),
    ],
)
def test_a_pasted_address_is_shown_in_the_right_form(hub, novice, pasted, meant):
    asked = len(hub.requests)
    with pytest.raises(zoo.ZooError, match=f"Write hf://{meant}$"):
        zoo.load(f"hf://{pasted}")
    with pytest.raises(zoo.ZooError, match=f"Write {meant}$"):
        novice.push_to_hub(pasted)
    assert len(hub.requests) == asked


@pytest.mark.parametrize("when", ["GET /api/models/me/[^/]+/revision", "GET .*/tree/", "HEAD "])
@pytest.mark.parametrize(
    ("headers", "message"),
    [
        ({"X-Error-Message": "No read scope"}, "answered 403.*No read scope.*hf auth login"),
        ({}, "answered 403.*Forbidden.*hf auth login"),
        ({"X-Error-Code": "GatedRepo"}, "is gated. Ask for access"),
    ],
)
def test_a_forbidden_load_names_the_cause(hub, name, when, headers, message, monkeypatch):
    existing(hub, name, {"config.json": b"{}"})
    monkeypatch.setattr(hub, "before", refusing(when, 403, headers))
    with pytest.raises(zoo.ZooError, match=message) as refusal:
        zoo.load(f"hf://{name}@main")
    assert "connection" not in str(refusal.value)


def test_a_read_only_token_and_a_hub_that_is_down(hub, novice, name, monkeypatch):
    monkeypatch.setattr(hub, "before", refusing("POST ", 403, {}))
    with pytest.raises(zoo.ZooError, match="answered 403.*write to it"):
        novice.push_to_hub(name)
    hub.before = refusing("GET ", 503, {})
    with pytest.raises(zoo.ZooError, match="answered 503.*Try again later"):
        zoo.load(f"hf://{name}")


def test_a_missing_repository_and_a_bad_token(novice, name, monkeypatch):
    with pytest.raises(zoo.ZooError, match="not on the Hub, or is private"):
        zoo.load("hf://me/absent")
    with pytest.raises(zoo.ZooError, match="refused the token.*hf auth login"):
        novice.push_to_hub(name, token="hf_wrong")
    with pytest.raises(zoo.ZooError, match="owner/repo"):
        novice.push_to_hub("mine")
    novice.push_to_hub(name)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(zoo.ZooError, match="not on the Hub, or is private"):
        zoo.load(f"hf://{name}")


@pytest.mark.parametrize(
    "damage",
    [lambda content: content[:1000], lambda content: content[::-1]],
    ids=["short", "wrong"],
)
def test_a_broken_download_fails_clearly_and_mends(
    hub, novice, name, transport, damage, monkeypatch
):
    novice.push_to_hub(name)
    monkeypatch.setattr(hub, "damage", damage)
    with pytest.raises(zoo.ZooError, match="Cannot transfer|fails its checksum"):
        zoo.load(f"hf://{name}")
    hub.damage = None
    assert zoo.load(f"hf://{name}").recall(ENDING, seed=0) == novice.recall(ENDING, seed=0)


def test_a_download_that_is_killed_loses_nothing(
    hub, novice, shipped, name, transport, monkeypatch
):
    first = novice.push_to_hub(name)
    zoo.load(first)
    shipped("text").push_to_hub(name)
    monkeypatch.setattr(hub, "damage", lambda content: client.kill() or content)
    with subprocess.Popen([sys.executable, "-m", "zoo", "imagine", f"hf://{name}"]) as client:
        assert client.wait()
    hub.damage = None
    assert (zoo.load(first).name, zoo.load(f"hf://{name}").name) == (novice.name, "text")
