"""The commands of the lab: simulate, serial, calibrate, score, reproduce and demo."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import zoo
from zoo import domains
from zoo.cli import remembering
from zoo.demo import PORT
from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.lab import saving
from zoo.terminal import flags, printing
from zoo.terminal import options as o

StimulusFiles = Annotated[list[Path], Argument(help="The domain's files, or a table.")]
Probes = Annotated[list[str] | None, Option(help="Foils for recognition, or a file.")]
OldCode = Annotated[str | None, Option(help="The answer that means old, such as a key.")]
Criterion = Annotated[float | None, Option(help="Test recognition: old above this.")]


@flags.takes("options", "crossed", "variant", "apart", "reader", "set", "tables")
def simulate(
    model: o.ModelName,
    stimuli: StimulusFiles,
    output: Annotated[Path, Option("--output", "-o", help="The .csv or .parquet file to write.")],
    beta: Annotated[list[str] | None, Option(help="Ages, as 0.1,0.5 or repeated.")] = None,
    delay: Annotated[list[str] | None, Option(help="Ages, for a calibrated model.")] = None,
    subjects: Annotated[int, Option(help="Recalls of each stimulus at each age.")] = 1,
    between: Annotated[bool, Option("--between", help="New subjects at each age.")] = False,
    per_item: Annotated[bool, Option("--per-item", help="A row for each word or piece.")] = False,
    probes: Probes = None,
    criterion: Criterion = None,
    workers: Annotated[int, Option(help="How many processes to run.", min=1)] = 1,
    seed: o.Seed = None,
    overwrite: o.Overwrite = False,
    *,
    chosen: dict[str, Any],
    variant: dict[str, Any],
) -> None:
    """Run stimuli × β × subjects, and write a tidy table."""
    checks.choice("The extension of --output", output.suffix.lower(), saving.SUFFIXES)
    o.claim(output, overwrite, *stimuli, *(probes or ()))
    try:
        betas = [float(value) for value in _listed(beta) or ()] or None
    except ValueError as error:
        raise ZooError(
            f"--beta takes numbers such as 0.1,0.5, not {' '.join(beta or ())}."
        ) from error
    memory = zoo.load(model, **variant)
    design: dict[str, Any] = {
        "beta": betas,
        "delay": _listed(delay),
        "probes": probes_in(memory, probes),
        "criterion": criterion,
        "subjects": subjects,
        "seed": seed,
        "between": between,
        "per_item": per_item,
        "overwrite": overwrite,
    }
    # TensorFlow does not survive a fork.
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, spawn) if workers > 1 else nullcontext() as pool:
        rows = memory.simulate(stimuli, **design | chosen, output=output, executor=pool)
    print(f"Wrote {rows:,} rows to {output}")


@flags.takes("options", "variant", "reader", "set", "tables")
def serial(
    model: o.ModelName,
    stimulus: o.Stimuli,
    steps: Annotated[int, Option(help="How many subjects are in the chain.")] = 10,
    beta: o.Beta = None,
    bits: o.Bits = None,
    delay: o.Delay = None,
    seed: Annotated[int | None, Option(help="The chain. Without it, each run is new.")] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Save as .svg, .png, .pdf, .csv, .json or .ndjson."),
    ] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Pass one stimulus along a chain of subjects, who each study the last one's recall."""
    o.claim(output, overwrite, *stimulus)
    if output is not None:
        checks.choice("The extension of --output", output.suffix.lower(), saving.Tabled.suffixes)
    chosen = flags.given(beta=beta, bits=bits) | chosen
    memory, shown, _ = o.load_with_stimuli(model, stimulus, chosen)
    if len(shown) != 1:
        raise ZooError(f"A chain starts from one stimulus, and there are {len(shown):,} here.")
    call = remembering.delayed(memory, delay, chosen)
    chain = memory.serial_reproduction(shown[0], steps, seed=seed, **call)
    if output is not None:
        chain.save(output, overwrite=overwrite)
    printing.results([chain], True, json, None, overwrite)


