"""The steps between a model's calls and its signatures, on batches of named columns."""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from zoo import checks, folder
from zoo.betas import Count
from zoo.errors import ZooError
from zoo.options import Defaults
from zoo.results import Recalls
from zoo.rows import each, in_chunks, raise_first, repeated
from zoo.runtime import Arrays
from zoo.trace import Trace

if TYPE_CHECKING:
    from zoo.model import Model

# Traces to a run of `likelihoods`.
TRACES = 256


class Engine:
    """`ends` is the model, whose domain converts stimuli to columns, and columns to results."""

    def __init__(self, ends: "Model", defaults: Defaults) -> None:
        self.ends, self.defaults, self.config = ends, defaults, defaults.config

    def recall(
        self,
        stimuli: list[Any],
        subjects: np.ndarray,
        beta: Any,
        bits: Any,
        options: Mapping[str, Any],
    ) -> Recalls:
        notes = {"delay": str(options["delay"])} if options.get("delay") is not None else {}
        beta, options = self.defaults.delayed(beta, bits, options)
        (beta, bits), settings = (
            self.defaults.choose_rate(beta, bits),
            self.defaults.settings(options),
        )
        shown, rows = self.present(stimuli, subjects, beta, bits, settings)
        return self.answer("serving_default", shown, rows, settings, bits_ceiling=bits, **notes)

    def present(
        self,
        stimuli: list[Any],
        subjects: np.ndarray,
        beta: float | None,
        bits: float | None,
        settings: Mapping[str, Any],
    ) -> tuple[list[Any], Arrays]:
        """The stimuli as plain data, and the inputs that encode them."""
        shown = each(self.ends._plain, stimuli)
        rows = self.ends._inputs(shown) | self.defaults.columns(
            settings, self.defaults.cues, len(shown)
        )
        rows |= {"seed": subjects, "beta": np.full(len(shown), beta or self.config.beta)}
        if bits is not None:
            rows["beta"] = self.checked(lambda part: self._solve(part, bits), rows)["beta"]
        return shown, rows

    def ageing(
        self,
        stimuli: list[Any],
        betas: Iterable[float],
        subjects: np.ndarray,
        settings: Mapping[str, Any],
    ) -> tuple[list[Any], Iterator[tuple[list[float], Arrays]]]:
        """The plain stimuli and, at each β, the earlier ones and the rows of their traces."""
        given = betas if checks.is_flat(betas) else []
        steps = [checks.number("beta", beta, *self.config.beta_range) for beta in given]
        if not steps or steps != sorted(steps):
            raise ZooError(f"betas must be a list of values in rising order, not {betas!r}.")
        shown, fresh = self.present(stimuli, subjects, steps[0], None, settings)

        def aged() -> Iterator[tuple[list[float], Arrays]]:
            rows = fresh | self.run("encode", fresh)
            for step, beta in enumerate(steps):
                if step:
                    later = np.full(len(shown), beta)
                    rows = rows | self.run("forget", rows | {"new_beta": later}) | {"beta": later}
                    rows["bits"] = self.defaults.schedule.bits(rows["mean"], rows["scale"], later)
                yield steps[:step], rows

        return shown, aged()

    def answer(
        self, signature: str, shown: list[Any], rows: Arrays, settings: dict[str, Any], **notes: Any
    ) -> Recalls:
        """Run a signature that decodes. `notes` are for the results' provenance."""
        rows = rows | self.run(
            signature, rows | self.defaults.columns(settings, settings, len(shown))
        )
        recalled, beta, bits, seed = (rows[k] for k in ("recalled", "beta", "bits", "seed"))
        return Recalls(
            range(len(shown)),
            lambda row: self.ends._result(
                recalled[row],
                model=self.config.name,
                weights=self.config.weights,
                shown=shown[row],
                beta=float(beta[row]),
                bits=float(bits[row]),
                seed=int(seed[row]),
                settings=settings | {"bits_ceiling": None} | notes,
            ),
            {"shown": shown, "recalled": recalled, "beta": beta, "bits": bits, "seed": seed},
        )

    def open(
        self, trace: Trace, options: Mapping[str, Any], allowed: Collection[str]
    ) -> tuple[Arrays, dict[str, Any]]:
        """A trace as a batch of one, and the settings to read it with.

        A cue is the call's, or else the one given to `zoo.load`, or else the trace's.
        """
        if not isinstance(trace, Trace):
            raise ZooError(f"Expected a Trace, from encode() or Trace.load(), not {trace!r:.60}.")
        if trace.weights != self.config.weights or trace.schedule != self.defaults.schedule:
            raise ZooError(
                f"This trace is from {trace.model} (weights {trace.weights:.12}), and means "
                f"nothing to {self.config.name} (weights {self.config.weights:.12})."
                + folder.who_takes(trace.weights)
                * (trace.weights != self.config.weights)
            )
        expected = [*self.ends.imagined, *self.defaults.cues]
        if len(trace.z) != self.ends._program.latents:
            raise ZooError(f"This trace is damaged: its z has {len(trace.z)} numbers.")
        if trace.given.keys() != set(expected) or not all(
            _is_like(trace.given[name], example) for name, example in self.ends.imagined.items()
        ):
            raise ZooError(f"This trace is damaged: it should give {expected}, not {trace.given}.")
        kept = {
            name: trace.given[name]
            for name in self.defaults.cues
            if self.defaults.values[name] is None
        }
        settings = self.defaults.settings({**kept, **options}, allowed)
        row = repeated({"z": trace.z, "beta": trace.beta, **trace.given}, 1)
        return row | self.defaults.columns(settings, self.defaults.cues, 1), settings

    def evidence(self, traces: Arrays, probes: Arrays) -> np.ndarray:
        """(traces, probes), for traces of one stimulus at one β. The prior is decoded only once."""
        row = {k: traces[k][:1] for k in ("z", "beta", *self.ends.imagined, *self.defaults.cues)}
        parts = []
        for z in np.split(traces["z"], range(TRACES, len(traces["z"]), TRACES)):
            outputs = self.probed("likelihoods", row | {"traces": z[None]}, probes)
            parts.append(outputs["nats"][:, : len(z)].T)
        nats = np.vstack(parts)
        return nats - nats[0] + self.probed("recognize", row, probes)["evidence"]

    def probed(self, signature: str, row: Arrays, probes: Arrays) -> Arrays:
        """Run one row against many probes. Its output is NaN for a probe that is unknown."""

        def run(part: Arrays) -> Arrays:
            outputs = self.ends._call(signature, row | {k: v[None] for k, v in part.items()})
            # A server pads the probes to the most in its batch.
            count = len(next(iter(part.values())))
            return {name: value[0, :count] for name, value in outputs.items()}

        outputs = in_chunks(run, probes, self.ends.probe_chunk)
        unknown = self.ends._unknown(errors := outputs.pop("error"))
        raise_first(np.where(unknown, b"", errors))
        return {name: np.where(unknown, np.nan, x.T.astype(float)).T for name, x in outputs.items()}

    def run(self, signature: str, rows: Arrays) -> Arrays:
        return self.checked(lambda part: self.ends._call(signature, part), rows)

    def _solve(self, rows: Arrays, bits: float) -> Arrays:
        fresh = self.ends._call("encode", rows)
        mean, scale, error = fresh["mean"], fresh["scale"], fresh["error"]
        sound = error == b""
        beta, schedule = np.zeros(len(error)), self.defaults.schedule

        def count(rows: Any) -> Count:
            return functools.partial(schedule.bits, mean[rows], scale[rows])

        beta[sound] = schedule.solve(count(sound), sound.sum(), bits)
        for row in np.flatnonzero(np.isnan(beta))[:1]:
            error[row] = schedule.unreachable(count([row]), bits).encode()
        return {"beta": beta, "error": error}

    def checked(self, run: Callable[[Arrays], Arrays], rows: Arrays) -> Arrays:
        outputs = in_chunks(run, rows, self.ends.chunk)
        raise_first(outputs.pop("error"))
        return outputs


def _is_like(value: Any, example: Any) -> bool:
    """Whether a stored value fits the signature's input that takes `example`."""
    value, example = np.asarray(value), np.asarray(example)
    if value.shape != example.shape or value.dtype.kind not in {"i", example.dtype.kind}:
        return False
    return bool(example.dtype.kind != "i" or (abs(value) < 2**31).all())
