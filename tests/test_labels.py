"""An unknown label suggests the nearest that the model has."""

import pytest

from zoo import ZooError, loading
from zoo.sketch import labels, suggestions

ALL = labels.of(loading.locate("sketch", {})[1])


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        "gun": "rifle",
        "Guns": "rifle",
        "glasses": "eyeglasses",
        "spectacles": "eyeglasses",
        "sofa": "couch",
        "boat": "sailboat",
        "a dog": "dog",
        "leaves": "leaf",
        "tshirt": "t-shirt",
        "Eiffel Tower": "the eiffel tower",
        "big red sofa": "couch",
        "mustache": "moustache",
        "cta": "cat",
        "dumbell": "dumbbell",
        "umbrela": "umbrella",
        "tennis racket": "tennis racquet",
        "alram clock": "alarm clock",
    }.items(),
)
def test_the_first_suggestion(typed, meant):
    with pytest.raises(ZooError, match=f"nearest are: {meant}[,.]"):
        labels.known(typed, ALL)


@pytest.mark.parametrize("typed", ["heart", "peace", "democracy", "qqqq", "-", "s", "x " * 50])
def test_nothing_is_near(typed):
    with pytest.raises(ZooError, match="None seems near"):
        labels.known(typed, ALL)


def test_only_the_models_own_labels_are_suggested():
    assert suggestions.nearest("gun", labels.NINE) == []
    assert suggestions.nearest("sofa", labels.NINE)[0] == "chair"
    own = ["water gun", "gizmo"]
    assert [suggestions.nearest(word, own) for word in ("gun", "gismo")] == [own[:1], own[1:]]


def test_the_table_names_the_shipped_labels():
    assert {label for near in suggestions._meanings().values() for label in near} <= {"", *ALL}
