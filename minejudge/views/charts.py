"""Where the parts of a chart go. The page's templates draw them, in the page's own colours."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from minejudge.kata.english import duration, rough_duration
from minejudge.results.model import Benchmark

WIDTH, HEIGHT = 320, 200
LEFT, RIGHT, TOP, BOTTOM = 52, 302, 8, 176  # The edges of the plotting area.
MAX_LABELS = 6  # Along an axis.


class Column(NamedTuple):
    """One place along the x axis, with each solution's benchmark there."""

    place: float
    label: str
    title: str
    benchmarks: Mapping[str, Benchmark]


class Point(NamedTuple):
    x: float
    y: float
    low: float
    high: float


class Strip(NamedTuple):
    """A column, as it is drawn. Pointing anywhere in it shows its exact times."""

    x: float
    left: float
    width: float
    label: str
    times: str


class Chart(NamedTuple):
    lines: dict[int, list[Point]]  # By each solution's place in the legend.
    strips: list[Strip]
    ticks: list[tuple[float, str]]


def time_chart(columns: Sequence[Column], names: Sequence[str]) -> Chart:
    """Lay out a chart with time on a logarithmic axis, from two or more columns in order."""
    charted = [benchmark for column in columns for benchmark in column.benchmarks.values()]
    bottom = log10(min(benchmark.extra_info.median_low for benchmark in charted) / 1.3)
    top = log10(max(benchmark.extra_info.median_high for benchmark in charted) * 1.3)
    first, last = columns[0].place, columns[-1].place

    def y(seconds: float) -> float:
        return round(BOTTOM - (log10(seconds) - bottom) / (top - bottom) * (BOTTOM - TOP), 1)

    xs = [
        round(LEFT + 10 + (c.place - first) / (last - first) * (RIGHT - LEFT - 20), 1)
        for c in columns
    ]
    lines: dict[int, list[Point]] = {}
    for x, column in zip(xs, columns, strict=True):
        for name, benchmark in column.benchmarks.items():
            extra = benchmark.extra_info
            point = Point(x, y(benchmark.stats.median), y(extra.median_low), y(extra.median_high))
            lines.setdefault(names.index(name), []).append(point)
    ticks = [(y(seconds), rough_duration(seconds)) for seconds in _round_times(bottom, top)]
    return Chart(lines, _strips(columns, xs), ticks)


def _strips(columns: Sequence[Column], xs: list[float]) -> list[Strip]:
    edges = [LEFT, *((one + two) / 2 for one, two in pairwise(xs)), WIDTH]
    every = ceil(len(columns) / MAX_LABELS)
    strips = []
    for at, column in enumerate(columns):
        by_time = sorted(column.benchmarks.items(), key=lambda item: item[1].stats.median)
        times = [f"{name}: {duration(benchmark.stats.median)}" for name, benchmark in by_time]
        label = column.label if (len(columns) - 1 - at) % every == 0 else ""
        width = round(edges[at + 1] - edges[at], 1)
        strips.append(
            Strip(xs[at], round(edges[at], 1), width, label, "\n".join([column.title, *times]))
        )
    return strips


def _round_times(bottom: float, top: float) -> list[float]:
    """Choose round times for the ticks of the axis, as many as fit."""
    times: list[float] = []
    for steps in (range(1, 10), (1, 2, 5), (1,)):
        powers = range(floor(bottom), ceil(top) + 1)
        times = [s * 10.0**p for p in powers for s in steps if bottom <= log10(s) + p <= top]
        if len(times) <= MAX_LABELS:
            break
    return times
