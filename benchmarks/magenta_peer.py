"""Magenta's own Sketch-RNN, in a process of its own, since it needs TensorFlow 1's behaviour.

Install it with `pip install --no-deps magenta==2.1.4`. The tests and the benchmark call `run`.
"""

import importlib.util
import json
import os
import subprocess
import sys
import time
import types
from pathlib import Path
from typing import Any

import numpy as np

INSTALLED = importlib.util.find_spec("magenta")


def run(
    folder: Path, strokes: np.ndarray, lengths: np.ndarray, steps: int, **hparams: Any
) -> dict[str, np.ndarray]:
    """Train on padded stroke-3 drawings, save a checkpoint in `folder`, and sample from it.

    Returns the times, and the posterior and mixture parameters for the first batch at z = μ.
    """
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / "in.npz", strokes=strokes, lengths=lengths)
    command = [sys.executable, __file__, str(folder), str(steps), json.dumps(hparams)]
    done = subprocess.run(
        command,
        env=os.environ | {"TF_USE_LEGACY_KERAS": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    with np.load(folder / "out.npz") as results:
        return dict(results)


def _main(folder: Path, steps: int, hparams: dict[str, Any]) -> None:
    import tensorflow.compat.v1 as tf

    tf.disable_v2_behavior()
    # Its __init__ imports the rest of Magenta, with packages that do not install today.
    bare = sys.modules["magenta"] = types.ModuleType("magenta")
    bare.__path__ = list((INSTALLED and INSTALLED.submodule_search_locations) or [])
    from magenta.models.sketch_rnn import model, utils

    with np.load(folder / "in.npz") as given:
        strokes = [s[:n] for s, n in zip(given["strokes"], given["lengths"], strict=True)]
    hps = model.get_default_hparams()
    hps.override_from_dict({"max_seq_len": max(map(len, strokes)), **hparams})

    def copy(**changes: Any) -> Any:
        settings = {"is_training": False, "use_recurrent_dropout": False, **changes}
        return model.Model(model.copy_hparams(hps).override_from_dict(settings), reuse=True)

    np.random.seed(0)
    tf.set_random_seed(0)
    learner, reader, sampler = model.Model(hps), copy(), copy(batch_size=1, max_seq_len=1)
    data = utils.DataLoader(
        strokes,
        hps.batch_size,
        hps.max_seq_len,
        1.0,
        hps.random_scale_factor,
        hps.augment_stroke_prob,
    )
    session = tf.Session()
    session.run(tf.global_variables_initializer())

    step_times = []
    for step in range(steps):
        start = time.perf_counter()
        _, batch, lengths = data.random_batch()
        rate = (hps.learning_rate - hps.min_learning_rate) * hps.decay_rate**step
        weight = hps.kl_weight - (hps.kl_weight - hps.kl_weight_start) * hps.kl_decay_rate**step
        feed = {learner.lr: rate + hps.min_learning_rate, learner.kl_weight: weight}
        feed |= {learner.input_data: batch, learner.sequence_lengths: lengths}
        session.run([learner.cost, learner.train_op], feed)
        step_times.append(time.perf_counter() - start)
    session.run(learner.kl_weight.assign(weight))
    tf.train.Saver(tf.global_variables()).save(session, str(folder / "vector"), global_step=steps)

    results: dict[str, Any] = {"step_times": step_times, "sample_times": []}
    if hps.conditional:
        first = strokes[: hps.batch_size]
        feed = {
            reader.input_data: data.pad_batch(first, hps.max_seq_len),
            reader.sequence_lengths: list(map(len, first)),
        }
        results |= session.run({name: getattr(reader, name) for name in ("mean", "sigma")}, feed)
        names = ("pi", "mu1", "mu2", "sigma1", "sigma2", "corr", "pen")
        feed[reader.batch_z] = results["mean"]
        results |= session.run({name: getattr(reader, name) for name in names}, feed)
        for z in results["mean"][:8]:
            start = time.perf_counter()
            model.sample(session, sampler, hps.max_seq_len, temperature=0.4, z=z[None])
            results["sample_times"].append(time.perf_counter() - start)
    np.savez(folder / "out.npz", **results)


def stroke3(network: Any, batch: dict[str, np.ndarray]) -> np.ndarray:
    """A batch's moves exactly as one of our networks reads them."""
    pen = network.pen(batch).steps(slice(1, -1))
    return np.concatenate([pen.offset, pen.state[..., 1:2]], axis=-1)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3]))
