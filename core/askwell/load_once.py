"""Loading something costly a single time, whichever thread asks first."""

import functools
import threading
from collections.abc import Callable
from typing import TypeVar

Loaded = TypeVar("Loaded")


def once(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    """Unlike `functools.cache`, a second thread waits for the first one's result. A failure is not kept."""
    lock, cached = threading.Lock(), functools.cache(load)

    @functools.wraps(load)
    def loaded() -> Loaded:
        with lock:
            return cached()

    return loaded
