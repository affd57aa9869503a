"""A recipe: one domain's shipped models, trained, measured and written into the package."""

import dataclasses
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import zoo
from zoo import folder


@dataclass(frozen=True)
class Recipe:
    """The fields of a recipe's TOML file."""

    domain: str
    data: str
    credit: str
    method: str
    test_data: str | None = None
    variants: list[dict[str, Any]] = field(default_factory=lambda: [{}])
    settings: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        try:
            return cls(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (ValueError, TypeError) as error:
            raise zoo.ZooError(f"{path} is not a recipe: {error}") from error

    def make(self, data: Path, runs: Path, output: Path) -> zoo.Report:
        """Train each variant, resuming from `runs`, and write each with its figures."""
        models = []
        for variant in self.variants:
            name = "-".join([self.domain, *map(str, variant.values())])
            settings = self.settings | variant
            settings |= {"name": name, "checkpoint": runs / f"{name}.npz"}
            models.append(zoo.train(self.domain, data / self.data, **settings))
        report = zoo.evaluate(models, self.test_data and data / self.test_data)
        for model, variant in zip(models, self.variants, strict=True):
            config = dataclasses.replace(
                model.config,
                variant=variant,
                data={"source": self.credit, **model.config.data},
                metrics={"method": self.method, **report.metrics[model.name]},
            )
            folder.write(output / model.name, config, model.path, overwrite=True)
        return report
