"""Checkpoints of Magenta's Sketch-RNN as models. Only their variables are read, not their graph."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from zoo.errors import ZooError
from zoo.inputs import checks, files
from zoo.memory.rows import Arrays
from zoo.recall.model import Model
from zoo.recall.runtime import import_tensorflow
from zoo.sketch.presets import PRESETS
from zoo.store.config import Config, check_name

_CELLS = {"forward": "ENC_RNN/fw/", "backward": "ENC_RNN/bw/", "decoder_lstm": "RNN/"}
_MOVE = 5


def from_magenta(
    checkpoint: files.PathLike, *, name: str = "magenta", beta: float | None = None
) -> Model:
    """A single-β model from Magenta's `log_root` folder, or from one checkpoint in it.

    Magenta averages the likelihood over the padded length and the KL over the latents, so β is its
    KL weight × `max_seq_len` / `z_size`. It changes no recall, and is what fine-tuning trains at.
    """
    path = Path(checkpoint).expanduser()
    check_name(name)
    stored = _variables(path)
    try:
        architecture, weights = _translate(stored)
    except (KeyError, ValueError) as error:
        if isinstance(error, ZooError):
            raise
        raise ZooError(f"{path} is not a whole Sketch-RNN checkpoint: {error} is amiss.") from error
    if beta is None:
        beta = _beta(path if path.is_dir() else path.parent, stored, architecture["gist"])
    beta = checks.positive("beta", beta)

    from zoo.program import exporting

    config = Config(
        name=name,
        domain="sketch",
        preset="paper",
        network="strokes",
        architecture=architecture,
        beta=beta,
        beta_range=(beta, beta),
        data={"source": "A checkpoint of Magenta's Sketch-RNN, which does not record its data."},
        training={"tilt": 0.0, "steps": int(stored.get("global_step", 0))},
        preprocessing={"labels": []},
    )
    return exporting.to_model(weights, config)


def _variables(path: Path) -> Arrays:
    tf = import_tensorflow()
    prefix = re.sub(r"\.(index|meta|data-\d+-of-\d+)$", "", str(path))
    if path.is_dir():
        # By name, since the folder's own list of checkpoints has paths from another machine.
        found = [str(file.with_suffix("")) for file in path.glob("*.index")]
        prefix = max(found, key=lambda name: (len(name), name), default=str(path / "vector"))
    if not Path(f"{prefix}.index").is_file():
        raise ZooError(f"There is no TensorFlow checkpoint at {path}: it needs an .index file.")
    try:
        reader = tf.train.load_checkpoint(prefix)
        names = [name for name in reader.get_variable_to_shape_map() if "/Adam" not in name]
        return {name.removeprefix("vector_rnn/"): reader.get_tensor(name) for name in names}
    except (tf.errors.OpError, IndexError, RuntimeError) as error:
        raise ZooError(f"The checkpoint at {path} is damaged or incomplete.") from error


def _translate(stored: Arrays) -> tuple[dict[str, Any], Arrays]:
    """Our architecture and weights for Magenta's variables."""
    if "RNN/output_w" not in stored:
        raise ZooError("This is not a Sketch-RNN checkpoint: it has no vector_rnn/RNN/output_w.")
    if any("HyperLSTMCell" in name for name in stored):
        raise ZooError("This is a 'hyper' checkpoint. Only 'lstm' and 'layer_norm' ones convert.")
    if "ENC_RNN_mu/super_linear_w" not in stored:
        raise ZooError("This is an unconditional checkpoint. With no encoder, it cannot remember.")
    if not all(np.isfinite(values).all() for values in stored.values()):
        raise ZooError("This checkpoint has NaN weights. Convert an earlier one.")

    weights = {"out/kernel": stored["RNN/output_w"], "out/bias": stored["RNN/output_b"]}
    normed = {}
    for ours, theirs in _CELLS.items():
        normed[ours] = f"{theirs}LayerNormLSTMCell/W_hh" in stored
        cell = theirs + ("LayerNormLSTMCell/" if normed[ours] else "LSTMCell/")
        moves, context = np.split(stored[f"{cell}W_xh"], [_MOVE])
        weights |= {
            f"{ours}/moves/kernel": moves,
            f"{ours}/context/kernel": context if len(context) else 0 * moves[:1],
            f"{ours}/context/bias": 0 * moves[0] if normed[ours] else stored[f"{cell}bias"],
            f"{ours}/loop/cell/kernel": stored[f"{cell}W_hh"],
        }
        for kind, term in {"gain": "ln_gamma", "bias": "ln_beta"}.items() if normed[ours] else ():
            both = np.r_[stored[f"{cell}ln_all/{term}"], stored[f"{cell}ln_c/{term}"]]
            weights[f"{ours}/loop/cell/{kind}"] = both.reshape(5, -1)
    for kind, term in {"kernel": "super_linear_w", "bias": "super_linear_b"}.items():
        # Magenta's σ head is a log variance, and its layer-norm state is [h, c] for our [c, h].
        moments = [stored[f"ENC_RNN_mu/{term}"], stored[f"ENC_RNN_sigma/{term}"] / 2]
        first = stored[f"linear/{term}"]
        weights[f"moments/{kind}"] = np.concatenate(moments, axis=-1)
        weights[f"first/{kind}"] = np.roll(first, normed["decoder_lstm"] * first.shape[-1] // 2, -1)

    architecture = {
        **PRESETS["paper"].architecture,
        "gist": len(weights["first/kernel"]),
        "encoder_width": len(weights["forward/loop/cell/kernel"]),
        "decoder_width": len(weights["out/kernel"]),
        "mixtures": len(weights["out/bias"]) // 6,
        "encoder_norm": normed["forward"],
        "decoder_norm": normed["decoder_lstm"],
    }
    return architecture, weights


def _beta(folder: Path, stored: Arrays, latents: int) -> float:
    """From the KL weight that training had reached. Without a length, Magenta's default of 250."""
    length = 250
    if (settings := folder / "model_config.json").is_file():
        with files.reading(str(settings)):
            # Magenta 2.1 writes only the names there.
            fields = json.loads(settings.read_bytes())
            length = fields.get("max_seq_len", length) if isinstance(fields, dict) else length
    return float(f"{stored.get('Variable_1', 0.5) * length / latents:.3g}")
