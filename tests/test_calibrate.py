"""Fitting β to observed recall, and the map from delay to β."""

import datetime

import numpy as np
import pandas as pd
import pytest
from cases import CASES, SICILIAN

import zoo
from zoo.inputs.sheets import Reading
from zoo.lab import observations, search, spread
from zoo.memory import delays

BOARDS = CASES["chess"].stimuli
DELAYS = {0.3: "immediate", 0.7: "1 day", 1.2: "2 weeks"}


@pytest.fixture(scope="module")
def people(shipped):
    table = shipped("chess").simulate(
        BOARDS, beta=list(DELAYS), subjects=40, between=True, seed=0, certainty=0.5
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


@pytest.mark.parametrize("domain", ["text-nvdm", "sketch"])
@pytest.mark.slow
def test_the_other_domains(domain, shipped, monkeypatch):
    monkeypatch.setattr(search, "LEAST_TRIALS", 48)
    beta = {"text-nvdm": 0.17, "sketch": 0.03}[domain]
    stimuli = CASES[shipped(domain).config.domain].stimuli
    table = shipped(domain).simulate(stimuli, beta=beta, subjects=8, seed=1)
    measure = {"text-nvdm": "recalled", "sketch": "chamfer"}[domain]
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
        ({"share": True}, "from 0 to 1"),
        ({"share": "missing"}, "from 0 to 1"),
        ({"share": 0.6, "certainty": 0.9}, "the option certainty"),
        ({"share": 0.6, "item": 1}, "from 0 or from 1"),
        ({"share": 0.6, "item": 4}, "every value"),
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
    words = shipped("text-nvdm")
    table = words.simulate([CASES["text"].stimuli[2]], subjects=5, seed=0, certainty=0.2)
    assert table["unknown"].all()
    seen = observations.read(
        words, table, None, None, "share", Reading({"recalled": "recalled"}), {}
    )
    assert (seen.scores.iloc[:, 0].tolist(), seen.options) == (
        table["share"].tolist(),
        {"certainty": 0.2},
    )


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


@pytest.fixture
def observe(shipped):
    """Read some columns of observations of two word lists."""
    lists = [["navy", "united states", "war"], ["bed", "rest", "yes"]]

    def run(cells, source=lists, **reading):
        table = pd.DataFrame(cells) if isinstance(cells, dict) else cells
        return observations.read(shipped("text"), table, source, None, None, Reading(**reading), {})

    return run


@pytest.mark.parametrize(
    "answer",
    [
        "United States navy",
        "navy, united-states",
        '{"Q0": "navy\\nunited states"}',
        '{"Q0": "navy", "Q1": "united\\u0020states", "war": null}',
        '["navy", "united states"]',
        "['navy\\nunited states']",
        "navy\\r\\nunited states",
        ["navy", "United States"],
    ],
)
def test_an_answer_as_experiments_store_it(observe, answer):
    assert observe({"item": [0], "recalled": [answer]}).scores.iloc[:, 0].tolist() == [2 / 3]


@pytest.mark.parametrize(
    "answer",
    [
        "NULL",
        "missing",
        "TRUE",
        True,
        "yes",
        "None",
        "-",
        7,
        "no response",
        "#REF!",
        "MISSING DATA",
        "not recorded",
        "[object Object]",
        "['w', 'a', 'r', 'return']",
    ],
)
def test_what_is_no_answer_is_not_scored_as_one(observe, answer):
    assert observe({"item": [0, 1, 1], "recalled": ["", "yes", "cat"]}).scores.iloc[
        :, 0
    ].tolist() == [
        0,
        1 / 3,
        0,
    ]
    with pytest.raises(zoo.ZooError, match="Row 1"):
        observe({"item": 0, "recalled": ["navy", answer]})


def test_a_column_in_which_nothing_was_studied_is_not_the_answers(observe):
    with pytest.raises(zoo.ZooError, match="nothing that was studied"):
        observe({"item": 0, "recalled": ["ja", "nein"]})


def test_items_are_numbered_from_0_or_from_1(observe):
    for items in ([0, 1], [1, 2], ["1.0", "02"]):
        assert observe({"item": items, "share": 0.5}).items.tolist() == [0, 1]


def test_a_condition_is_one_however_it_is_typed(observe):
    typed = ["caf\u00e9 noise", "Cafe\u0301  noise.", "café_noise\u200b", "A+", "A-", "1.5", "15"]
    groups = observe({"condition": typed, "share": 0.5}).groups["condition"]
    assert groups.tolist() == [typed[0]] * 3 + typed[3:]


def test_a_filtered_column_keeps_its_role(observe):
    cells = {"subject": [1, 1, 2, 3], "delay": ["0", "1 h", "0", "0"], "share": 0.5}
    seen = observe(cells, where={"subject": [1, 2], "delay": ["0", "1 h"]})
    assert (seen.people.tolist(), seen.groups["delay"].tolist()) == ([0, 0, 1], ["0", "1 h", "0"])


def test_rows_with_their_own_stimuli_are_not_means_over_others(observe):
    seen = observe({"words": ["bed rest yes"], "share": 0.5})
    assert (seen.stimuli, seen.items.tolist()) == ([("bed", "rest", "yes")], [0])


def test_columns_by_other_names(observe, tmp_path, caplog):
    caplog.set_level("INFO")
    (tmp_path / "a.csv").write_text(
        "who,RI,stim,answer.text,N,trial\n1,1 h,bed nap,bed,40,test\n1,,,,40,rest\n2,1 d,bed nap,nap bed,40,test"
    )
    columns = {"participant": "who", "delay": "ri", "words": "stim", "recalled": "answer.text"}
    seen = observe(tmp_path / "a.csv", None, columns=columns, where={"trial": "test"})
    assert (seen.scores.iloc[:, 0].tolist(), seen.options, seen.unused) == (
        [0.5, 1],
        {},
        ["N", "trial"],
    )
    assert seen.groups.to_dict("list") == {"delay": ["1 h", "1 d"]}
    assert (
        "2 rows, with delay in 'RI', answers in 'answer.text', participants in 'who'" in caplog.text
    )
    with pytest.raises(zoo.ZooError, match="--column recalled=NAME"):
        observe(tmp_path / "a.csv")


@pytest.mark.slow
def test_a_large_samples_interval_covers(shipped):
    table = shipped("chess").simulate(BOARDS, beta=1.0, subjects=1700, seed=3)
    [found] = zoo.calibrate(shipped("chess"), table).table.to_dict("records")
    assert 0.94 < found["beta_low"] < 1 < found["beta_high"] < 1.06


@pytest.mark.parametrize(("by_person", "by_item"), [(0, 0), (1, 0), (1, 1)])
@pytest.mark.parametrize("crossed", [True, False])
def test_a_small_samples_interval_covers_about_as_often_as_it_says(by_person, by_item, crossed):
    rng, (people, items) = np.random.default_rng(0), np.divmod(np.arange(48), 8)
    items, covered = items if crossed else np.arange(48), 0
    for _ in range(500):
        effects = by_person * rng.normal(size=6)[people] + by_item * rng.normal(size=48)[items]
        values = effects + rng.normal(size=48)
        covered += (
            abs(values.mean())
            < spread.reach(
                spread.errors(spread.parts(values[:, None], people, items), 1000, rng)
            ).item()
        )
    assert 0.92 <= covered / 500 <= 0.985


def test_recognition_at_a_calibrated_delay(shipped):
    settings = {"n": None, "sample": False, "certainty": 0.2}
    delays = {"delays": ["0", "1 day"], "seconds": [0, 86400], "betas": [0.1, 0.3]}
    model = shipped("text").with_calibration(delays | {"measure": "share", "settings": settings})
    design = {"stimuli": [["bed", "rest"]], "criterion": 1.0, "seed": 0}
    found = model.simulate(delay="1 day", **design)
    assert found.drop(columns="delay").equals(model.simulate(beta=0.3, **design))
