"""Comparing saved reports, so that a change in the machine's speed is not put down to the code."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from math import exp, log
from statistics import fmean
from typing import NamedTuple

from minejudge.files.workspace import shown
from minejudge.kata.families import FAMILIES, title
from minejudge.results.comparison import Comparison, Doubt, Row, Summary
from minejudge.results.model import Benchmark, Report
from minejudge.results.solution import SolutionResult, WhyUntimed
from minejudge.results.store import History
from minejudge.timing.decision import (
    UNKNOWN_ERROR,
    Estimate,
    as_the_same_code,
    decide,
    left_out_warnings,
    shift_between,
    summarise,
)
from minejudge.timing.identity import code_hash, is_the_same_program, source_changed

SMALLEST_CHANGE = 1.14  # Identical runs differ by less than this too often to believe it.
MIN_ROUNDS = 3  # With fewer rounds, the spread of the times is unknown.
PRIOR_WEIGHT = 0.02  # On a steady machine there is no slope to fit, and this makes it 1.
MAX_SENSITIVE = 2.5


class Side(NamedTuple):
    """One solution in one report."""

    report: Report
    report_name: str
    result: SolutionResult | None
    benchmarks: dict[tuple[str, int], Benchmark]


class _Sides(dict[str, Side]):
    """A report's solutions by name. A name that it lacks gives an empty side."""

    def __init__(self, report: Report, name: str) -> None:
        self.report, self.name = report, name
        benchmarks = report.by_solution()
        for result in report.solutions:
            own = {benchmark.board: benchmark for benchmark in benchmarks.get(result.name, [])}
            self[result.name] = Side(report, name, result, own)

    def __missing__(self, _: str) -> Side:
        return Side(self.report, self.name, None, {})


def compare(old: Report, new: Report, old_name: str, new_name: str) -> Comparison:
    olds, news = _Sides(old, old_name), _Sides(new, new_name)
    return _comparison(olds, news, baselines={})


def compare_with_history(history: History, new: Report, new_name: str) -> Comparison | None:
    """Compare each solution with the last report that has its times. None if there is no
    history.
    """
    news = _Sides(new, new_name)
    previous = None
    baselines: dict[str, Side] = {}
    passed_over: set[str] = set()  # The solutions with other code in a report after their baseline.
    for path, report in history:
        olds = _Sides(report, shown(path))
        previous = olds if previous is None else previous
        for name in news.keys() - baselines.keys():
            if _has_times_for(olds[name], news[name]):
                baselines[name] = olds[name]
            elif (then := olds[name].result) and (now := news[name].result):
                passed_over.update([name] if source_changed(then, now) else [])
        if len(baselines) == len(news):
            break
    if previous is None:
        return None
    found = _comparison(previous, news, baselines)
    summaries = (
        replace(one, changed_in_between=one.solution in passed_over) for one in found.solutions
    )
    return replace(found, solutions=tuple(summaries))


def _has_times_for(old: Side, new: Side) -> bool:
    untimed = new.result.timing.untimed if new.result else ()
    wanted = {*new.benchmarks, *((gap.family, gap.size) for gap in untimed)}
    return not wanted.isdisjoint(_under_the_new_names(old, new)) if wanted else bool(old.benchmarks)


def _comparison(olds: _Sides, news: _Sides, baselines: dict[str, Side]) -> Comparison:
    rows: list[Row] = []
    summaries: list[Summary] = []
    warnings: list[str] = []
    ungraded = [file.name for file in news.report.without_a_verdict]
    for name in dict.fromkeys([*news, *olds, *ungraded]):
        old, new = baselines.get(name, olds[name]), news[name]
        own = rows_between(name, old, new)
        rows += own
        summary = _summary(name, own, old, olds[name], new)
        summaries.append(
            replace(
                summary,
                is_race=bool(_race_between(old, new)),
                is_the_same_code=_is_the_same_here(old, new),
                lacks_a_verdict=name in ungraded,
            )
        )
        warnings += _warnings(name, old, new)
    boards = list(dict.fromkeys(benchmark.board for benchmark in news.report.benchmarks))
    places = {board: place for place, board in enumerate(boards)}
    rows.sort(key=lambda row: places.get((row.family, row.size), len(boards)))
    warnings = list(dict.fromkeys(warnings))
    return Comparison(olds.name, news.name, tuple(rows), tuple(summaries), tuple(warnings))


def rows_between(name: str, old: Side, new: Side) -> list[Row]:
    """Compare one solution's times in two reports. A race of the two versions is more reliable."""
    rows = _rows(name, old._replace(benchmarks=_under_the_new_names(old, new)), new)
    if race := _race_between(old, new):
        rows = [*race.rows, *(row for row in rows if row.unfinished)]
    return list(map(as_the_same_code, rows)) if _is_the_same_here(old, new) else rows


def _under_the_new_names(old: Side, new: Side) -> dict[tuple[str, int], Benchmark]:
    """Know a board of the user's own by its hash, whatever its file is called now."""
    own = {
        timed.extra_info.board_hash: board
        for board, timed in new.benchmarks.items()
        if board[0] not in FAMILIES
    }
    return {own.get(one.extra_info.board_hash, board): one for board, one in old.benchmarks.items()}


def _is_the_same_here(old: Side, new: Side) -> bool:
    if not (old.result and new.result) or old.report.machine_info != new.report.machine_info:
        return False
    return is_the_same_program(old.result, new.result)


