"""Results for drawings: one recall, and a grid of them beside what was shown."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from zoo.memory.display import Display
from zoo.memory.results import Recall
from zoo.sketch import scoring, stimuli
from zoo.sketch.drawings import MAX_POINTS, Drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.text import Text

    from zoo.memory.strips import Tile


@dataclass(frozen=True, repr=False)
class SketchRecall(Recall):
    """`finished` is False if the model was still drawing when it reached the limit of points."""

    finished: bool

    @property
    def stimulus(self) -> list[np.ndarray] | None:
        return None if self.shown is None else list(self.shown)

    @property
    def recalled(self) -> list[np.ndarray]:
        return list(self.answer)

    @property
    def score(self) -> scoring.Score | None:
        return None if self.shown is None else scoring.score(self.shown, self.answer)

    @property
    def footer(self) -> list[str]:
        return super().footer + [f"Stopped at {MAX_POINTS} points."] * (not self.finished)

    def to_dict(self) -> dict[str, Any]:
        drawings = {
            "stimulus": self.shown and self.shown.tolist(),
            "recalled": self.answer.tolist(),
        }
        return super().to_dict() | drawings | {"finished": self.finished}

    def to_record(self) -> dict[str, Any]:
        """The recall in Quick, Draw!'s schema, under the stimulus's `word` and `key_id`."""
        named = self.shown or self.answer
        fields = {k: v for k, v in self.to_dict().items() if k not in ("stimulus", "recalled")}
        return fields | dataclasses.replace(named, points=self.answer.points).to_record()

    def passed_on(self) -> Drawing:
        """At the stimulus's place and size, so that a chain neither drifts nor shrinks."""
        from zoo.sketch.measures import in_frame_of

        drawn = stimuli.checked(self.answer.points)
        if self.shown is None:
            return drawn
        return Drawing(in_frame_of(self.shown, drawn).points, self.shown.label, self.shown.id)

    def tile(self) -> "Tile":
        from zoo.sketch import drawing

        return drawing.tile(self.answer, self.answer is self.shown)

    def figure(self) -> "Figure":
        return self._panels().figure()

    def __rich__(self) -> "Text":
        return self._panels().__rich__()

    def _panels(self) -> "Panels":
        return Panels([[self]], ["recalled"], 0, self.footer)


@dataclass(frozen=True, repr=False)
class Panels(Display):
    """`recalls` has a row for each stimulus, and a column for each of the `titles`."""

    recalls: Sequence[Sequence[Recall]]
    titles: Sequence[str]
    shown_at: int
    footer: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        return {"recalls": [[recall.to_dict() for recall in row] for row in self.recalls]}

    def figure(self) -> "Figure":
        from zoo.sketch import drawing

        return drawing.figure(*self._grid(), self.footer)

    def __rich__(self) -> "Text":
        from zoo.sketch import drawing

        return drawing.text(*self._grid(), self.footer)

    def _grid(self) -> tuple[list[list[Any]], list[str]]:
        from zoo.sketch.drawing import SHOWN

        grid, titles = [[recall.answer for recall in row] for row in self.recalls], [*self.titles]
        if self.recalls[0][0].shown is not None:
            titles.insert(self.shown_at, SHOWN)
            for cells, row in zip(grid, self.recalls, strict=True):
                cells.insert(self.shown_at, row[0].shown)
        return grid, titles
