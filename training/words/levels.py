"""The few weights that the likelihood leaves open, set so that simulated means are people's."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf
from scipy import optimize, stats

from training.words import items
from zoo import human
from zoo.human import measures
from zoo.human.designs import Themes
from zoo.memory import seeds
from zoo.program.signatures import Signatures
from zoo.text.slots import recognising
from zoo.text.slots.graph import SlotGraph
from zoo.text.slots.limits import USUAL_SECONDS
from zoo.text.slots.network import IMMEDIATE
from zoo.vae import BetaVAE

# No fitted study has lists under 12 words. Five are within nearly everyone's span.
SHORT, SHORT_RECALLED = 5, 0.93
LISTS, SITTINGS, _CHUNK = 2160, 1200, 120
SIGNS = ["studied", "suggested", "noise"]


class Simulator:
    """The SavedModel's own functions, on weights that may still change."""

    def __init__(self, vae: BetaVAE, vocabulary: list[str]) -> None:
        self.network: Any = vae.network
        self.numbers = {word: number for number, word in enumerate(vocabulary)}
        signatures = Signatures(vae, SlotGraph(self.network, vocabulary))
        self._recall, self._encode = (
            tf.function(method, reduce_retracing=True, autograph=False)
            for method in (signatures.recall, signatures.encode)
        )

        def signs(z: Any, probes: Any) -> Any:
            cue, _ = vae.cue(z[None], tf.constant([IMMEDIATE]))
            return recognising.matches(self.network, cue, tf.constant([IMMEDIATE]), probes)[:, 0]

        specs = [tf.TensorSpec([None, self.network.latents]), tf.TensorSpec([None], tf.int32)]
        self._signs = tf.function(signs, input_signature=specs, autograph=False)

    def recall(self, lists: Sequence[Sequence[str]], lures: Any = None, **cues: float) -> Any:
        parts = (self._recall(inputs)["recalled"].numpy() for inputs in _batches(lists, **cues))
        said = [each.decode().split() for part in parts for each in part]
        return measures.FreeRecall(lists, said, lures or [None] * len(lists))

    def probe(self, name: str, keep: Callable[[str], bool]) -> pd.DataFrame:
        """Those of a study's probes that are to be kept, with the three signs of each."""
        study, rng = human.studies()[name], np.random.default_rng(0)
        dealt = (study.design.deal(study.computed.pool, rng) for _ in range(SITTINGS))
        cases, parts = list(itertools.chain(*dealt)), []
        seconds = cases[0].trial.seconds or USUAL_SECONDS
        traces = self._traces([case.trial.studied for case in cases], seconds)
        for z, (trial, _, tags) in zip(traces, cases, strict=True):
            rows = [
                {**about, "item": word, "number": self.numbers[word]}
                for word, about in zip(trial.probes, tags, strict=True)
                if keep(word) and word in self.numbers
            ]
            signs = self._signs(z, np.array([row["number"] for row in rows], np.int32))
            for row, own in zip(rows, signs.numpy().T.tolist(), strict=True):
                parts.append(row | dict(zip(SIGNS, own, strict=True)))
        return pd.DataFrame(parts)

    def _traces(self, lists: Sequence[Sequence[str]], seconds: float) -> Iterator[np.ndarray]:
        for inputs in _batches(lists, seconds=seconds):
            made = self._encode(inputs)
            for z, length in zip(made["z"].numpy(), made["length"].numpy(), strict=True):
                yield z[:length]


