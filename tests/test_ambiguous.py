"""The ambiguous figures. None is recalled here but the two circles: they are for testing models."""

import numpy as np
import pytest

from zoo import loading, sketch
from zoo.sketch import labels

FIGURES = sketch.ambiguous_figures()


def test_twelve_simple_figures_have_labels_that_the_model_knows():
    told = {label for figure in FIGURES.values() for label in figure.labels}
    assert (len(FIGURES), len(told)) == (12, 24)
    assert told <= set(labels.of(loading.locate("sketch", {})[1]))
    for name, figure in FIGURES.items():
        assert (figure.drawing.id, figure.drawing.label) == (name, None)
        assert figure.drawing.size == pytest.approx(255)
        assert len(figure.drawing.prepared) < 80
    assert np.allclose(FIGURES["two-circles"].drawing.points, sketch.two_circles().points)


def test_the_command_lists_and_writes_them(command):
    assert "moon, banana" in command("sketch", "figures", "-o", "all.ndjson")
    assert sketch.read_drawings("all.ndjson") == [f.drawing for f in FIGURES.values()]
    assert "--overwrite" in command("sketch", "figures", "-o", "all.ndjson")
    [one] = command("sketch", "figures", "crescent", "-o", "one.svg", "--json")
    assert (one["labels"], len(sketch.read_drawings("one.svg"))) == (["moon", "banana"], 1)
    assert "crescent" in command("sketch", "figures", "cresent")


def test_a_figure_brings_its_labels_to_compare(command, monkeypatch):
    other = sketch.AmbiguousFigure(sketch.two_circles(0.5), ("bicycle", "car"))
    monkeypatch.setattr(sketch, "ambiguous_figures", lambda: {"other": other})
    [row] = command("sketch", "compare", "--figure", "other", "--json")["recalls"]
    assert [recall["context"] for recall in row] == ["bicycle", "car"]
    [row] = command("sketch", "fading", "--figure", "other", "--beta", 0.1, "--json")["recalls"]
    assert row[0]["stimulus"] == other.drawing.tolist()
    assert "not both" in command("sketch", "fading", "a.svg", "--figure", "other")
