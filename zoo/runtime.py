"""Running a SavedModel's signatures on NumPy arrays, with no Keras model and no TFP."""

import contextlib
import functools
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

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


class Program:
    """A SavedModel in a session of its own on the CPU, which is how TF Serving runs it.

    A GPU would round differently, and so give other recalls for the same seed.
    """

    def __init__(self, path: Path) -> None:
        v1 = import_tensorflow().compat.v1
        settings = v1.ConfigProto(device_count={"GPU": 0})
        # Rewriting the graph delays each signature's first call, and speeds up none of the rest.
        settings.graph_options.rewrite_options.disable_meta_optimizer = True
        self._session = v1.Session(graph=v1.Graph(), config=settings)
        loader = v1.saved_model.load.__wrapped__  # Without the notice that recommends eager mode.
        self._signatures = loader(self._session, ["serve"], str(path)).signature_def
        self._path = path
        self._callables: dict[str, tuple[list[str], list[str], Callable[..., Any]]] = {}

    @property
    def latents(self) -> int:
        """The length of a trace."""
        return int(self._signatures["decode"].inputs["z"].tensor_shape.dim[1].size)

    def __call__(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays:
        """Run a signature on the inputs that it names. Strings come back as bytes."""
        if signature not in self._callables:
            spec = self._signatures[signature]
            feeds, fetches = list(spec.inputs), list(spec.outputs)
            call = self._session.make_callable(
                [spec.outputs[name].name for name in fetches],
                [spec.inputs[name].name for name in feeds],
            )
            self._callables[signature] = feeds, fetches, call
        feeds, fetches, call = self._callables[signature]
        return dict(zip(fetches, call(*(inputs[name] for name in feeds)), strict=True))

    def weight(self, name: str) -> np.ndarray:
        """One of the stored weights, by its name in `BetaVAE.named_weights`."""
        key = f"weights/{name.replace('/', '.S')}/.ATTRIBUTES/VARIABLE_VALUE"
        return import_tensorflow().train.load_variable(str(self._path / "variables/variables"), key)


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
