"""A memory trace: what is stored of one stimulus, and how it ages."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from zoo import channel, checks, files, seeds
from zoo.betas import Schedule
from zoo.config import FILE, read_bytes, versioned
from zoo.errors import ZooError

FORMAT = 1


@dataclass(frozen=True)
class Trace:
    """The latent `z` at some β. Only the model whose `weights` hash it holds will decode it.

    `given` is what the decoder is told free. `mean` and `scale` are the fresh trace's, kept only
    to count bits: neither forgetting nor decoding reads them.
    """

    model: str
    weights: str = field(repr=False)
    beta: float
    z: tuple[float, ...] = field(repr=False)
    given: Mapping[str, Any] = field(repr=False)
    mean: tuple[float, ...] = field(repr=False)
    scale: tuple[float, ...] = field(repr=False)
    schedule: Schedule = field(repr=False)

    @property
    def bits(self) -> float:
        """The KL bound on the information that is left about the stimulus."""
        return float(self.schedule.bits(*self._fresh(), np.array([self.beta]))[0])

    def forget(
        self, beta: float | None = None, *, bits: float | None = None, seed: int | None = None
    ) -> "Trace":
        """This trace aged to a larger β, or until it holds at most `bits`."""
        from zoo import noise

        self.schedule.require_forgetting("forget")
        beta, bits = self.schedule.check(beta, bits)
        if bits is not None:
            mean, scale = self._fresh()
            solved = float(self.schedule.solve(mean, scale, bits)[0])
            if np.isnan(solved):
                raise ZooError(self.schedule.unreachable(mean[0], scale[0], bits))
            beta = max(solved, self.beta)
        if beta is None:
            raise ZooError("Say how far to forget, with beta or bits.")
        if beta < self.beta:
            raise ZooError(f"A trace at beta={self.beta:g} cannot go back to beta={beta:g}.")
        betas = np.array([[self.beta], [beta]])
        key = noise.stream(seeds.one(seed), "forget", *betas.astype(np.float32))
        draws = noise.normal(key, len(self.z)).numpy()
        before, after = map(self.schedule.decay, betas)
        z = channel.forget(np, np.array([self.z]), before, after, draws)
        return dataclasses.replace(self, beta=beta, z=tuple(z[0].astype(np.float32).tolist()))

    def to_dict(self) -> dict[str, Any]:
        """The contents of the trace's JSON file."""
        schedule = {"beta_range": self.schedule.beta_range, "schedule": self.schedule.table}
        return {"format": FORMAT, **vars(self), **schedule}

    def save(self, path: files.PathLike) -> None:
        """Write the trace to a .json file."""
        path = Path(path).expanduser()
        checks.choice("A trace file's extension", path.suffix.lower(), [".json"])
        if path.name == FILE:
            raise ZooError(f"{FILE} is a model's file. Give the trace another name.")
        with files.replacing(path) as draft:
            draft.write_text(json.dumps(self.to_dict()) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: files.PathLike) -> "Trace":
        """Read a trace that `save` wrote."""
        fields = versioned(read_bytes(Path(path).expanduser()), str(path), "trace", FORMAT)
        try:
            schedule = Schedule.of(fields.pop("beta_range"), fields.pop("schedule"))
            names = ("z", "mean", "scale")
            vectors = np.array([fields.pop(name) for name in names], float)
            fields.update(zip(names, map(tuple, vectors.tolist()), strict=True))
            fields["given"], fields["weights"] = dict(fields["given"]), str(fields["weights"])
            trace = cls(**fields, schedule=schedule)
            checks.number("beta", trace.beta, *schedule.beta_range)
            if not (np.isfinite(vectors).all() and (vectors[2] > 0).all() and trace.bits >= 0):
                raise ValueError("its numbers are out of range")
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise ZooError(f"{path} is not a whole trace: {error}") from error
        return trace

    def __repr__(self) -> str:
        return f"Trace(model={self.model!r}, beta={self.beta:g}, bits={self.bits:.1f})"

    def _fresh(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array([self.mean]), np.array([self.scale])
