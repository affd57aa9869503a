"""The paper's false-memory experiments (Figs 2B and 5A) on DRM lists, and the model's targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from zoo.errors import ZooError
from zoo.inputs import checks, files
from zoo.lab import reports
from zoo.lab.reports import Report, Target
from zoo.memory.results import Recalls
from zoo.text import formats, layouts, lists, perplexity
from zoo.text.lists import WordList
from zoo.text.model import TextModel

BETAS = (0.05, 0.1, 0.14, 0.17, 0.2, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0)
CERTAINTY = 0.3
NEAREST = 50
# A control word is within this many places of the word it stands for, in order of frequency.
RANK_SPREAD = 25


@dataclass(frozen=True)
class Rates:
    """For each list, means over its subjects. `lure` is NaN where the model lacks the lure."""

    beta: float
    bits: float
    studied: np.ndarray
    lure: np.ndarray
    others: np.ndarray

    @classmethod
    def of(cls, results: Recalls, lures: list[str | None]) -> "Rates":
        """From results that hold each list's subjects together. An unknown lure is None."""
        subjects, rows = len(results) // len(lures), []
        for row, result in enumerate(results):
            lure, score = lures[row // subjects], result.score
            false = lure in result.answer
            rows.append(
                (result.bits, score.share, false if lure else np.nan, score.intrusions - false)
            )
        bits, *columns = np.reshape(rows, (len(lures), subjects, 4)).mean(axis=1).T
        return cls(results[0].beta, float(bits.mean()), *columns)

    def summary(self) -> dict[str, float]:
        lure = self.lure[~np.isnan(self.lure)]
        return {
            "studied": float(self.studied.mean()),
            "± studied": reports.margin(self.studied),
            "lure": float(lure.mean()) if len(lure) else np.nan,
            "± lure": reports.margin(lure) if len(lure) else np.nan,
            "other intrusions": float(self.others.mean()),
        }


def evaluate(
    models: Sequence[TextModel],
    data: Any,
    seed: int,
    *,
    subjects: int = 100,
    vocabulary: files.PathLike | None = None,
) -> Report:
    """Recall the 36 DRM lists, or the lists in `data`. A .feat file gives perplexity instead."""
    if len(models) != 1:
        raise ZooError("Evaluate one text model at a time.")
    model, path = models[0], formats.only_path(data)
    if path and files.suffix(path) == ".feat":
        return perplexity.report(model, path, vocabulary, seed)
    every = _lists(data)
    usable = [found for found in every if any(word in model.vocabulary for word in found)]
    if not usable:
        raise ZooError(f"{model.name} knows no word of these lists.")
    lures = [found.lure if found.lure in model.vocabulary else None for found in usable]
    checks.whole("subjects", subjects, 1, 100_000)
    rows = [found.words for found in usable for _ in range(subjects)]

    def recall(stimuli: list[Any] = rows, **options: Any) -> Rates:
        return Rates.of(model.recall_many(stimuli, seed=seed, **options), lures)

    default, rng = recall(), np.random.default_rng(seed)
    conditions = {
        "default": default.summary(),
        f"certainty={CERTAINTY}": recall(certainty=CERTAINTY).summary(),
        "sample=True": recall(sample=True).summary(),
        "random words, as frequent": recall(_controls(model, rows, rng)).summary(),
        "blank trace": Rates.of(model.guess_many(rows, seed=seed), lures).summary(),
    }
    by_list = [_list_row(model, found, default, row) for row, found in enumerate(usable)]
    tables = {
        f"Recall at β = {default.beta:g} ({default.bits:.0f} bits)": [
            {"recall": name, **row} for name, row in conditions.items()
        ],
        "By list": by_list,
    }
    known = float(np.mean([word in model.vocabulary for found in every for word in found]))
    figures = {"lists": len(usable), "subjects a list": subjects, "share of words known": known}
    figures |= _against_people(by_list, usable)
    tables["Summary"] = [figures]
    targets = []
    if model.beta_range[0] < model.beta_range[1]:
        tables["One trace as it ages"] = curve = _curve(model, rows, lures, seed)
        targets = _targets(conditions, curve, figures) if data is None else []
    method = (
        f"{len(usable)} of {len(every)} lists, {subjects} subjects each, seed {seed}. Studied is "
        "the share of a list's known words; other intrusions are words a list. ± is half the 95% "
        "interval over lists."
    )
    metrics = {model.name: figures | conditions["default"]}
    return Report(method, {model.name: model.config.weights}, metrics, tables, targets)


def _lists(data: Any) -> list[WordList]:
    if data is None:
        return list(lists.drm_lists().values())
    found: list[WordList] = []
    for source in data if isinstance(data, list | tuple) else [data]:
        found += [source] if isinstance(source, WordList) else layouts.read_lists(source)
    return found


def _controls(model: TextModel, rows: list[Any], rng: np.random.Generator) -> list[list[str]]:
    """Each list with its known words swapped for others of about the same frequency."""
    ranked = sorted(model.vocabulary, key=lambda word: -model.vocabulary[word])
    ranks = {word: rank for rank, word in enumerate(ranked)}
    controls = []
    for row in rows:
        own = np.array([ranks[word] for word in row if word in ranks])
        steps = rng.integers(1, RANK_SPREAD + 1, len(own)) * rng.choice([-1, 1], len(own))
        controls.append([ranked[rank] for rank in np.minimum(abs(own + steps), len(ranked) - 1)])
    return controls


def _list_row(model: TextModel, found: WordList, rates: Rates, row: int) -> dict[str, Any]:
    nearest = model.associates(found.lure, NEAREST) if found.lure in model.vocabulary else None
    return {
        "list": found.lure or f"row {row}",
        "presented": len(set(found)),
        "known": len(set(found) & model.vocabulary.keys()),
        "studied": float(rates.studied[row]),
        "lure": float(rates.lure[row]),
        "other intrusions": float(rates.others[row]),
        f"among {NEAREST} nearest": float(np.isin(found.words, nearest).mean())
        if nearest
        else np.nan,
    }


def _against_people(by_list: list[dict[str, Any]], drm: list[WordList]) -> dict[str, float]:
    """Comparisons that need the DRM table's columns, for the lists that have them."""
    rows = [
        (row, found.columns)
        for row, found in zip(by_list, drm, strict=True)
        if not np.isnan(row["lure"])
    ]
    figures = {}
    if pairs := [
        (row["lure"], _human_rate(columns["human_lure"]))
        for row, columns in rows
        if columns.get("human_lure")
    ]:
        ours, theirs = np.transpose(pairs)
        varied = len(pairs) > 2 and ours.std() > 0 and theirs.std() > 0
        figures["r with human lure recall"] = (
            float(np.corrcoef(ours, theirs)[0, 1]) if varied else np.nan
        )
    if ten := [
        row[f"among {NEAREST} nearest"] for row, columns in rows if columns.get("paper") == "1"
    ]:
        figures["paper's lists among nearest"] = float(np.mean(ten))
    return figures


def _human_rate(cell: str) -> float:
    try:
        return float(cell)
    except ValueError as error:
        raise ZooError(f"human_lure must be a number such as 0.4, not {cell!r:.40}.") from error


def _curve(
    model: TextModel, rows: list[Any], lures: list[str | None], seed: int
) -> list[dict[str, float]]:
    betas = reports.betas_within(model, BETAS)
    likeliest, sampled = (
        [
            Rates.of(step, lures)
            for step in model.recall_over_time(rows, betas, seed=seed, sample=sample)
        ]
        for sample in (False, True)
    )
    return [
        {"β": top.beta, "bits": top.bits, **top.summary()}
        | {f"{name}, sampled": drawn[name] for name in ("studied", "lure")}
        for top, drawn in zip(likeliest, map(Rates.summary, sampled), strict=True)
    ]


def _targets(
    conditions: dict[str, dict[str, float]], curve: list[dict[str, float]], figures: dict[str, Any]
) -> list[Target]:
    default, control = conditions["default"], conditions["random words, as frequent"]
    studied, lure = (np.array([row[name] for row in curve]) for name in ("studied", "lure"))
    advantage = default["studied"] - control["studied"]
    checked = [
        ("Studied recall is .60 ± .07", default["studied"], 0.53, 0.67),
        ("Lure recall is .40 ± .10", default["lure"], 0.3, 0.5),
        ("Related lists beat random words, by", advantage, 1e-9, 1),
        ("Studied recall at the top rate ≥ .85", studied[0], 0.85, 1),
        ("It falls at every step, by at least", -np.diff(studied).max(), 1e-9, 1),
        ("Lure recall rises by ≥ .15", lure.max() - lure[0], 0.15, 1),
        ("It overtakes studied recall, by", (lure - studied).max(), 1e-9, 1),
        ("It ends under .05", lure[-1], 0, 0.05),
        ("The lists' words known ≥ .95", figures["share of words known"], 0.95, 1),
        (
            f"The paper's lists among {NEAREST} nearest ≥ .25",
            figures.get("paper's lists among nearest", np.nan),
            0.25,
            1,
        ),
    ]
    return [
        Target(name, f"{value:.3f}", bool(low <= value <= high))
        for name, value, low, high in checked
    ]
