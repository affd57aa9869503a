"""`zoo reproduce`: each panel's figure and table, and one page that sets them beside the paper."""

import base64
import logging
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

import zoo
from zoo.experiments import claims, context, expertise, false_memory
from zoo.experiments.panels import Panel, Part
from zoo.inputs import checks, files, outputs
from zoo.lab.saving import write_csv
from zoo.memory import seeds

CLAIMS, REPORT = "claims.csv", "report.html"

logger = logging.getLogger("zoo")


def reproduce(
    output: files.PathLike,
    *,
    games: Any = None,
    drawings: Any = None,
    seed: int = 0,
    subjects: int = 100,
    chess_runs: Sequence[Path] = (),
    overwrite: bool = False,
) -> Path:
    """Write the figures, their CSV files and report.html into a folder, and return the report.

    Args:
        output: A new or empty folder, or with `overwrite` one that this wrote before.
        games: Games to take positions from, in place of the package's own positions.
        drawings: Quick, Draw! files of the nine labels, in place of the ambiguous figures.
        seed: Fixes the subjects, the shuffled boards and the synthetic model.
        subjects: Recalls of each word list.
        chess_runs: Folders of the chess models trained under other seeds, for Fig 1C's spread.
        overwrite: Whether to replace an earlier report's files. Any others beside them stay.
    """
    folder, seed = Path(output).expanduser(), int(seeds.one(seed)[0])
    checks.whole("subjects", subjects, 2, 10_000)
    if folder.is_dir() and any(folder.iterdir()) and not (folder / CLAIMS).exists():
        raise zoo.ZooError(f"{folder} holds other files. Choose a new folder.")
    outputs.check(folder / CLAIMS, overwrite)
    for path in (games, drawings):
        if isinstance(path, str | os.PathLike) and not Path(path).expanduser().exists():
            raise zoo.ZooError(f"There is no file or folder {path}.")

    parts = [
        expertise.make(games, seed, chess_runs),
        false_memory.make(seed, subjects),
        context.make(drawings, seed),
    ]
    return write([_made(part) for part in parts], folder, seed, overwrite)


def write(parts: Sequence[Part], folder: Path, seed: int, overwrite: bool) -> Path:
    """Write the files of some finished parts, and return the page."""
    panels = sorted((panel for part in parts for panel in part.panels), key=lambda p: p.name)
    fields = ("claim", "test", "result", "verdict", "reason")
    rows = [
        {"panel": panel.name} | {field: getattr(claim, field) for field in fields}
        for panel in panels
        for claim in panel.claims
    ]
    write_csv(pd.DataFrame(rows), folder / CLAIMS, overwrite)
    pictures = {}
    for panel in panels:
        picture = folder / f"fig{panel.name}.png"
        with outputs.writing(picture, overwrite) as draft:
            panel.figure.savefig(draft, format="png", dpi=130)
        pictures[panel.name] = base64.b64encode(picture.read_bytes()).decode()
        write_csv(panel.table, picture.with_suffix(".csv"), overwrite)

    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True).render(
        parts=parts,
        panels=panels,
        pictures=pictures,
        tally=_tally,
        claims=claims,
        seed=seed,
        version=zoo.__version__,
        weights={m.name: zoo.loading.locate(m.name, {})[1].weights for m in zoo.available()},
    )
    with outputs.writing(folder / REPORT, overwrite) as draft:
        draft.write_text(page, encoding="utf-8")
    return folder / REPORT


def _made(part: Part) -> Part:
    """Make its panels. That waits until every part has read its data, so bad data fails early."""
    panels = []
    for panel in part.panels:
        logger.info("Made Fig %s.", panel.name)
        panels.append(panel)
    return replace(part, panels=panels)


def _tally(panels: Iterable[Panel]) -> Counter[str]:
    return Counter(claim.verdict for panel in panels for claim in panel.claims)
