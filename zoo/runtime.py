"""Running a SavedModel's signatures on NumPy arrays, with no Keras model and no TFP."""

import contextlib
import functools
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np

from zoo import vetting
from zoo.errors import ZooError

Arrays: TypeAlias = dict[str, np.ndarray]


@functools.cache
def import_tensorflow() -> Any:
    """Import TensorFlow without its banners, unless TF_CPP_MIN_LOG_LEVEL asks for its logs."""
    if "tensorflow" in sys.modules or "TF_CPP_MIN_LOG_LEVEL" in os.environ:
        import tensorflow
    else:
        os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
        with _quiet_stderr():
            import tensorflow
    return tensorflow


class Signatures(Protocol):
    """A model's signatures, here or on a server."""

    @property
    def latents(self) -> int: ...

    def __call__(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays: ...


class Program:
    """A SavedModel in a session of its own on the CPU, which is how TF Serving runs it.

    A GPU would round differently, and so give other recalls for the same seed.
    """

    def __init__(self, path: Path) -> None:
        v1 = import_tensorflow().compat.v1
        settings = v1.ConfigProto(device_count={"GPU": 0})
        # Rewriting the graph delays each signature's first call, and speeds up none of the rest.
        settings.graph_options.rewrite_options.disable_meta_optimizer = True
        meta, graph = vetting.read(path), v1.Graph()
        self._session, self.signatures = (
            v1.Session(graph=graph, config=settings),
            meta.signature_def,
        )
        variables = {meta.saver_def.filename_tensor_name: str(path / "variables" / "variables")}
        try:
            with graph.as_default():
                v1.import_graph_def(meta.graph_def, name="")
            self._session.run(meta.saver_def.restore_op_name, variables)
        except (v1.errors.OpError, ValueError) as error:
            raise ZooError(f"TensorFlow cannot load {path}: {str(error).strip():.300}") from error
        self._callables: dict[str, tuple[list[str], list[str], Callable[..., Any]]] = {}

    @property
    def latents(self) -> int:
        """The length of a trace."""
        return int(self.signatures["decode"].inputs["z"].tensor_shape.dim[1].size)

    def __call__(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays:
        """Run a signature on the inputs that it names. Strings come back as bytes."""
        if signature not in self._callables:
            spec = self.signatures[signature]
            feeds, fetches = list(spec.inputs), list(spec.outputs)
            call = self._session.make_callable(
                [spec.outputs[name].name for name in fetches],
                [spec.inputs[name].name for name in feeds],
            )
            self._callables[signature] = feeds, fetches, call
        feeds, fetches, call = self._callables[signature]
        return dict(zip(fetches, call(*(inputs[name] for name in feeds)), strict=True))


def weight(path: Path, name: str) -> np.ndarray:
    """One of a SavedModel's weights, by its name in `BetaVAE.named_weights`."""
    key = f"weights/{name.replace('/', '.S')}/.ATTRIBUTES/VARIABLE_VALUE"
    return import_tensorflow().train.load_variable(str(path / "variables/variables"), key)


@contextlib.contextmanager
def _quiet_stderr() -> Iterator[None]:
    """Hold back what C++ writes to stderr: oneDNN's banner ignores the log level."""
    saved = os.dup(2)
    with tempfile.TemporaryFile() as sink:
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
