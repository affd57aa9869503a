"""The pen's path as the networks read it, from a drawing's points or from sampled moves."""

from typing import NamedTuple

from keras import ops

from zoo.memory.channel import Tensor
from zoo.sketch.mixture import DOWN, END, UP


class Pen(NamedTuple):
    """The pen after a move: its offset, one-hot state, place, and the start of its stroke."""

    offset: Tensor
    state: Tensor
    place: Tensor
    start: Tensor

    @classmethod
    def along(cls, places: Tensor, lifts: Tensor, length: Tensor) -> "Pen":
        """A drawing's pen at each step, (rows, steps + 2, ...): at rest, then each point, then END.

        `places` is (rows, steps, 2), and `lifts` (rows, steps) is 1 at each stroke's last point.
        """
        edges = [(0, 0), (1, 1)]
        lifts = ops.pad(lifts, edges)
        steps = ops.cumsum(ops.ones_like(lifts, "int32"), axis=1) - 1
        inside = steps <= length[:, None]
        state = ops.where(inside, ops.where(lifts > 0, UP, DOWN), END)
        places = ops.where(inside[..., None], ops.pad(places, [*edges, (0, 0)]), 0.0)
        offset = ops.where(inside[..., None], places - _delayed(places), 0.0)
        opens = _delayed(ops.where((steps == 0) | (state == UP), 1.0, 0.0)[..., None])
        stroke = ops.cumsum(opens[..., 0], axis=1)
        same = ops.cast(stroke[:, :, None] == stroke[:, None], "float32")
        return cls(offset, ops.one_hot(state, 3), places, ops.matmul(same, places * opens))

    @classmethod
    def at_rest(cls, rows: Tensor) -> "Pen":
        """Before the first move, (rows, ...)."""
        zeros = ops.zeros((rows, 2))
        return cls(zeros, ops.one_hot(ops.full((rows,), DOWN, "int32"), 3), zeros, zeros)

    def moved(self, offset: Tensor, state: Tensor, first: Tensor) -> "Pen":
        """After one more move."""
        place = self.place + offset
        opens = first | (self.state[:, UP : UP + 1] > 0)
        return Pen(offset, ops.one_hot(state, 3), place, ops.where(opens, place, self.start))

    def steps(self, which: slice) -> "Pen":
        return Pen(*(field[:, which] for field in self))

    def features(self, placed: bool) -> Tensor:
        """Magenta's stroke-5 and, if `placed`, the pen's place and the way to close a loop."""
        more = [self.place, self.start - self.place] if placed else []
        return ops.concatenate([self.offset, self.state, *more], axis=-1)


def _delayed(x: Tensor) -> Tensor:
    return ops.pad(x[:, :-1], [(0, 0), (1, 0), (0, 0)])
