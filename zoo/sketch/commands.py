"""`zoo sketch ...`: the labels and the pictures. Also `zoo convert magenta`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from zoo import catalog, sketch
from zoo.cli import options as o
from zoo.cli import printing, remembering
from zoo.errors import ZooError
from zoo.sketch.labels import of as labels_of

ModelName = Annotated[str, Option("--model", help="A sketch model's name or folder.")]
Drawings = Annotated[
    list[str] | None, Argument(help="Files of drawings. By default, two circles and a line.")
]


def labels(model: ModelName = "sketch", json: o.Json = False) -> None:
    """Print the labels that --context takes."""
    known = labels_of(catalog.locate(o.of_domain(model, "sketch"), {})[1])
    if json:
        printing.as_json(known)
    else:
        print("\n".join(known))


@o.reads_tables
def fading(
    stimulus: Drawings = None,
    beta: Annotated[list[float] | None, Option(help="An age to show. May be repeated.")] = None,
    context: o.Context = None,
    temperature: o.Temperature = None,
    model: ModelName = "sketch",
    seed: o.Seed = None,
    output: o.Picture = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Draw a strip of one trace as it ages."""
    o.claim(output, overwrite, *stimulus or ())
    memory, shown, _ = remembering.load_with_stimuli(
        o.of_domain(model, "sketch"),
        stimulus or [],
        o.given(context=context, temperature=temperature) | reading,
    )
    if len(shown) > 1:
        raise ZooError(f"A strip is of one drawing, and there are {len(shown):,} here.")
    strip = memory.fading(shown[0] if shown else sketch.two_circles(), beta, seed=seed)
    printing.results([strip], True, json, output, overwrite)


@o.reads_tables
def compare(
    stimuli: Drawings = None,
    contexts: Annotated[tuple[str, str], Option(help="The two labels.")] = sketch.PAIRS[0],
    beta: o.Beta = None,
    bits: o.Bits = None,
    temperature: o.Temperature = None,
    model: ModelName = "sketch",
    seed: o.Seed = None,
    output: o.Picture = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Draw each drawing between its recalls under two labels."""
    o.claim(output, overwrite, *stimuli or ())
    memory, shown, _ = remembering.load_with_stimuli(
        o.of_domain(model, "sketch"),
        stimuli or [],
        o.given(beta=beta, bits=bits, temperature=temperature) | reading,
    )
    told = [o.given(label=label)["label"] for label in contexts]
    panels = memory.compare(shown or [sketch.two_circles()], told, seed=seed)
    printing.results([panels], True, json, output, overwrite)


def magenta(
    checkpoint: Annotated[Path, Argument(help="Its log_root folder, or one checkpoint in it.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to make.")] = Path("magenta"),
    beta: Annotated[float | None, Option(help="The β to state, if not the one it implies.")] = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Convert a conditional lstm or layer_norm checkpoint of Magenta's Sketch-RNN."""
    o.claim_folder(output, overwrite, checkpoint)
    model = sketch.from_magenta(checkpoint, name=o.name_for(output) or "magenta", beta=beta)
    model.save(output, overwrite=overwrite)
    print(f"Saved {model.name} to {output}")


COMMANDS = [labels, fading, compare]
CONVERTERS = [magenta]
