"""Calibrating β, ability and the criterion on recall and recognition together."""

import json

import numpy as np
import pandas as pd
import pytest
from cases import CASES
from export_writers import CHAIR, SLEEP, TYPED, json2csv, jspsych, screen

import zoo
from zoo.inputs.sheets import Reading
from zoo.lab import observations, search, spread
from zoo.lab.probes import Testing as Said

LISTS = [zoo.text.drm_lists()[lure] for lure in ("sleep", "music", "window", "chair")]
FOILS = ["volcano", "spoon", "harbor", "violin", "carpet", "tiger", "lemon", "pencil"]
TRUTH = {"beta": 0.5, "ability": 1.0, "criterion": 0.5}
IDS = ["subject", "lure", "stimulus"]


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(search, "LEAST_TRIALS", 64)


@pytest.fixture(scope="module")
def recalls(shipped):
    return shipped("text").simulate(LISTS, beta=0.5, ability=1, subjects=12, seed=1)


@pytest.fixture(scope="module")
def probed(shipped):
    return shipped("text").simulate(LISTS, **TRUTH, probes=FOILS, subjects=12, seed=1)


@pytest.fixture
def read(shipped):
    def run(table, stimuli=None, foils=(), final_test=None, old_code=None, **reading):
        how = Reading.take(reading)
        model = shipped("text")
        return observations.read(
            model, table, stimuli, None, None, how, {}, testing=Said(foils, final_test, old_code)
        )

    return run


def covers(row, truth):
    return all(row[f"{name}_low"] < value < row[f"{name}_high"] for name, value in truth.items())


@pytest.mark.slow
def test_three_parameters_from_one_file(recalls, probed, command, tmp_path):
    both = pd.concat([recalls[[*IDS, "recalled"]], probed[[*IDS, "probe", "old"]]])
    both.to_csv(tmp_path / "both.csv", index=False)
    fit = command("calibrate", "text", tmp_path / "both.csv", "--exact", "--json")
    [row] = fit["groups"]
    assert fit["parameters"] == list(TRUTH)
    assert covers(row, TRUTH)
    assert row["beta_high"] / row["beta_low"] < 4
    people = {each["measure"]: each["people"] for each in fit["measures"]}
    rates = probed.groupby("kind")["old"].mean()
    assert people == pytest.approx(
        {name: recalls[name].mean() for name in ("share", "lure_recalled", "intrusions")}
        | {"hits": rates["target"], "lure_alarms": rates["lure"], "foil_alarms": rates["foil"]}
    )
    names = pd.DataFrame(fit["items"]).groupby("measure")["name"].agg(set)
    assert names["share"] == names["lure_alarms"] == {"sleep", "music", "window", "chair"}
    assert names["foil_alarms"] == set(FOILS)
    assert all(0 <= x["model"] <= 1 for x in fit["items"] if x["measure"] != "intrusions")


def test_ability_alone_at_a_held_beta(shipped, recalls, tmp_path):
    fit = zoo.calibrate(shipped("text"), recalls[[*IDS, "recalled"]], beta=0.5, exact=True)
    assert (fit.parameters, fit.provenance["held"]) == (["ability"], {"beta": 0.5})
    assert covers(fit.table.iloc[0], {"ability": 1})
    assert not fit.measures["misfit"].any()
    items = fit.items.query("measure == 'share'").set_index("name")["people"]
    assert items.to_dict() == pytest.approx(recalls.groupby("lure")["share"].mean().to_dict())
    assert [axes.get_title() for axes in fit.figure().axes] == fit.measures["measure"].tolist()
    fit.save(tmp_path / "fit.csv")
    assert pd.read_csv(tmp_path / "fit.csv")["ability"][0] == pytest.approx(fit.table["ability"][0])


