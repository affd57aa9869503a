"""A recipe: one domain's shipped models, prepared, fitted, measured and written into the package.

Each stage keeps its result in the runs folder, so the fitting can be done on another machine.
"""

import dataclasses
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ml_dtypes import bfloat16

import zoo
from training import stages
from zoo.fit import plans, scratch
from zoo.recall.runtime import import_tensorflow
from zoo.store import folder


@dataclass(frozen=True)
class Recipe:
    """The fields of a recipe's TOML file."""

    domain: str
    data: str
    credit: str
    method: str
    name: str | None = None
    preset: str = "default"
    # Whether to keep only the digits that bfloat16 has, which halves the download.
    rounded: bool = False
    license: str | None = None
    test_data: str | None = None
    variants: list[dict[str, Any]] = field(default_factory=lambda: [{}])
    settings: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        try:
            return cls(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (ValueError, TypeError) as error:
            raise zoo.ZooError(f"{path} is not a recipe: {error}") from error

    def prepare(self, data: Path, runs: Path) -> None:
        """Read the data into arrays."""
        for name, variant in self._named():
            plan = plans.plan(self.domain, data / self.data, self.preset, self.settings | variant)
            stages.save_plan(runs / f"{name}.data.npz", *plan)

    def fit(self, runs: Path) -> None:
        """Train from those arrays on either of Keras's back ends, resuming from any checkpoint."""
        from zoo.fit import loop

        for name, _ in self._named():
            preset, dataset = stages.load_plan(runs / f"{name}.data.npz")
            vae, record = loop.fit(self.domain, dataset, preset, checkpoint=runs / f"{name}.npz")
            config = scratch.describe(name, self.domain, self.preset, preset, dataset, record)
            weights = vae.named_arrays()
            if self.rounded:
                weights = {k: w.astype(bfloat16).astype(w.dtype) for k, w in weights.items()}
            stages.save_weights(runs / f"{name}.weights.npz", weights, config)

    def export(self, data: Path, runs: Path, output: Path) -> zoo.Report:
        """Export the weights, and write each model with its figures."""
        import_tensorflow()
        from zoo.program import exporting

        models = []
        for name, variant in self._named():
            weights, config = stages.load_weights(runs / f"{name}.weights.npz")
            credited = {"source": self.credit, **config.data}
            config = dataclasses.replace(
                config, variant=variant, license=self.license, data=credited
            )
            models.append(exporting.to_model(weights, config))
        report = zoo.evaluate(models, self.test_data and data / self.test_data)
        for model in models:
            metrics = {"method": self.method, **report.metrics[model.name]}
            config = dataclasses.replace(model.config, metrics=metrics)
            folder.write(output / model.name, config, model.path, overwrite=True)
        return report

    def _named(self) -> Iterator[tuple[str, dict[str, Any]]]:
        first = self.name or self.domain
        return (("-".join([first, *map(str, v.values())]), v) for v in self.variants)
