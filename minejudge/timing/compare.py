"""Two saved reports, compared so that the machine's mood is not taken for a change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from math import exp, log
from statistics import fmean, geometric_mean

from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Change, Comparison, Row, Summary
from minejudge.results.model import Benchmark, Params, Report, SolutionResult
from minejudge.timing.intervals import shift_between

SMALLEST_CHANGE = 1.10  # Identical runs differ by less than this too often to believe it.
FEWEST_ROUNDS = 3  # With fewer, the spread is unknown,
BLIND_DOUBT = log(1.5)  # so the interval is widened by this.
PRIOR_WEIGHT = 0.1  # On a steady machine there is no slope to fit, and this makes it 1.


def compare(old: Report, new: Report, old_name: str, new_name: str) -> Comparison:
    before = {benchmark.params: benchmark for benchmark in old.benchmarks}
    after = {benchmark.params: benchmark for benchmark in new.benchmarks}
    sensitivities = _sensitivities(old.benchmarks + new.benchmarks)
    rows, other_boards = [], set()
    for params in {**after, **before}:
        one, other = before.get(params), after.get(params)
        if one and other and one.extra_info.board_hash == other.extra_info.board_hash:
            rows.append(_compared(one, other, sensitivities[params.solution]))
            continue
        if one and other:
            other_boards.add(f"{params.family} {params.size}")
        rows += [Row(**asdict(params), change="removed")] * bool(one)
        rows += [Row(**asdict(params), change="added")] * bool(other)

    warnings = [
        f"The machine or Python differs: {key} was {was}, is {asdict(new.machine_info)[key]}."
        for key, was in asdict(old.machine_info).items()
        if was != asdict(new.machine_info)[key]
    ]
    if other_boards:
        warnings.append(f"Not compared, as the boards differ: {', '.join(sorted(other_boards))}.")
    olds, news = ({result.name: result for result in report.solutions} for report in (old, new))
    summaries = [summarise(name, rows, olds.get(name), news.get(name)) for name in {**news, **olds}]
    return Comparison(old_name, new_name, tuple(rows), tuple(summaries), tuple(warnings))


def _compared(old: Benchmark, new: Benchmark, sensitivity: float) -> Row:
    before, after = (
        [time - sensitivity * pace for time, pace in _logs(each)] for each in (old, new)
    )
    shift, low, high = shift_between(before, after)
    if min(len(before), len(after)) < FEWEST_ROUNDS:
        low, high = low - BLIND_DOUBT, high + BLIND_DOUBT
    return judged(new.params, exp(shift), exp(low), exp(high), SMALLEST_CHANGE)


def _logs(benchmark: Benchmark) -> list[tuple[float, float]]:
    """For each round: the log of its time, and of the calibration on either side of it."""
    rounds = zip(benchmark.stats.data, benchmark.extra_info.calibration, strict=True)
    return [(log(seconds), log(before * after) / 2) for seconds, (before, after) in rounds]


def _sensitivities(benchmarks: Sequence[Benchmark]) -> dict[str, float]:
    """By how many percent each solution slows when the calibration slows by one.

    A busy neighbour hurts some code more than other code. The slope is fitted within benchmarks,
    never between them, so a real change cannot hide in it.
    """
    together: dict[str, float] = defaultdict(lambda: PRIOR_WEIGHT)
    spread: dict[str, float] = defaultdict(lambda: PRIOR_WEIGHT)
    for benchmark in benchmarks:
        times, paces = zip(*_logs(benchmark), strict=True)
        name, usual_time, usual_pace = benchmark.params.solution, fmean(times), fmean(paces)
        for time, pace in zip(times, paces, strict=True):
            together[name] += (time - usual_time) * (pace - usual_pace)
            spread[name] += (pace - usual_pace) ** 2
    return {name: min(max(together[name] / spread[name], 0), 2) for name in spread}


def judged(params: Params, ratio: float, low: float, high: float, smallest: float) -> Row:
    """A change must be beyond doubt, and large enough to matter."""
    change: Change = "same"
    if low > 1 and ratio >= smallest:
        change = "slower"
    elif high < 1 and ratio <= 1 / smallest:
        change = "faster"
    detectable = max(smallest, ratio / low)
    return Row(params.solution, params.family, params.size, change, ratio, low, high, detectable)


def summarise(
    name: str, rows: Sequence[Row], old: SolutionResult | None, new: SolutionResult | None
) -> Summary:
    own = [row for row in rows if row.solution == name]
    ratios, changes = [row.ratio for row in own if row.ratio], [row.change for row in own]
    return Summary(
        solution=name,
        ratio=geometric_mean(ratios) if ratios else None,
        faster=changes.count("faster"),
        slower=changes.count("slower"),
        same=changes.count("same"),
        source_changed=old.source_hash != new.source_hash if old and new else None,
        old_verdict=old.verdict if old else None,
        new_verdict=new.verdict if new else None,
        verdict_changed=bool(old and new and _verdict_changed(old, new)),
    )


def _verdict_changed(old: SolutionResult, new: SolutionResult) -> bool:
    """An AC from timing alone is no news beside a failure in grading, which it never faced."""
    untested = any(not each.graded and each.verdict is Verdict.AC for each in (old, new))
    return old.verdict is not new.verdict and (old.graded == new.graded or not untested)
