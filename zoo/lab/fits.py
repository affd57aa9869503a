"""What `zoo.calibrate` found: the estimates, and the model beside the people."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich.text import Text
from scipy.optimize import isotonic_regression

from zoo.errors import ZooError
from zoo.lab import fit_picture, plots, saving
from zoo.memory import delays
from zoo.memory.betas import rounded
from zoo.memory.results import described
from zoo.recall.model import Model
from zoo.store.config import DelayMap

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# How many of the items that the model misses most are printed.
WORST = 5


@dataclass(frozen=True, repr=False)
class Calibration(saving.Tabled):
    """`table` has a row for each group, with the `parameters` that were fitted.

    `measures` and `items` set the model beside the people. `expected` has the model's mean of
    `measure` for each group, at `betas`. `matches` has each word that was `typed` and counted as
    another that was `studied`, with its `participant` and `where` it is in the table.
    """

    table: pd.DataFrame
    measures: pd.DataFrame
    items: pd.DataFrame
    by: list[str]
    parameters: list[str]
    measure: str
    provenance: Mapping[str, Any]
    betas: np.ndarray
    expected: np.ndarray
    matches: pd.DataFrame
    fitted_to: Model = field(repr=False)

    @property
    def model(self) -> Model:
        """The model with a map from delay to β, which `save` keeps."""
        if self.by != ["delay"] or len(self.table) < 2:
            raise ZooError(
                'A map from delay to β needs two or more delays, fitted by="delay" alone.'
            )
        for row in self.table[self.table["beta"].isna()].itertuples():
            raise ZooError(f"No β fits the delay {row.delay!r}: people did {row.note}.")
        rising = isotonic_regression(np.log(self.table["beta"]), weights=self.table["rows"]).x
        betas = rounded(np.exp(rising), self.fitted_to.beta_range)
        ability = self.table.filter(["ability"]).iloc[0].round(3).to_dict()
        held = self.provenance["held"].get("criterion", np.nan)
        criteria = self.table.get("criterion", pd.Series(held, self.table.index)).dropna().round(3)
        found: DelayMap = {
            "delays": [str(delay) for delay in self.table["delay"]],
            "seconds": [delays.seconds(delay) for delay in self.table["delay"]],
            "betas": betas.tolist(),
            "measure": self.measure,
            "settings": {**self.provenance["settings"], **ability},
        }
        if len(criteria) == len(self.table):
            found["criteria"] = criteria.tolist()
        return self.fitted_to.with_calibration(found)

    def to_dict(self) -> dict[str, Any]:
        about = {"measure": self.measure, "by": self.by, "parameters": self.parameters}
        tables = {"groups": self.table, "measures": self.measures, "items": self.items}
        tables["matches"] = self.matches
        return {**self.provenance, **about} | {k: saving.records(x) for k, x in tables.items()}

    def __rich__(self) -> Text:
        names = [*self.parameters, "bits"]
        found = {name.replace("beta", "β"): _with_interval(self.table, name) for name in names}
        groups = self.table[[*self.by, "participants", "rows"]].assign(
            **found, note=self.table["note"]
        )
        measures = self.measures[[*self.by, "measure"]].assign(
            people=_with_interval(self.measures, "people"),
            model=self.measures["model"].map("{:.3g}".format),
            **{"r over items": self.measures["item_r"]},
            note=[
                ", ".join(["misfit"] * row.misfit + ["not fitted"] * (not row.fitted))
                for row in self.measures.itertuples()
            ],
        )
        parts = [groups.to_string(index=False), plots.as_text(measures)]
        if len(self.items) > len(self.measures):
            worst = self.items.loc[self.items["z"].abs().dropna().nlargest(WORST).index]
            heading = f"The largest misses, of {len(self.items):,} in `items`:"
            parts += [f"{heading}\n{plots.as_text(worst.drop(columns='item'))}"] * bool(len(worst))
        matches = "".join(
            f"\n{row.typed!r} counted as {row.studied!r}: {row.where}"
            for row in self.matches.itertuples()
        )
        return Text("\n\n".join([*parts, self.footer]) + matches)

    def figure(self) -> "Figure":
        return fit_picture.draw(self)

    @property
    def footer(self) -> str:
        about = self.provenance
        settings = described({**about["held"], **about["settings"]})
        unused = ", ".join(about["unused_columns"])
        return (
            f"{about['model']}, seed {about['seed']}{settings}. 95% intervals, over "
            "participants and items." + f" Columns not used: {unused}." * bool(unused)
        )


def _with_interval(table: pd.DataFrame, name: str) -> list[str]:
    ends = table[[name, f"{name}_low", f"{name}_high"]].to_numpy()
    return ["{} ({} to {})".format(*map(_short, x)) for x in ends]


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}".replace("nan", "?")
