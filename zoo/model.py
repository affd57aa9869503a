"""A loaded model. Every answer comes from its SavedModel; a domain's subclass converts the ends."""

import copy
import dataclasses
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from zoo import checks, delays, files, folder, hub, seeds
from zoo.betas import Schedule
from zoo.config import Config
from zoo.errors import ZooError
from zoo.options import Option
from zoo.results import Recall, Recalls
from zoo.rows import each, in_chunks, listed, raise_first, repeated
from zoo.runtime import Arrays, Program, Signatures, import_tensorflow
from zoo.trace import Trace

if TYPE_CHECKING:
    from pandas import DataFrame

# Traces to a run of `likelihoods`.
TRACES = 256


class Model:
    """A model of memory for one domain. Get one from `zoo.load` or `zoo.train`.

    `beta` or `bits` and the domain's options can be given to each call, or to `zoo.load` as
    defaults, and so can a calibrated model's `delay`. Without a `seed`, each call is a new subject.
    """

    options: ClassVar[Mapping[str, Option]]
    # Rows to a run of the SavedModel, which bounds the memory that a large batch takes.
    chunk: ClassVar[int]
    # Probes to a run of `recognize`. Each run decodes the prior's draws again.
    probe_chunk: ClassVar[int] = 1024
    # What the decoder is told when there is no stimulus to tell it about.
    imagined: ClassVar[Mapping[str, Any]] = {}

    def __init__(
        self,
        source: Path | Signatures,
        config: Config,
        beta: float | None = None,
        bits: float | None = None,
        **options: Any,
    ) -> None:
        self.config = config
        self._schedule = Schedule.of(config.beta_range, config.schedule)
        self._rate: tuple[float | None, float | None] = (config.beta, None)
        beta, options = self._delayed(beta, bits, options)
        self._rate = self._choose_rate(beta, bits)
        self._cues = [name for name, option in self.options.items() if option.cue]
        self._defaults = {name: option.default for name, option in self.options.items()}
        self._defaults = self._settings(options)
        self._path: Path | None = None
        self._owner: Model | None = None
        if isinstance(source, Path):
            self._path = source.resolve()
            folder.verify(source, config)
            source = Program(self._path / folder.PROGRAM)
        self._program = source

    @property
    def path(self) -> Path:
        """The model's folder."""
        if self._path is None:
            raise ZooError(f"{self.name} is on a server, and this needs its files. Use zoo.load.")
        return self._path

    @property
    def name(self) -> str:
        return self.config.name

    @property
    def beta(self) -> float:
        """The β of a call that gives none."""
        if self._rate[0] is None:
            raise ZooError(
                "This model was loaded with bits=, so each stimulus has its own β. Give beta."
            )
        return self._rate[0]

    @property
    def beta_range(self) -> tuple[float, float]:
        """The lowest and highest β that the model was trained for."""
        return self.config.beta_range

    def recall(
        self,
        stimulus: Any,
        *,
        beta: float | None = None,
        bits: float | None = None,
        seed: int | None = None,
        **options: Any,
    ) -> Recall:
        """Encode a stimulus at `beta`, or within a ceiling of `bits`, and decode it."""
        return self._recall([stimulus], seeds.one(seed), beta, bits, options)[0]

    def recall_many(
        self,
        stimuli: Iterable[Any],
        *,
        beta: float | None = None,
        bits: float | None = None,
        seed: int | Sequence[int] | np.ndarray | None = None,
        **options: Any,
    ) -> Recalls:
        """Recall each stimulus with its own subject. `recall(x, seed=r.seed)` replays a row."""
        stimuli = listed(stimuli)
        return self._recall(stimuli, seeds.for_rows(seed, len(stimuli)), beta, bits, options)

    def recall_over_time(
        self,
        stimuli: Iterable[Any],
        betas: Iterable[float],
        *,
        seed: int | Sequence[int] | np.ndarray | None = None,
        **options: Any,
    ) -> list[Recalls]:
        """Encode each stimulus at the first β, and recall that one trace as it ages to the rest."""
        self._schedule.require_forgetting("forget")
        stimuli, settings = listed(stimuli), self._settings(options)
        shown, steps = self._ageing(stimuli, betas, seeds.for_rows(seed, len(stimuli)), settings)
        return [self._answer("decode", shown, rows, settings, earlier_betas=b) for b, rows in steps]

    def guess_many(
        self, stimuli: Iterable[Any], *, seed: int | None = None, **options: Any
    ) -> Recalls:
        """The baseline for any score: recall from a blank trace (z = 0 at the largest β)."""
        stimuli, settings = listed(stimuli), self._settings(options)
        subjects = seeds.for_rows(seed, len(stimuli))
        shown, rows = self._present(stimuli, subjects, self.beta_range[1], None, settings)
        rows |= self._run("encode", rows)
        rows |= {name: np.zeros_like(rows[name]) for name in ("z", "bits")}
        return self._answer("decode", shown, rows, settings, blank=True)

    def encode(
        self,
        stimulus: Any,
        *,
        beta: float | None = None,
        bits: float | None = None,
        seed: int | None = None,
        **cues: Any,
    ) -> Trace:
        """The trace that `recall` would decode under the same seed and cues, such as `context`."""
        beta, cues = self._delayed(beta, bits, cues, self._cues)
        rate, settings = self._choose_rate(beta, bits), self._settings(cues, self._cues)
        _, rows = self._present([stimulus], seeds.one(seed), *rate, settings)
        trace = {name: value.tolist()[0] for name, value in self._run("encode", rows).items()}
        z, mean, scale = (tuple(trace[name]) for name in ("z", "mean", "scale"))
        given = {name: trace[name] for name in self.imagined} | {k: settings[k] for k in self._cues}
        beta = float(rows["beta"][0])
        return Trace(self.name, self.config.weights, beta, z, given, mean, scale, self._schedule)

    def decode(
        self, trace: Trace, *, stimulus: Any = None, seed: int | None = None, **options: Any
    ) -> Recall:
        """Recall from a trace alone. A `stimulus` is used only to score the result."""
        rows, settings = self._open(trace, options, self.options)
        rows |= {"seed": seeds.one(seed), "bits": np.array([trace.bits])}
        shown = None
        if stimulus is not None:
            [shown], presented = self._present([stimulus], rows["seed"], trace.beta, None, settings)
            self._run("encode", presented)  # Only to refuse a bad stimulus.
        changed = [name for name in self._cues if settings[name] != trace.given[name]]
        notes = {f"{name}_at_encoding": trace.given[name] or "none" for name in changed}
        return self._answer("decode", [shown], rows, settings, **notes)[0]

    def recognize(self, trace: Trace, probes: Iterable[Any], **cues: Any) -> np.ndarray:
        """The evidence for each probe, in nats.

        That is log p(probe | trace), less the log of its mean over fixed draws from the prior.
        It is NaN for a probe that the model knows nothing of.
        """
        row = self._open(trace, cues, self._cues)[0]
        return self._probed("recognize", row, self._inputs(each(self._probe, probes)))["evidence"]

    def recognize_over_time(
        self,
        stimulus: Any,
        probes: Iterable[Any],
        betas: Iterable[float],
        subjects: Sequence[int] | np.ndarray,
        **cues: Any,
    ) -> Iterator[tuple[np.ndarray, dict[str, Any], np.ndarray]]:
        """At each β: the bits of each subject's trace, the cues, and evidence (subjects, probes).

        `subjects` are seeds. The prior's draws are decoded once for them all.
        """
        settings, own = self._settings(cues, self._cues), seeds.for_rows(subjects, len(subjects))
        inputs = self._inputs(each(self._probe, probes))
        for _, rows in self._ageing([stimulus] * len(own), betas, own, settings)[1]:
            row = {name: rows[name][:1] for name in ("z", "beta", *self.imagined, *self._cues)}
            parts = np.split(rows["z"], range(TRACES, len(own), TRACES))
            nats = np.hstack(
                [
                    self._probed("likelihoods", row | {"traces": z[None]}, inputs)["nats"][
                        :, : len(z)
                    ]
                    for z in parts
                ]
            )
            first = self._probed("recognize", row, inputs)["evidence"]
            yield (
                rows["bits"],
                {name: settings[name] for name in self._cues},
                (nats - nats[:, :1]).T + first,
            )

    def simulate(self, stimuli: Any, **design: Any) -> "DataFrame":
        """Run stimuli × β × subjects, and return a tidy table.

        Args:
            stimuli: A list, a DataFrame, or a file of the domain's kinds or of CSV.
            **design: `beta` or `delay` (one or a list), `subjects`, `seed`, `between`, `per_item`,
                `criterion` and `probes` for recognition, `progress`, and the domain's options,
                each one or a list. docs/experiments.md describes them.
        """
        from zoo.lab import simulation

        return simulation.simulate(self, stimuli, **design)

    def replay(self, row: Mapping[str, Any]) -> Recall:
        """The recall in one row of a `simulate` table."""
        from zoo.lab import simulation

        return simulation.replay(self, row)

    def check(self, stimuli: Iterable[Any], *, as_probes: bool = False) -> list[Any]:
        """Stimuli as plain data, or an error that names the first that the model cannot take."""
        if as_probes:
            return each(self._probe, stimuli)
        shown, rows = self._present(
            list(stimuli), np.zeros(0), self.config.beta, None, self._defaults
        )
        rows["seed"] = np.zeros(len(shown), np.int64)
        self._checked(lambda part: {"error": self._call("encode", part)["error"]}, rows)
        return shown

    def settings(self, **options: Any) -> dict[str, Any]:
        """The value of every option in a call that is given these."""
        return self._settings(options)

    def beta_for(self, delay: Any) -> float:
        """A calibrated model's β for a delay such as "1 week"."""
        return delays.beta_for(self.config.calibration, delay)

    def with_calibration(self, calibration: Mapping[str, Any]) -> "Model":
        """The same weights with a map from delay to β. `zoo.calibrate` makes one."""
        calibrated = copy.copy(self)
        calibrated.config = dataclasses.replace(self.config, calibration=calibration)
        calibrated._owner = self  # A model that is not saved yet deletes its files when it goes.
        return calibrated

    def imagine(
        self, count: int = 1, *, beta: float | None = None, seed: int | None = None, **options: Any
    ) -> Recalls:
        """Decode `count` traces drawn from the prior."""
        from zoo import noise

        subjects = seeds.for_rows(seed, checks.whole("count", count, 1, 1_000_000))
        beta = self._choose_rate(beta, None)[0] or self.config.beta
        z = noise.normal(noise.stream(subjects, "imagine"), self._program.latents)
        rows = repeated({"beta": beta, **self.imagined}, count)
        rows |= {"z": z.numpy(), "seed": subjects, "bits": np.zeros(count)}
        return self._answer("decode", [None] * count, rows, self._settings(options))

    def save(self, path: files.PathLike, *, overwrite: bool = False) -> None:
        """Write the model folder, whole or not at all. It omits defaults given to `zoo.load`."""
        folder.write(Path(path).expanduser(), self.config, self.path, overwrite)

    def push_to_hub(
        self, repository: str, *, private: bool | None = None, token: str | None = None
    ) -> str:
        """Upload to "owner/repo", and return the address of that commit, for `zoo.load`.

        A new repository is private unless `private=False`. An edited card there is kept.
        """
        return hub.push(self.path, self.config, repository, private, token)

    def finetune(
        self,
        data: Any,
        *,
        name: str | None = None,
        checkpoint: files.PathLike | None = None,
        progress: bool = True,
        strategy: Any = None,
        **settings: Any,
    ) -> "Model":
        """A new model, trained on from this one over its whole β range. This one is unchanged.

        The arguments are those of `zoo.train`, less the network's. The new model's
        `config.training["held_out"]` has the loss before and after.
        """
        return _tuning().finetune(self, data, name, checkpoint, progress, strategy, settings)

    def keras_data(self, data: Any, **settings: Any) -> tuple[Any, Any]:
        """Training and validation `tf.data.Dataset`s for `keras_model().fit`."""
        return _tuning().keras_data(self, data, settings)

    def from_keras(self, trained: Any, *, name: str | None = None) -> "Model":
        """A new model with the weights of a `keras_model()` that you have trained."""
        return _tuning().from_keras(self, trained, name)

    def keras_model(self) -> Any:
        """A new `keras.Model` with these weights: a `zoo.vae.BetaVAE`."""
        return _tuning().exporting.restore(self.path, self.config)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}, weights {self.config.weights[:12]}>"

    @classmethod
    def read_arguments(cls, arguments: Sequence[str]) -> list[Any]:
        """The stimuli that the command line gives, in place or in files."""
        raise NotImplementedError

    @classmethod
    def read_probes(cls, arguments: Sequence[str]) -> list[Any]:
        """As `read_arguments`, for `recognize`."""
        raise NotImplementedError

    def _plain(self, stimulus: Any) -> Any:
        """A stimulus as immutable plain data."""
        raise NotImplementedError

    def _probe(self, probe: Any) -> Any:
        """A probe for `recognize`, as plain data."""
        return self._plain(probe)

    def _inputs(self, shown: list[Any]) -> Arrays:
        """The SavedModel's inputs for plain stimuli."""
        raise NotImplementedError

    def _result(self, recalled: Any, **fields: Any) -> Recall:
        """A result from one row of the SavedModel's `recalled`, and the shared fields."""
        raise NotImplementedError

    def _call(self, signature: str, rows: Arrays) -> Arrays:
        """One run of the SavedModel. Rows of uneven length are padded here, and trimmed after."""
        return self._program(signature, rows)

    def _unknown(self, errors: np.ndarray) -> np.ndarray:
        """Which probes' errors mean only that the model does not know them."""
        return np.zeros(len(errors), bool)

    def _choose_rate(self, beta: Any, bits: Any) -> tuple[float | None, float | None]:
        return self._rate if beta is None and bits is None else self._schedule.check(beta, bits)

    def _delayed(
        self,
        beta: Any,
        bits: Any,
        options: Mapping[str, Any],
        allowed: Collection[str] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """A `delay` among the options as its β, with the settings that it was calibrated at."""
        rest = {name: value for name, value in options.items() if name != "delay"}
        if options.get("delay") is None:
            return beta, rest
        if beta is not None or bits is not None:
            raise ZooError("Give one of beta, bits and delay: each decides β.")
        beta, fitted = self.beta_for(options["delay"]), (self.config.calibration or {})["settings"]
        return beta, {k: v for k, v in fitted.items() if allowed is None or k in allowed} | rest

    def _ageing(
        self,
        stimuli: list[Any],
        betas: Iterable[float],
        subjects: np.ndarray,
        settings: Mapping[str, Any],
    ) -> tuple[list[Any], Iterator[tuple[list[float], Arrays]]]:
        """The plain stimuli and, at each β, the earlier ones and the rows of their traces."""
        given = betas if checks.is_flat(betas) else []
        steps = [checks.number("beta", beta, *self.beta_range) for beta in given]
        if not steps or steps != sorted(steps):
            raise ZooError(f"betas must be a list of values in rising order, not {betas!r}.")
        shown, fresh = self._present(stimuli, subjects, steps[0], None, settings)

        def aged() -> Iterator[tuple[list[float], Arrays]]:
            rows = fresh | self._run("encode", fresh)
            for step, beta in enumerate(steps):
                if step:
                    later = np.full(len(shown), beta)
                    rows = rows | self._run("forget", rows | {"new_beta": later}) | {"beta": later}
                    rows["bits"] = self._schedule.bits(rows["mean"], rows["scale"], later)
                yield steps[:step], rows

        return shown, aged()

    def _probed(self, signature: str, row: Arrays, probes: Arrays) -> Arrays:
        """Run one row against many probes. Its output is NaN for a probe that is unknown."""

        def run(part: Arrays) -> Arrays:
            outputs = self._call(signature, row | {k: v[None] for k, v in part.items()})
            # A server pads the probes to the most in its batch.
            count = len(next(iter(part.values())))
            return {name: value[0, :count] for name, value in outputs.items()}

        outputs = in_chunks(run, probes, self.probe_chunk)
        unknown = self._unknown(errors := outputs.pop("error"))
        raise_first(np.where(unknown, b"", errors))
        return {name: np.where(unknown, np.nan, x.T.astype(float)).T for name, x in outputs.items()}

    def _settings(
        self, options: Mapping[str, Any], allowed: Collection[str] | None = None
    ) -> dict[str, Any]:
        """Every option's value for one call."""
        allowed = self.options if allowed is None else allowed
        for name in options.keys() - set(allowed):
            raise ZooError(
                f"A {self.config.domain} model has no option {name!r} here. "
                f"This call's options are: {', '.join(allowed) or 'none'}."
            )
        chosen = {k: self.options[k].check(k, v) for k, v in options.items() if v is not None}
        return self._defaults | {k: None for k in self._cues if k in options} | chosen

    def _columns(self, settings: Mapping[str, Any], names: Iterable[str], count: int) -> Arrays:
        sent = {k: self.options[k].unset if settings[k] is None else settings[k] for k in names}
        return repeated(sent, count)

    def _recall(
        self,
        stimuli: list[Any],
        subjects: np.ndarray,
        beta: Any,
        bits: Any,
        options: Mapping[str, Any],
    ) -> Recalls:
        notes = {"delay": str(options["delay"])} if options.get("delay") is not None else {}
        beta, options = self._delayed(beta, bits, options)
        (beta, bits), settings = self._choose_rate(beta, bits), self._settings(options)
        shown, rows = self._present(stimuli, subjects, beta, bits, settings)
        return self._answer("serving_default", shown, rows, settings, bits_ceiling=bits, **notes)

    def _present(
        self,
        stimuli: list[Any],
        subjects: np.ndarray,
        beta: float | None,
        bits: float | None,
        settings: Mapping[str, Any],
    ) -> tuple[list[Any], Arrays]:
        """The stimuli as plain data, and the inputs that encode them."""
        shown = each(self._plain, stimuli)
        rows = self._inputs(shown) | self._columns(settings, self._cues, len(shown))
        rows |= {"seed": subjects, "beta": np.full(len(shown), beta or self.config.beta)}
        if bits is not None:
            rows["beta"] = self._checked(lambda part: self._solve(part, bits), rows)["beta"]
        return shown, rows

    def _solve(self, rows: Arrays, bits: float) -> Arrays:
        fresh = self._call("encode", rows)
        mean, scale, error = fresh["mean"], fresh["scale"], fresh["error"]
        sound = error == b""
        beta = np.zeros(len(error))
        beta[sound] = self._schedule.solve(mean[sound], scale[sound], bits)
        for row in np.flatnonzero(np.isnan(beta))[:1]:
            error[row] = self._schedule.unreachable(mean[row], scale[row], bits).encode()
        return {"beta": beta, "error": error}

    def _answer(
        self, signature: str, shown: list[Any], rows: Arrays, settings: dict[str, Any], **notes: Any
    ) -> Recalls:
        """Run a signature that decodes. `notes` are for the results' provenance."""
        rows = rows | self._run(signature, rows | self._columns(settings, settings, len(shown)))
        recalled, beta, bits, seed = (rows[k] for k in ("recalled", "beta", "bits", "seed"))
        return Recalls(
            range(len(shown)),
            lambda row: self._result(
                recalled[row],
                model=self.name,
                weights=self.config.weights,
                shown=shown[row],
                beta=float(beta[row]),
                bits=float(bits[row]),
                seed=int(seed[row]),
                settings=settings | {"bits_ceiling": None} | notes,
            ),
            {"shown": shown, "recalled": recalled, "beta": beta, "bits": bits, "seed": seed},
        )

    def _open(
        self, trace: Trace, options: Mapping[str, Any], allowed: Collection[str]
    ) -> tuple[Arrays, dict[str, Any]]:
        """A trace as a batch of one, without the fresh μ and σ, and the settings to read it with.

        A cue is the call's, or else the one given to `zoo.load`, or else the trace's.
        """
        if not isinstance(trace, Trace):
            raise ZooError(f"Expected a Trace, from encode() or Trace.load(), not {trace!r:.60}.")
        if trace.weights != self.config.weights or trace.schedule != self._schedule:
            raise ZooError(
                f"This trace is from {trace.model} (weights {trace.weights:.12}), and means "
                f"nothing to {self.name} (weights {self.config.weights:.12})."
            )
        shapes = {name: np.shape(value) for name, value in self.imagined.items()}
        shapes |= dict.fromkeys(self._cues, ())
        if {name: np.shape(value) for name, value in trace.given.items()} != shapes:
            raise ZooError(f"This trace is damaged: it should give {list(shapes)}.")
        kept = {name: trace.given[name] for name in self._cues if self._defaults[name] is None}
        settings = self._settings({**kept, **options}, allowed)
        row = repeated({"z": trace.z, "beta": trace.beta, **trace.given}, 1)
        return row | self._columns(settings, self._cues, 1), settings

    def _run(self, signature: str, rows: Arrays) -> Arrays:
        return self._checked(lambda part: self._call(signature, part), rows)

    def _checked(self, run: Callable[[Arrays], Arrays], rows: Arrays) -> Arrays:
        outputs = in_chunks(run, rows, self.chunk)
        raise_first(outputs.pop("error"))
        return outputs


def _tuning() -> Any:
    """The module that needs Keras, imported only when it is used."""
    import_tensorflow()
    from zoo import tuning

    return tuning
