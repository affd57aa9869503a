"""The shipped sketch model, and the measures that it is judged by."""

import json
import sys

import numpy as np
import pytest
from cases import CASES, HOUSE, doodles
from scipy import stats

import zoo
from zoo import cli
from zoo.sketch import measures, mixture, read_drawings, scoring, stimuli, two_circles
from zoo.sketch.judge import Judge


@pytest.fixture
def pen(shipped):
    return shipped("sketch")


def test_fidelity_is_high_at_the_top_rate_and_falls(pen):
    steps = pen.recall_over_time(CASES["sketch"].stimuli * 8, [0.01, 0.04, 3], seed=0)
    fresh, older, oldest = (np.mean([r.score.chamfer for r in step]) for step in steps)
    assert 0 < 1.5 * fresh < older < oldest / 1.5
    assert fresh < 0.01


def test_the_label_pulls_the_line_more_as_the_trace_ages(pen):
    def shares(context):
        steps = pen.recall_over_time([two_circles()] * 60, [0.01, 1], context=context, seed=0)
        return np.array(
            [np.nanmean([measures.bar_share(r.answer) for r in step]) for step in steps]
        )

    fresh, old = shares("dumbbell") - shares("eyeglasses")
    assert abs(fresh) < 0.03
    assert old > 0.1


@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0), (37.5, -1e6)])
def test_a_recall_comes_back_in_the_stimulus_frame(pen, scale, shift):
    plain = pen.recall(HOUSE, seed=0)
    moved = pen.recall([np.array(stroke) * scale + shift for stroke in HOUSE], seed=0)
    for ours, theirs in zip(plain.recalled, moved.recalled, strict=True):
        np.testing.assert_allclose((theirs - shift) / scale, ours, atol=1e-6)
    assert moved.score.chamfer == pytest.approx(plain.score.chamfer, abs=1e-4)


def test_the_label_may_change_between_encoding_and_recall(pen):
    told = pen.encode(two_circles(), beta=0.5, context="Dumbbell", seed=0)
    kept, swapped, hidden = (
        pen.decode(told, seed=0, **k) for k in ({}, {"context": "eyeglasses"}, {"context": None})
    )
    assert kept.answer == pen.recall(two_circles(), beta=0.5, context="dumbbell", seed=0).answer
    assert len({kept.answer, swapped.answer, hidden.answer}) == 3
    assert (hidden.to_dict()["context"], hidden.to_dict()["context_at_encoding"]) == (
        None,
        "dumbbell",
    )
    assert told.z != pen.encode(two_circles(), beta=0.5, seed=0).z


def test_none_hides_a_label_that_was_given_to_load(pen):
    told = zoo.load("sketch", context="dumbbell")
    assert told.recall(HOUSE, seed=0) == pen.recall(HOUSE, context="dumbbell", seed=0)
    assert told.recall(HOUSE, context=None, seed=0) == pen.recall(HOUSE, seed=0)
    assert told.decode(pen.encode(HOUSE)).settings["context"] == "dumbbell"


def test_labels(pen):
    assert len(pen.labels) == 345
    assert pen.recall(HOUSE, context="Alarm_Clock").settings["context"] == "alarm clock"
    for typed, meant in {"glasses": "eyeglasses", "dumbell": "dumbbell"}.items():
        with pytest.raises(zoo.ZooError, match=f"nearest are: {meant}"):
            pen.recall(HOUSE, context=typed)


