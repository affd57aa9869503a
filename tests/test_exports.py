"""What PsychoPy, jsPsych and psifr write, read as trials."""

import json

import chess
import pandas as pd
import pytest
from cases import CASES
from export_writers import (
    CHAIR,
    SLEEP,
    SWEET,
    TYPED,
    json2csv,
    jspsych,
    loop,
    psychopy,
    screen,
    survey,
    wide_text,
)

import zoo
from zoo.inputs.sheets import Reading
from zoo.lab import observations, search

SHARES = [0.75, 0, 0.25]
PSYCHOPY = {"words": "stim", "recalled": "answer.text"}
JSPSYCH = {"recalled": "response"}
TASKS = {"task": ["study", "recall"]}


@pytest.fixture(scope="module")
def events():
    from psifr import fr

    recalls = [["awake", "bed", "rest", "bed"], [], ["sweet", "candy"], ["tired"]]
    return fr.table_from_lists([1, 1, 1, 2], [SLEEP, CHAIR, SWEET, SLEEP], recalls)


@pytest.fixture
def read(shipped):
    def run(source, columns=None, where=None, domain="text", stimuli=None, by=None):
        reading = Reading.take({"columns": columns, "where": where})
        return observations.read(shipped(domain), source, stimuli, by, None, reading, {})

    return run


def assert_typed(seen):
    assert (seen.stimuli, seen.scores.iloc[:, 0].tolist()) == ([SLEEP, CHAIR, SWEET], SHARES)
    assert seen.people.tolist() == [0, 0, 0]


@pytest.mark.parametrize("clock", [True, False])
@pytest.mark.parametrize("more", [{}, {"list": "lists.thisN"}])
def test_psychopy(read, file, clock, more, caplog):
    seen = read(file("p1.csv", wide_text(psychopy(clock=clock, delay="1 h"))), PSYCHOPY | more)
    assert_typed(seen)
    assert seen.groups["delay"].tolist() == ["1 h"] * 3
    assert "3 trials" in caplog.text and "rows with no stimulus or answer" in caplog.text


def test_psychopy_online_has_no_outer_loop_on_the_inner_rows(read, file):
    rows = [
        {k: v for k, v in row.items() if "stim" not in row or "lists." not in k}
        for row in psychopy(clock=False)
    ]
    assert_typed(read(file("p1.csv", pd.DataFrame(rows).to_csv(index=False)), PSYCHOPY))


def test_psychopy_with_a_whole_list_on_each_row(read, file):
    rows = [
        {**loop("trials", n), "stim": list(w), "answer.text": a} for n, (w, a) in enumerate(TYPED)
    ]
    assert_typed(read(file("p1.csv", wide_text([{"go.keys": "space"}, *rows])), PSYCHOPY))


def test_psychopy_with_a_row_for_each_recalled_word(read, file):
    rows = []
    for words, answer in TYPED:
        rows += [{"stim": word, **loop("study", n)} for n, word in enumerate(words)]
        rows += [
            {"answer.text": word, **loop("test", n)} for n, word in enumerate([*answer.split(), ""])
        ]
    assert_typed(read(file("p1.csv", wide_text(rows)), PSYCHOPY))


def test_a_list_that_was_never_tested_is_not_scored_as_forgotten(read, file, tmp_path, caplog):
    file("p1.csv", wide_text(psychopy()))
    # On escape, the row in hand is saved without its loops or its participant.
    file("p2.csv", wide_text([*psychopy(who="p2")[:11], {"answer.started": 20.5}]))
    file("p3.csv", wide_text(psychopy(who="p3")[:3]))
    file("p1.log", "")
    seen = read(tmp_path, PSYCHOPY)
    assert (seen.scores.iloc[:, 0].tolist(), seen.people.tolist()) == (
        [*SHARES, 0.75],
        [0, 0, 0, 1],
    )
    assert "6 rows that no test follows" in caplog.text