def _race_between(old: Side, new: Side) -> Comparison | None:
    """Find a race of exactly these two versions in the new report."""
    if not (old.result and new.result and new.report.races):
        return None
    wanted = new.result.name, code_hash(old.result)
    return next(
        (
            comparison
            for comparison in new.report.races
            if (comparison.new, comparison.old_code) == wanted and comparison.rows
        ),
        None,
    )


def _summary(name: str, rows: list[Row], baseline: Side, previous: Side, new: Side) -> Summary:
    """Sum up one solution: its times against the baseline, its verdict against the last report."""
    summary = summarise(name, rows, baseline.result, new.result)
    if previous.result and previous is not baseline:
        since = summarise(name, [], previous.result, new.result)
        summary = replace(
            summary,
            old_verdict=since.old_verdict,
            verdict_changed=since.verdict_changed,
            no_longer_accepted=summary.no_longer_accepted or since.no_longer_accepted,
        )
    return replace(summary, baseline=baseline.report_name)


def _rows(name: str, old: Side, new: Side) -> list[Row]:
    sensitivity = fit_sensitivity([*old.benchmarks.values(), *new.benchmarks.values()])
    is_other_method = old.report.timing_method != new.report.timing_method
    is_other_method |= bool(
        old.result and new.result and old.result.file.language != new.result.file.language
    )
    unfinished, was_unfinished = _unfinished(new), _unfinished(old)
    rows = []
    for board in {**new.benchmarks, **old.benchmarks}:
        before, after = old.benchmarks.get(board), new.benchmarks.get(board)
        if before and after and before.extra_info.board_hash == after.extra_info.board_hash:
            rows.append(_compared(before, after, sensitivity, is_other_method))
            continue
        if before:
            rows.append(Row(name, *board, change="removed", unfinished=unfinished.get(board)))
        if after:
            rows.append(Row(name, *board, change="added", was_unfinished=board in was_unfinished))
    return rows


def _unfinished(side: Side) -> dict[tuple[str, int], WhyUntimed]:
    gaps = side.result.timing.untimed if side.result else ()
    return {(gap.family, gap.size): gap.reason for gap in gaps if gap.reason != WhyUntimed.BUDGET}


def _compared(old: Benchmark, new: Benchmark, sensitivity: float, is_other_method: bool) -> Row:
    before, after = corrected(old, sensitivity), corrected(new, sensitivity)
    shift, low, high = shift_between(before, after)
    doubt = None
    # Other programs push a solution out of the processor's caches, which adds to its time.
    if new.extra_info.busy and not old.extra_info.busy:
        low, doubt = low - UNKNOWN_ERROR, Doubt.COLD
    if old.extra_info.busy and not new.extra_info.busy:
        high, doubt = high + UNKNOWN_ERROR, Doubt.COLD
    if min(len(before), len(after)) < MIN_ROUNDS:
        low, high, doubt = low - UNKNOWN_ERROR, high + UNKNOWN_ERROR, Doubt.FEW_ROUNDS
    # Load only adds time, so a disturbed side that is the faster one is truly faster.
    if (new.extra_info.disturbed and high > 0) or (old.extra_info.disturbed and low < 0):
        doubt = Doubt.BUSY
    if is_other_method:
        doubt = Doubt.METHOD
    estimate = Estimate(exp(shift), exp(low), exp(high), old.stats.median, new.stats.median, True)
    return decide(new.params, estimate, SMALLEST_CHANGE, doubt)


def _warnings(name: str, old: Side, new: Side) -> list[str]:
    before, now = asdict(old.report.machine_info), asdict(new.report.machine_info)
    warnings = [
        f"The machine or Python differs: {key} was {before[key]}, is {now[key]}."
        for key in before
        if before[key] != now[key]
    ]
    olds = _under_the_new_names(old, new)
    for board in olds.keys() & new.benchmarks.keys():
        if olds[board].extra_info.board_hash != new.benchmarks[board].extra_info.board_hash:
            warnings.append(f"Not compared, as the boards differ: {title(*board, is_short=True)}.")
    if old.result and new.result and old.result.file.language != "python":
        was, is_now = old.result.file.toolchain, new.result.file.toolchain
        if was != is_now:
            warnings.append(f"The toolchain differs: it was {was}, and is {is_now}.")
    for side in old, new:
        if side.result and side.benchmarks:
            warnings += left_out_warnings(side.result, name)
    return warnings


def fit_sensitivity(benchmarks: Sequence[Benchmark]) -> float:
    """Fit by how many percent a solution slows down when the calibration slows by one percent.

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
    return min(max(together / spread, 0), MAX_SENSITIVE)


def corrected(benchmark: Benchmark, sensitivity: float) -> list[float]:
    """Return the log of each round's time, as it would be on a machine of constant speed."""
    times, paces = _logs(benchmark)
    return [time - sensitivity * pace for time, pace in zip(times, paces, strict=True)]


def _logs(benchmark: Benchmark) -> tuple[list[float], list[float]]:
    return _logs_of(benchmark.stats.data, benchmark.extra_info.calibration)


@lru_cache(maxsize=64)  # A history compares each benchmark several times running.
def _logs_of(
    times: tuple[float, ...], calibration: tuple[tuple[float, float], ...]
) -> tuple[list[float], list[float]]:
    return list(map(log, times)), [log(before * after) / 2 for before, after in calibration]
