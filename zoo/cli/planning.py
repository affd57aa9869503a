"""The commands that plan a study and report on one: choose, power and roc."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import zoo
from zoo.cli.experimenting import Criterion, OldCode, Probes, StimulusFiles, probes_in
from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.lab.saving import Tabled
from zoo.terminal import flags, printing
from zoo.terminal import options as o

Output = Annotated[
    Path | None, Option("--output", "-o", help="Save the plot, the table (.csv), or .json.")
]
Seed = Annotated[int, Option(help="Fixes the simulated subjects.")]


@flags.takes("options", "variant", "apart", "reader", "tables")
def choose(
    model: o.ModelName,
    pool: StimulusFiles,
    sets: Annotated[int, Option(help="How many matched sets to make.")] = 1,
    measure: Annotated[list[str] | None, Option(help="A score. May be repeated.")] = None,
    subjects: Annotated[int, Option(help="How many study each stimulus.")] = 200,
    beta: o.Beta = None,
    delay: o.Delay = None,
    probes: Probes = None,
    criterion: Criterion = None,
    seed: Seed = 0,
    output: Output = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
    variant: dict[str, Any],
) -> None:
    """Predict how well each stimulus is remembered, and split them into matched sets."""
    _claim(output, overwrite, *pool, *(probes or ()))
    memory = zoo.load(model, **variant)
    chosen |= _given(memory, probes, beta=beta, delay=delay, criterion=criterion)
    made = zoo.choose(
        memory, pool, sets=sets, measure=measure, subjects=subjects, seed=seed, **chosen
    )
    printing.results([made], True, json, output, overwrite)


@flags.takes("options", "variant", "apart", "reader", "tables")
def power(
    model: o.ModelName,
    stimuli: StimulusFiles,
    contrast: Annotated[
        str, Option(metavar="NAME=A,B", help="A setting or a column, as seconds=1,3.")
    ],
    between: Annotated[bool, Option("--between", help="One condition a participant.")] = False,
    trials: Annotated[int | None, Option(help="A participant's stimuli in a condition.")] = None,
    balance: Annotated[str | None, Option(help="A column to have equally many of.")] = None,
    measure: Annotated[str | None, Option(help="The score to test.")] = None,
    alpha: Annotated[float, Option(help="The test's level.")] = 0.05,
    spread: Annotated[float | None, Option(help="The SD of people's true means.")] = None,
    simulated: Annotated[int, Option(help="Simulated participants in a condition.")] = 3000,
    beta: o.Beta = None,
    delay: o.Delay = None,
    probes: Probes = None,
    criterion: Criterion = None,
    seed: Seed = 0,
    output: Output = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
    variant: dict[str, Any],
) -> None:
    """Give the effect that a model expects of a contrast, and the participants needed."""
    from zoo.lab.design import setting

    name, _, values = contrast.partition("=")
    if values.count(",") != 1:
        raise ZooError(f"--contrast takes NAME=A,B, such as seconds=1,3, not {contrast!r}.")
    _claim(output, overwrite, *stimuli, *(probes or ()))
    memory = zoo.load(model, **variant)
    chosen |= _given(memory, probes, beta=beta, delay=delay, criterion=criterion)
    chosen |= {"trials": trials, "balance": balance, "measure": measure, "alpha": alpha}
    chosen |= {"between": between, "spread": spread, "simulated": simulated, "seed": seed}
    levels = [setting(value.strip()) for value in values.split(",")]
    made = zoo.power(memory, stimuli, {name.strip(): levels}, **chosen)
    printing.results([made], True, json, output, overwrite)


@flags.takes("tables")
def roc(
    table: Annotated[Path, Argument(help="A row for each probe, from simulate or from people.")],
    by: Annotated[list[str] | None, Option(help="A column to group by. May be repeated.")] = None,
    old_code: OldCode = None,
    output: Output = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Report a test of recognition: hits, false alarms, d′, the ROC and the zROC."""
    _claim(output, overwrite, table)
    printing.results(
        [zoo.roc(table, by=by, old_code=old_code, **chosen)], True, json, output, overwrite
    )


def _claim(output: Path | None, overwrite: bool, *inputs: Any) -> None:
    if output is not None:
        checks.choice("The extension of --output", output.suffix.lower(), Tabled.suffixes)
    o.claim(output, overwrite, *inputs)


def _given(memory: zoo.Model, probes: list[str] | None, **settings: Any) -> dict[str, Any]:
    found = settings | {"probes": probes_in(memory, probes)}
    return {name: value for name, value in found.items() if value is not None}
