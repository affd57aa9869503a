"""`zoo sketch ...`: labels, ambiguous figures and pictures. Also `zoo convert magenta`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from zoo import loading, sketch
from zoo.domains import Command
from zoo.errors import ZooError
from zoo.inputs import checks
from zoo.sketch.labels import of as labels_of
from zoo.terminal import flags, printing
from zoo.terminal import options as o

ModelName = Annotated[str, Option("--model", help="A sketch model's name or folder.")]
Drawings = Annotated[list[str] | None, Argument(help="Files of drawings, in place of --figure.")]
FigureName = Annotated[
    str | None, Option(help="A name from `zoo sketch figures`. By default, two-circles.")
]


def labels(model: ModelName = "sketch", json: o.Json = False) -> None:
    """Print the labels that --context takes."""
    known = labels_of(loading.locate(o.of_domain(model, "sketch"), {})[1])
    if json:
        printing.as_json(known)
    else:
        print("\n".join(known))


def figures(
    names: Annotated[list[str] | None, Argument(help="By default, all twelve.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Save as .ndjson, or one as .svg or .png.")
    ] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """List the ambiguous figures with their two labels, or save their drawings."""
    o.claim(output, overwrite)
    chosen = {name: _figure(name) for name in names} if names else sketch.ambiguous_figures()
    if output is not None:
        sketch.write_drawings([f.drawing for f in chosen.values()], output, overwrite=overwrite)
    if json:
        printing.as_json(
            [{"name": k, "labels": f.labels, "drawing": f.drawing} for k, f in chosen.items()]
        )
    else:
        printing.table("", [{"name": k, "labels": ", ".join(f.labels)} for k, f in chosen.items()])


@flags.takes("options", "tables")
def fading(
    stimulus: Drawings = None,
    figure: FigureName = None,
    beta: Annotated[list[float] | None, Option(help="An age to show. May be repeated.")] = None,
    model: ModelName = "sketch",
    seed: o.Seed = None,
    output: o.Picture = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Draw a strip of one trace as it ages."""
    o.claim(output, overwrite, *stimulus or ())
    default = _figure(figure, stimulus)
    memory, shown, _ = o.load_with_stimuli(o.of_domain(model, "sketch"), stimulus or [], chosen)
    if len(shown) > 1:
        raise ZooError(f"A strip is of one drawing, and there are {len(shown):,} here.")
    strip = memory.fading(shown[0] if shown else default.drawing, beta, seed=seed)
    printing.results([strip], True, json, output, overwrite)


@flags.takes("tables")
def compare(
    stimuli: Drawings = None,
    figure: FigureName = None,
    contexts: Annotated[
        tuple[str, str] | None, Option(help="The two labels. By default, the figure's.")
    ] = None,
    beta: o.Beta = None,
    bits: o.Bits = None,
    temperature: Annotated[float | None, Option(help="The pen's noise, from 0 to 2.")] = None,
    model: ModelName = "sketch",
    seed: o.Seed = None,
    output: o.Picture = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Draw each drawing between its recalls under two labels."""
    o.claim(output, overwrite, *stimuli or ())
    default = _figure(figure, stimuli)
    chosen = flags.given(beta=beta, bits=bits, temperature=temperature) | chosen
    memory, shown, _ = o.load_with_stimuli(o.of_domain(model, "sketch"), stimuli or [], chosen)
    told = flags.unless_none(contexts or default.labels)
    panels = memory.compare(shown or [default.drawing], told, seed=seed)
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


def _figure(name: str | None, files: list[str] | None = None) -> sketch.AmbiguousFigure:
    if name is not None and files:
        raise ZooError("Give files of drawings or --figure, not both.")
    known = sketch.ambiguous_figures()
    return known[checks.choice("The figure", "two-circles" if name is None else name, list(known))]


COMMANDS: list[Command] = [labels, figures, fading, compare]
CONVERTERS = [magenta]
