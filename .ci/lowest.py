"""Check that this environment is at our floors, and that Google Colab's versions meet them."""

import re
from importlib.metadata import requires, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

# From pip-freeze.txt in googlecolab/backend-info, in late 2026. It lacks our other requirements.
COLAB = {
    "filelock": "3.32.3",
    "flask": "3.1.3",
    "huggingface-hub": "1.27.0",
    "jinja2": "3.1.6",
    "keras": "3.13.2",
    "matplotlib": "3.10.0",
    "numpy": "2.1.3",
    "openpyxl": "3.1.5",
    "pandas": "2.2.3",
    "regex": "2025.11.3",
    "rich": "13.9.4",
    "scipy": "1.16.3",
    "tensorflow": "2.20.0",
    "tensorflow-probability": "0.25.0",
    "tf-keras": "2.20.1",
    "tinycss2": "1.5.1",
    "typer": "0.27.1",
}

for need in map(Requirement, requires("memory-zoo")):
    assert need.name not in COLAB or COLAB[need.name] in need.specifier, f"Colab fails {need}"
    if not need.marker:
        [floor] = [Version(bound.version) for bound in need.specifier if bound.operator == ">="]
        found = Version(version(need.name))
        assert (found.major, found.minor) == (floor.major, floor.minor), f"{need} gave {found}"

compose = (Path(__file__).parents[1] / "export/compose.yaml").read_text()
assert re.findall(r"image: tensorflow/serving:(\S+)", compose) == [version("tensorflow")]
