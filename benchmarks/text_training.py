"""Text training: excerpts a second beside the paper's network, and 20 Newsgroups beside Miao's."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import typer

from benchmarks.timing import Race
from zoo.fit import loop, plans
from zoo.terminal import printing
from zoo.text import formats, perplexity, presets

app = typer.Typer()


@app.command()
def throughput(corpus: Path, seconds: float = 20) -> None:
    """Steady excerpts a second at one vocabulary, once the first steps are past."""
    _, dataset = plans.plan("text", corpus, "default", {"validation": 0})
    rows = []
    for name in ("default", "paper"):
        preset = presets.PRESETS[name]
        clock = Race(lambda vae: 0, math.inf, every=5, limit=seconds)
        loop.fit("text", dataset, preset, progress=False, callbacks=[clock])
        step = float(np.median(np.diff([at for at, _ in clock.history]))) / clock.every
        rows.append({"preset": name, "excerpts a second": preset.fitting.batch_size / step})
    words = len(dataset.preprocessing["vocabulary"])
    printing.table(f"Training with {words:,} words", rows)


@app.command()
def newsgroups(train: Path, test: Path, seed: int = 0) -> None:
    """Each preset's test perplexity bound as it trains, on all of the training file."""
    _, dataset = plans.plan("text", train, "miao", {"validation": 0})
    _, bags = formats.feat(test)

    def bound(vae: Any) -> dict[str, float]:
        return perplexity.perplexities(*perplexity.bounds(vae, bags, seed))

    curves, rows = {}, []
    for name, epochs_apart in {"miao": 10, "documents": 2}.items():
        preset = presets.PRESETS[name].replace(seed=seed)
        every = epochs_apart * (len(dataset.training) // preset.fitting.batch_size)
        clock = Race(lambda vae: -bound(vae)["by corpus"], math.inf, every, math.inf)
        vae, _ = loop.fit("text", dataset, preset, progress=False, callbacks=[clock])
        curves[name] = [(-score, at) for at, score in clock.history]
        rows.append({"preset": name, "s": clock.history[-1][0], **bound(vae)})
    printing.table("After training", rows)
    best, best_at = min(curves["miao"])
    passed_at = next((at for value, at in curves["documents"] if value < best), math.nan)
    printing.table(
        "", [{"miao's best": best, "after, s": best_at, "documents passes it, s": passed_at}]
    )


if __name__ == "__main__":
    app()
