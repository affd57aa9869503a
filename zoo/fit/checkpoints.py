"""Keeping the last good epoch: in memory against NaN, and on disk against a killed run."""

import logging
import math
import zipfile
from pathlib import Path
from typing import Any

import keras
import numpy as np

from zoo.errors import ZooError
from zoo.inputs import outputs

logger = logging.getLogger("zoo")


class LastGoodEpoch(keras.callbacks.Callback):
    """Stops at the first loss that is not finite, and goes back to the last finished epoch.

    With a `path`, each finished epoch is also saved there with the optimiser's state. `run`
    identifies the data and settings, so that another run's checkpoint is never resumed.
    """

    def __init__(self, path: Path | None, run: str) -> None:
        super().__init__()
        self.path, self.run = path, run
        self.epochs = 0
        self.logs: dict[str, float] = {}
        self.diverged = False
        self._values: list[np.ndarray] = []

    def resume(self, model: keras.Model) -> None:
        """Load the checkpoint into a built, compiled model, if there is one."""
        if self.path is None or not self.path.exists():
            return
        try:
            with np.load(self.path, allow_pickle=False) as saved:
                run, self.epochs = str(saved["run"]), int(saved["epochs"])
                self.logs = dict(zip(saved["names"].tolist(), saved["logs"].tolist(), strict=True))
                self._values = [saved[name] for name in saved if name.startswith("arr_")]
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise ZooError(
                f"{self.path} is not a training checkpoint. Move or delete it."
            ) from error
        if run != self.run:
            raise ZooError(
                f"The checkpoint {self.path} is from a run with other data or settings. "
                "Repeat that run to resume it, or delete the file to start again."
            )
        self._restore(model)
        logger.info("Resuming after epoch %d.", self.epochs)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        if not math.isfinite(logs["loss"]):
            self.diverged = self.model.stop_training = True

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        values = [keras.ops.convert_to_numpy(variable) for variable in _state(self.model)]
        if self.diverged or not all(np.isfinite(x).all() for x in [*values, *logs.values()]):
            self.diverged = self.model.stop_training = True
            return
        self.epochs, self._values = epoch + 1, values
        self.logs = {name: float(value) for name, value in logs.items()}
        if self.path is not None:
            names, numbers = list(self.logs), list(self.logs.values())
            with outputs.writing(self.path, overwrite=True) as draft, draft.open("wb") as file:
                np.savez(file, *values, run=self.run, epochs=self.epochs, names=names, logs=numbers)

    def on_train_end(self, logs: Any = None) -> None:
        if not self.diverged:
            return
        problem = f"The loss stopped being finite in epoch {self.epochs + 1}"
        if not self.epochs:
            raise ZooError(f"{problem}, so there are no good weights. Lower the learning rate.")
        self._restore(self.model)
        logger.warning("%s. Keeping the weights from epoch %d.", problem, self.epochs)

    def _restore(self, model: keras.Model) -> None:
        for variable, value in zip(_state(model), self._values, strict=True):
            variable.assign(value)


def _state(model: keras.Model) -> list[keras.Variable]:
    # The seed generators count as non-trainable variables, so a resumed run draws the same noise.
    return [*model.trainable_variables, *model.non_trainable_variables, *model.optimizer.variables]
