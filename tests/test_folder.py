"""Model folders and trace files: finding, checking and saving them."""

import json
import shutil
from pathlib import Path

import pytest
from cases import ENDING

import zoo
from zoo import card


@pytest.fixture
def saved(shipped, tmp_path):
    shipped("chess").save(tmp_path / "model")
    return tmp_path / "model"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_shipped_models():
    models = zoo.available()
    chess = [model for model in models if model.domain == "chess"]
    assert [model.variant["skill"] for model in chess] == [0.001, 0.01, 0.1, 0.9]
    assert [model.name for model in chess if model.default] == ["chess-0.9"]
    assert len({model.beta for model in chess}) == 1
    assert sum(model.megabytes for model in models) < 90


@pytest.mark.parametrize("name", [model.name for model in zoo.available()])
def test_a_shipped_folder_is_current(name, shipped):
    model = shipped(name)
    assert (model.path / "README.md").read_text(encoding="utf-8") == card.render(model.config)
    assert model.config.metrics
    assert max(map(len, contents(model.path).values())) < 50 * 2**20


def test_unknown_names():
    with pytest.raises(zoo.ZooError, match=r"skill=0.5. Shipped: 0.001, 0.01, 0.1, 0.9"):
        zoo.load("chess", skill=0.5)
    with pytest.raises(zoo.ZooError, match="neither a shipped model"):
        zoo.load("chss")


def test_a_shipped_name_wins_over_a_folder(shipped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shipped("chess-0.001").save("chess")
    assert zoo.load("chess").name == "chess-0.9"
    assert zoo.load("./chess").name == zoo.load(Path("chess")).name == "chess-0.001"


def test_saving_replaces_only_a_model_and_only_when_told(shipped, saved):
    novice = shipped("chess-0.001")
    with pytest.raises(zoo.ZooError, match="overwrite=True"):
        novice.save(saved)
    novice.save(saved, overwrite=True)
    zoo.load(saved).save(saved, overwrite=True)
    assert contents(saved) == contents(novice.path)
    (saved / "notes.txt").write_text("mine")
    with pytest.raises(zoo.ZooError, match="not a model's"):
        novice.save(saved, overwrite=True)
    assert list(saved.parent.iterdir()) == [saved]


def test_a_failed_save_leaves_the_old_model(shipped, saved, monkeypatch):
    before = contents(saved)

    def full_disk(*arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr(card, "render", full_disk)
    with pytest.raises(OSError, match="No space"):
        shipped("chess-0.001").save(saved, overwrite=True)
    assert contents(saved) == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_save_killed_between_its_renames_loses_nothing(saved):
    before = contents(saved)
    saved.rename(saved.with_name(".model.previous"))
    assert zoo.load(saved).name == "chess-0.9"
    assert contents(saved) == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: (f / "1/saved_model.pb").write_bytes(b"\n"), "fails its checksum"),
        (lambda f: shutil.rmtree(f / "1/variables"), "is missing"),
        (lambda f: (f / "config.json").unlink(), "no config.json"),
        (lambda f: (f / "config.json").write_text("[]"), "not a memory-zoo model config"),
        (lambda f: edit(f / "config.json", format=2), "Upgrade memory-zoo"),
        (lambda f: edit(f / "config.json", domain="go"), "damaged"),
    ],
)
def test_a_damaged_folder(saved, damage, message):
    damage(saved)
    with pytest.raises(zoo.ZooError, match=message):
        zoo.load(saved)


@pytest.mark.parametrize(
    "change", [{"format": 2}, {"z": [1.0]}, {"beta": 99}, {"scale": None}, {"schedule": [[0, 1]]}]
)
def test_a_damaged_trace(shipped, tmp_path, change):
    shipped("chess").encode(ENDING).save(tmp_path / "trace.json")
    edit(tmp_path / "trace.json", **change)
    with pytest.raises(zoo.ZooError, match="trace.json"):
        zoo.Trace.load(tmp_path / "trace.json")


def test_users_text_stays_text_in_a_card(saved):
    edit(saved / "config.json", data={"skipped": {"variant (<img src=x>|\n# [a](b))": 1}})
    text = card.render(zoo.load(saved).config)
    assert r"variant (\<img src=x\>\| # \[a\](b))" in text
