"""Converting checkpoints that the real `magenta` package writes."""

import functools

import numpy as np
import pytest
from cases import CASES
from scipy.special import softmax

import zoo
from benchmarks import magenta_peer
from export import bundle
from zoo.sketch import presets, stimuli
from zoo.sketch.examples import Drawings
from zoo.vae import Origin, build

pytestmark = pytest.mark.skipif(
    not magenta_peer.INSTALLED, reason="needs: pip install --no-deps magenta==2.1.4"
)
SIZES = {"enc_rnn_size": 12, "dec_rnn_size": 20, "z_size": 6, "num_mixture": 4, "batch_size": 3}
DRAWINGS = [stimuli.drawing(stimulus).simplified() for stimulus in CASES["sketch"].stimuli]
BATCH = Drawings.of(DRAWINGS, np.zeros(3), np.arange(3), augmented=False).batch(np.arange(3), None)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    preset = presets.PRESETS["paper"].replace(**CASES["sketch"].tiny_paper)
    network = build(
        Origin("sketch", "strokes", preset.architecture, {"labels": []}, (1, 1))
    ).network
    moves = magenta_peer.stroke3(network, BATCH)

    @functools.cache
    def write(**hparams):
        folder = tmp_path_factory.mktemp("magenta")
        # So large a rate moves every weight far from its start, layer norm's included.
        return folder, magenta_peer.run(
            folder, moves, BATCH["length"], 8, learning_rate=0.02, **SIZES, **hparams
        )

    return write


@pytest.mark.parametrize(("encoder", "decoder"), [("lstm", "layer_norm"), ("layer_norm", "lstm")])
@pytest.mark.slow
def test_the_posterior_and_the_mixture_agree(written, encoder, decoder):
    folder, theirs = written(enc_model=encoder, dec_model=decoder)
    vae = zoo.sketch.from_magenta(folder).keras_model()
    mean, scale = vae.fresh(BATCH)
    pen = vae.network.pen(BATCH).steps(slice(BATCH["length"].max()))
    mixture = vae.network.predict(pen, mean, None, BATCH["label"])
    ours = dict(zip(("pi", "mu1", "mu2", "sigma1", "sigma2", "corr", "pen"), mixture, strict=True))
    ours |= {"pi": softmax(ours["pi"], -1), "pen": softmax(ours["pen"][..., 0], -1)}
    assert np.abs(theirs["mean"]).max() > 0.1
    for name, values in (ours | {"mean": mean, "sigma": scale}).items():
        np.testing.assert_allclose(
            np.reshape(values, theirs[name].shape), theirs[name], atol=1e-4, rtol=0, err_msg=name
        )


@pytest.mark.slow
def test_the_command_makes_a_folder_that_recalls_tunes_and_serves(
    written, drawings_file, python, tmp_path
):
    folder, _ = written(enc_model="lstm", dec_model="layer_norm")
    done = python("-m", "zoo", "convert", "magenta", folder / "vector-8.index", "-o", "sheep")
    assert done.returncode == 0, done.stderr
    model = zoo.load(tmp_path / "sheep")
    assert model.config.beta == pytest.approx(0.0102 * 250 / 6, rel=0.01)
    assert np.isfinite(model.recall(DRAWINGS[0], seed=0).score.chamfer)
    tuned = model.finetune(drawings_file, epochs=1, progress=False)
    losses = tuned.config.training["held_out"]["all"]
    assert losses["after"] < losses["before"]
    with pytest.raises(zoo.ZooError, match="no labels"):
        tuned.recall(DRAWINGS[0], context="dumbbell")
    assert list(bundle.add(tmp_path / "serving", [("sheep", tuned)]))


@pytest.mark.parametrize(
    ("hparams", "message"),
    [({"dec_model": "hyper"}, "'hyper'"), ({"conditional": False}, "unconditional")],
)
@pytest.mark.slow
def test_other_kinds_are_refused_by_name(written, hparams, message):
    with pytest.raises(zoo.ZooError, match=message):
        zoo.sketch.from_magenta(written(**hparams)[0])


def test_other_files_are_refused(shipped, tmp_path):
    with pytest.raises(zoo.ZooError, match="no TensorFlow checkpoint"):
        zoo.sketch.from_magenta(tmp_path)
    with pytest.raises(zoo.ZooError, match="not a Sketch-RNN"):
        zoo.sketch.from_magenta(shipped("chess").path / "1/variables")
    (tmp_path / "vector-1.index").write_text("cut short")
    with pytest.raises(zoo.ZooError, match="damaged"):
        zoo.sketch.from_magenta(tmp_path)
