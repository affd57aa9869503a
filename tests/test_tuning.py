"""Fine-tuning the shipped models, with our loop and with a user's own."""

import json
import random

import keras
import numpy as np
import pytest
from cases import CASES, HOUSE, slow_except

import zoo
from zoo.domains.examples import digest
from zoo.fit import checkpoints
from zoo.recall import runtime

JARGON = ["zorblat", "quuxify", "frobnitz", "snarfle", "wibblet", "plonkus"]


def own_data(domain, games):
    rng = random.Random(0)
    if domain == "text":
        topics = [[*JARGON, "united states"], *CASES["text"].stimuli]
        return [" ".join(rng.choices(topic, k=120)) for topic in topics * 20]
    shaky = (
        [np.array(s) + np.random.default_rng(i).normal(0, 4, (len(s), 2)) for s in HOUSE]
        for i in range(100)
    )
    return games if domain == "chess" else list(shaky)


@pytest.mark.parametrize("domain", slow_except(CASES, "chess"))
def test_fine_tuning_learns_the_data_at_every_beta(domain, shipped, games, tmp_path):
    parent, stimulus = shipped({"text": "text-nvdm"}.get(domain, domain)), CASES[domain].stimuli[0]
    before = parent.recall(stimulus, seed=0)
    settings = {"sketch": {"label": "My hut", "epochs": 8}, "text": {"epochs": 3, "batch_size": 64}}
    tuned = parent.finetune(own_data(domain, games), progress=False, **settings.get(domain, {}))
    assert parent.recall(stimulus, seed=0) == before

    tuned.save(tmp_path / "tuned")
    config = zoo.load(tmp_path / "tuned").config
    losses = config.training["held_out"]
    assert len(losses) == 4
    assert all(row["after"] < row["before"] for row in losses.values()), losses
    assert (config.parent["name"], config.parent["weights"]) == (parent.name, parent.config.weights)
    assert (config.metrics, config.variant, config.license) == ({}, {}, None)
    assert config.beta_range == parent.beta_range
    assert set(config.seen) >= set(parent.config.seen)
    assert parent.config.data["source"][:20] in (tmp_path / "tuned/README.md").read_text(
        encoding="utf-8"
    )
    if domain == "text":
        assert list(tuned.vocabulary)[: len(parent.vocabulary)] == list(parent.vocabulary)
        assert tuned.vocabulary["united_states"] > parent.vocabulary["united_states"]
        assert set(tuned.recall(JARGON[:4], beta=0.01, seed=0).recalled) & set(JARGON)
    if domain == "sketch":
        assert tuned.labels == [*parent.labels, "my hut"]
        assert tuned.recall(HOUSE, context="my hut").score.chamfer < 0.1


@pytest.mark.slow
def test_a_killed_run_resumes_and_the_command_reports(
    shipped, pgn_file, tmp_path, monkeypatch, python
):
    def finish_then_die(self, epoch, logs=None):
        finish(self, epoch, logs)
        raise KeyboardInterrupt

    parent, finish = shipped("chess-0.001"), checkpoints.LastGoodEpoch.on_epoch_end
    whole = parent.finetune(pgn_file, epochs=2, progress=False)
    monkeypatch.setattr(checkpoints.LastGoodEpoch, "on_epoch_end", finish_then_die)
    with pytest.raises(KeyboardInterrupt):
        parent.finetune(
            pgn_file, epochs=2, progress=False, checkpoint=tmp_path / "mine.checkpoint.npz"
        )
    with pytest.raises(zoo.ZooError, match="other data or settings"):
        shipped("chess-0.01").finetune(
            pgn_file, epochs=2, checkpoint=tmp_path / "mine.checkpoint.npz"
        )

    done = python(
        "-m", "zoo", "finetune", "chess-0.001", pgn_file, "-o", "mine", "--epochs", 2, "--json"
    )
    assert "Resuming after epoch 1" in done.stderr
    reported = json.loads(done.stdout)["training"]["held_out"]["all"]
    assert reported == pytest.approx(whole.config.training["held_out"]["all"], abs=0.01)
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]
    assert str(pgn_file.parent) not in (tmp_path / "mine/config.json").read_text(encoding="utf-8")

    monkeypatch.undo()
    again = whole.finetune(pgn_file, epochs=1, progress=False)
    assert again.config.data["validation_games"] == 0


