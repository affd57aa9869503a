"""Simulating a study, planning one, and fitting β to what people recalled."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from zoo import loading
from zoo.inputs import files
from zoo.recall.model import Model

if TYPE_CHECKING:
    from zoo.lab.fits import Calibration


def calibrate(
    model: Model | files.PathLike,
    observed: Any,
    *,
    stimuli: Any = None,
    by: str | Sequence[str] | None = None,
    measure: str | Sequence[str] | None = None,
    fit: str | Sequence[str] | None = None,
    exact: bool = False,
    seed: int | None = 0,
    resamples: int = 1000,
    progress: bool = True,
    **options: Any,
) -> "Calibration":
    """Find the β, ability and criterion at which a model remembers as people did.

    Args:
        model: A model, or anything that `load` takes.
        observed: A table's file or a DataFrame, with the columns that docs/calibration.md lists.
        stimuli: The stimuli, as for `simulate`, if the table does not hold them.
        by: The columns whose groups are fitted apart. By default, condition and delay.
        measure: The scores to match. By default, all that the table has and the model suits.
        fit: Which of "beta", "ability" and "criterion" to fit. By default, those that the table
            can tell apart.
        exact: Whether a typed word must be spelt as it was studied: see docs/exports.md.
        seed: Fixes the simulated subjects and the intervals' draws.
        resamples: How many draws the intervals come from.
        progress: Whether to show a progress bar.
        **options: The domain's options, such as `certainty`. A calibrated model keeps them.
            A `beta`, `ability` or `criterion` is held.
            `probes`, `final_test` and `old_code` describe a test of recognition.
            Also `columns`, `where`, `sheet` and the stimuli's `layout`: see docs/tables.md.
    """
    from zoo.lab import calibration

    model = model if isinstance(model, Model) else loading.load(model)
    return calibration.calibrate(
        model, observed, stimuli, by, measure, fit, exact, seed, resamples, progress, options
    )
