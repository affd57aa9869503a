"""The real huggingface_hub client against the stand-in that conftest.py points it at."""

import re
import subprocess
import sys

import pytest
from cases import ENDING
from huggingface_hub import ModelCard, constants

import zoo
from zoo import card


@pytest.fixture
def novice(shipped):
    return shipped("chess-0.001")


@pytest.fixture
def name(request):
    return f"me/{request.node.originalname[5:60].rstrip('_')}"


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
    assert zoo.load("chess", hub="").path.parent == zoo.catalog.PRETRAINED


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
    with pytest.raises(zoo.ZooError, match="another kind of model"):
        novice.push_to_hub(name)
    with pytest.raises(zoo.ZooError, match="not a memory-zoo model"):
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
    ("kind", "damage"),
    [("short", lambda content: content[:1000]), ("wrong", lambda content: content[::-1])],
)
def test_a_broken_download_fails_clearly_and_mends(hub, novice, name, kind, damage, monkeypatch):
    novice.push_to_hub(f"{name}-{kind}")
    monkeypatch.setattr(hub, "damage", damage)
    with pytest.raises(zoo.ZooError, match="Cannot transfer|fails its checksum"):
        zoo.load(f"hf://{name}-{kind}")
    hub.damage = None
    assert zoo.load(f"hf://{name}-{kind}").recall(ENDING, seed=0) == novice.recall(ENDING, seed=0)


def test_a_download_that_is_killed_loses_nothing(hub, novice, shipped, name, monkeypatch):
    first = novice.push_to_hub(name)
    zoo.load(first)
    shipped("text").push_to_hub(name)
    monkeypatch.setattr(hub, "damage", lambda content: client.kill() or content)
    with subprocess.Popen([sys.executable, "-m", "zoo", "imagine", f"hf://{name}"]) as client:
        assert client.wait()
    hub.damage = None
    assert (zoo.load(first).name, zoo.load(f"hf://{name}").name) == (novice.name, "text")
