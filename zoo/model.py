"""A loaded model. Every answer comes from its SavedModel; a domain's subclass converts the ends."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from zoo import checks, delays, files, folder, hub, pickling, seeds
from zoo.config import FILE, Config, DelayMap
from zoo.engine import Engine
from zoo.errors import ZooError
from zoo.noise import Noise
from zoo.options import Defaults, Option
from zoo.results import Recall, Recalls
from zoo.rows import each, listed, repeated
from zoo.runtime import Arrays, Signatures, import_tensorflow
from zoo.trace import Trace

if TYPE_CHECKING:
    from pandas import DataFrame

    from zoo.lab.serial import Chain


class Model:
    """A model of memory for one domain. Get one from `zoo.load` or `zoo.train`.

    `beta` or `bits` and the domain's options can be given to each call, or to `zoo.load` as
    defaults, and so can a calibrated model's `delay`. Without a `seed`, each call is a new subject.
    """

    options: ClassVar[Mapping[str, Option]]
    # Rows to a run of the SavedModel, which bounds the memory that a large batch takes.
    chunk: ClassVar[int]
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
        self._defaults = Defaults(self.options, config, beta, bits, options)
        self._engine = Engine(self, self._defaults)
        self._path: Path | None = None
        self._owner: Model | None = None
        # Where a pickle of it will look. A model that was just trained has no lasting folder.
        self._home: Path | None = None
        if isinstance(source, Path):
            self._path = source.resolve()
            self._home = self._path if (self._path / FILE).exists() else None
            source = folder.open_program(self._path, config)
        self._program: Signatures = source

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
    def probe_chunk(self) -> int:
        """Probes to a run of `recognize`. Each run decodes the prior's draws again."""
        return 1024

    @property
    def beta(self) -> float:
        """The β of a call that gives none."""
        if self._defaults.rate[0] is None:
            raise ZooError(
                "This model was loaded with bits=, so each stimulus has its own β. Give beta."
            )
        return self._defaults.rate[0]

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
        return self._engine.recall([stimulus], seeds.one(seed), beta, bits, options)[0]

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
        return self._engine.recall(stimuli, seeds.for_rows(seed, len(stimuli)), beta, bits, options)

    def recall_over_time(
        self,
        stimuli: Iterable[Any],
        betas: Iterable[float],
        *,
        seed: int | Sequence[int] | np.ndarray | None = None,
        **options: Any,
    ) -> list[Recalls]:
        """Encode each stimulus at the first β, and recall that one trace as it ages to the rest."""
        self._defaults.schedule.require_forgetting("forget")
        stimuli, settings = listed(stimuli), self._defaults.settings(options)
        shown, steps = self._engine.ageing(
            stimuli, betas, seeds.for_rows(seed, len(stimuli)), settings
        )
        return [
            self._engine.answer("decode", shown, rows, settings, earlier_betas=b)
            for b, rows in steps
        ]

    def guess_many(
        self, stimuli: Iterable[Any], *, seed: int | None = None, **options: Any
    ) -> Recalls:
        """The baseline for any score: recall from a blank trace (z = 0 at the largest β)."""
        stimuli, settings = listed(stimuli), self._defaults.settings(options)
        subjects = seeds.for_rows(seed, len(stimuli))
        shown, rows = self._engine.present(stimuli, subjects, self.beta_range[1], None, settings)
        rows |= self._engine.run("encode", rows)
        rows |= {name: np.zeros_like(rows[name]) for name in ("z", "bits")}
        return self._engine.answer("decode", shown, rows, settings, blank=True)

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
        beta, cues = self._defaults.delayed(beta, bits, cues, self._defaults.cues)
        rate, settings = (
            self._defaults.choose_rate(beta, bits),
            self._defaults.settings(cues, self._defaults.cues),
        )
        _, rows = self._engine.present([stimulus], seeds.one(seed), *rate, settings)
        trace = {
            name: value.tolist()[0] for name, value in self._engine.run("encode", rows).items()
        }
        given = {name: trace[name] for name in self.imagined} | {
            k: settings[k] for k in self._defaults.cues
        }
        return Trace.of(
            trace["mean"],
            trace["scale"],
            self._defaults.schedule,
            float(rows["beta"][0]),
            model=self.name,
            weights=self.config.weights,
            z=tuple(trace["z"]),
            given=given,
        )

    def decode(
        self, trace: Trace, *, stimulus: Any = None, seed: int | None = None, **options: Any
    ) -> Recall:
        """Recall from a trace alone. A `stimulus` is used only to score the result."""
        rows, settings = self._engine.open(trace, options, self.options)
        rows |= {"seed": seeds.one(seed), "bits": np.array([trace.bits])}
        shown = None
        if stimulus is not None:
            [shown], presented = self._engine.present(
                [stimulus], rows["seed"], trace.beta, None, settings
            )
            self._engine.run("encode", presented)  # Only to refuse a bad stimulus.
        changed = [name for name in self._defaults.cues if settings[name] != trace.given[name]]
        notes = {f"{name}_at_encoding": trace.given[name] or "none" for name in changed}
        return self._engine.answer("decode", [shown], rows, settings, **notes)[0]

    def recognize(self, trace: Trace, probes: Iterable[Any], **cues: Any) -> np.ndarray:
        """The evidence for each probe, in nats.

        That is log p(probe | trace), less the log of its mean over fixed draws from the prior.
        It is NaN for a probe that the model knows nothing of.
        """
        row = self._engine.open(trace, cues, self._defaults.cues)[0]
        return self._engine.probed("recognize", row, self._inputs(each(self._probe, probes)))[
            "evidence"
        ]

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
        settings, own = (
            self._defaults.settings(cues, self._defaults.cues),
            seeds.for_rows(subjects, len(subjects)),
        )
        inputs = self._inputs(each(self._probe, probes))
        for _, rows in self._engine.ageing([stimulus] * len(own), betas, own, settings)[1]:
            yield (
                rows["bits"],
                {k: settings[k] for k in self._defaults.cues},
                self._engine.evidence(rows, inputs),
            )

    def simulate(self, stimuli: Any, **design: Any) -> "DataFrame":
        """Run stimuli × β × subjects, and return a tidy table.

        Args:
            stimuli: A list, a DataFrame, or a file of the domain's kinds or of CSV.
            **design: `beta` or `delay` (one or a list), `subjects`, `seed`, `between`, `per_item`,
                `criterion` and `probes` for recognition, `progress`, and the domain's options,
                each one or a list. docs/experiments.md describes them, and docs/tables.md
                describes `columns`, `layout`, `where` and `sheet`.
        """
        from zoo.lab import simulation

        return simulation.simulate(self, stimuli, **design)

    def serial_reproduction(
        self, stimulus: Any, steps: int = 10, *, seed: int | None = None, **settings: Any
    ) -> "Chain":
        """Bartlett's chain: at each step, a new subject studies the last one's recall.

        `settings` are those of `recall`. The chain ends early at a recall that cannot be shown.
        """
        from zoo.lab import serial

        return serial.reproduce(self, stimulus, steps, seed, settings)

    def replay(self, row: Mapping[str, Any]) -> Recall:
        """The recall in one row of a `simulate` table, or an error if the row holds another."""
        from zoo.lab import replay

        return replay.replay(self, row)

    def plain(self, stimuli: Iterable[Any], *, as_probes: bool = False) -> list[Any]:
        """Stimuli as the plain data that a result's `shown` holds."""
        return each(self._probe if as_probes else self._plain, stimuli)

    def check(self, stimuli: Iterable[Any]) -> list[Any]:
        """As `plain`, with an error that names the first stimulus that the model cannot take."""
        shown, rows = self._engine.present(
            list(stimuli), np.zeros(0), self.config.beta, None, self.settings()
        )
        rows["seed"] = np.zeros(len(shown), np.int64)
        self._engine.checked(lambda part: {"error": self._call("encode", part)["error"]}, rows)
        return shown

    def settings(self, **options: Any) -> dict[str, Any]:
        """The value of every option in a call that is given these."""
        return self._defaults.settings(options)

    def beta_for(self, delay: Any) -> float:
        """A calibrated model's β for a delay such as "1 week"."""
        return delays.beta_for(self.config.calibration, delay)

    def with_calibration(self, calibration: DelayMap) -> "Model":
        """The same weights with a map from delay to β. `zoo.calibrate` makes one."""
        config = dataclasses.replace(self.config, calibration=calibration)
        calibrated = type(self)(self._program, config, *self._defaults.rate, **self.settings())
        calibrated._path, calibrated._home = self._path, self._home
        calibrated._owner = self  # A model that is not saved yet deletes its files when it goes.
        return calibrated

    def imagine(
        self, count: int = 1, *, beta: float | None = None, seed: int | None = None, **options: Any
    ) -> Recalls:
        """Decode `count` traces drawn from the prior."""
        subjects = seeds.for_rows(seed, checks.whole("count", count, 1, 1_000_000))
        beta = self._defaults.choose_rate(beta, None)[0] or self.config.beta
        noise = Noise()
        z = noise.normal(noise.stream(subjects, "imagine"), self._program.latents)
        rows = repeated({"beta": beta, **self.imagined}, count)
        rows |= {"z": z, "seed": subjects, "bits": np.zeros(count)}
        return self._engine.answer("decode", [None] * count, rows, self._defaults.settings(options))

    def save(self, path: files.PathLike, *, overwrite: bool = False) -> None:
        """Write the model folder, whole or not at all. It omits defaults given to `zoo.load`."""
        target = Path(path).expanduser().resolve()
        folder.write(Path(path).expanduser(), self.config, self.path, overwrite)
        if not (self.path / FILE).exists():
            self._home = target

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

    def from_keras(self, trained: Any, *, name: str | None = None, data: Any = None) -> "Model":
        """A new model with the weights of a `keras_model()` that you have trained.

        What `keras_data` gave it is recorded as seen. `data` is whatever else it learned from.
        """
        return _tuning().from_keras(self, trained, name, data)

    def keras_model(self) -> Any:
        """A new `keras.Model` with these weights: a `zoo.vae.BetaVAE`."""
        return _tuning().exporting.restore(self.path, self.config)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds a reference to the model's folder or server, and no weights."""
        defaults: dict[str, Any] = self.settings() | dict(
            zip(("beta", "bits"), self._defaults.rate, strict=True)
        )
        if self._path is None:
            return functools.partial(type(self), **defaults), (self._program, self.config)
        if self._home is None:
            raise ZooError(f"A pickle refers to a model's folder, so save {self.name} first.")
        reference = pickling.Reference.to(self._home, self.config)
        return functools.partial(type(self)._reopen, **defaults), (reference,)

    @classmethod
    def _reopen(cls, reference: pickling.Reference, /, **defaults: Any) -> "Model":
        model = cls(reference, reference.config(), **defaults)
        model._path = model._home = reference.path
        return model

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


def _tuning() -> Any:
    """The module that needs Keras, imported only when it is used."""
    import_tensorflow()
    from zoo import tuning

    return tuning
