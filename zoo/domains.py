"""The table of domains. Each is a package with the same modules, imported only when needed.

| module       | holds                                                               |
| ------------ | ------------------------------------------------------------------- |
| `presets`    | `PRESETS`, `TUNING`, the default `VARIANT`, and the `CARD` text     |
| `data`       | `prepare(data, rng, parent, **options) -> Dataset`                  |
| `network`    | `create(architecture, preprocessing) -> Network`                    |
| `graph`      | `create(network, preprocessing) -> Graph`: a client's ends          |
| `model`      | `MODEL`, the domain's subclass of `Model`                           |
| `commands`   | `COMMANDS`, which the command line offers as `zoo DOMAIN COMMAND`,  |
|              | and any `CONVERTERS`, which it offers as `zoo convert COMMAND`      |
| `tasks`      | its stimuli and scores as the columns of an experiment's table      |
| `evaluation` | `evaluate(models, data, ...) -> Report`                             |
"""

import importlib
from typing import Any

from zoo import checks

DOMAINS = {
    "chess": "zoo.chess",
    "text": "zoo.text",
    "sketch": "zoo.sketch",
}


def part(domain: str, module: str) -> Any:
    """One of a domain's modules."""
    package = DOMAINS[checks.choice("The domain", domain, DOMAINS)]
    return importlib.import_module(f"{package}.{module}")
