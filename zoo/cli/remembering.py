"""The commands that use a model: recall, encode, forget, decode, recognize and imagine."""

import inspect
import os
from typing import Annotated, Any

import typer

import zoo
from zoo import catalog, files
from zoo.cli import options as o
from zoo.cli import printing
from zoo.errors import ZooError
from zoo.sheets import Reading


@o.reads_tables
def recall(
    model: o.ModelName,
    stimuli: o.Stimuli,
    beta: o.Beta = None,
    bits: o.Bits = None,
    delay: o.Delay = None,
    seed: o.Seed = None,
    certainty: o.Certainty = None,
    n: o.Count = None,
    sample: o.Sample = None,
    context: o.Context = None,
    temperature: o.Temperature = None,
    skill: o.Skill = None,
    ply: o.Ply = None,
    settings: o.Settings = None,
    output: o.Picture = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Show a model some stimuli, and print what it recalls."""
    o.claim(output, overwrite, *stimuli)
    chosen = o.given(
        settings,
        beta=beta,
        bits=bits,
        certainty=certainty,
        n=n,
        sample=sample,
        context=context,
        temperature=temperature,
        skill=skill,
        ply=ply,
    )
    memory, shown, single = load_with_stimuli(model, stimuli, chosen | reading)
    call = {"seed": seed} | delayed(memory, delay, chosen)
    results = [memory.recall(shown[0], **call)] if single else memory.recall_many(shown, **call)
    printing.results(results, single, json, output, overwrite)


@o.reads_tables
def encode(
    model: o.ModelName,
    stimulus: o.Stimuli,
    output: o.TraceOutput,
    beta: o.Beta = None,
    bits: o.Bits = None,
    delay: o.Delay = None,
    seed: o.Seed = None,
    context: o.Context = None,
    skill: o.Skill = None,
    ply: o.Ply = None,
    settings: o.Settings = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Save the trace of one stimulus."""
    o.claim(output, overwrite, *stimulus)
    memory, shown, _ = load_with_stimuli(
        model,
        stimulus,
        o.given(settings, beta=beta, bits=bits, delay=delay, context=context, skill=skill, ply=ply)
        | reading,
    )
    if len(shown) != 1:
        raise ZooError(f"A trace is of one stimulus, and there are {len(shown):,} here.")
    _save(memory.encode(shown[0], seed=seed), output, overwrite, json)


def forget(
    trace: o.TraceFile,
    output: o.TraceOutput,
    beta: o.Beta = None,
    bits: o.Bits = None,
    seed: o.Seed = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Age a trace to a larger β, or to fewer bits."""
    o.claim(output, overwrite, trace)
    _save(zoo.Trace.load(trace).forget(beta, bits=bits, seed=seed), output, overwrite, json)


def decode(
    model: o.ModelName,
    trace: o.TraceFile,
    seed: o.Seed = None,
    certainty: o.Certainty = None,
    n: o.Count = None,
    sample: o.Sample = None,
    context: o.Context = None,
    temperature: o.Temperature = None,
    skill: o.Skill = None,
    settings: o.Settings = None,
    output: o.Picture = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Recall from a saved trace."""
    o.claim(output, overwrite, trace)
    stored = zoo.Trace.load(trace)
    chosen = o.given(
        settings,
        certainty=certainty,
        n=n,
        sample=sample,
        context=context,
        temperature=temperature,
        skill=skill,
    )
    # A null is how the command hides a trace's label.
    hidden = {name: value for name, value in chosen.items() if value is None}
    printing.results(
        [zoo.load(model, **chosen).decode(stored, seed=seed, **hidden)],
        True,
        json,
        output,
        overwrite,
    )


@o.reads_tables
def recognize(
    model: o.ModelName,
    trace: o.TraceFile,
    probes: o.Stimuli,
    context: o.Context = None,
    skill: o.Skill = None,
    ply: o.Ply = None,
    json: o.Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Print the evidence, in nats, that each probe is what a trace is of."""
    stored = zoo.Trace.load(trace)
    cues = o.given(context=context)
    memory, shown, _ = load_with_stimuli(
        model, probes, o.given(skill=skill, ply=ply) | reading, reader="read_probes"
    )
    evidence = memory.recognize(stored, shown, **cues).tolist()
    rows = [{"probe": probe, "evidence": nats} for probe, nats in zip(shown, evidence, strict=True)]
    if json:
        source = {"model": memory.name, "weights": stored.weights, "beta": stored.beta}
        printing.as_json([source | row for row in rows])
    else:
        printing.table(repr(stored), rows)


def imagine(
    model: o.ModelName,
    count: Annotated[int, typer.Argument(help="How many to draw.")] = 1,
    beta: o.Beta = None,
    seed: o.Seed = None,
    certainty: o.Certainty = None,
    n: o.Count = None,
    sample: o.Sample = None,
    context: o.Context = None,
    temperature: o.Temperature = None,
    skill: o.Skill = None,
    settings: o.Settings = None,
    output: o.Picture = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Decode traces drawn from the prior."""
    o.claim(output, overwrite)
    memory = zoo.load(
        model,
        **o.given(
            settings,
            beta=beta,
            certainty=certainty,
            n=n,
            sample=sample,
            context=context,
            temperature=temperature,
            skill=skill,
        ),
    )
    printing.results(memory.imagine(count, seed=seed), False, json, output, overwrite)


def load_with_stimuli(
    name: str, arguments: list[str], settings: dict[str, Any], reader: str = "read_arguments"
) -> tuple[Any, list[Any], bool]:
    """A model, the stimuli, and whether they are a single one.

    The stimuli are read first, so that a bad file is refused before TensorFlow's slow import.
    """
    path, config, settings = catalog.locate(name, settings)
    arguments = Reading.take(settings).attach(arguments)
    cls = catalog.model_class(config)
    read = getattr(cls, reader)
    for_reader = {k: settings.pop(k) for k in inspect.signature(read).parameters if k in settings}
    shown = read(arguments, **for_reader)
    # A file gives a batch however few it holds, so that the output's shape is known beforehand.
    single = len(shown) == 1 and not any(files.exists(a) and not a.isalpha() for a in arguments)
    return cls(path, config, **settings), shown, single


def delayed(memory: zoo.Model, delay: str | None, chosen: dict[str, Any]) -> dict[str, Any]:
    """A delay goes in the call, so that the result names it, and the user's options win."""
    if delay is None:
        return {}
    own = {k: v for k, v in chosen.items() if k in ("beta", "bits", *memory.options)}
    return own | {"delay": delay}


def _save(trace: zoo.Trace, output: os.PathLike[str], overwrite: bool, to_json: bool) -> None:
    trace.save(output, overwrite=overwrite)
    if to_json:
        printing.as_json(
            {name: getattr(trace, name) for name in ("model", "weights", "beta", "bits")}
        )
    else:
        print(f"Saved {trace} to {output}")
