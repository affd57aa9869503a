"""What is to be trained on what: a preset with the user's settings, and the data read."""

from typing import Any

import numpy as np

from zoo import domains
from zoo.domains.examples import Dataset, Parent
from zoo.domains.presets import Preset
from zoo.inputs import checks
from zoo.inputs.sheets import Reading


def plan(domain: str, data: Any, preset: str, settings: dict[str, Any]) -> tuple[Preset, Dataset]:
    """A named preset with the user's settings, and the data read."""
    presets = domains.get(domain).presets
    return settle(domain, data, presets[checks.choice("preset", preset, presets)], settings, None)


def settle(
    domain: str, data: Any, preset: Preset, settings: dict[str, Any], parent: Parent | None
) -> tuple[Preset, Dataset]:
    """Share the settings between a preset and the domain's reader, and read the data."""
    own, settings = domains.get(domain), dict(settings)
    data = Reading.take(settings).attach(data)
    for_data = own.data_settings
    for setting in settings:
        checks.choice("A setting", setting, [*preset.names, *for_data])
    settings = {k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items()}
    preset = preset.replace(**{k: v for k, v in settings.items() if k not in for_data})
    rng = np.random.default_rng(preset.fitting.seed)
    return preset, own.prepare(
        data, rng, parent, **{k: v for k, v in settings.items() if k in for_data}
    )