def test_practice_is_not_pooled_unasked(read, file):
    path = file(
        "p1.csv", wide_text(psychopy([(("cat", "dog"), "cat")], outer="practice") + psychopy())
    )
    with pytest.raises(zoo.ZooError, match="--where practice.thisN="):
        read(path, PSYCHOPY)
    assert_typed(read(path, PSYCHOPY, {"practice.thisN": ""}))


def test_lists_that_run_together_are_refused(read, file):
    path = file("p1.csv", wide_text([row for row in psychopy() if row.get("answer.text") != ""]))
    with pytest.raises(zoo.ZooError, match="a loop starts again.*--column list="):
        read(path, PSYCHOPY)


def test_stimuli_from_another_file(read, file):
    rows = [
        row | {"list_id": "abc"[row["lists.thisN"]]} if "lists.thisN" in row else row
        for row in psychopy()
    ]
    lists = pd.DataFrame({"list_id": [*"abc"], "words": [" ".join(words) for words, _ in TYPED]})
    assert_typed(read(file("p1.csv", wide_text(rows)), {"recalled": "answer.text"}, stimuli=lists))


@pytest.mark.parametrize("where", [None, TASKS])
@pytest.mark.parametrize("form", ["csv", "json", "objects"])
def test_jspsych(read, file, form, where):
    rows = jspsych()
    source = {
        "csv": file("a.csv", json2csv(rows)),
        "json": file("a.json", json.dumps(rows, indent="\t")),
    }
    assert_typed(read(source.get(form, rows), JSPSYCH, where))


def test_fields_of_a_response(read, file):
    typed = [(words, {"recall": answer, "notes": "I am tired"}) for words, answer in TYPED]
    path = file("a.csv", json2csv(jspsych(typed, [survey({"id": "s7"})])))
    with pytest.raises(
        zoo.ZooError, match="which field.*id, recall, notes.*recalled=response.FIELD"
    ):
        read(path, JSPSYCH)
    assert_typed(read(path, {"recalled": "response.recall", "participant": "response.id"}))
    with pytest.raises(zoo.ZooError, match="no column 'response.recal'"):
        read(path, {"recalled": "response.recal"})


def test_a_box_for_each_word(read):
    typed = [
        (words, {f"Q{n}": x for n, x in enumerate([*answer.split(), ""])})
        for words, answer in TYPED
    ]
    assert_typed(read(jspsych(typed), JSPSYCH))


@pytest.mark.parametrize("nothing", ["none", "I don't remember", "?", "N/A"])
def test_what_a_person_types_for_nothing(read, nothing):
    assert_typed(read(jspsych([TYPED[0], (CHAIR, nothing), TYPED[2]]), JSPSYCH))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (jspsych(ready="Get ready!"), "is 'Get ready!' an item"),
        (jspsych(ready="Ready"), "is 'Ready' an item"),
        (jspsych(before=[screen("Welcome", " ")]), "is 'Welcome' an item"),
        (jspsych(before=[survey({"Q0": "23"})]), "a recall of?"),
        ([*jspsych(), survey({"Q0": "it was a bitter test"})], "or another answer"),
    ],
)
def test_other_screens_need_a_filter(read, file, rows, message):
    path = file("a.csv", json2csv(rows))
    with pytest.raises(zoo.ZooError, match="--where"):
        read(path, JSPSYCH)
    with pytest.raises(zoo.ZooError, match=f"{message}.*--where"):
        read(path, JSPSYCH | {"task": None})
    assert_typed(read(path, JSPSYCH, TASKS))


def test_a_mark_for_a_missing_answer_is_still_refused(read):
    with pytest.raises(zoo.ZooError, match="Is 'excluded' what was recalled"):
        read(jspsych([TYPED[0], (CHAIR, "excluded")]), JSPSYCH)


def test_a_test_that_timed_out_ends_its_list(read, file):
    rows = [
        row | {"response": None} if row.get("response") == {"Q0": ""} else row for row in jspsych()
    ]
    assert_typed(read(file("a.csv", json2csv(rows)), JSPSYCH))


