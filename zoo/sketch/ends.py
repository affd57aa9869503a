"""From drawings to the SavedModel's padded points, and back."""

import os
from typing import Any

import numpy as np

from zoo.memory.rows import Arrays, each
from zoo.recall.ends import Ends
from zoo.recall.runtime import Signatures
from zoo.sketch import formats, stimuli
from zoo.sketch.drawings import GRID, Drawing
from zoo.sketch.results import SketchRecall
from zoo.store.config import Config


class SketchEnds(Ends):
    chunk = 512
    imagined = {"frame": (GRID / 2, GRID / 2, GRID / 4)}

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.ink = config.network == "ink"
        # Ink is pictured once for all the probes in a run. Strokes are decoded again for each.
        self.probe_chunk = 512 if self.ink else 16

    def plain(self, stimulus: Any) -> Drawing:
        named = isinstance(stimulus, str | os.PathLike)
        return formats.read_one(stimulus) if named else stimuli.drawing(stimulus)

    def inputs(self, shown: list[Any]) -> Arrays:
        points = each(lambda drawing: drawing.inked if self.ink else drawing.prepared, shown)
        return {"points": np.fromiter(points, object), "length": np.fromiter(map(len, points), int)}

    def call(self, program: Signatures, signature: str, rows: Arrays) -> Arrays:
        if signature in ("serving_default", "encode", "recognize", "likelihoods"):
            ragged = rows["points"]
            padded = np.zeros((ragged.size, max(map(len, ragged.flat), default=1), 3))
            for row, points in zip(padded, ragged.flat, strict=True):
                row[: len(points)] = points
            rows = rows | {"points": padded.reshape(*ragged.shape, *padded.shape[1:])}
        outputs = program(signature, rows)
        if "recalled" in outputs:
            trimmed = (Drawing(points[points[:, 2] >= 0]) for points in outputs["recalled"])
            outputs["recalled"] = np.fromiter(
                zip(trimmed, outputs["finished"], strict=True), object
            )
        return outputs

    def result(self, recalled: tuple[Drawing, bool], **fields: Any) -> SketchRecall:
        return SketchRecall(answer=recalled[0], finished=bool(recalled[1]), **fields)
