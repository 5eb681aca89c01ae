"""From a ratio of times and its interval to a conclusion: faster, slower, same, or cannot tell."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from math import comb, cos, log, pi, sin, sqrt, tan
from statistics import fmean, geometric_mean, median, stdev
from typing import NamedTuple

from minejudge.results.comparison import Change, Doubt, Row, Summary
from minejudge.results.grade import Grade
from minejudge.results.model import Params
from minejudge.results.solution import SolutionResult
from minejudge.timing.identity import source_changed

MUST_SHOW = 1.25  # "The same" is said only where a change this large is ruled out.
# An interval is widened by this for an error of unknown size, which may be half as much again.
UNKNOWN_ERROR = log(1.5)
# Wider than the 1.96 that gives 95% for independent rounds: those of one process are not.
STANDARD_ERRORS = 2.15
FALSE_ALARMS = 0.01  # The chance that a race of equal code calls a change on any of its boards.
# Alpha spending: by the number of values so far, the share of that chance that a check uses up.
LOOKS = {3: 0.5, 4: 0.3, 5: 0.06, 6: 0.02, **dict.fromkeys(range(7, 12), 0.01), 12: 0.07}


class Estimate(NamedTuple):
    """The new time divided by the old, with its confidence interval."""

    ratio: float
    low: float
    high: float
    old_seconds: float
    new_seconds: float
    is_corrected: bool = False


def decide(params: Params, estimate: Estimate, smallest: float, doubt: Doubt | None = None) -> Row:
    """Call a change real only if its interval excludes 1 and its ratio is at least `smallest`."""
    ratio, low, high, *_ = estimate
    detectable = max(smallest, ratio / low)
    change: Change = "same"
    if doubt not in (Doubt.METHOD, Doubt.BUSY):
        if low > 1 and ratio >= smallest:
            change, doubt = "slower", None
        elif high < 1 and ratio <= 1 / smallest:
            change, doubt = "faster", None
        elif max(detectable, high, 1 / low) > MUST_SHOW:
            doubt = doubt or Doubt.NOISE
        else:
            doubt = None
    if change == "same":  # Whatever is still inside the interval has not been ruled out.
        detectable = max(detectable, high, 1 / low)
    return Row(
        solution=params.solution,
        family=params.family,
        size=params.size,
        change=change,
        **estimate._asdict(),
        detectable=detectable,
        conclusive=doubt is None,
        doubt=doubt,
    )


def as_the_same_code(row: Row) -> Row:
    """Put a difference between two timings of one program down to noise, which it must be."""
    if row.ratio is None:
        return replace(row, unfinished=None, was_unfinished=False)
    widest = max(row.detectable or 1, row.high or 1, 1 / (row.low or 1))
    return replace(row, change="same", conclusive=True, doubt=None, detectable=widest)


def summarise(
    name: str, rows: Sequence[Row], old: SolutionResult | None, new: SolutionResult | None
) -> Summary:
    """Sum up one solution's rows."""
    ratios = [row.ratio for row in rows if row.ratio]
    changes = [row.change for row in rows]
    doubts = [row.doubt for row in rows if row.doubt]
    summary = Summary(
        solution=name,
        ratio=geometric_mean(ratios) if ratios else None,
        faster=changes.count("faster"),
        slower=changes.count("slower"),
        same=changes.count("same"),
        source_changed=None,
        old_verdict=old.verdict if old else None,
        new_verdict=new.verdict if new else None,
        verdict_changed=False,
        inconclusive=len(doubts),
        doubts=tuple(dict.fromkeys(doubts)),
        unfinished=sum(row.unfinished is not None for row in rows),
        fails_beyond_the_kata=bool(new and new.timing.beyond_the_kata),
    )
    if not (old and new):
        return summary
    return replace(
        summary,
        source_changed=source_changed(old, new),
        verdict_changed=_verdict_changed(old.grade, new.grade),
        no_longer_accepted=old.is_accepted and not new.is_accepted,
    )


def _verdict_changed(old: Grade, new: Grade) -> bool:
    """Whether the verdict changed. An AC from `bench` alone is not compared with a full grade."""
    untested = any(not grade.graded and grade.is_accepted for grade in (old, new))
    return old.verdict is not new.verdict and (old.graded == new.graded or not untested)


def left_out_warnings(result: SolutionResult, name: str) -> list[str]:
    return [
        f"{name} was timed without part of its code. {words}" for words in result.timing.left_out
    ]


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """Return a 95% confidence interval for the median. Below six values, it is their range."""
    ordered, n = sorted(values), len(values)
    cut = 0
    while sum(comb(n, k) for k in range(cut + 2)) / 2**n <= 0.025:
        cut += 1
    return ordered[cut], ordered[-1 - cut]


def interval_so_far(values: Sequence[float], boards: int = 1) -> tuple[float, float, float]:
    """Return the mean of some log ratios, and an interval that may be checked after each new one.

    Each check on each of a race's boards uses up a part of FALSE_ALARMS. So that is the most
    chance that any of them excludes the true mean, whenever the race stops. A gap that is far
    beyond any noise needs no such test, and shows after two values.
    """
    mean, count = fmean(values), len(values)
    most_noise = UNKNOWN_ERROR * (2 if count == 1 else 1)
    low, high = min(values) - most_noise, max(values) + most_noise
    if count < min(LOOKS):
        return mean, low, high
    critical = critical_t(FALSE_ALARMS * LOOKS[min(count, max(LOOKS))] / boards, count - 1)
    margin = critical * stdev(values) / sqrt(count)
    return mean, max(low, mean - margin), min(high, mean + margin)


@functools.cache
def critical_t(chance: float, degrees_of_freedom: int) -> float:
    """Find the value that Student's t exceeds, in either direction, with this chance.

    With t = sqrt(n) tan(a), the angle a has a density in proportion to cos(a) ** (n - 1).
    """

    def area_beyond(angle: float, power: int) -> float:
        if power < 2:
            return 1 - sin(angle) if power else pi / 2 - angle
        lower = (power - 1) * area_beyond(angle, power - 2)
        return (lower - cos(angle) ** (power - 1) * sin(angle)) / power

    low, high, power = 0.0, pi / 2, degrees_of_freedom - 1
    for _ in range(50):
        middle = (low + high) / 2
        is_too_likely = area_beyond(middle, power) > chance * area_beyond(0, power)
        low, high = (middle, high) if is_too_likely else (low, middle)
    return sqrt(degrees_of_freedom) * tan(high)


def shift_between(before: Sequence[float], after: Sequence[float]) -> tuple[float, float, float]:
    """Return the median of all differences (Hodges-Lehmann), and its Mann-Whitney bounds."""
    differences = sorted(new - old for new in after for old in before)
    error = sqrt(len(differences) * (len(before) + len(after) + 1) / 12)
    cut = max(0, int(len(differences) / 2 - STANDARD_ERRORS * error))
    return median(differences), differences[cut], differences[-1 - cut]
