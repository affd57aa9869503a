"""The sketch model."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.memory import rows, seeds
from zoo.memory.betas import rounded
from zoo.memory.results import Recalls
from zoo.recall.model import Model
from zoo.sketch import labels
from zoo.sketch.labels import PAIRS
from zoo.sketch.results import Panels

MAX_ROWS = 50


class SketchModel(Model):
    """Redraws a drawing, told the label `context` or none. `temperature` is the pen's noise."""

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
