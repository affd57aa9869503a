"""A folder for TF Serving: models/NAME/VERSION, the server's settings, and a Compose file."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import zoo
from zoo import domains
from zoo.inputs import files, outputs
from zoo.recall import runtime
from zoo.recall.runtime import import_tensorflow
from zoo.store import folder
from zoo.store.config import check_name

tf = import_tensorflow()
try:
    from tensorflow_serving.apis import prediction_log_pb2
    from tensorflow_serving.config import model_server_config_pb2
except ImportError as error:
    raise zoo.ZooError('This needs TF Serving\'s messages: pip install ".[serving]"') from error

# Where compose.yaml mounts the folder.
MOUNT = "/serving"


def add(output: Path, models: Sequence[tuple[str, zoo.Model]]) -> Iterator[Path]:
    """Add each model as the next version under its name. Nothing that is there is replaced."""
    names = [check_name(name) for name, _ in models]
    if len(set(names)) < len(names):
        raise zoo.ZooError("Two of these models have one name. Give them as NAME=MODEL.")
    for name, model in models:
        base = output / "models" / name
        # The server takes any numbered folder at once, so it gets its number last.
        with outputs.drafting(base / "next") as draft:
            versions = [int(path.name) for path in base.iterdir() if path.name.isdecimal()]
            version = base / str(max(versions, default=0) + 1)
            folder.copy_program(model.path, draft, model.config)
            (extra := draft / folder.PROGRAM / "assets.extra").mkdir()
            with tf.io.TFRecordWriter(str(extra / "tf_serving_warmup_requests")) as writer:
                for log in _warm_up(name, model):
                    writer.write(log.SerializeToString())
            (draft / folder.PROGRAM).rename(version)
        _list_model(output / "models.config", name)
        yield version
    for name in ("batching.config", "compose.yaml"):
        if not (output / name).exists():
            shutil.copyfile(Path(__file__).with_name(name), output / name)


def _list_model(path: Path, name: str) -> None:
    from google.protobuf import text_format

    settings = model_server_config_pb2.ModelServerConfig()
    if path.exists():
        with files.reading(str(path)):
            text_format.Parse(path.read_text(encoding="utf-8"), settings)
    if all(model.name != name for model in settings.model_config_list.config):
        entry = settings.model_config_list.config.add(
            name=name, base_path=f"{MOUNT}/models/{name}", model_platform="tensorflow"
        )
        # A connection keeps to its version, so the one before stays loaded.
        entry.model_version_policy.latest.num_versions = 2
        with outputs.writing(path, overwrite=True) as draft:
            draft.write_text(text_format.MessageToString(settings), encoding="utf-8")


def _warm_up(name: str, model: zoo.Model) -> list[Any]:
    """A request for each signature: the very ones that the Python calls make."""
    program, logs = runtime.Program(model.path / folder.PROGRAM), {}

    def note(signature: str, inputs: Mapping[str, np.ndarray]) -> None:
        log = logs[signature] = prediction_log_pb2.PredictionLog()
        request = log.predict_log.request
        request.model_spec.name, request.model_spec.signature_name = name, signature
        for key, spec in program.signatures[signature].inputs.items():
            values = np.asarray(inputs[key], tf.as_dtype(spec.dtype).as_numpy_dtype)
            request.inputs[key].CopyFrom(tf.make_tensor_proto(values, spec.dtype))

    recorded = type(model)(runtime.Watched(program, note), model.config)
    [stimulus] = model.plain([domains.get(model.config.domain).example(model.config)])
    recorded.recall(stimulus, seed=0)
    recorded.recognize(recorded.encode(stimulus, seed=0), [stimulus])
    list(recorded.recognize_over_time(stimulus, [stimulus], [model.config.beta], [0]))
    if model.config.schedule:
        recorded.recall_over_time([stimulus], model.beta_range, seed=0)
    return list(logs.values())