def test_the_longest_drawing_is_whole_and_a_longer_one_is_refused(pen):
    dashes = [
        [(20 * (i % 12), 20 * (i // 12)), (20 * (i % 12) + 12, 20 * (i // 12))] for i in range(126)
    ]
    result = pen.recall(dashes[:125], beta=0.01, seed=0)
    assert len(result.answer.points) > 200
    assert result.finished == ("Stopped at" not in str(result))
    with pytest.raises(zoo.ZooError, match="Row 1.*252 points after simplifying"):
        pen.recall_many([HOUSE, dashes])


def test_temperature_zero_leaves_only_the_trace_to_chance(pen):
    trace = pen.encode(HOUSE, beta=0.5, seed=0)
    assert len({pen.decode(trace, temperature=0).answer for _ in range(3)}) == 1


def test_pictures_and_records(pen, tmp_path):
    strip, columns = pen.fading(HOUSE, context="house", seed=0), pen.compare([HOUSE] * 2, seed=0)
    assert [len(panels.figure().axes) for panels in (strip, columns)] == [7, 6]
    assert [r.settings["context"] for r in columns.recalls[1]] == ["eyeglasses", "dumbbell"]
    assert "shown" in str(strip)
    result = strip.recalls[0][0]
    result.save(tmp_path / "recall.ndjson")
    assert read_drawings(tmp_path / "recall.ndjson") == [result.answer]
    zoo.sketch.write_drawings([result.recalled], tmp_path / "recall.png")
    assert (tmp_path / "recall.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_keeps_ids_and_never_writes_over_its_input(
    drawings_file, tmp_path, monkeypatch
):
    def run(output):
        monkeypatch.setattr(
            sys,
            "argv",
            ["zoo", "recall", "sketch", str(drawings_file), "-o", str(output), "--json"],
        )
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code

    assert "is an input" in run(drawings_file)
    assert run(tmp_path / "out.ndjson") == 0
    ids = [[d.id for d in read_drawings(path)] for path in (drawings_file, tmp_path / "out.ndjson")]
    assert ids[0] == ids[1]
    assert json.loads((tmp_path / "out.ndjson").read_text().splitlines()[0])["model"] == "sketch"


@pytest.mark.slow
def test_evaluation_tests_only_on_unseen_drawings(pen, trained, drawings_file):
    report = zoo.evaluate(pen, drawings_file, per_label=10)
    assert report.metrics["sketch"]["drawings"] == 20
    assert report.targets[0].met
    mine = trained("sketch")
    with pytest.raises(zoo.ZooError, match="saw them all"):
        zoo.evaluate(mine, drawings_file)


def test_chamfer_distance_is_between_lines_whatever_their_points():
    line = stimuli.drawing([[(0, 0), (100, 0)]])
    assert scoring.score(
        line, stimuli.drawing([[(100, 5), (99, 5), (98, 5), (0, 5)]])
    ).chamfer == pytest.approx(0.05, abs=1e-4)
    # Half of the line is on average 25 from the recall, and all of the recall is on the line.
    assert scoring.score(line, stimuli.drawing([[(0, 0), (50, 0)]])).chamfer == pytest.approx(
        0.0625, abs=2e-3
    )


def test_the_bar_is_measured_only_where_there_is_one():
    for gap in (0.3, 1, 3):
        assert measures.bar_share(two_circles(gap)) == pytest.approx(gap / (gap + 2), abs=0.08)
    assert np.isnan(measures.bar_share(stimuli.drawing(two_circles()[::2])))
    assert np.isnan(measures.bar_share(stimuli.drawing(HOUSE)))


def test_the_judge_tells_new_drawings_apart():
    short, long = (
        [stimuli.drawing(r) for r in doodles(60) if r["word"] == word]
        for word in ("eyeglasses", "dumbbell")
    )
    judge = Judge(short[:20], long[:20])
    assert judge.says_first(short[20:]).all()
    assert not judge.says_first(long[20:]).any()


def test_the_mixture_has_the_density_that_it_samples_from():
    rng, rows = np.random.default_rng(0), 20_000
    outputs = np.array([[0, 1], [-1, 2], [0.5, -1], [-0.5, 0], [0, -1], [1, -0.6]], "f4")
    pens = np.array([[1, 0], [0, 1], [-1, 0.5]], "f4")
    both = mixture.Mixture.of([np.tile(x, (rows, 1)) for x in outputs], np.tile(pens, (rows, 1, 1)))
    noise = rng.gumbel(size=(rows, 4)).astype("f4"), rng.normal(size=(rows, 2)).astype("f4")
    offset, pen, log_go = map(np.array, both.sample(*noise, np.ones((rows, 1), "f4")))

    joint = np.exp(outputs[0]) / np.exp(outputs[0]).sum() * np.exp(pens) / np.exp(pens).sum(0)
    sx, sy, rho = np.exp(outputs[3]), np.exp(outputs[4]), np.tanh(outputs[5])
    covariances = np.array([[sx**2, rho * sx * sy], [rho * sx * sy, sy**2]]).T
    densities = np.array(
        [
            stats.multivariate_normal(m, c).pdf(offset)
            for m, c in zip(outputs[1:3].T, covariances, strict=True)
        ]
    )
    np.testing.assert_allclose(
        both.log_prob(offset, np.eye(3, dtype="f4")[pen]),
        np.log((joint[pen] * densities.T).sum(1)),
        atol=1e-2,
    )
    shares = joint[:2].sum(0) / joint[:2].sum()
    means = outputs[1:3] @ shares
    products = shares @ (rho * sx * sy + outputs[1] * outputs[2])
    assert [*offset.mean(0), offset.prod(1).mean()] == pytest.approx([*means, products], abs=0.05)
    assert [pen.mean(), np.exp(log_go[0])] == pytest.approx(
        [joint[1].sum() / joint[:2].sum(), joint[:2].sum()], abs=0.01
    )
