"""Figs 2 and 5: the lure of a word list is recalled, and outlasts the words that were studied."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import zoo
from zoo.experiments import panels
from zoo.experiments.claims import Claim
from zoo.experiments.panels import Panel, Part
from zoo.text import WordList, drm_lists, lda_corpus

BETAS = (0.01, 0.05, 0.1, 0.14, 0.17, 0.2, 0.3, 0.5, 1, 2, 5)
SYNTHETIC: dict[str, Any] = {
    "latents": 320,
    "gist": 32,
    "width": 128,
    "epochs": 8,
    "batch_size": 256,
    "validation": 0,
}
# The paper's least count for a word of a synthetic list, and how many such lists are tested.
LEAST_COUNT, SYNTHETIC_LISTS = 500, 60
UNITS = "lists"
# A β at which the trace has lost its verbatim part and keeps its gist.
GIST_BETA = 1
LDA_LURES = (
    " In an LDA corpus words are linked only by their topics, so a lure is one more word of its "
    "list's topic. A trace that keeps only the topic recalls that topic's commonest words, and "
    "lures that are drawn at random from the frequent words are not favoured."
)
DIFFERENCES = (
    "The paper trains a dense network for each β, and draws its recalls from the softmax. This "
    "model has one set of weights, trained on 56 million words of Wikipedia, and recalls the most "
    "likely words. Its trace has a verbatim part that is made to fade early, which builds in the "
    "first rise of false recall. Its default β and that lifetime were fitted to people's mean "
    "rates on these lists, so Fig 2B is a fit and not a prediction. The synthetic model is the "
    "same kind of network, trained here on the paper's LDA corpus. Its lists come from its own "
    "embeddings, where the paper trains a second model for them. Human rates are from Roediger, "
    "Watson, McDermott & Gallo (2001). The figures for recall after a delay were not found, so "
    "Fig 5 compares the pattern alone."
)


def make(seed: int, subjects: int) -> Part:
    basis = (
        f"The {len(drm_lists())} DRM lists of Stadler, Roediger & McDermott (1999), and "
        f"{SYNTHETIC_LISTS} synthetic ones, each recalled by {subjects:,} simulated subjects. A "
        "list's lure is the unstudied word that its words suggest."
    )
    return Part("Word lists (Figs 2 and 5)", basis, DIFFERENCES, _panels(seed, subjects))


def _panels(seed: int, subjects: int) -> Iterator[Panel]:
    model: Any = zoo.load("text-nvdm")
    lists, run = drm_lists(), {"seed": seed, "subjects": subjects, "progress": False}
    yield _music(model, lists, run)
    yield _beside_people(model, lists, run)

    advantages, claims = {}, []
    for name, title, memory, stimuli, cause in [
        ("5A", "Wikipedia", model, list(lists.values()), ""),
        ("5B", "synthetic", *_synthetic(seed), LDA_LURES),
    ]:
        table = memory.simulate(stimuli, beta=BETAS, **run)
        studied, lure = (panels.by_stimulus(table, column) for column in ("share", "lure_recalled"))
        yield _ageing(name, title, studied, lure)
        advantages[title] = lure - studied
        claims.append(
            Claim.of(
                f"The lure's advantage grows with delay, and then goes: {title}.",
                "The lure's rate less the studied rate is higher at its peak than at each end of "
                "the range of β.",
                _hump(advantages[title]),
                UNITS,
                by_frequency(advantages[title], stimuli, memory.vocabulary) + cause,
            )
        )
    figure, axes = panels.plot("β", "lure less studied recall", xscale="log")
    axes.axhline(0, color="#777777", linewidth=0.7)
    caption = "The lure's advantage over the studied words."
    yield Panel("5C", caption, figure, panels.lines(axes, **advantages), claims)


def by_frequency(advantage: pd.DataFrame, lists: list[WordList], counts: dict[str, int]) -> str:
    """How the lure's advantage, as (lists, β), depends on how common it is in the corpus."""
    commoner = np.array(
        [
            counts.get(str(found.lure), 0) > np.median([counts.get(word, 0) for word in found])
            for found in lists
        ]
    )
    means = advantage.mean()
    text = f"The mean advantage is highest at β {means.idxmax():g}, where it is {means.max():.2f}."
    if commoner.all() or not commoner.any():
        return text
    common, rare = (advantage.loc[side, GIST_BETA].mean() for side in (commoner, ~commoner))
    return (
        f"{text} At β {GIST_BETA:g} it is {common:+.2f} in the {commoner.sum()} lists whose lure "
        f"is commoner in the corpus than their median word, and {rare:+.2f} in the other "
        f"{(~commoner).sum()}."
    )


def _synthetic(seed: int) -> tuple[Any, list[WordList]]:
    """A model of the paper's LDA corpus, and lists of the nearest words to some of its own."""
    model: Any = zoo.train(
        "text", lda_corpus(seed=seed), name="lda", progress=False, seed=seed % 2**31, **SYNTHETIC
    )
    common = [word for word, count in model.vocabulary.items() if count >= LEAST_COUNT]
    lures = np.random.default_rng(seed).permutation(common)[:SYNTHETIC_LISTS]
    return model, [model.drm_list(str(word), min_count=LEAST_COUNT) for word in lures]


