"""What to train and how: plain data that presets, recipes and `zoo.train` fill in."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from zoo.errors import ZooError
from zoo.inputs import checks

ACTIVATIONS = ("gelu", "relu", "sigmoid", "silu", "tanh")
PRECISIONS = ("auto", "float32", "mixed_float16", "mixed_bfloat16")


@dataclass(frozen=True)
class Fitting:
    """The optimiser's settings. The learning rate is constant unless `anneal` is set."""

    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.0
    anneal: bool = True
    tilt: float = 0.0
    precision: str = "auto"
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole("epochs", self.epochs, 1)
        checks.whole("batch_size", self.batch_size, 1)
        checks.whole("seed", self.seed, 0, 2**31 - 1)
        checks.positive("learning_rate", self.learning_rate)
        checks.number("weight_decay", self.weight_decay, 0)
        checks.flag("anneal", self.anneal)
        checks.number("tilt", self.tilt, -1, 1)
        checks.choice("precision", self.precision, PRECISIONS)


@dataclass(frozen=True)
class Preset:
    """A network and the way to train it. `architecture` holds that network's arguments."""

    network: str
    architecture: Mapping[str, Any]
    beta_range: tuple[float, float]
    beta: float
    fitting: Fitting

    def __post_init__(self) -> None:
        checks.number("beta", self.beta, *_check_range(self.beta_range))

    @property
    def names(self) -> list[str]:
        """The settings that `replace` takes."""
        return ["beta", "beta_range", *vars(self.fitting), *self.architecture]

    def replace(self, **changes: Any) -> "Preset":
        """A copy with some settings changed. A new `beta` moves a single-β preset's range."""
        for name, value in changes.items():
            checks.choice("A setting", name, self.names)
            if name in self.architecture:
                _check_like(name, value, self.architecture[name])
        beta, beta_range = changes.get("beta", self.beta), self.beta_range
        if "beta_range" in changes:
            low, high = beta_range = _check_range(changes["beta_range"])
            beta = changes.get("beta", min(max(beta, low), high))
        elif beta_range[0] == beta_range[1]:
            beta_range = (beta, beta)
        fitting = {name: changes[name] for name in vars(self.fitting) if name in changes}
        return Preset(
            self.network,
            {name: changes.get(name, value) for name, value in self.architecture.items()},
            beta_range,
            beta,
            dataclasses.replace(self.fitting, **fitting),
        )


@dataclass(frozen=True)
class Tuning:
    """How to fine-tune: up to `fitting.epochs`, but only as many as show about `examples`.

    The parent's weights then keep the share `specialise` of their change, which spares its skill.
    """

    fitting: Fitting
    examples: int
    specialise: float = 1.0


@dataclass(frozen=True)
class CardText:
    """A domain's part of every model card."""

    summary: str
    limits: str


def _check_like(name: str, value: Any, default: Any) -> None:
    """Check an argument of a network by the type of its default."""
    if isinstance(default, bool):
        checks.flag(name, value)
    elif isinstance(default, int):
        checks.whole(name, value, min(default, 1), 100_000)
    elif isinstance(default, float):
        checks.number(name, value, 0, 0.99 if name == "dropout" else 1e6)
    else:
        checks.choice(name, value, ACTIVATIONS)


def _check_range(pair: Any) -> tuple[float, float]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise ZooError(f"beta_range must be a pair [low, high], not {pair!r}.")
    low = checks.positive("The low end of beta_range", pair[0])
    return low, checks.number("The high end of beta_range", pair[1], low)
