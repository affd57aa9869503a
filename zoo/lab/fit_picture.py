"""A calibration's picture: the model's curve, and each measure's items beside people's."""

from typing import TYPE_CHECKING, Any

import numpy as np

from zoo.lab import plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from zoo.lab.fits import Calibration

RED, GREY = "#D55E00", "#999999"


def draw(fit: "Calibration") -> "Figure":
    names, has_curve = fit.measures["measure"].unique(), "beta" in fit.parameters
    picture, panels = plots.panels(len(names) + has_curve, fit.footer)
    if has_curve:
        _curves(panels[0], fit)
    for axes, name in zip(panels[has_curve:], names, strict=True):
        _beside(axes, fit, name)
    return picture


def _curves(axes: "Axes", fit: "Calibration") -> None:
    for number, (row, curve) in enumerate(
        zip(fit.table.to_dict("records"), fit.expected, strict=True)
    ):
        axes.plot(fit.betas, curve, color=GREY, linewidth=1, label="model" * (not number))
        fits = not np.isnan(row["beta"])
        beta = row["beta"] if fits else fit.betas[-row["note"].startswith("worse")]
        style: dict[str, Any] = {"color": plots.BLUE if fits else RED}
        axes.plot([row["beta_low"], row["beta_high"]], [row["observed"]] * 2, **style)
        axes.plot([beta] * 2, [row["observed_low"], row["observed_high"]], **style)
        axes.plot(
            beta,
            row["observed"],
            "o" if fits else "X",
            label="observed" if fits else "out of the model's reach",
            **style,
        )
        if len(fit.table) <= plots.NAMED:
            name = ", ".join(str(row[column]) for column in fit.by)
            axes.annotate(
                name,
                (beta, row["observed"]),
                (6, 6),
                textcoords="offset points",
                size=9,
                parse_math=False,
            )
    axes.set(xscale="log", xlabel="β", ylabel=fit.measure)
    handles, names = axes.get_legend_handles_labels()
    distinct = dict(zip(names, handles, strict=True))
    axes.legend(distinct.values(), distinct.keys(), frameon=False)


def _beside(axes: "Axes", fit: "Calibration", name: str) -> None:
    """A perfect model is on the diagonal."""
    items, means = (table[table["measure"] == name] for table in (fit.items, fit.measures))
    axes.plot(
        items["model"], items["people"], ".", color=GREY, alpha=0.6, label="item" * bool(len(items))
    )
    for misfit, some in means.groupby("misfit"):
        style: dict[str, Any] = {"color": RED if misfit else plots.BLUE}
        axes.vlines(some["model"], some["people_low"], some["people_high"], **style)
        label = "mean, misfit" if misfit else "mean"
        axes.plot(some["model"], some["people"], "X" if misfit else "o", label=label, **style)
    ends = min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])
    axes.plot(ends, ends, color="#bbbbbb", linewidth=1, zorder=0)
    title = name + " (not fitted)" * (not means["fitted"].any())
    axes.set(xlim=ends, ylim=ends, xlabel="model", ylabel="people", title=title)
    axes.legend(frameon=False, fontsize=8)
