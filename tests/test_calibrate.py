"""Fitting β to observed recall, and the map from delay to β."""

import datetime

import numpy as np
import pandas as pd
import pytest
from cases import CASES, SICILIAN

import zoo
from zoo import delays
from zoo.lab import curves, observations

BOARDS = CASES["chess"].stimuli
DELAYS = {0.3: "immediate", 0.7: "1 day", 1.2: "2 weeks"}


@pytest.fixture(scope="module")
def people(shipped):
    table = shipped("chess").simulate(
        BOARDS, beta=list(DELAYS), subjects=40, between=True, seed=1, certainty=0.5
    )
    return table.assign(delay=table["beta"].map(DELAYS))[
        ["subject", "delay", "item", "stimulus", "recalled", "share"]
    ]


@pytest.fixture(scope="module")
def fit(shipped, people):
    return zoo.calibrate(shipped("chess"), people, certainty=0.5)


def test_known_betas_are_recovered(fit, tmp_path):
    table = fit.table
    assert table["delay"].tolist() == list(DELAYS.values())
    np.testing.assert_allclose(table["beta"], list(DELAYS), rtol=0.15)
    assert ((table["beta_low"] < list(DELAYS)) & (table["beta_high"] > list(DELAYS))).all()
    assert ((table["bits_low"] < table["bits"]) & (table["bits"] < table["bits_high"])).all()
    assert "2 weeks" in str(fit)
    for name in ("fit.png", "fit.json"):
        fit.save(tmp_path / name)