@flags.takes("options", "variant", "apart", "tables")
def calibrate(
    model: o.ModelName,
    observed: Annotated[Path, Argument(help="A table of what people recalled.")],
    stimuli: Annotated[Path | None, Option(help="The stimuli, if the table lacks them.")] = None,
    by: Annotated[list[str] | None, Option(help="A column to fit by. May be repeated.")] = None,
    measure: Annotated[list[str] | None, Option(help="A score to match. By default, all.")] = None,
    fit: Annotated[list[str] | None, Option(help="beta, ability or criterion, or several.")] = None,
    beta: Annotated[float | None, Option(help="Hold β at this.")] = None,
    criterion: Annotated[float | None, Option(help="Hold the criterion at this.")] = None,
    probes: Annotated[list[str] | None, Option(help="The foils behind a column of rates.")] = None,
    final_test: Annotated[
        bool | None,
        Option("--final-test/--test-each", help="Was recognition tested once, after all stimuli?"),
    ] = None,
    old_code: OldCode = None,
    exact: Annotated[bool, Option("--exact", help="Count no misspelling or plural.")] = False,
    save: Annotated[Path | None, Option(help="A folder for the model with its delay map.")] = None,
    seed: Annotated[int, Option(help="Fixes the subjects and the intervals' draws.")] = 0,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Save the plot, .csv or everything as .json.")
    ] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
    variant: dict[str, Any],
) -> None:
    """Fit β, ability and the criterion to people, by condition, delay or participant."""
    o.claim(output, overwrite, observed, stimuli, *(probes or ()))
    if output is not None:
        checks.choice("The extension of --output", output.suffix.lower(), saving.Tabled.suffixes)
    memory = zoo.load(model, **variant)
    if save:
        o.claim_folder(save, overwrite)
    chosen |= {
        "measure": _listed(measure),
        "fit": _listed(fit),
        "beta": beta,
        "criterion": criterion,
    }
    chosen |= {"probes": probes_in(memory, probes), "final_test": final_test, "old_code": old_code}
    found = zoo.calibrate(
        memory, observed, stimuli=stimuli, by=by, exact=exact, seed=seed, **chosen
    )
    printing.results([found], True, json, output, overwrite)
    if save:
        found.model.save(save, overwrite=overwrite)


@flags.takes("options", "variant")
def score(
    model: Annotated[
        str | None,
        Argument(metavar="[MODEL]", help="A domain or a model. By default, each domain."),
    ] = None,
    study: Annotated[list[str] | None, Option(help="Only this study. May be repeated.")] = None,
    fitted_only: Annotated[
        bool, Option("--fitted-only", help="Leave out what is held out, while you tune a model.")
    ] = False,
    scale: Annotated[float, Option(help="Multiplies the number of simulated people.")] = 1.0,
    beta: o.Beta = None,
    seed: Annotated[int, Option(help="Fixes the simulated people and their stimuli.")] = 0,
    output: Annotated[
        list[Path] | None,
        Option("--output", "-o", help="Save as .html, .json or .csv. May be repeated."),
    ] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Run studies of people on a model, and set its results beside theirs."""
    from zoo.human import scoreboard, scoring

    for path in output or ():
        checks.choice("The extension of --output", path.suffix.lower(), scoreboard.SUFFIXES)
        o.claim(path, overwrite)
    chosen = flags.given(beta=beta) | chosen
    board = scoring.score(
        model, studies=study, fitted_only=fitted_only, scale=scale, seed=seed, **chosen
    )
    for path in dict.fromkeys(output or ()):
        board.save(path, overwrite=overwrite)
    if json:
        printing.as_json(board.to_dict())
    else:
        print(board)


def reproduce(
    output: Annotated[Path, Option("--output", "-o", help="The folder for the report.")],
    games: Annotated[
        Path | None, Option(help="PGN games to test on.", show_default="the package's positions")
    ] = None,
    drawings: Annotated[
        Path | None,
        Option(help="Quick, Draw! files of the nine labels.", show_default="ambiguous figures"),
    ] = None,
    seed: Annotated[int, Option(help="Fixes the subjects and the synthetic model.")] = 0,
    subjects: Annotated[int, Option(help="Recalls of each word list.")] = 100,
    chess_run: Annotated[
        list[Path] | None, Option(help="A folder of retrained chess models.")
    ] = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Remake the paper's model panels, with their tables and a report."""
    from zoo import experiments

    print(
        experiments.reproduce(
            output,
            games=games,
            drawings=drawings,
            overwrite=overwrite,
            seed=seed,
            subjects=subjects,
            chess_runs=chess_run or (),
        )
    )


def demo(
    port: Annotated[
        int | None, Option(help=f"By default {PORT}, if it is free. 0 is any.", min=0, max=65535)
    ] = None,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
) -> None:
    """Watch a memory fade, in a page on this machine."""
    try:
        from zoo.demo import server
    except ModuleNotFoundError as error:
        raise ZooError('The demo needs Flask. From a clone: pip install ".[demo]"') from error
    server.serve(port, browser)


def _listed(flags: list[str] | None) -> list[str] | None:
    """The values of a flag that is repeated, or has commas."""
    return [value.strip() for given in flags or () for value in given.split(",")] or None


def probes_in(memory: zoo.Model, arguments: list[str] | None) -> list[Any] | None:
    if not arguments:
        return None
    try:
        return domains.get(memory.config.domain).tasks.probe_arguments(arguments)
    except ZooError as error:
        raise ZooError(
            f"{error} The flags for reading a table do not reach --probes: give it one to a line."
        ) from error
