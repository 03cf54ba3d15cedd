"""Medians, and the rows of the report."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def median_ms(work: Callable[[T], object], inputs: Iterable[T]) -> float:
    """The first input only warms up."""
    return statistics.median([milliseconds(lambda: work(given)) for given in inputs][1:])  # noqa: B023


def report(name: str, value: float, unit: str = "ms") -> None:
    print(f"  {name:<52}{value:9.1f} {unit}", flush=True)
