"""Nothing is replaced unasked, and an input is never an output."""

import shlex
import shutil

import pytest
from cases import ENDING, HOUSE

import zoo
from zoo.inputs import outputs

WRITERS = [
    f"recall chess {ENDING} -o out.svg",
    "recall text words.txt -o out.ndjson",
    f"encode chess {ENDING} -o out.json",
    "forget trace.json --beta 1 -o out.json",
    "decode chess trace.json -o out.json",
    "imagine chess -o out.json",
    "simulate text words.txt -o out.csv",
    "calibrate chess people.csv -o out.json",
    "text probabilities bed nap --subjects 2 -o out.json",
    "sketch fading -o out.json",
    "sketch compare -o out.json",
]


@pytest.fixture
def inputs(shipped, tmp_path):
    shipped("chess").encode(ENDING).save(tmp_path / "trace.json")
    shipped("chess-0.001").save(tmp_path / "model")
    (tmp_path / "words.txt").write_text("bed rest nap")
    (tmp_path / "people.csv").write_text(f"fen,delay,share\n{ENDING},0,.5\n{ENDING},1 h,.3")
    (tmp_path / "drawn.csv").write_text("file,chamfer\nhouse.svg,0.04")
    (tmp_path / "art").mkdir()
    for name in ("house.svg", "art/house.svg"):
        zoo.sketch.write_drawings([HOUSE], tmp_path / name)
    (tmp_path / "link.svg").symlink_to("house.svg")
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize("line", WRITERS)
def test_a_command_replaces_a_file_only_when_told(command, inputs, tmp_path, line):
    (theirs := tmp_path / line.split()[-1]).write_text("mine")
    before = inputs()
    assert "--overwrite" in command(*shlex.split(line))
    assert inputs() == before
    command(*shlex.split(line), "--overwrite")
    assert {path for path, content in inputs().items() if before.get(path) != content} == {theirs}


@pytest.mark.parametrize(
    "line",
    [
        "forget trace.json --beta 1 -o trace.json",
        "decode chess trace.json -o ./trace.json",
        "recall sketch house.svg -o link.svg",
        "recall sketch art -o art/house.svg",
        f"recall ./model {ENDING} -o model/config.json",
        "simulate chess people.csv -o people.csv",
        pytest.param("calibrate sketch drawn.csv -o house.svg", marks=pytest.mark.slow),
        "calibrate ./model people.csv --save model",
        "finetune ./model games.pgn -o model",
    ],
)
def test_an_input_is_never_an_output(command, inputs, line, pgn_file, monkeypatch):
    monkeypatch.setattr("zoo.lab.search.LEAST_TRIALS", 8)
    shutil.copy(pgn_file, "games.pgn")
    before = inputs()
    assert "an input of this command" in command(*shlex.split(line), "--overwrite")
    assert inputs() == before


def test_python_keeps_the_same_rule(shipped, tmp_path):
    model = shipped("chess")
    saves = {
        "a.json": model.encode(ENDING).save,
        "b.json": model.recall(ENDING).save,
        "c.svg": lambda path, **k: zoo.sketch.write_drawings([HOUSE], path, **k),
    }
    for name, save in saves.items():
        (path := tmp_path / name).write_text("mine")
        path.chmod(0o600)
        for refused in ({}, {"overwrite": "no"}):
            with pytest.raises(zoo.ZooError, match="overwrite"):
                save(path, **refused)
        assert path.read_text() == "mine"
        save(path, overwrite=True)
        assert (path.read_text() != "mine", path.stat().st_mode & 0o777) == (True, 0o600)
    assert {path.name for path in tmp_path.iterdir()} == set(saves)


def test_a_file_that_comes_during_a_write_is_kept(tmp_path):
    path = tmp_path / "a.csv"
    with pytest.raises(zoo.ZooError, match="exists"), outputs.writing(path, False) as draft:
        draft.write_text("ours")
        path.write_text("theirs")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("theirs", [path])


def test_a_save_clears_dead_drafts_and_no_others(shipped, tmp_path):
    (tmp_path / ".zoo-draft-0123/1").mkdir(parents=True)
    (tmp_path / ".model.20270104").mkdir()
    with outputs.writing(tmp_path / "slow.csv", False) as draft:
        draft.write_text("whole")
        shipped("chess").save(tmp_path / "model")
    assert {path.name for path in tmp_path.iterdir()} == {"model", "slow.csv", ".model.20270104"}


def test_a_command_replaces_a_model_that_it_did_not_read(command, inputs):
    command("calibrate", "chess", "people.csv", "--save", "model", "--overwrite")
    assert zoo.load("./model").config.calibration["delays"] == ["0", "1 h"]