def test_a_whole_list_on_one_screen(read):
    rows = [
        row
        for words, answer in TYPED
        for row in (screen("<br>".join(words)), survey({"Q0": answer}))
    ]
    assert_typed(read([row | {"trial_index": n} for n, row in enumerate(rows)], JSPSYCH))


def test_a_filter_that_would_join_two_lists(read):
    rows = [row | {"ok": "no" if row.get("response") == {"Q0": ""} else "yes"} for row in jspsych()]
    with pytest.raises(zoo.ZooError, match="leaves out an answer within it"):
        read(rows, JSPSYCH, {"ok": "yes"})


def test_each_file_of_a_folder_is_a_participant(read, file, tmp_path):
    file("a.csv", json2csv(jspsych(condition="quiet")))
    file("b.json", json.dumps(jspsych(TYPED[:1], condition="noise")))
    file("fit.json", "{}")
    seen = read(tmp_path, JSPSYCH)
    assert (seen.scores.iloc[:, 0].tolist(), seen.people.tolist()) == (
        [*SHARES, 0.75],
        [0, 0, 0, 1],
    )
    assert seen.groups["condition"].tolist() == ["quiet"] * 3 + ["noise"]
    file("a.json", json.dumps(jspsych(condition="quiet")))
    with pytest.raises(zoo.ZooError, match="repeats a participant"):
        read(tmp_path, JSPSYCH)


def test_several_runs_in_one_file(read):
    rows = jspsych(TYPED[:1], run=1) + jspsych(TYPED[2:], run=2)
    with pytest.raises(zoo.ZooError, match="several runs.*--column participant="):
        read(rows, JSPSYCH)
    assert read(rows, JSPSYCH | {"participant": "run"}).people.tolist() == [0, 1]
    with pytest.raises(zoo.ZooError, match="the experiment starts again in it"):
        read(jspsych(TYPED[:1], subject=1)[:-1] + jspsych(TYPED[2:], subject=1), JSPSYCH)


def test_a_folder_of_plain_tables(read, file, tmp_path):
    for name in "ab":
        file(f"{name}.csv", "words,recalled\nbed rest,bed\nsit legs,")
    assert read(tmp_path).people.tolist() == [0, 0, 1, 1]
    file("b.csv", "words,recalled\nbed rest,bed\nbed rest,rest")
    assert read(tmp_path).people.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("text", ["[{", "{}", "[1]", "[]", '[{"a": 1}]', "[" * 9999])
def test_json_that_is_no_table(read, file, text):
    with pytest.raises(zoo.ZooError, match="a.json"):
        read(file("a.json", text), JSPSYCH)


def test_psifr(read, file, events):
    from psifr import fr

    merged = fr.merge_free_recall(events).query("study")
    theirs = merged.groupby(["subject", "list"])["recall"].mean().tolist()
    for source in events, file("a.csv", events.to_csv()):
        seen = read(source)
        assert seen.scores.iloc[:, 0].tolist() == theirs == [*SHARES, 0.25]
        assert (seen.stimuli, seen.people.tolist()) == ([SLEEP, CHAIR, SWEET], [0, 0, 0, 1])
    shuffled = read(events.sample(frac=1, random_state=0))
    assert set(shuffled.stimuli) == {SLEEP, CHAIR, SWEET}
    assert sorted(shuffled.scores.iloc[:, 0]) == sorted(theirs)
    assert read(events, where={"subject": 2}).scores.iloc[:, 0].tolist() == [0.25]


def test_psifr_with_two_readings(read, events):
    sessions = pd.concat([events.assign(session=n) for n in (1, 2)])
    for table, where, message in [
        (sessions, None, "two items at one position.*--column list="),
        (events.assign(subject=[9, *events["subject"][1:]]), None, "only row of its list"),
        (events, {"position": [1, 2]}, "not its whole list"),
        (events.replace({"trial_type": {"recall": "final"}}), None, "neither study nor recall"),
        (events.assign(item=events["position"]), None, "must be a word"),
        (events.assign(condition=events["position"]), None, "differ in 'condition'"),
    ]:
        with pytest.raises(zoo.ZooError, match=message):
            read(table, where=where)
    seen = read(sessions, {"list": ["session", "list"]}, by=["session"])
    assert seen.scores.iloc[:, 0].tolist() == [*SHARES, 0.25] * 2


