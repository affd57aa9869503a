"""`zoo reproduce`, the data that it ships, and the test behind each verdict."""

import re
from pathlib import Path
from types import SimpleNamespace

import chess
import numpy as np
import pandas as pd
import pytest
from cases import doodles

import zoo
from training import paper_data
from zoo.chess import data, stimuli
from zoo.experiments import (
    expertise,
    false_memory,
    judges,
    pairs,
    panels,
    positions,
    report,
    reproduce,
)
from zoo.experiments.claims import FAILS, HOLDS, UNTESTED, Claim
from zoo.sketch import PAIRS, two_circles
from zoo.sketch.stimuli import from_record
from zoo.text import WordList

DOCS = Path(__file__).parents[1] / "docs"
PANELS = ["1A", "1B", "1C", "2A", "2B", "3A", "3C", "3D", "4A", "4C", "5A", "5B", "5C"]
NOISE = np.tile([-1.0, 1.0], 50)


def claim(diagnosis="", **values):
    return Claim.of("It rises.", "Each is above zero.", values, "lists", diagnosis)


def having_seen(*games):
    return SimpleNamespace(all_seen=lambda: set(games))


@pytest.mark.slow
def test_the_default_run_gives_every_verdict(tmp_path, monkeypatch):
    monkeypatch.setitem(false_memory.SYNTHETIC, "epochs", 1)
    monkeypatch.setattr(false_memory, "SYNTHETIC_LISTS", 6)
    monkeypatch.setattr(expertise, "MOST", 20)
    monkeypatch.setattr(pairs, "PER_LABEL", 10)
    page = reproduce(tmp_path / "paper", subjects=4).read_text(encoding="utf-8")
    claims = pd.read_csv(tmp_path / "paper/claims.csv")
    assert list(claims) == ["panel", "claim", "test", "result", "verdict", "reason"]
    assert claims["panel"].unique().tolist() == PANELS
    assert set(claims["verdict"]) <= {HOLDS, FAILS}
    assert set(claims["verdict"][claims["panel"].isin(["1A", "1B", "1C", "5A"])]) == {HOLDS}
    assert claims["reason"].notna().equals(claims["verdict"] == FAILS)
    assert f"{sum(claims['verdict'] == HOLDS)} of {len(claims)} claims hold" in page
    assert "proportions were fitted" in page
    assert next(iter(positions.read().values())).split()[0] in (
        tmp_path / "paper/fig1A.csv"
    ).read_text(encoding="utf-8")
    for recorded in DOCS.glob("paper/claims*.csv"):
        wording = ["panel", "claim", "test"]
        assert pd.read_csv(recorded)[wording].equals(claims[wording])
    with pytest.raises(zoo.ZooError, match="--overwrite"):
        reproduce(tmp_path / "paper")
    assert page.count("data:image/png") == len(PANELS)
    for name in PANELS:
        assert len(pd.read_csv(tmp_path / f"paper/fig{name}.csv"))


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(zoo.ZooError, match="other files"):
        reproduce(tmp_path)


def test_a_claim_holds_only_if_every_interval_is_above_zero():
    assert claim(a=NOISE + 0.3).verdict == HOLDS
    assert claim(a=NOISE + 0.3, b=NOISE + 0.1).verdict == FAILS
    assert claim(a=[0.075] * 35 + [-1]).verdict == FAILS
    assert claim(a=[0] * 10).verdict == FAILS
    assert claim(a=NOISE + 0.3, b=[1, 1, np.nan]).verdict == UNTESTED


def test_a_claim_labels_its_numbers_and_says_which_fell_short():
    held = claim("Why.", Gain=[2] * 6 + [np.nan])
    assert (held.result, held.reason) == ("Gain: 2.000 (95% interval 2.000 to 2.000, 6 lists)", "")
    assert claim("Why.", a=NOISE + 1, b=NOISE, c=NOISE - 1).reason == (
        "b: the interval includes zero. c: the interval lies below zero, against the claim. Why."
    )
    assert claim("Why.", a=[1, 1]).reason == "a: a test needs 5 values, and this has 2."


def test_the_page_opens_with_a_tally_and_keeps_a_files_name_as_text(tmp_path):
    claims = [claim(a=NOISE + 1), claim("Too faint.", a=NOISE), claim(a=[1])]
    panel = panels.Panel("9Z", "", panels.plot("", "")[0], pd.DataFrame({"x": [1]}), claims)
    part = panels.Part("Toys", panels.source("private/<img src=x>.pgn"), "", [panel])
    page = report.write([part], tmp_path, 0, False).read_text(encoding="utf-8")
    opening, body = page.split("<section")
    assert "1 of 3 claims hold" in opening
    assert re.findall(r"#fig9Z.*<b .*>(.*)</b>", opening) == [FAILS, UNTESTED]
    assert "&lt;img src=x&gt;.pgn" in opening
    assert "private" not in opening
    assert [body.count(f"<dt>{term}</dt>") for term in ("Test", "Result", "Reason")] == [3, 2, 2]
    assert "Too faint." in body