def test_a_measure_that_the_model_misses_is_named(shipped, recalls):
    table = recalls[[*IDS, "share", "lure_recalled", "intrusions"]]
    table = table.assign(intrusions=table["intrusions"] + 3)
    fit = zoo.calibrate(shipped("text"), table, beta=0.5)
    assert "intrusions" in fit.measures.query("misfit")["measure"].tolist()
    assert "misses" in fit.table["note"][0]
    alone = zoo.calibrate(shipped("text"), table, beta=0.5, measure="share")
    assert alone.measures[["fitted", "misfit"]].to_numpy().tolist()[::2] == [[1, 0], [0, 1]]
    assert "misfit, not fitted" in str(alone)
    assert covers(alone.table.iloc[0], {"ability": 1})


@pytest.mark.slow
def test_delays_share_an_ability_which_the_model_keeps(shipped):
    made = shipped("text").simulate(LISTS, beta=[0.1, 0.6], ability=-1, subjects=12, seed=2)
    table = made.assign(delay=made["beta"].map({0.1: "0", 0.6: "1 day"})).drop(columns="ability")
    fit = zoo.calibrate(shipped("text"), table, fit=["beta", "ability"])
    early, late = fit.table.to_dict("records")
    assert early["ability"] == late["ability"]
    assert covers(early, {"beta": 0.1, "ability": -1})
    assert covers(late, {"beta": 0.6})
    again = fit.model.simulate(LISTS, delay=["0", "1 day"], subjects=100, seed=0)
    assert set(again["ability"]) == {round(late["ability"], 3)}
    assert again.groupby("delay")["share"].mean().tolist() == pytest.approx(
        fit.table["observed"].tolist(), abs=0.08
    )


def test_rates_in_columns_are_fitted_as_their_probes_are(shipped, probed):
    kinds = probed["kind"].map({"target": "Hits", "lure": "lure_alarms", "foil": "false_alarms"})
    rates = probed.assign(kind=kinds).pivot_table("old", IDS, "kind").reset_index()
    held = {"beta": 0.5, "ability": 1}
    by_row = zoo.calibrate(shipped("text"), rates, probes=FOILS, **held)
    by_probe = zoo.calibrate(shipped("text"), probed[[*IDS, "probe", "old"]], **held)
    assert by_row.measures["people"].tolist() == pytest.approx(by_probe.measures["people"].tolist())
    for fit in (by_row, by_probe):
        assert fit.parameters == ["criterion"]
        assert covers(fit.table.iloc[0], {"criterion": 0.5})


def test_a_probes_kind_comes_from_what_was_studied(read):
    rows = {"words": "bed rest", "lure": "sleep", "probe": ["Bed", "sleep", "car", "rest"]}
    seen = read(pd.DataFrame(rows | {"old": ["Y", "old", "no", ""]}))
    assert seen.scores.fillna(-1).to_numpy().tolist() == [[1, -1, -1], [-1, 1, -1], [-1, -1, 0]]
    assert seen.probes.tolist() == [("bed",), ("sleep",), ("car",)]
    apart = read(
        pd.DataFrame({"probe": ["bed", "nap"], "kind": ["target", "lure"], "old": 1}), [SLEEP]
    )
    assert (list(apart.scores), apart.items.tolist()) == (["hits", "lure_alarms"], [0, 0])


def test_an_exports_probes_test_all_since_the_last_test(read, file):
    def test(*words):
        return [screen(f"<p>{word}</p>Old?", "y", task="test", probe=word) for word in words]

    rows = [*jspsych(TYPED[:2]), *test("bed", "sit"), *jspsych(TYPED[2:])[2:], *test("bed", "sour")]
    rows = [row | {"trial_index": number} for number, row in enumerate(rows)]
    columns, tasks = {"recalled": "response", "old": "response"}, ["study", "recall", "test"]
    seen = read(file("a.csv", json2csv(rows)), columns=columns, where={"task": tasks})
    assert [seen.stimuli[item] for item in seen.items[3:]] == [SLEEP + CHAIR] * 2 + [
        TYPED[2][0]
    ] * 2
    assert seen.scores["foil_alarms"].notna().tolist() == [False] * 5 + [True, False]
    assert set(seen.people) == {0}