def test_a_simulation_comes_back_from_psifr(read, shipped):
    table = shipped("text").simulate([SLEEP, CHAIR], subjects=4, seed=0)
    seen = read(zoo.text.to_psifr(table))
    assert seen.scores.iloc[:, 0].tolist() == table["share"].tolist()


@pytest.mark.parametrize("beside", [lambda n: n == 3, lambda n: True], ids=["last", "each"])
def test_the_answer_beside_the_words(read, beside):
    rows = [
        {"subject": 1, "set": number, "words": word, "recalled": answer * beside(n)}
        for number, (words, answer) in enumerate(TYPED)
        for n, word in enumerate(words)
    ]
    with pytest.raises(zoo.ZooError, match="where does this list end.*--column list="):
        read(rows)
    assert_typed(read(rows, {"list": "set"}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bed,\nrest,\n,bed\nsit,\nlegs,\nsour,\ncandy,\n,sour", "longer than others"),
        ("bed,\nrest,\n,bed\nsit,\nlegs,", "never tested"),
        ("bed rest,bed\n,sit", "or another answer"),
        ("bed rest,\nsit legs,\n,sit", "which stimulus"),
    ],
)
def test_a_table_by_hand_with_two_readings(read, file, text, message):
    with pytest.raises(zoo.ZooError, match=message):
        read(file("a.csv", f"words,recalled\n{text}"))


def test_positions(read, file):
    board, rows = CASES["chess"].stimuli[0], [screen("Press a key", " ")]
    empty = chess.BaseBoard(None).board_fen()
    for delay, answer in {"0": board, "1 h": empty}.items():
        rows += [screen("<div id='board'></div>", fen=board), survey({"Q0": answer}, delay=delay)]
    path = file("a.json", json.dumps([row | {"trial_index": n} for n, row in enumerate(rows)]))
    assert read(path, JSPSYCH | {"fen": "fen"}, domain="chess").scores.iloc[:, 0].tolist() == [1, 0]


def test_drawings(read, file):
    drawing = [[[0, 50, 90], [0, 80, 10]]]
    rows = [{"go.keys": "space"}, {**loop("trials", 0), "drawing": drawing, "pen": drawing}]
    seen = read(file("a.csv", wide_text(rows)), {"recalled": "pen"}, domain="sketch")
    assert seen.scores.iloc[:, 0].tolist() == [pytest.approx(0, abs=1e-6)]


def test_the_result_lists_each_match(shipped, command, file, monkeypatch):
    monkeypatch.setattr(search, "LEAST_TRIALS", 8)
    path = file("export.csv", wide_text(psychopy([(SLEEP, "beds tierd bad"), (CHAIR, "sit")])))
    fit = zoo.calibrate(shipped("text"), path, columns=PSYCHOPY)
    place = f"{path}, line 8"
    assert fit.matches.to_numpy().tolist() == [
        ["beds", "bed", "p1", place],
        ["tierd", "tired", "p1", place],
    ]
    assert fit.table["observed"].tolist() == [3 / 8]
    assert f"'tierd' counted as 'tired': {place}" in str(fit)
    flags = ["--column", "words=stim", "--column", "recalled=answer.text"]
    assert command("calibrate", "text", path, *flags, "--json")["matches"] == fit.matches.to_dict(
        "records"
    )
    assert "--column recalled=NAME" in command("calibrate", "text", path)
    strict = zoo.calibrate(shipped("text"), path, columns=PSYCHOPY, exact=True)
    assert (strict.table["observed"].tolist(), strict.to_dict()["matches"]) == ([1 / 8], [])
