"""The distribution of the pen's next move: a mixture of bivariate Gaussians, and a pen state."""

from typing import NamedTuple

from keras import ops

from zoo.memory.channel import Tensor
from zoo.vae.probability import tfd

# What the pen does after a point. END comes after the last point, and has no offset.
DOWN, UP, END = range(3)
# Bounds that keep the density and its gradient finite.
LOG_SCALE_BOUNDS = (-10.0, 6.0)
MAX_CORRELATION = 1 - 1e-5


class Mixture(NamedTuple):
    """Float32 parameters, each (..., components). `pen` is (..., 3, components or 1)."""

    logits: Tensor
    mean_x: Tensor
    mean_y: Tensor
    scale_x: Tensor
    scale_y: Tensor
    correlation: Tensor
    pen: Tensor

    @classmethod
    def of(cls, outputs: list[Tensor], pen: Tensor, least_scale: float = 0.0) -> "Mixture":
        """From a layer's unbounded outputs, in the order of the fields."""
        logits, mean_x, mean_y, log_x, log_y, tilt = outputs
        x, y = (ops.exp(ops.clip(log, *LOG_SCALE_BOUNDS)) + least_scale for log in (log_x, log_y))
        return cls(logits, mean_x, mean_y, x, y, ops.tanh(tilt) * MAX_CORRELATION, pen)

    def log_prob(self, offset: Tensor, pen: Tensor) -> Tensor:
        """Of an offset (..., 2) and a one-hot pen state (..., 3)."""
        x, y = offset[..., :1], offset[..., 1:]
        # Two normals, x and then y given x, are much faster than a batch of 2 × 2 solves.
        density = tfd.Normal(self.mean_x, self.scale_x).log_prob(x)
        density += tfd.Normal(*self._y_given(x)).log_prob(y)
        joint = density * (1 - pen[..., END:]) + ops.sum(self._log_pen() * pen[..., None], axis=-2)
        return ops.logsumexp(ops.log_softmax(self.logits) + joint, axis=-1)

    def sample(
        self, gumbel: Tensor, normal: Tensor, temperature: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """If the drawing goes on: an offset (rows, 2), DOWN or UP, and the log chance that it does.

        `gumbel` is (rows, components + 2), and `normal` is (rows, 2). As in Magenta, temperature
        (rows, 1) divides the logits and multiplies the standard deviations. Lifts are cooled less,
        or a stroke would seldom end.
        """
        joint = ops.log_softmax(self.logits)[:, None] + self._log_pen()[:, :END]
        pens = ops.logsumexp(joint, axis=2)
        pen = ops.argmax(pens + gumbel[:, :2] * ops.sqrt(temperature), axis=1)
        logits = ops.where(pen[:, None] == DOWN, joint[:, DOWN], joint[:, UP])
        best = ops.argmax(logits + gumbel[:, 2:] * temperature, axis=1)
        x = self.mean_x + self.scale_x * normal[:, :1] * temperature
        mean_y, scale_y = self._y_given(x)
        moves = ops.stack([x, mean_y + scale_y * normal[:, 1:] * temperature], axis=1)
        offset = ops.sum(moves * ops.one_hot(best, self.logits.shape[-1])[:, None], axis=2)
        return offset, pen, ops.logsumexp(pens, axis=1)

    def _log_pen(self) -> Tensor:
        return self.pen - ops.logsumexp(self.pen, axis=-2, keepdims=True)

    def _y_given(self, x: Tensor) -> tuple[Tensor, Tensor]:
        slope = self.correlation * self.scale_y / self.scale_x
        spread = self.scale_y * ops.sqrt(1 - ops.square(self.correlation))
        return self.mean_y + slope * (x - self.mean_x), spread