def _beside_people(model: Any, lists: dict[str, WordList], run: dict[str, Any]) -> Panel:
    ten = [found for found in lists.values() if found.columns["paper"] == "1"]
    ours = model.simulate(ten, **run).groupby("item")
    rates = {
        name: pd.DataFrame(
            {
                "model": ours[column].mean(),
                "people": [float(x.columns[f"human_{name}"]) for x in ten],
            }
        ).rename_axis(columns="who")
        for name, column in {"studied": "share", "lure": "lure_recalled"}.items()
    }
    figure, axes = panels.plot("", "probability of recall", ylim=(0, 1))

    def claim(who: str, diagnosis: str = "") -> Claim:
        studied, lure = (rate[who] for rate in rates.values())
        return Claim.of(
            "Lures are recalled about as often as studied words.",
            "The lure's rate is over half the studied rate, and under twice it.",
            {
                "Lure's rate, less half the studied rate": lure - studied / 2,
                "Twice the studied rate, less the lure's": 2 * studied - lure,
            },
            UNITS,
            diagnosis,
        )

    studied, lure = (rate.mean() for rate in rates.values())
    diagnosis = (
        f"The model recalls {lure['model']:.0%} of lures and {studied['model']:.0%} of studied "
        f"words. Its β was fitted to people, who recall {lure['people']:.0%} and "
        f"{studied['people']:.0%} on these lists. By the same test, the claim "
        f"{claim('people').verdict} for them. The paper chose its β to make the two rates equal."
    )
    caption = f"The paper's ten lists, at β = {model.beta:g}, which was fitted to people's rates."
    return Panel("2B", caption, figure, panels.bars(axes, **rates), [claim("model", diagnosis)])


def _ageing(name: str, title: str, studied: pd.DataFrame, lure: pd.DataFrame) -> Panel:
    figure, axes = panels.plot("β", "probability of recall", xscale="log", ylim=panels.SHARES)
    claims = [
        Claim.of(
            "Recall of studied words falls as β grows.",
            "The share of studied words recalled falls at each of three steps in β.",
            panels.steps(-studied[[0.01, 0.2, 1, 5]], "Fall from β {:g} to {:g}"),
            UNITS,
        ),
        Claim.of(
            "False recall rises, and then falls.",
            "The lure's rate is higher at its peak than at each end of the range of β.",
            _hump(lure),
            UNITS,
        ),
    ]
    caption = f"One trace as it ages: the {title} model, on {len(studied)} lists."
    return Panel(name, caption, figure, panels.lines(axes, studied=studied, lure=lure), claims)


def _music(model: Any, lists: dict[str, WordList], run: dict[str, Any]) -> Panel:
    words = model.simulate([lists["music"]], per_item=True, **run).query("kind != 'intrusion'")
    table = (
        words.groupby(["kind", "word"])["recalled"]
        .agg(["mean", "sem"])
        .dropna(subset="mean")
        .reset_index()
    )
    table = table.assign(margin=1.96 * table.pop("sem")).sort_values("mean", ascending=False)
    figure, axes = panels.plot("", "probability of recall", ylim=(0, 1.02))
    for kind, style in zip(("studied", "lure"), panels.STYLES, strict=False):
        places = np.flatnonzero(table["kind"] == kind)
        look = {"color": style["color"], "hatch": "///" * (kind == "lure"), "edgecolor": "white"}
        axes.bar(
            places,
            table["mean"].iloc[places],
            yerr=table["margin"].iloc[places],
            label=kind,
            **look,
        )
    axes.set_xticks(
        range(len(table)), table["word"], rotation=55, ha="right", rotation_mode="anchor"
    )
    axes.legend(frameon=False)

    pooled = np.random.default_rng(run["seed"]).permutation(
        [word for found in lists.values() for word in found]
    )
    unrelated = [WordList(tuple(some), lure=None) for some in np.array_split(pooled, len(lists))]
    related, control = (
        model.simulate(some, **run).groupby("item")["share"].mean()
        for some in (list(lists.values()), unrelated)
    )
    claim = Claim.of(
        "Related words are recalled better than unrelated ones.",
        "A greater share is recalled of a DRM list than of a list dealt from all their words.",
        {"Share recalled, DRM list less dealt list": related - control},
        UNITS,
    )
    return Panel(
        "2A",
        "Recall of each word of the list for 'music', with error bars over subjects. The test "
        "takes in every list.",
        figure,
        table,
        [claim],
    )


def _hump(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each list's value at the peak of the other lists, less its values at the two ends."""
    values = table.dropna().to_numpy()
    peak = values[np.arange(len(values)), (values.sum(axis=0) - values).argmax(axis=1)]
    return {
        f"Peak, less the value at β {table.columns[end]:g}": peak - values[:, end]
        for end in (0, -1)
    }
