"""Which typed words count as studied ones."""

import pytest

from zoo.inputs.sheets import Reading
from zoo.lab import observations
from zoo.text import WordList, spelling


@pytest.mark.parametrize(
    ("typed", "studied", "meant"),
    [
        ("tierd", "tired bed", "tired"),
        ("blankit", "blanket", "blanket"),
        ("bedd", "bed", "bed"),
        ("neccesary", "necessary", "necessary"),
        ("mountians", "mountain", "mountain"),
        ("unitedstates", "united_states", "united_states"),
        ("beds", "bed", "bed"),
        ("leg", "legs", "legs"),
        ("glasses", "glass", "glass"),
        ("cities", "city", "city"),
        ("knife", "knives", "knives"),
        ("feet", "foot", "foot"),
        ("women", "woman", "woman"),
        ("mice", "mouse", "mouse"),
        ("children", "child", "child"),
        ("glasses", "glass glasses", "glasses"),
        # Other words.
        ("bad", "bed", None),
        ("tried", "tired", None),
        ("snored", "snore", None),
        ("news", "new", None),
        ("princess", "princes", None),
        ("caves", "cafe", None),
        ("is", "i", None),
        ("hot_fog", "hot_dog", None),
        # Too far, or near two.
        ("bdd", "bed", None),
        ("pilloe", "pill", None),
        ("slmbr", "slumber", None),
        ("1985", "1984", None),
        ("dreem", "dream deem", None),
        ("leaves", "leaf leave", None),
        # Nearer to "attitude".
        ("attitud", "altitude", None),
    ],
)
def test_the_rule(typed, studied, meant):
    assert spelling.Speller(studied.split(), (), spelling.english()).meant(typed) == meant


def observe(model, answer, *words, lure=None, **cells):
    rows = [{"item": 0, "recalled": answer, **cells}]
    seen = observations.read(model, rows, [WordList(words, lure)], None, None, Reading(), {})
    return seen.scores.iloc[:, 0][0], seen.matches[["typed", "studied"]].to_numpy().tolist()


def test_the_lure_and_its_slips_are_no_studied_word(shipped):
    found = observe(shipped("text"), "sleep sjeep bed", "sheep", "bed", lure="sleep")
    assert found == (0.5, [])


def test_a_word_counts_once(shipped):
    assert observe(shipped("text"), "bed beds beds", "bed", "nap") == (0.5, [["beds", "bed"]])


def test_a_slip_in_a_phrase(shipped):
    found = observe(shipped("text"), "navy united staets", "united states", "navy")
    assert found == (1, [["united_staets", "united_states"]])


def test_a_word_that_the_model_lacks_is_still_a_word(shipped):
    assert "blanked" not in shipped("text-nvdm").vocabulary
    assert observe(shipped("text-nvdm"), "blanked bed", "blanket", "bed") == (0.5, [])


def test_a_simulations_own_answers_are_not_corrected(shipped):
    assert observe(shipped("text"), "beds nap", "bed", "nap", weights="0a") == (0.5, [])
