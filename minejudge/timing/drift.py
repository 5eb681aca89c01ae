"""Cancelling the machine's changes of speed, by the calibration on either side of each round."""

from collections.abc import Sequence
from math import log
from statistics import fmean

from minejudge.results.model import Benchmark

PRIOR_WEIGHT = 0.02  # On a steady machine there is no slope to fit, and this makes it 1.
MOST_SENSITIVE = 2.5


def sensitivity(benchmarks: Sequence[Benchmark]) -> float:
    """By how many percent one solution slows when the calibration slows by one.

    A busy neighbour hurts some code more than other code. The slope is fitted within benchmarks,
    never between them, so a real change cannot hide in it.
    """
    together = spread = PRIOR_WEIGHT
    for benchmark in benchmarks:
        times, paces = _logs(benchmark)
        usual_time, usual_pace = fmean(times), fmean(paces)
        for time, pace in zip(times, paces, strict=True):
            together += (time - usual_time) * (pace - usual_pace)
            spread += (pace - usual_pace) ** 2
    return min(max(together / spread, 0), MOST_SENSITIVE)


def corrected(benchmark: Benchmark, sensitivity: float) -> list[float]:
    """The log of each round's time, as on a machine that keeps one speed."""
    times, paces = _logs(benchmark)
    return [time - sensitivity * pace for time, pace in zip(times, paces, strict=True)]


def _logs(benchmark: Benchmark) -> tuple[list[float], list[float]]:
    paces = [log(before * after) / 2 for before, after in benchmark.extra_info.calibration]
    return list(map(log, benchmark.stats.data)), paces
