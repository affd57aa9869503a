"""config.json: everything about a model but its weights."""

import dataclasses
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import msgspec

from zoo import domains
from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.inputs.versions import read_bytes, versioned

FORMAT = 2
FILE = "config.json"
# The fields that decide what a model answers. Its SavedModel holds them too.
BUILT_IN = (
    "weights",
    "domain",
    "network",
    "architecture",
    "preprocessing",
    "beta_range",
    "schedule",
    "revision",
)


class DelayMap(TypedDict):
    """What calibration saves with a model."""

    delays: list[str]
    seconds: list[float]
    betas: list[float]
    measure: str
    settings: dict[str, Any]
    criteria: NotRequired[list[float]]


@dataclass(frozen=True)
class Config:
    """docs/model-folder.md describes each field."""

    name: str
    domain: str
    preset: str
    network: str
    architecture: Mapping[str, Any]
    beta: float
    beta_range: tuple[float, float]
    weights: str = ""
    parameters: int = 0
    revision: int = 1
    variant: Mapping[str, Any] = field(default_factory=dict)
    parent: Mapping[str, str] | None = None
    license: str | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
    training: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, Any] = field(default_factory=dict)
    calibration: DelayMap | None = None
    checksums: Mapping[str, str] = field(default_factory=dict)
    schedule: list[list[float]] | None = field(default=None, repr=False)
    preprocessing: Mapping[str, Any] = field(default_factory=dict, repr=False)
    seen: list[str] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        check_name(self.name)
        checks.choice("The network", self.network, domains.get(self.domain).networks)
        checks.number("beta", self.beta, *self.beta_range)
        if fit := self.calibration:
            for beta in fit["betas"]:
                checks.number("A calibrated beta", beta, *self.beta_range)
            if not len(fit["delays"]) == len(fit["seconds"]) == len(fit["betas"]) > 0:
                raise ZooError("A calibration has a β for each of its delays.")
            if len(fit.get("criteria", fit["betas"])) != len(fit["betas"]):
                raise ZooError("A calibration has a criterion for each of its delays, or none.")

    @property
    def is_current(self) -> bool:
        """Whether it is named for its domain and variant alone, as a domain's usual models are."""
        return self.name == "-".join([self.domain, *map(str, self.variant.values())])

    @property
    def knows_its_data(self) -> bool:
        """Whether `seen` is complete. A user's own Keras loop may have used data that it lacks."""
        unrecorded = "method" in self.training and not self.data
        return not (unrecorded or "unrecorded" in (self.parent or {}))

    def all_seen(self) -> set[str]:
        """The fingerprints that an evaluation must leave out."""
        if not self.knows_its_data:
            raise ZooError(
                f"{self.name} learned from data that was not recorded, so nothing is known to be "
                "new to it. Name that data: model.from_keras(model.keras_model(), data=...)."
            )
        return set(self.seen)

    def to_json(self) -> str:
        """A line for each field, since a vocabulary would otherwise run to 80,000 of them."""
        fields = {"format": FORMAT} | {
            f.name: getattr(self, f.name) for f in dataclasses.fields(self)
        }
        lines = [
            f' "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in fields.items()
        ]
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def for_clients(self) -> str:
        """What a client of a server needs, which the SavedModel itself holds."""
        blank: dict[str, Any] = {name: {} for name in ("data", "training", "metrics", "checksums")}
        return dataclasses.replace(self, seen=[], **blank).to_json()

    @classmethod
    def read(cls, folder: Path) -> "Config":
        """The config of a model folder."""
        if not (folder / FILE).is_file():
            raise ZooError(f"{folder} is not a model folder: it has no {FILE}.")
        return cls.parse(read_bytes(folder / FILE), str(folder / FILE))

    @classmethod
    def parse(cls, content: bytes, source: str) -> "Config":
        version, fields = versioned(content, source, "model config", FORMAT)
        try:
            if version == 1:
                old = msgspec.convert(fields, _Format1)
                fields["network"] = domains.get(old.domain).network_of_format_1(old.architecture)
            return msgspec.convert(fields, cls)
        except (msgspec.ValidationError, ZooError) as error:
            raise ZooError(f"{source} is damaged: {error}") from error


@dataclass(frozen=True)
class _Format1:
    """It had no `network`, which follows from these."""

    domain: str
    architecture: Mapping[str, Any]


def check_name(name: Any) -> str:
    """A model's name goes into cards and pictures, so it holds nothing that could be markup."""
    if isinstance(name, str) and re.fullmatch(r"\w[\w.-]{0,95}", name):
        return name
    raise ZooError(f"A model's name is up to 96 letters, digits, '.', '_' and '-', not {name!r}.")
