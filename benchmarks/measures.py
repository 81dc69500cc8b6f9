"""The measures of time and of quality that several benchmarks share."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np


def milliseconds(work: Callable[[Any], object], inputs: Iterable[Any], *, cpu: bool = False) -> np.ndarray:
    """How long the work takes on each input, by the wall clock or in processor time."""
    clock, times = time.process_time if cpu else time.perf_counter, []
    for one in inputs:
        began = clock()
        work(one)
        times.append(clock() - began)
    return 1000 * np.array(times)


def report_times(label: str, times: np.ndarray | list[float]) -> None:
    median, high, worst = np.percentile(times, [50, 95, 100])
    figures = f"mean {np.mean(times):8.3f}  median {median:8.3f}  95% {high:8.3f}  worst {worst:8.3f} ms"
    print(f"{label:58} {figures}", flush=True)


def reciprocal_rank(hits: Iterable[bool]) -> float:
    return next((1 / rank for rank, hit in enumerate(hits, 1) if hit), 0)
