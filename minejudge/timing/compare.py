"""Two saved reports, compared so that the machine's mood is not taken for a change."""

from collections.abc import Sequence
from dataclasses import asdict
from math import exp, log, sqrt
from statistics import fmean, geometric_mean, median

from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Change, Comparison, Row, Summary
from minejudge.results.model import Benchmark, Params, Report, SolutionResult
from minejudge.timing.intervals import student

SMALLEST_CHANGE = (
    1.10  # Below this, identical runs differ too often for any interval to be believed.
)
LONE_DOUBT = log(2)  # With one process a side, the spread is unknown: doubt all short of this.


def compare(old: Report, new: Report, old_name: str, new_name: str) -> Comparison:
    before = {benchmark.params: benchmark for benchmark in old.benchmarks}
    after = {benchmark.params: benchmark for benchmark in new.benchmarks}
    rows, other_boards = [], set()
    for params in {**after, **before}:
        one, other = before.get(params), after.get(params)
        if one and other and one.extra_info.board_hash == other.extra_info.board_hash:
            rows.append(_compared(one, other))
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


def _compared(old: Benchmark, new: Benchmark) -> Row:
    before, after = _scores(old), _scores(new)
    shift, degrees = fmean(after) - fmean(before), len(before) + len(after) - 2
    doubt = LONE_DOUBT
    if degrees:
        squares = sum((score - fmean(side)) ** 2 for side in (before, after) for score in side)
        doubt = student(degrees) * sqrt(squares / degrees * (1 / len(before) + 1 / len(after)))
    return judged(new.params, exp(shift), exp(shift - doubt), exp(shift + doubt), SMALLEST_CHANGE)


def _scores(benchmark: Benchmark) -> list[float]:
    """For each process, the log of its time in units of the calibration around it."""
    extra, ratios = benchmark.extra_info, dict[int, list[float]]()
    for seconds, around, process in zip(
        benchmark.stats.data, extra.calibration, extra.process, strict=True
    ):
        ratios.setdefault(process, []).append(log(seconds / fmean(around)))
    return list(map(median, ratios.values()))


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