def fit_recall(
    simulator: Simulator, trials: Mapping[str, pd.DataFrame], abilities: Mapping[str, Any]
) -> None:
    """To the effect of rate, the 36 lists' two means, and spoken intrusions in 16 and 40 words."""
    strength, read_out = simulator.network.strength.of, simulator.network.read_out.of
    study, rng = human.studies()["roediger_recall"], np.random.default_rng(0)
    assert isinstance(study.design, Themes)
    seconds = study.design.seconds
    lures = study.computed.pool.named("standard") * (LISTS // 36)
    related = [study.computed.pool.groups[lure] for lure in lures]
    peers, lohnas = (
        trials[name]["studied"].sample(size, random_state=0).tolist()
        for name, size in {"peers": LISTS, "lohnas": LISTS // 3}.items()
    )
    short = [list(rng.choice(words, SHORT, replace=False)) for words in peers]

    def intrusions(name: str, lists: list[Any], **cues: float) -> float:
        found = simulator.recall(lists, ability=abilities[name], **cues).intrusions()
        return float(np.log(_mean(found) / _people(name, "intrusions a list"))) / 10

    def slower() -> list[float]:
        lists, rates = trials["pazdera"]["studied"].tolist(), trials["pazdera"]["seconds"]
        fast, slow = (
            _mean(simulator.recall(lists, seconds=each).recalled())
            for each in (rates.min(), rates.max())
        )
        return [slow - fast - _people("pazdera", "rate: slow less fast")]

    def excess() -> list[float]:
        drm = simulator.recall(related, lures, seconds=seconds)
        return [
            _mean(drm.recalled()) - _people("roediger_recall", "studied words, the 36 lists"),
            _mean(drm.lure()) - _people("roediger_recall", "lures, the 36 lists"),
            intrusions("peers", peers, seconds=trials["peers"]["seconds"].iloc[0]),
        ]

    # The likelihood holds this weight only loosely, and a study's power follows its square.
    _solve([(strength["seconds"], float(strength["seconds"]))], slower)
    starts = [
        (strength["relatedness"], 5.0),
        (read_out["intruding"], 0.0),
        (read_out["activation"], 2.0),
    ]
    _solve(starts, excess)
    _solve(
        [(read_out["crowding"], 2.0)],
        lambda: [intrusions("lohnas", lohnas, beta=abilities["beta"])],
    )
    _solve(
        [(strength["short"], 2.0)],
        lambda: [_mean(simulator.recall(short).recalled()) - SHORT_RECALLED],
    )


def fit_recognition(simulator: Simulator, ridge: items.Ridge) -> None:
    """To Tuckute's fitted words, and to the mean false recognition of the 36 lists' lures."""
    network, of = simulator.network, simulator.network.read_out.of
    words = simulator.probe("tuckute", lambda word: human.part_of(word) == "fitted")
    lists = simulator.probe("roediger_recognition", lambda _: True).query("set != 'other'")
    hits, alarms = (
        items.fitted_rates("tuckute", f"per-word {name}").clip(0.01, 0.99).apply(stats.norm.ppf)
        for name in ("hits", "false alarms")
    )
    rate = items.fitted_rates("tuckute", "per-word false alarms").mean()
    theirs = human.studies()["roediger_recognition"].criterion

    def forecast(values: pd.Series, name: str) -> np.ndarray:
        values = values.dropna()
        return ridge.forecast(pd.DataFrame({"value": values - values.mean(), "weight": 1.0}), name)

    def evidence(table: pd.DataFrame) -> np.ndarray:
        signs = table[SIGNS].to_numpy(np.float32).T
        return np.asarray(recognising.evidence(network, signs, table["number"].to_numpy()))

    def old(table: pd.DataFrame, probe: str, false_alarms: float) -> float:
        said = measures.said_old(
            evidence(table), (table["probe"] == "unrelated").to_numpy(), false_alarms
        )
        return float(said[table["probe"] == probe].mean())

    def excess() -> list[float]:
        return [
            old(words, "target", rate) - _people("tuckute", "hits"),
            old(lists, "lure", theirs) - _people("roediger_recognition", "lures, the 36 lists"),
        ]

    of["nats"].assign(1.0)
    network.distinctness.assign(
        np.log1p(forecast(hits - alarms, "Sensitivity") / (hits - alarms).mean())
    )
    # Some of a word's false alarms are owed to its being suggested, so the two are fitted in turn.
    foils = words[words["probe"] == "unrelated"]
    for _ in range(2):
        owed = float(of["suggested"]) * foils.groupby("item")["suggested"].mean()
        network.familiarity.assign(forecast(alarms - owed, "False alarms"))
        _solve([(of["studied"], 2.0), (of["suggested"], 1.0)], excess)
    noise, signal = evidence(foils), evidence(words[words["probe"] == "target"])
    of["offset"].assign(-np.quantile(noise, 1 - rate))
    of["nats"].assign(2 * (signal.mean() - noise.mean()) / (signal.var() + noise.var()))


def intrusion_weights(
    trials: pd.DataFrame, numbers: Mapping[str, int], tables: Mapping[str, np.ndarray]
) -> dict[str, float]:
    """From people's spoken intrusions: how late they come, and what a shared spelling is worth.

    That is the association that would bring as many, beyond those that another list would get.
    """
    shown = [[numbers[word] for word in words] for words in trials["studied"]]
    links = tables["links"]
    found, offered, places = np.zeros(2), 0, []
    for row, (words, said) in enumerate(zip(trials["studied"], trials["said"], strict=True)):
        places += [(n + 0.5) / len(said) for n, word in enumerate(said) if word not in words]
        wrong = [numbers[word] for word in {*said} - {*words} if word in numbers]
        offered += int((tables["neighbours"][shown[row]] > 0).sum())
        for sign, own in ((1, shown[row]), (-1, shown[row - len(shown) // 2])):
            meant = (links[own] * np.isin(tables["associates"][own], wrong)).sum()
            found += sign * np.array([meant, np.isin(tables["neighbours"][own] - 1, wrong).sum()])
    # The slope of intruding on a link's strength, and the chance of intruding for each neighbour.
    slope = found[0] / sum((links[own] ** 2).sum() for own in shown)
    return {"spelling": found[1] / offered / slope, "lateness": 1 / np.mean(places) - 1}


def _solve(starts: list[tuple[Any, float]], excess: Callable[[], list[float]]) -> None:
    """Move some weights from their starts until no excess is left."""
    weights, start = zip(*starts, strict=True)

    def at(values: np.ndarray) -> list[float]:
        for weight, value in zip(weights, values, strict=True):
            weight.assign(value)
        return excess()

    def slopes(values: np.ndarray) -> np.ndarray:
        return np.atleast_2d(optimize.approx_fprime(values, at, 0.2))

    best = optimize.least_squares(at, start, slopes, xtol=0.01, max_nfev=8)
    print(
        {w.name: round(x, 3) for w, x in zip(weights, best.x.tolist(), strict=True)},
        "miss by",
        np.round(at(best.x), 3),
    )


def _batches(lists: Sequence[Sequence[str]], **cues: float) -> Any:
    people = seeds.for_rows(0, len(lists))
    settings = {
        "beta": IMMEDIATE,
        "seconds": USUAL_SECONDS,
        "ability": 0.0,
        "certainty": 0.0,
    } | cues
    for start in range(0, len(lists), _CHUNK):
        words = [" ".join(each) for each in lists[start : start + _CHUNK]]
        yield {name: tf.fill([len(words)], float(value)) for name, value in settings.items()} | {
            "words": tf.constant(words),
            "seed": tf.constant(people[start : start + _CHUNK]),
            "n": tf.zeros(len(words), tf.int32),
            "sample": tf.zeros(len(words), tf.bool),
        }


def _mean(measure: pd.DataFrame) -> float:
    return float(measure["value"].sum() / measure["weight"].sum())


def _people(study: str, figure: str) -> float:
    return human.studies()[study].computed.figures[figure]["fitted"].values[0]