def test_the_intervals_cover(shipped):
    table = shipped("chess").simulate(BOARDS, beta=0.6, subjects=400, seed=2)
    found = zoo.calibrate(
        shipped("chess"), table.assign(condition=table["subject"] // 8), resamples=200
    ).table
    assert ((found["beta_low"] <= 0.6) & (found["beta_high"] >= 0.6)).mean() >= 0.9
    assert (found["beta_high"] / found["beta_low"]).median() < 2.5


def test_a_calibrated_model_keeps_its_map_and_its_settings(fit, shipped, tmp_path):
    fit.model.save(tmp_path / "mine")
    model = zoo.load(tmp_path / "mine")
    assert model.beta_for("24 h") == pytest.approx(fit.table["beta"][1], rel=1e-3)
    assert model.beta_for("1 day") < model.beta_for("1 week") < model.beta_for("2 weeks")
    result = model.recall(SICILIAN, delay="1 week", seed=0)
    assert result.answer == model.recall(SICILIAN, beta=result.beta, certainty=0.5, seed=0).answer
    assert result.to_dict()["delay"] == "1 week"
    assert (
        model.encode(SICILIAN, delay="1 week").beta
        == zoo.load(tmp_path / "mine", delay="1 week").beta
        == result.beta
    )
    table = model.simulate([SICILIAN], delay=["1 week", "1 h"])
    assert table[["delay", "certainty"]].to_numpy().tolist() == [["1 h", 0.5], ["1 week", 0.5]]
    with pytest.raises(zoo.ZooError, match="calibrated from 'immediate' to '2 weeks'"):
        model.recall(SICILIAN, delay="1 year")
    with pytest.raises(zoo.ZooError, match="zoo calibrate"):
        shipped("chess").recall(SICILIAN, delay="1 week")


def test_the_map_is_monotone_when_people_are_not(shipped, people):
    swapped = people.replace({"delay": {"1 day": "2 weeks", "2 weeks": "1 day"}})
    first, second, third = zoo.calibrate(
        shipped("chess"), swapped, certainty=0.5
    ).model.config.calibration["betas"]
    assert first < second == third


def test_other_layouts_of_the_same_data(fit, shipped, people, tmp_path):
    typed = people.drop(columns=["stimulus", "recalled"]).rename(
        columns={"subject": "Participant", "item": "ID", "share": "Share"}
    )
    (tmp_path / "people.csv").write_text(
        "Study 1\n\n" + typed.to_csv(sep=";", decimal=",", index=False)
    )
    layouts = [
        {
            "observed": tmp_path / "people.csv",
            "stimuli": pd.DataFrame({"id": range(3), "fen": BOARDS}),
        },
        {"observed": people.drop(columns="share")},
    ]
    for layout in layouts:
        pd.testing.assert_frame_equal(
            zoo.calibrate(shipped("chess"), certainty=0.5, **layout).table, fit.table
        )


def test_data_beyond_the_model_get_no_beta(shipped):
    means = [{"delay": d, "share": s} for d, s in [("0", "100%"), ("1 h", 0.6), ("1 year", 0)]]
    found = zoo.calibrate(shipped("chess"), means, stimuli=BOARDS)
    assert found.table["beta"].isna().tolist() == [True, False, True]
    assert [note.split()[0] for note in found.table["note"]] == ["better", "one", "worse"]
    assert len(found.figure().axes[0].get_legend().texts) == 3
    with pytest.raises(zoo.ZooError, match="No β fits the delay '0'"):
        _ = found.model


@pytest.mark.parametrize("domain", ["text", "sketch"])
def test_the_other_domains(domain, shipped, monkeypatch):
    monkeypatch.setattr(curves, "LEAST_RECALLS", 48)
    beta = {"text": 0.17, "sketch": 0.03}[domain]
    table = shipped(domain).simulate(CASES[domain].stimuli, beta=beta, subjects=8, seed=1)
    measure = {"text": "recalled", "sketch": "chamfer"}[domain]
    found = zoo.calibrate(shipped(domain), table[["subject", "stimulus", measure]]).table
    assert found["beta"][0] == pytest.approx(beta, rel=0.25)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"share": 62}, "from 0 to 1, or have a % sign"),
        ({"share": 0.6, "delay": 7}, "needs its unit"),
        ({"share": 0.6, "delay": "5 m"}, "needs its unit"),
        ({"correct": 62}, "a count from 0 to 30"),
        ({"correct": "80%"}, "a count from"),
        ({"participant": "Mean", "share": 0.6}, "looks like a summary"),
        ({"item": 0, "recalled": "NA"}, "recall is missing"),
        ({"score": 0.6}, "needs a column of share"),
        ({"share": 0.6, "id": 1}, "stimuli need a column 'id'"),
    ],
)
def test_bad_observations(shipped, row, message):
    with pytest.raises(zoo.ZooError, match=message):
        zoo.calibrate(shipped("chess"), [row], stimuli=BOARDS)


def test_delays():
    same = ["36 h", "1.5 Days", "1 day 12 hours", "2160min", datetime.timedelta(hours=36)]
    assert set(map(delays.seconds, same)) == {129_600}


def test_answers_are_scored_as_the_models_own_are(shipped):
    words = shipped("text")
    table = words.simulate([CASES["text"].stimuli[2]], subjects=5, seed=0, certainty=0.2)
    assert table["unknown"].all()
    seen = observations.read(
        words, table[["subject", "stimulus", "recalled", "certainty"]], None, None, None
    )
    assert (seen.values.tolist(), seen.options) == (table["share"].tolist(), {"certainty": 0.2})


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"Delay (min)": [0, 20], "share": 0.5}, "one to fit by"),
        (
            {"ParticipantID": 1, "list_id": "sleep", "recalled": ["bed", "rest"]},
            "repeats a participant",
        ),
        ({"list_id": "sleep", "recalled": [7, 8]}, "not words"),
        ({"list_id": ["sleep", "slep"], "share": 0.5}, "every value"),
    ],
)
def test_an_ambiguous_table_is_not_guessed_at(shipped, columns, message):
    with pytest.raises(zoo.ZooError, match=message):
        zoo.calibrate(shipped("text"), pd.DataFrame(columns), stimuli=zoo.text.drm_lists().values())
