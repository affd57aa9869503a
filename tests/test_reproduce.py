"""`zoo reproduce`, and the test behind each verdict."""

import numpy as np
import pandas as pd
import pytest

import zoo
from zoo.experiments import context, expertise, false_memory, reproduce
from zoo.experiments.panels import Claim

PANELS = ["1A", "1B", "1C", "2A", "2B", "3A", "3C", "3D", "4A", "4C", "5A", "5B", "5C"]


@pytest.mark.slow
def test_generated_stimuli_are_illustrations_and_never_hold(tmp_path, monkeypatch):
    monkeypatch.setitem(false_memory.SYNTHETIC, "epochs", 1)
    monkeypatch.setattr(false_memory, "SYNTHETIC_LISTS", 6)
    monkeypatch.setattr(expertise, "GENERATED", 10)
    monkeypatch.setattr(context, "SUBJECTS", 1)
    page = reproduce(tmp_path / "paper", subjects=4).read_text(encoding="utf-8")
    claims = pd.read_csv(tmp_path / "paper/claims.csv")
    assert claims["panel"].unique().tolist() == PANELS
    generated = claims["panel"].str[0].isin(["1", "3", "4"])
    assert set(claims["verdict"][generated]) == {"illustration"}
    assert set(claims["verdict"][claims["panel"] == "5A"]) == {"holds"}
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
    noise = np.random.default_rng(0).normal(size=100)
    noise -= noise.mean()
    assert Claim.of("", "", noise + 0.3).passed is True
    assert Claim.of("", "", noise + 0.3, noise + 0.1).passed is False
    assert Claim.of("", "", [0.075] * 35 + [-1]).passed is False
    assert Claim.of("", "", [1, 1, np.nan]).passed is None
