"""From a ratio and its interval to a finding: faster, slower, the same, or cannot tell."""

from collections.abc import Sequence
from statistics import geometric_mean
from typing import NamedTuple

from minejudge.files import cache
from minejudge.results.comparison import Change, Doubt, Row, Summary
from minejudge.results.model import Params, SolutionResult

MUST_SHOW = 1.25  # "The same" is said only where a change this large is ruled out.


class Estimate(NamedTuple):
    """New time over old."""

    ratio: float
    low: float
    high: float
    old_seconds: float
    new_seconds: float
    is_corrected: bool = False


def decide(params: Params, estimate: Estimate, smallest: float, doubt: Doubt | None = None) -> Row:
    """A change must be beyond doubt, and at least `smallest`."""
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


def summarise(
    name: str, rows: Sequence[Row], old: SolutionResult | None, new: SolutionResult | None
) -> Summary:
    """Of one solution's rows."""
    ratios = [row.ratio for row in rows if row.ratio]
    changes = [row.change for row in rows]
    doubts = [row.doubt for row in rows if row.doubt]
    both = (old, new) if old and new else None
    return Summary(
        solution=name,
        ratio=geometric_mean(ratios) if ratios else None,
        faster=changes.count("faster"),
        slower=changes.count("slower"),
        same=changes.count("same"),
        source_changed=source_changed(*both) if both else None,
        old_verdict=old.verdict if old else None,
        new_verdict=new.verdict if new else None,
        verdict_changed=bool(both and _verdict_changed(*both)),
        inconclusive=len(doubts),
        doubts=tuple(dict.fromkeys(doubts)),
        unfinished=sum(row.unfinished is not None for row in rows),
        no_longer_accepted=bool(old and new and old.is_accepted and not new.is_accepted),
    )


def source_changed(old: SolutionResult, new: SolutionResult) -> bool:
    if old.source_hash != new.source_hash:
        return True
    helpers_before, helpers_now = list(old.sources.items())[1:], list(new.sources.items())[1:]
    return bool(old.sources and new.sources) and helpers_before != helpers_now


def _verdict_changed(old: SolutionResult, new: SolutionResult) -> bool:
    """An AC from timing alone is no news beside a failure in grading, which it never faced."""
    untested = any(not each.graded and each.is_accepted for each in (old, new))
    return old.verdict is not new.verdict and (old.graded == new.graded or not untested)


def code_hash(result: SolutionResult) -> str:
    return cache.key(*result.sources.values())


def left_out_warnings(result: SolutionResult, name: str) -> list[str]:
    return [f"{name} was timed without part of its code. {words}" for words in result.left_out]
