"""A loaded model. Every answer comes from its SavedModel; a domain's subclass converts the ends."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from zoo import checks, files, folder, hub, seeds
from zoo.betas import Schedule
from zoo.config import Config
from zoo.errors import ZooError
from zoo.options import Option
from zoo.results import Recall, Recalls
from zoo.rows import each, in_chunks, listed, raise_first, repeated
from zoo.runtime import Arrays, Program, Signatures, import_tensorflow
from zoo.trace import Trace


class Model:
    """A model of memory for one domain. Get one from `zoo.load` or `zoo.train`.

    `beta` or `bits` and the domain's options can be given to each call, or to `zoo.load` as
    defaults. Without a `seed`, each call is a new subject.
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
        self._rate = self._choose_rate(beta, bits)
        self._cues = [name for name, option in self.options.items() if option.cue]
        self._defaults = {name: option.default for name, option in self.options.items()}
        self._defaults = self._settings(options)
        self._path = None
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
        seed: int | None = None,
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
        seed: int | None = None,
        **options: Any,
    ) -> list[Recalls]:
        """Encode each stimulus at the first β, and recall that one trace as it ages to the rest."""
        self._schedule.require_forgetting("forget")
        given = betas if checks.is_flat(betas) else []
        steps = [checks.number("beta", beta, *self.beta_range) for beta in given]
        if not steps or steps != sorted(steps):
            raise ZooError(f"betas must be a list of values in rising order, not {betas!r}.")
        stimuli, settings = listed(stimuli), self._settings(options)
        subjects = seeds.for_rows(seed, len(stimuli))
        shown, rows = self._present(stimuli, subjects, steps[0], None, settings)
        rows |= self._run("encode", rows)
        results = []
        for step, beta in enumerate(steps):
            later = np.full(len(shown), beta)
            rows = rows | self._run("forget", rows | {"new_beta": later}) | {"beta": later}
            rows["bits"] = self._schedule.bits(rows["mean"], rows["scale"], later)
            results.append(
                self._answer("decode", shown, rows, settings, earlier_betas=steps[:step])
            )
        return results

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
        row, inputs = (
            self._open(trace, cues, self._cues)[0],
            self._inputs(each(self._probe, probes)),
        )

        def run(part: Arrays) -> Arrays:
            outputs = self._call("recognize", row | {k: v[None] for k, v in part.items()})
            # A server pads the probes to the most in its batch.
            count = len(next(iter(part.values())))
            return {name: value[0, :count] for name, value in outputs.items()}

        outputs = in_chunks(run, inputs, self.probe_chunk)
        unknown = self._unknown(outputs["error"])
        raise_first(np.where(unknown, b"", outputs["error"]))
        return np.where(unknown, np.nan, outputs["evidence"].astype(float))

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
        (beta, bits), settings = self._choose_rate(beta, bits), self._settings(options)
        shown, rows = self._present(stimuli, subjects, beta, bits, settings)
        return self._answer("serving_default", shown, rows, settings, bits_ceiling=bits)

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
