"""Our own JSON files, each of which states the version of its format."""

import json
from pathlib import Path
from typing import Any

from zoo.errors import ZooError
from zoo.inputs import checks, files


def read_bytes(path: Path) -> bytes:
    with files.reading(str(path)):
        return path.read_bytes()


def versioned(content: bytes, source: str, kind: str, newest: int) -> tuple[int, dict[str, Any]]:
    """The format version and fields of one of our JSON files, if this release knows it."""
    try:
        fields = json.loads(content)
        version = checks.whole("format", fields.pop("format"), 1)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ZooError(f"{source} is not a memory-zoo {kind}.") from error
    if version > newest:
        raise ZooError(
            f"{source} has format {version}, and this release reads up to {newest}. "
            "Upgrade memory-zoo."
        )
    return version, dict(fields)