@pytest.mark.slow
def test_a_model_keeps_a_share_of_what_it_learns(shipped, pgn_file):
    parent = shipped("chess-0.001")
    tuned = (
        parent.finetune(pgn_file, epochs=1, progress=False, **k) for k in ({"specialise": 1}, {})
    )
    before, whole, usual = (runtime.weights(model.path / "1") for model in (parent, *tuned))
    for name, values in before.items():
        np.testing.assert_allclose(usual[name] - values, 0.6 * (whole[name] - values), atol=1e-5)
    assert any((usual[name] != values).any() for name, values in before.items())


@pytest.mark.parametrize(
    "settings", [{"latents": 8}, {"beta_range": (0.1, 1)}, {"strategy": "fast"}]
)
def test_the_network_and_its_range_cannot_change(shipped, pgn_file, settings):
    with pytest.raises(zoo.ZooError, match="must be one of|keeps the parent's"):
        shipped("chess").finetune(pgn_file, **settings)


@pytest.mark.slow
@pytest.mark.parametrize("domain", CASES)
def test_a_users_own_keras_loop(domain, shipped, games, tmp_path):
    parent = shipped(domain)
    training, validation = parent.keras_data(own_data(domain, games))
    vae = parent.keras_model()
    vae.compile(optimizer=keras.optimizers.Adam(1e-4))
    saving = keras.callbacks.ModelCheckpoint(tmp_path / "last.keras")
    history = vae.fit(
        training, validation_data=validation, epochs=2, callbacks=[saving], shuffle=False, verbose=0
    ).history
    assert history["val_loss"][1] < history["val_loss"][0]

    loaded = keras.saving.load_model(tmp_path / "last.keras")
    assert int(loaded.optimizer.iterations) == int(vae.optimizer.iterations) > 0
    mine = parent.from_keras(loaded, name="mine")
    assert mine.config.weights == digest(vae.named_arrays()) != parent.config.weights
    assert mine.recall(CASES[domain].stimuli[0]).model == "mine"
    with pytest.raises(zoo.ZooError, match="keras_model"):
        shipped("text" if domain == "chess" else "chess").from_keras(vae)


@pytest.mark.slow
def test_games_from_a_users_own_loop_are_not_tested_on(shipped, games, tmp_path):
    parent = shipped("chess-0.001")
    vae = parent.keras_model()
    vae.compile(optimizer=keras.optimizers.Adam(1e-4))
    vae.fit(parent.keras_data(games[:30])[0].take(1), verbose=0)
    vae.save(tmp_path / "mine.keras")
    mine = zoo.load("chess-0.001").from_keras(keras.saving.load_model(tmp_path / "mine.keras"))
    assert "10 positions" in zoo.evaluate(mine, games).method

    idle = parent.keras_model()
    idle.set_weights(vae.get_weights())
    unrecorded = parent.from_keras(idle)
    for model in (unrecorded, unrecorded.finetune(games[:2], epochs=1, progress=False)):
        with pytest.raises(zoo.ZooError, match="was not recorded"):
            zoo.evaluate(model, games)
    named = unrecorded.from_keras(unrecorded.keras_model(), data=games[:30])
    assert "10 positions" in zoo.evaluate(named, games).method


@pytest.mark.slow
def test_the_word_model_gains_words_and_keeps_its_own(shipped):
    parent = shipped("text")
    tuned = parent.finetune(own_data("text", None), epochs=1, progress=False)
    assert set(tuned.vocabulary) - set(parent.vocabulary) == set(JARGON)
    said = tuned.recall_probabilities(JARGON[:4], seed=0, delay="10 s")
    assert min(said[word] for word in JARGON[:4]) > 0.7
    assert set(tuned.associates(JARGON[0], 6)) >= set(JARGON[1:])
    lists = zoo.text.drm_lists().values()
    before, after = (
        model.simulate(lists, subjects=10, seed=0)[["share", "lure_recalled"]].mean()
        for model in (parent, tuned)
    )
    assert abs(after - before).max() < 0.03
