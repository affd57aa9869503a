"""The sketch model."""

import functools
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from zoo import checks, rows, seeds
from zoo.betas import rounded
from zoo.errors import ZooError
from zoo.model import Model
from zoo.options import Option
from zoo.results import Recalls
from zoo.runtime import Arrays
from zoo.sketch import formats, labels, stimuli
from zoo.sketch.drawings import GRID, MAX_TEMPERATURE, Drawing
from zoo.sketch.labels import PAIRS
from zoo.sketch.presets import sees_ink
from zoo.sketch.results import Panels, SketchRecall

MAX_ROWS = 50


class SketchModel(Model):
    """Redraws a drawing, told the label `context` or none. `temperature` is the pen's noise."""

    options = {
        "context": Option(
            None,
            lambda name, label: labels.plain(label),
            unset="",
            cue=True,
            fits=lambda label, config: labels.known(label, labels.of(config)),
        ),
        "temperature": Option(0.4, functools.partial(checks.number, low=0, high=MAX_TEMPERATURE)),
    }
    chunk = 512
    imagined = {"frame": (GRID / 2, GRID / 2, GRID / 4)}

    @property
    def probe_chunk(self) -> int:
        """Ink is pictured once for all the probes in a run. Strokes are decoded again for each."""
        return 512 if sees_ink(self.config.architecture) else 16

    @property
    def labels(self) -> list[str]:
        """What `context` may be."""
        return labels.of(self.config)

    def fading(
        self,
        stimulus: Any,
        betas: Iterable[float] | None = None,
        *,
        seed: int | None = None,
        **options: Any,
    ) -> Panels:
        """A strip of one trace as it ages, by default at six values of β across the range."""
        if betas is None:
            betas = rounded(np.geomspace(*self.beta_range, 6), self.beta_range, 2).tolist()
        seed = int(seeds.one(seed)[0])
        row = [step[0] for step in self.recall_over_time([stimulus], betas, seed=seed, **options)]
        titles = [f"β {recall.beta:g}\n{recall.bits:.0f} bits" for recall in row]
        told = "context {context}, temperature {temperature}".format(**row[0].settings)
        return Panels([row], titles, 0, [f"{self.name}, seed {seed}, {told}"])

    def compare(
        self,
        stimuli: Iterable[Any],
        contexts: Sequence[str | None] = PAIRS[0],
        *,
        seed: int | None = None,
        **settings: Any,
    ) -> Panels:
        """Each drawing between its recalls under two labels: the paper's Fig 3A.

        Both have one subject's noise, so only the label differs. `settings` are those of `recall`.
        """
        stimuli, seed = rows.listed(stimuli), int(seeds.one(seed)[0])
        checks.whole("The number of drawings", len(stimuli), 1, MAX_ROWS)
        if not checks.is_flat(contexts) or len(contexts) != 2 or "context" in settings:
            raise ZooError(f"contexts must be a pair of labels, such as {PAIRS[0]}.")
        columns = [self.recall_many(stimuli, context=c, seed=seed, **settings) for c in contexts]
        first = columns[0][0]
        told = [column[0].settings["context"] for column in columns]
        titles = [f'told "{label}"' if label else "told nothing" for label in told]
        ceiling = first.settings["bits_ceiling"]
        rate = f"at most {ceiling:g} bits" if ceiling else f"β {first.beta:g}"
        footer = f"{self.name}, {rate}, seed {seed}, temperature {first.settings['temperature']}"
        return Panels(list(zip(*columns, strict=True)), titles, 1, [footer])

    def imagine(
        self, count: int = 1, *, beta: float | None = None, seed: int | None = None, **options: Any
    ) -> Recalls:
        """Draw from the prior. At a small β the trace is a copy, so the prior is a scribble."""
        if beta is None:
            beta = max(self._defaults.rate[0] or 0, self.beta_range[1] / 3, self.beta_range[0])
        return super().imagine(count, beta=beta, seed=seed, **options)

    @classmethod
    def read_arguments(cls, arguments: Sequence[str], split: str | None = None) -> list[Any]:
        """Each argument is a file, or a drawing in JSON."""
        found: list[Drawing] = []
        for argument in arguments:
            if argument.lstrip().startswith(("[", "{")) and not os.path.exists(argument):
                found.append(stimuli.drawing(stimuli.parse_json(argument)))
            else:
                found += formats.read_drawings(argument, split)
        return found

    read_probes = read_arguments

    def _plain(self, stimulus: Any) -> Drawing:
        named = isinstance(stimulus, str | os.PathLike)
        return formats.read_one(stimulus) if named else stimuli.drawing(stimulus)

    def _inputs(self, shown: list[Any]) -> Arrays:
        ink = sees_ink(self.config.architecture)
        points = rows.each(lambda drawing: drawing.inked if ink else drawing.prepared, shown)
        return {"points": np.fromiter(points, object), "length": np.fromiter(map(len, points), int)}

    def _call(self, signature: str, rows: Arrays) -> Arrays:
        if signature in ("serving_default", "encode", "recognize", "likelihoods"):
            ragged = rows["points"]
            padded = np.zeros((ragged.size, max(map(len, ragged.flat), default=1), 3))
            for row, points in zip(padded, ragged.flat, strict=True):
                row[: len(points)] = points
            rows = rows | {"points": padded.reshape(*ragged.shape, *padded.shape[1:])}
        outputs = self._program(signature, rows)
        if "recalled" in outputs:
            trimmed = (Drawing(points[points[:, 2] >= 0]) for points in outputs["recalled"])
            outputs["recalled"] = np.fromiter(
                zip(trimmed, outputs["finished"], strict=True), object
            )
        return outputs

    def _result(self, recalled: tuple[Drawing, bool], **fields: Any) -> SketchRecall:
        return SketchRecall(answer=recalled[0], finished=bool(recalled[1]), **fields)


MODEL = SketchModel
