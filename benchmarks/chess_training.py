"""Chess training: the time to 90% of squares beside the paper's network, and the price of one
model for every β."""

import dataclasses
import math
from pathlib import Path
from typing import Any

import numpy as np
import typer

import zoo
from benchmarks.timing import Race
from zoo.chess import boards, evaluation, presets, stimuli
from zoo.fit import loop, plans
from zoo.memory import channel
from zoo.terminal import printing

GOAL, RATIO = 0.9, 20
BETAS = (0.05, 0.2, 0.5, 1.0)


def main(games: Path, race: bool = True, specialists: bool = True) -> None:
    """Measure on the ply-41 positions of the games that the shipped expert never saw."""
    expert = zoo.load("chess")
    test = np.stack(
        [boards.codes(fen) for fen in evaluation.held_out([expert], games, stimuli.PLY)[0]]
    )
    preset, dataset = plans.plan("chess", games, "default", dict(expert.config.variant))
    dataset = dataclasses.replace(dataset, validation=None)

    def run(name: str, every: int, limit: float) -> dict[str, Any]:
        chosen = presets.PRESETS[name]
        clock = Race(lambda vae: squares_right(vae, test[:1000], chosen.beta), GOAL, every, limit)
        loop.fit("chess", dataset, chosen, progress=False, callbacks=[clock])
        return dict(zip(("preset", "s", "squares right"), (name, *clock.history[-1]), strict=True))

    if race:
        ours = run("default", 25, math.inf)
        printing.table(
            f"Training to {GOAL:.0%} of squares", [ours, run("paper", 100, RATIO * ours["s"])]
        )
    if specialists:
        rows = []
        for beta in BETAS:
            alone = preset.replace(beta=beta, beta_range=(beta, beta))
            specialist, _ = loop.fit("chess", dataset, alone, progress=False)
            one, own = loss(expert.keras_model(), test, beta), loss(specialist, test, beta)
            rows.append(
                {
                    "β": beta,
                    "shipped": one,
                    "trained for β alone": own,
                    "gap, %": 100 * (one / own - 1),
                }
            )
        printing.table(f"Distortion + β × rate, in nats, on {len(test):,} positions", rows)


def loss(vae: Any, squares: np.ndarray, beta: float) -> float:
    rate, distortion = vae.rate_and_distortion({"squares": squares}, *_draws(vae, squares, beta))
    return float(np.mean(distortion + beta * rate))


def squares_right(vae: Any, squares: np.ndarray, beta: float) -> float:
    betas, noise = _draws(vae, squares, beta)
    mean, scale = vae.fresh({"squares": squares})
    mean, scale = channel.fade(np, mean, scale, vae.decay(betas))
    logits = vae.network.logits(*vae.cue(mean + scale * noise, betas))
    return float(np.mean(np.argmax(logits, axis=2) == squares))


def _draws(vae: Any, squares: np.ndarray, beta: float) -> tuple[np.ndarray, np.ndarray]:
    noise = np.random.default_rng(0).standard_normal((len(squares), vae.network.latents), "float32")
    return np.full(len(squares), beta, "float32"), noise


if __name__ == "__main__":
    typer.run(main)
