"""The shipped models, each loaded in the background so that the page can say that it waits."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from zoo import domains, loading
from zoo.recall.model import Model


class Shelf:
    def __init__(self) -> None:
        self._loader, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._loads: dict[tuple[Any, ...], Future[Model]] = {}

    def get(self, domain: str, options: Mapping[str, Any]) -> Model | None:
        """The domain's model for these options, or None while it loads."""
        # The table of domains refuses any other name, so a request cannot load a folder.
        variant = domains.get(domain).variant_for(options)
        key = (domain, *variant.items())
        with self._lock:
            if key not in self._loads:
                self._loads[key] = self._loader.submit(loading.load, domain, **variant)
            load = self._loads[key]
            if not load.done():
                return None
            if load.exception():
                del self._loads[key]  # So that the next request tries again.
        return load.result()