def test_no_shipped_model_saw_the_game_of_a_shipped_position():
    shipped = positions.read()
    names = [model.name for model in zoo.available() if model.domain == "chess"]
    seen = set().union(*(zoo.loading.locate(name, {})[1].all_seen() for name in names))
    assert len(set(shipped.values())) == paper_data.POSITIONS
    assert {len(game) for game in shipped} == {len(game) for game in seen}
    assert seen.isdisjoint(shipped)
    for board in map(chess.Board, shipped.values()):
        assert (board.is_valid(), board.ply()) == (True, stimuli.PLY)


def test_positions_are_chosen_by_the_fingerprints_that_training_records(games):
    every = paper_data.choose(games[:8], [], ())
    trained = data.prepare(games[:4], np.random.default_rng(0), uniform_boards=0).seen
    *_, last = every.values()
    chosen = paper_data.choose(games[:8], [having_seen(*trained)], {last.split()[0]})
    assert set(every) & set(trained)
    assert list(chosen) == [game for game in every if game not in trained][:-1]


@pytest.mark.parametrize("labels", PAIRS, ids="-".join)
def test_a_shipped_judge_sees_the_features_that_it_was_fitted_on(labels):
    shipped = judges.read(labels)
    assert shipped.judge.lean([two_circles()]) == pytest.approx([shipped.judge.check], abs=0.01)
    assert shipped.accuracy > 0.7


def test_a_fitted_judge_tells_new_drawings_apart(monkeypatch):
    monkeypatch.setattr(paper_data, "KEPT_BACK", 5)
    drawn = list(map(from_record, doodles(30)))
    fitted = paper_data.fit(drawn[::2], drawn[1::2])
    assert fitted.accuracy == 1
    for judge in (fitted.judge, judges.read(PAIRS[0]).judge):
        assert np.sign(judge.lean([two_circles(0.3), two_circles(2)])).tolist() == [1, -1]


def test_a_pair_without_drawings_falls_back_on_a_figure_and_says_so(
    shipped, drawings_file, monkeypatch
):
    with pytest.raises(zoo.ZooError, match="eyeglasses and dumbbell"):
        pairs.gather(shipped("sketch"), drawings_file, 0)
    monkeypatch.setattr(pairs, "PER_LABEL", 10)
    found = pairs.gather(shipped("sketch"), drawings_file, 0)
    assert [pair.units for pair in found] == ["drawings"] + ["subjects"] * 4
    basis = pairs.basis(found, "mine.ndjson")
    for phrase in ("from mine.ndjson", "too few drawings", "pizza and wheel, spoked-circle stands"):
        assert phrase in basis


def test_the_lures_advantage_is_split_by_its_frequency():
    lists = [WordList(("b", "c"), lure) for lure in ("a", "d", "d")]
    advantage = pd.DataFrame({0.1: [-1, -1, -1], 1: [0.5, -0.2, -0.4], 5: [0, 0, 0]})
    text = false_memory.by_frequency(advantage, lists, {"a": 9, "b": 5, "c": 3, "d": 1})
    assert re.findall(r"[-+]?\d+(?:\.\d+)?", text) == ["5", "0.00", "1", "+0.50", "1", "-0.30", "2"]


def test_the_manual_agrees_with_the_recorded_runs():
    text = (DOCS / "paper.md").read_text(encoding="utf-8")
    runs = [pd.read_csv(DOCS / f"paper/{name}.csv") for name in ("claims-default", "claims")]
    tallies = [f"{sum(run['verdict'] == HOLDS)} of {len(run)}" for run in runs]
    assert f"| claims that hold | {' | '.join(tallies)} |" in text
    failed = (runs[0]["verdict"] != HOLDS) | (runs[1]["verdict"] != HOLDS)
    rows = zip(runs[0]["panel"], runs[0]["claim"], *(run["verdict"] for run in runs), strict=True)
    expected = [row for row, fails in zip(rows, failed, strict=True) if fails]
    assert re.findall(r"^\| (\d[A-D]): (.*) \| (.*) \| (.*) \|$", text, re.MULTILINE) == expected
    reasons = {reason for run in runs for reason in run["reason"].dropna()}
    quoted = re.findall(r"^> (.*)$", text, re.MULTILINE)
    assert len(quoted) == len(expected)
    assert all(any(reason.endswith(quote) for reason in reasons) for quote in quoted)
