"""The model card, written from the config alone."""

import re
from collections.abc import Mapping
from typing import Any

from zoo import domains
from zoo.config import Config


def render(config: Config) -> str:
    """The text of a model folder's README.md."""
    text = domains.part(config.domain, "presets").CARD
    low, high = config.beta_range
    betas = f"{low:g} to {high:g}, default {config.beta:g}" if low < high else f"{low:g} only"
    model = {
        "preset": config.preset,
        **config.architecture,
        "parameters": config.parameters,
        "β": betas,
        "weights (SHA-256)": config.weights,
    }
    sections = {
        "Use": "From inside this folder:\n\n"
        f'```python\nimport zoo\n\nmodel = zoo.load(".")\nprint(model.recall({text.example}))\n```',
        "Model": _table(model),
        "Data": _table(config.data),
        "Training": _table(config.training),
        "Measured": _table(config.metrics),
        "Limits": text.limits,
    }
    head = "---\nlibrary_name: memory-zoo\ntags:\n- beta-vae\n- human-memory\n"
    return (
        f"{head}- {config.domain}\n---\n\n# {_escape(config.name)}\n\n{text.summary} It follows "
        'Nagy, Török & Orbán (2020), "Optimal forgetting: Semantic compression of episodic '
        'memories".\n'
        + "".join(f"\n## {title}\n\n{body}\n" for title, body in sections.items() if body)
    )


def _table(fields: Mapping[str, Any]) -> str:
    rows = [
        f"| {_escape(name.replace('_', ' '))} | {_escape(_show(value))} |"
        for name, value in fields.items()
        if value not in (None, {})
    ]
    return "\n".join(["| | |", "| --- | --- |", *rows]) if rows else ""


def _show(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} {_show(item)}" for name, item in value.items())
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))