def test_a_test_is_of_its_own_participants_lists(read):
    probe = screen("bed", "y", task="test", probe="bed", subject="b")
    rows = [*jspsych(TYPED[2:], subject="a"), *jspsych(TYPED[:1], subject="b"), probe]
    how = {"columns": {"recalled": "response", "old": "response"}}
    seen = read(rows, where={"task": ["study", "recall", "test"]}, **how)
    assert seen.stimuli[seen.tested[-1]] == SLEEP


def test_probes_can_be_kept_as_labels(read):
    table = pd.DataFrame({"words": ["bed rest"], "share": 0.5, "probe": "bed", "old": 1})
    assert read(table, columns={"probe": None}).unused == ["probe", "old"]


def test_probes_in_the_column_of_the_studied_words(read, file):
    answers = {"bed": "f", "car": "j", "sit": "j"}
    rows = jspsych(TYPED[:2]) + [screen(f"<p>{k}</p>", v, task="test") for k, v in answers.items()]
    rows = [row | {"trial_index": number} for number, row in enumerate(rows)]
    columns = {"recalled": "response", "old": "response", "probe": "stimulus", "words": "stimulus"}
    how = {"columns": columns, "where": {"task": ["study", "recall", "test"]}}
    seen = read(file("a.csv", json2csv(rows)), old_code="F", **how)
    assert seen.scores[["share", "hits", "foil_alarms"]].mean().tolist() == [0.375, 0.5, 0]
    with pytest.raises(zoo.ZooError, match="old_code"):
        read(file("b.csv", json2csv(rows)), **how)


def test_a_final_test_is_of_all_the_lists_with_their_lures(read):
    whole = tuple(word for each in LISTS for word in each.words)
    means = pd.DataFrame({"share": [0.6, 0.5], "hits": 0.7, "lure_alarms": 0.6})
    with pytest.raises(zoo.ZooError, match="final_test=True"):
        read(means, LISTS)
    assert read(means, LISTS, final_test=False).tested.tolist() == [-1, -1]
    seen = read(means, LISTS, final_test=True)
    assert (seen.items.tolist(), seen.pool, seen.stimuli[seen.tested[0]]) == ([-1, -1], 4, whole)
    assert list(seen.tests[-1].values()).count("lure") == 4

    answers = pd.DataFrame({"subject": 1, "probe": ["bed", "music", "car"], "old": [1, 1, "None"]})
    assert list(read(answers, LISTS, final_test=True).scores) == ["hits", "lure_alarms"]
    recalled = [{"subject": 1, "lure": x.lure, "words": x.words, "share": 0.5} for x in LISTS]
    both = pd.concat([pd.DataFrame(recalled), answers.assign(words=" ".join(whole))])
    assert list(read(both).scores) == ["share", "hits", "lure_alarms"]


def test_a_ceiling_is_a_misfit_and_a_measure_with_no_lures_is_named(shipped, caplog):
    rates = {"subject": range(8), "hits": 1, "lure_alarms": 0.5, "false_alarms": 0}
    how = {"stimuli": [LISTS[0].words], "probes": FOILS, "beta": 0.5, "ability": 0}
    fit = zoo.calibrate(shipped("text"), pd.DataFrame(rates), **how)
    assert fit.measures["measure"].tolist() == ["hits", "foil_alarms"]
    assert "misses" in fit.table["note"][0]
    assert "lure_alarms is left out" in caplog.text


@pytest.mark.slow
def test_a_calibrated_delay_has_its_criterion(shipped, probed, tmp_path):
    strict = probed.assign(delay="0")
    lenient = probed.assign(delay="1 week", old=probed["evidence"] > -1.5)
    table = pd.concat([strict, lenient])[[*IDS, "delay", "probe", "old"]]
    fit = zoo.calibrate(shipped("text"), table, ability=1)
    fit.model.save(tmp_path / "mine")
    design = {"stimuli": LISTS[:1], "delay": ["0", "1 week"], "probes": FOILS}
    made = zoo.load(tmp_path / "mine").simulate(**design)
    assert made["criterion"].unique() == pytest.approx(fit.table["criterion"], abs=1e-3)
    assert covers(fit.table.iloc[1], {"criterion": -1.5})
    assert set(fit.model.simulate(**design, criterion=2)["criterion"]) == {2}


