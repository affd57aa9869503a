"""A classifier of drawings by label. It sees pictures, and shares nothing with a memory model."""

from collections.abc import Sequence

import keras
import numpy as np

from zoo.sketch.drawings import Drawing
from zoo.sketch.judge import features

BLOCK, EPOCHS, BATCH = 2000, 12, 512


class LabelJudge:
    """A network with one hidden layer, on a raster's edge directions."""

    def __init__(self, drawings: Sequence[Drawing]) -> None:
        names, labels = np.unique([str(drawing.label) for drawing in drawings], return_inverse=True)
        self.labels, seen = names.tolist(), _features(drawings)
        keras.utils.set_random_seed(0)
        self.mean, self.spread = seen.mean(axis=0), seen.std(axis=0)
        hidden = [keras.layers.Dense(1024, "relu"), keras.layers.Dropout(0.5)]
        self.network = keras.Sequential([*hidden, keras.layers.Dense(len(names))])
        rate = keras.optimizers.schedules.CosineDecay(2e-3, EPOCHS * len(seen) // BATCH)
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        self.network.compile(keras.optimizers.AdamW(rate, weight_decay=0.05), loss)
        self.network.fit((seen - self.mean) / self.spread, labels, BATCH, EPOCHS, verbose=0)

    def logits(self, drawings: Sequence[Drawing]) -> np.ndarray:
        """(drawings, labels)."""
        return np.asarray(self.network((_features(drawings) - self.mean) / self.spread))

    def in_top_five(self, drawings: Sequence[Drawing], labels: Sequence[str]) -> np.ndarray:
        best = np.argsort(-self.logits(drawings), axis=1)[:, :5]
        return np.asarray((np.array(self.labels)[best] == np.array(labels)[:, None]).any(axis=1))


def _features(drawings: Sequence[Drawing]) -> np.ndarray:
    return np.vstack([features(drawings[at : at + BLOCK]) for at in range(0, len(drawings), BLOCK)])
