"""A loaded model. Every answer comes from its SavedModel, and a domain's subclass may add calls."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from zoo import domains
from zoo.domains.options import Option
from zoo.errors import ZooError
from zoo.inputs import checks, files
from zoo.memory import delays, seeds
from zoo.memory.results import Recall, Recalls
from zoo.memory.rows import each, listed
from zoo.memory.trace import Trace
from zoo.recall import pickling
from zoo.recall.defaults import Defaults
from zoo.recall.engine import Engine
from zoo.recall.runtime import Signatures, import_tensorflow, open_folder
from zoo.store import folder, hub
from zoo.store.config import FILE, Config, DelayMap

if TYPE_CHECKING:
    from pandas import DataFrame

    from zoo.lab.serial import Chain


class Model:
    """A model of memory for one domain. Get one from `zoo.load` or `zoo.train`.

    `beta` or `bits` and the domain's options can be given to each call, or to `zoo.load` as
    defaults, and so can a calibrated model's `delay`. Without a `seed`, each call is a new subject.
    """

    criterion: float | None = None
    """The evidence above which it calls a probe old, if it has a criterion of its own."""
    has_people = False
    """Whether a seed is a person, who keeps an ability from one stimulus to the next."""
    abilities: tuple[float, float] | None = None
    """The range of its option `ability`, if it has one."""

    def __init__(
        self,
        source: Path | Signatures,
        config: Config,
        beta: float | None = None,
        bits: float | None = None,
        **options: Any,
    ) -> None:
        self.config = config
        self._defaults = Defaults(config, beta, bits, options)
        self._path: Path | None = None
        self._owner: Model | None = None
        # Where a pickle of it will look. A model that was just trained has no lasting folder.
        self._home: Path | None = None
        if isinstance(source, Path):
            self._path = source.resolve()
            self._home = self._path if (self._path / FILE).exists() else None
            source = open_folder(self._path, config)
        self._engine = Engine(domains.get(config.domain).ends(config), source, self._defaults)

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
    def options(self) -> Mapping[str, Option]:
        """The domain's settings of recall."""
        return self._defaults.options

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
        return self._engine.recall(
            [stimulus], seeds.one(seed), self._defaults.call(beta, bits, options)
        )[0]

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
        stimuli, call = listed(stimuli), self._defaults.call(beta, bits, options)
        return self._engine.recall(stimuli, seeds.for_rows(seed, len(stimuli)), call)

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
        subjects = seeds.for_rows(seed, len(stimuli))
        return self._engine.recall_over_time(stimuli, subjects, betas, settings)

    def guess_many(
        self, stimuli: Iterable[Any], *, seed: int | None = None, **options: Any
    ) -> Recalls:
        """The baseline for any score: recall from a blank trace (z = 0 at the largest β)."""
        stimuli, settings = listed(stimuli), self._defaults.settings(options)
        return self._engine.guess(stimuli, seeds.for_rows(seed, len(stimuli)), settings)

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
        call = self._defaults.call(beta, bits, cues, self._defaults.cues)
        return self._engine.encode(stimulus, seeds.one(seed), call)

    def decode(
        self, trace: Trace, *, stimulus: Any = None, seed: int | None = None, **options: Any
    ) -> Recall:
        """Recall from a trace alone. A `stimulus` is used only to score the result."""
        return self._engine.decode(trace, stimulus, seeds.one(seed), options)

    def recognize(self, trace: Trace, probes: Iterable[Any], **cues: Any) -> np.ndarray:
        """The evidence for each probe, in nats.

        That is log p(probe | trace), less the log of its mean over fixed draws from the prior.
        It is NaN for a probe that the model knows nothing of.
        """
        return self._engine.recognize(trace, probes, cues)

    def recognize_many(
        self,
        stimuli: Iterable[Any],
        probes: Iterable[Any],
        *,
        beta: float | None = None,
        seed: int | Sequence[int] | np.ndarray | None = None,
        **cues: Any,
    ) -> np.ndarray:
        """The evidence (stimuli, probes), with a subject for each stimulus as in `recall_many`."""
        stimuli, call = listed(stimuli), self._defaults.call(beta, None, cues, self._defaults.cues)
        return self._engine.recognize_many(
            stimuli, probes, seeds.for_rows(seed, len(stimuli)), call
        )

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
        settings = self._defaults.settings(cues, self._defaults.cues)
        own = seeds.for_rows(subjects, len(subjects))
        for bits, evidence in self._engine.recognize_over_time(
            stimulus, probes, own, betas, settings
        ):
            yield bits, {name: settings[name] for name in self._defaults.cues}, evidence

    @overload
    def simulate(self, stimuli: Any, *, output: files.PathLike, **design: Any) -> int: ...
    @overload
    def simulate(self, stimuli: Any, *, output: None = None, **design: Any) -> "DataFrame": ...
    def simulate(self, stimuli: Any, **design: Any) -> "DataFrame | int":
        """Run stimuli × β × subjects, and return a tidy table.

        Args:
            stimuli: A list, a DataFrame, or a file of the domain's kinds or of CSV.
            **design: `beta` or `delay` (one or a list), `subjects`, `seed`, `between`, `per_item`,
                `criterion` and `probes` for recognition, `progress`, and the domain's options,
                each one or a list. docs/experiments.md describes them, and docs/tables.md
                describes `columns`, `layout`, `where` and `sheet`. With `output`, a .csv or
                .parquet file, the table is written there in bounded memory, and its rows are
                counted. An `executor` runs the trials, and changes no row.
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
        ends = self._engine.ends
        return each(ends.probe if as_probes else ends.plain, stimuli)

    def check(self, stimuli: Iterable[Any]) -> list[Any]:
        """As `plain`, with an error that names the first stimulus that the model cannot take."""
        return self._engine.check(list(stimuli))

    def settings(self, **options: Any) -> dict[str, Any]:
        """The value of every option in a call that is given these."""
        return self._defaults.settings(options)

    def beta_for(self, delay: Any) -> float:
        """A calibrated model's β for a delay such as "1 week"."""
        return delays.beta_for(self.config.calibration, delay)

    def with_calibration(self, calibration: DelayMap) -> "Model":
        """The same weights with a map from delay to β. `zoo.calibrate` makes one."""
        config = dataclasses.replace(self.config, calibration=calibration)
        calibrated = type(self)(
            self._engine.program, config, *self._defaults.rate, **self.settings()
        )
        calibrated._path, calibrated._home = self._path, self._home
        calibrated._owner = self  # A model that is not saved yet deletes its files when it goes.
        return calibrated

    def imagine(
        self, count: int = 1, *, beta: float | None = None, seed: int | None = None, **options: Any
    ) -> Recalls:
        """Decode `count` traces drawn from the prior."""
        subjects = seeds.for_rows(seed, checks.whole("count", count, 1, 1_000_000))
        beta = self._defaults.call(beta, None, {}).beta or self.config.beta
        return self._engine.imagine(subjects, beta, self._defaults.settings(options))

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
        return _finetuning().finetune(self, data, name, checkpoint, progress, strategy, settings)

    def keras_data(self, data: Any, **settings: Any) -> tuple[Any, Any]:
        """Training and validation `tf.data.Dataset`s for `keras_model().fit`."""
        return _finetuning().keras_data(self, data, settings)

    def from_keras(self, trained: Any, *, name: str | None = None, data: Any = None) -> "Model":
        """A new model with the weights of a `keras_model()` that you have trained.

        What `keras_data` gave it is recorded as seen. `data` is whatever else it learned from.
        """
        return _finetuning().from_keras(self, trained, name, data)

    def keras_model(self) -> Any:
        """A new `keras.Model` with these weights: a `zoo.vae.BetaVAE`."""
        return _finetuning().exporting.restore(self.path, self.config)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds a reference to the model's folder or server, and no weights."""
        defaults: dict[str, Any] = self.settings() | dict(
            zip(("beta", "bits"), self._defaults.rate, strict=True)
        )
        if self._path is None:
            return functools.partial(type(self), **defaults), (self._engine.program, self.config)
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


def _finetuning() -> Any:
    """The module that needs Keras, imported only when it is used."""
    import_tensorflow()
    from zoo.fit import finetuning

    return finetuning
