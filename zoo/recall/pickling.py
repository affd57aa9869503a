"""What a pickle holds in place of a model's weights: where its folder is, and what it must hold."""

import dataclasses
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from zoo.errors import ZooError
from zoo.memory.rows import Arrays
from zoo.recall.runtime import Program, open_folder
from zoo.store import folder
from zoo.store.config import Config, DelayMap

# Models that a worker keeps loaded, since a pool sends the model again with each task.
KEPT = 4


@dataclass(frozen=True)
class Reference:
    """Stands for a folder's SavedModel, and loads it at the first call.

    An error while a pool's worker unpickles its task is lost, and one in the call is reported.
    """

    place: Path
    weights: str
    calibration: DelayMap | None = field(compare=False)

    @classmethod
    def to(cls, path: Path, config: Config) -> "Reference":
        """A shipped model goes by its name, which holds on any machine that has the package."""
        shipped = path.parent == folder.PRETRAINED.resolve()
        return cls(Path(path.name) if shipped else path, config.weights, config.calibration)

    @property
    def path(self) -> Path:
        return (folder.PRETRAINED / self.place).resolve()

    def config(self) -> Config:
        config = Config.read(self.path)
        if config.weights != self.weights:
            raise ZooError(
                f"This model was pickled with the weights {self.weights:.12}, and {self.path} "
                f"now holds {config.weights:.12}."
            )
        return dataclasses.replace(config, calibration=self.calibration)

    @property
    def latents(self) -> int:
        return self._loaded.latents

    def __call__(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays:
        return self._loaded(signature, inputs)

    @functools.cached_property
    def _loaded(self) -> Program:
        return _program(self)


@functools.lru_cache(KEPT)
def _program(reference: Reference) -> Program:
    return open_folder(reference.path, reference.config())
