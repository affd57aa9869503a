"""The measurements in docs/figures.md, each beside its peer: `python -m benchmarks.NAME`."""

from zoo.recall.runtime import import_tensorflow

import_tensorflow()