def test_intrusions_include_the_lure(read):
    table = pd.DataFrame({"words": "bed rest", "lure": "sleep", "participant": [1, 2]})
    typed = read(table.assign(recalled=["bed sleep cat qzxv", "rest"]))
    assert typed.scores.to_numpy().tolist() == [[0.5, 1, 2], [0.5, 0, 0]]
    counted = read(table.assign(share=0.5, lure_recalled=["yes", "no"], intrusions=[0, 1]))
    assert counted.scores["intrusions"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"words": "bed rest", "probe": ["bed"], "old": "maybe"}, "1 or 0, yes or no"),
        (
            {"words": "bed rest", "probe": ["bed"], "old": 1, "kind": "foil"},
            "is in what was studied",
        ),
        ({"words": "bed rest", "probe": ["bed", "bed"], "old": 1}, "repeats a probe"),
        ({"words": "", "probe": ["bed"], "old": 1}, "what was studied before this probe"),
        ({"words": ["bed rest", ""], "probe": ["bed", "car"], "old": 1}, "no stimulus"),
        ({"words": "bed rest", "share": [0.5, None], "probe": [None, "bed"], "old": 1}, "whose"),
        (
            {"words": "bed", "probe": ["bed", "car"], "old": 1, "condition": ["target", "foil"]},
            "kind",
        ),
        ({"words": ["bed rest"], "hits": 0.9, "false_alarms": 0.1}, "give the foils"),
        ({"words": ["bed rest"], "share": 0.5, "intrusions": "5%"}, "must be a count"),
        (
            {
                "subject": range(20),
                "words": "bed",
                "probe": ["bed", "car"] * 10,
                "old": [0, 1] * 10,
            },
            "which answer means old",
        ),
    ],
)
def test_tables_that_cannot_be_scored(read, cells, message):
    with pytest.raises(zoo.ZooError, match=message):
        read(pd.DataFrame(cells))


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("text", {"fit": "criterion"}, "needs recognition"),
        ("text", {"fit": "speed"}, "beta"),
        ("text", {"fit": "beta", "beta": 0.3}, "cannot be fitted too"),
        ("text", {"beta": 0.3, "ability": 0}, "nothing left to fit"),
        ("text", {"fit": ["beta", "ability"]}, "too few measures"),
        ("text", {"measure": "hits"}, "gives no 'hits'"),
        ("chess", {"fit": "ability"}, "has none"),
    ],
)
def test_fits_that_cannot_be_made(shipped, name, settings, message):
    with pytest.raises(zoo.ZooError, match=message):
        zoo.calibrate(shipped(name), [{"share": 0.5}], stimuli=CASES[name].stimuli, **settings)


def test_a_board_model_fits_its_criterion(shipped):
    boards, model = CASES["chess"].stimuli, shipped("chess")
    test = model.simulate(boards[:2], beta=1.5, criterion=0, probes=boards[2:], subjects=20, seed=0)
    fit = zoo.calibrate(model, test[["subject", "stimulus", "probe", "old"]])
    assert fit.parameters == ["beta", "criterion"]
    assert covers(fit.table.iloc[0], {"beta": 1.5, "criterion": 0})
    assert json.loads(json.dumps(fit.to_dict()))["items"][0]["name"].startswith(boards[0][:8])


def test_errors_of_two_means_go_together_as_their_people_do():
    rng, (people, items) = np.random.default_rng(0), np.divmod(np.arange(4000), 10)
    values = rng.normal(size=400)[people, None] * [1, -2] + rng.normal(size=(4000, 2))
    values[::2, 1] = np.nan
    drawn = spread.errors(spread.parts(values, people, items * 0), 20_000, rng)
    expected = np.array([[1 + 1 / 10, -2], [-2, 4 + 1 / 5]]) / 400
    np.testing.assert_allclose(np.cov(drawn.T), expected, rtol=0.2)
