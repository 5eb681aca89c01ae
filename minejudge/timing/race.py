"""Two solutions, raced now in alternating pairs: whatever the machine does, it does to both.

Each board is raced only until its answer is known.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from math import exp, log
from statistics import median
from time import monotonic
from typing import NamedTuple

from minejudge.files import cache, writing
from minejudge.files.workspace import Workspace
from minejudge.grading.long_runs import Progress
from minejudge.kata.errors import InputError
from minejudge.kata.families import HEADLINE_FAMILIES, HEADLINE_SIZE
from minejudge.kata.rules import STANDARD_SIDE
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Solution, Source
from minejudge.results.comparison import Comparison, Row
from minejudge.results.model import Params, Report
from minejudge.results.solution import SolutionResult, Timing
from minejudge.results.store import History
from minejudge.runner.limits import limits_for
from minejudge.timing.boards import TimedBoard
from minejudge.timing.decision import (
    LOOKS,
    Estimate,
    as_the_same_code,
    decide,
    interval_so_far,
    left_out_warnings,
    summarise,
)
from minejudge.timing.failures import accepted_despite, failed, fails_only_beyond_the_kata
from minejudge.timing.identity import (
    code_hash,
    is_the_same_program,
    source_changed,
    with_its_program,
)
from minejudge.timing.rounds import RoundError, Timer, side_by_side
from minejudge.timing.versions import Versions, saved_in

PAIRS = 3  # The pairs of rounds on each board, in each pair of processes.
CLEAR_GAP = 1.3  # While every ratio on a board is beyond this, one pair is enough for a figure.
SECONDS = 60.0  # Past this, the race ends as soon as it has enough figures for an interval.
SMALLEST_CHANGE = 1.04


@dataclass
class _BoardRace:
    """The race on one board."""

    board: TimedBoard
    boards: int  # How many share the race's chance of a false alarm with it, itself included.
    # One for each pair of processes, as the rounds within a process are not independent.
    log_ratios: list[float] = field(default_factory=list)
    times: dict[Timer, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: dict[Timer, RoundError] = field(default_factory=dict)

    @property
    def bounds(self) -> tuple[float, ...]:
        """The ratio, and the two ends of its confidence interval."""
        return tuple(map(exp, interval_so_far(self.log_ratios, self.boards)))

    @property
    def has_changed(self) -> bool:
        if self.errors or len(self.log_ratios) < min(LOOKS):
            return False
        ratio, low, high = self.bounds
        return (low > 1 and ratio >= SMALLEST_CHANGE) or (high < 1 and ratio <= 1 / SMALLEST_CHANGE)

    @property
    def is_open(self) -> bool:
        """Whether to race on: no change has shown, but one that would count is still possible."""
        if self.errors or len(self.log_ratios) < min(LOOKS):
            return not self.errors
        _, low, high = self.bounds
        return not self.has_changed and (low <= 1 / SMALLEST_CHANGE or high >= SMALLEST_CHANGE)


class Race(NamedTuple):
    comparison: Comparison
    failures: dict[Solution, SolutionResult]  # Wrong answers and errors that were met on the way.


def race(
    old: Solution,
    new: Solution,
    graded: Sequence[SolutionResult],
    families: Sequence[str],
    sizes: Sequence[int],
    progress: Progress,
) -> Race:
    """Race two solutions. `graded` holds their results, and a wrong new one is not timed.

    With no `sizes`, if one fails on boards larger than the kata's, both race on the kata's largest.
    """
    if sizes or any(result.timing.beyond_the_kata for result in graded):
        return _race(old, new, graded, families, sizes or [STANDARD_SIDE], progress)
    large = _race(old, new, graded, families, [HEADLINE_SIZE], progress)
    if not any(map(fails_only_beyond_the_kata, large.failures.values())):
        return large
    graded = [
        accepted_despite(large.failures[solution], result) if solution in large.failures else result
        for solution, result in zip((old, new), graded, strict=True)
    ]
    small = _race(old, new, graded, families, [STANDARD_SIDE], progress)
    return Race(small.comparison, large.failures | small.failures)


def _race(
    old: Solution,
    new: Solution,
    graded: Sequence[SolutionResult],
    families: Sequence[str],
    sizes: Sequence[int],
    progress: Progress,
) -> Race:
    boards = list(product(dict.fromkeys(families or HEADLINE_FAMILIES), sorted(set(sizes))))
    lanes = [_BoardRace(TimedBoard(*key), len(boards)) for key in boards if graded[-1].is_accepted]
    limits = limits_for(max(sizes))
    timers = [Timer(Source(solution), limits, calibrates=False) for solution in (old, new)]
    is_the_same = is_the_same_program(*(_result(timer, [], graded[0]) for timer in timers))
    _run(timers, lanes, is_the_same, progress)
    results = [_result(timer, lanes, result) for timer, result in zip(timers, graded, strict=True)]
    failures = {
        solution: result
        for solution, before, result in zip((old, new), graded, results, strict=True)
        if before.is_accepted and not result.is_accepted
    }
    return Race(_comparison(timers, lanes, graded, results), failures)


def _run(
    timers: list[Timer], lanes: list[_BoardRace], is_the_same: bool, progress: Progress
) -> None:
    """Race in new pairs of processes, until every board is decided. Equal programs need little."""
    (old, new), deadline = timers, monotonic() + SECONDS
    for process in range(min(LOOKS) if is_the_same else max(LOOKS)):
        undecided = [lane for lane in lanes if lane.is_open]
        is_late = monotonic() > deadline
        if not undecided or _anyone_failed(lanes) or (is_late and process >= min(LOOKS)):
            break
        with old.runner, new.runner:
            side_by_side(Timer.start, timers, old.runner.limits)
            for number, lane in enumerate(undecided):
                progress(process + number / len(undecided), max(LOOKS))
                _run_pairs(old, new, lane, 1 if is_late or is_the_same else PAIRS)
        _share_out_the_chance(lanes)


def is_right(comparison: Comparison) -> bool:
    """Whether the new solution was accepted, and both ran the race."""
    [summary] = comparison.solutions
    return summary.new_verdict is Verdict.AC and bool(comparison.rows)


def _anyone_failed(lanes: list[_BoardRace]) -> bool:
    return any(not error.ran_out for lane in lanes for error in lane.errors.values())


def _share_out_the_chance(lanes: list[_BoardRace]) -> None:
    """Pass a board's share of the false alarms to the others once it shows a change (Holm)."""
    for _ in lanes:
        unchanged = [lane for lane in lanes if not lane.has_changed]
        for lane in unchanged:
            lane.boards = len(unchanged)


def _first_failure(timer: Timer, lanes: list[_BoardRace]) -> RoundError | None:
    errors = (lane.errors[timer] for lane in lanes if timer in lane.errors)
    return next((error for error in errors if not error.ran_out), None)


def _run_pairs(old: Timer, new: Timer, lane: _BoardRace, pairs: int) -> None:
    """Time the two strictly by turns, so that a slow spell cannot tilt two pairs the same way."""
    log_ratios, figure = [], len(lane.log_ratios)
    for _ in range(pairs):
        seconds = {}
        for timer in (old, new) if figure % 2 else (new, old):
            try:
                seconds[timer] = timer.round_on(figure // 2, lane.board).seconds
                lane.times[timer].append(seconds[timer])
            except RoundError as error:
                lane.errors[timer] = error
        if lane.errors:
            return
        log_ratios.append(log(seconds[new] / seconds[old]))
        so_far = [*lane.log_ratios, *log_ratios]
        if min(so_far) > log(CLEAR_GAP) or max(so_far) < -log(CLEAR_GAP):
            break
    lane.log_ratios.append(median(log_ratios))


def _comparison(
    timers: list[Timer],
    lanes: list[_BoardRace],
    graded: Sequence[SolutionResult],
    results: list[SolutionResult],
) -> Comparison:
    old, new = timers
    name = new.source.name
    rows = [] if _anyone_failed(lanes) else [_row(name, old, new, lane) for lane in lanes]
    warnings = [
        f"{solution.name}: {solution.verdict.words}: {solution.grade.message}"
        for solution in graded
        if not solution.is_accepted
    ]
    warnings += [
        f"{result.name} fails on larger boards, so the race is at the kata's largest size."
        for result in results
        if result.timing.beyond_the_kata
    ]
    warnings += [
        f"{timer.source.name}: {error.verdict.words} {error}"
        for lane in lanes
        for timer, error in lane.errors.items()
        if not error.ran_out or len(lane.errors) > 1  # Otherwise the board's row tells it.
    ]
    for result in results:
        warnings += left_out_warnings(result, result.name)
    is_the_same = is_the_same_program(*results)
    rows = list(map(as_the_same_code, rows)) if is_the_same else rows
    summary = summarise(name, rows, *results)
    summary = replace(summary, is_race=True, is_the_same_code=is_the_same)
    # A past version is called NAME@VERSION.
    old_file, new_file = (timer.source.name.partition("@")[0] for timer in (old, new))
    return Comparison(
        old.source.name,
        name,
        tuple(rows),
        (summary,),
        tuple(dict.fromkeys(warnings)),
        code_hash(results[0]),
        is_of_two_files=old_file != new_file,
    )


def _row(name: str, old: Timer, new: Timer, lane: _BoardRace) -> Row:
    if new in lane.errors:
        unfinished = None if old in lane.errors else lane.errors[new].ran_out
        return Row(name, *lane.board.key, change="removed", unfinished=unfinished)
    if old in lane.errors:
        return Row(name, *lane.board.key, change="added", was_unfinished=True)
    ratio, low, high = lane.bounds
    estimate = Estimate(ratio, low, high, median(lane.times[old]), median(lane.times[new]))
    return decide(Params(name, *lane.board.key), estimate, SMALLEST_CHANGE)


def _result(timer: Timer, lanes: list[_BoardRace], graded: SolutionResult) -> SolutionResult:
    error = _first_failure(timer, lanes)
    grade = failed(error, graded=True) if error else graded.grade
    timing = Timing(left_out=timer.loaded.left_out, beyond_the_kata=graded.timing.beyond_the_kata)
    return with_its_program(SolutionResult(timer.source.file(), grade, timing=timing), timer.source)


def mark_as_timed_here(report: Report) -> None:
    """Remember that this code has run on this machine, so that it may be raced again unasked."""
    for result in report.solutions:
        if result.is_accepted and result.timing.sources and not _was_timed_here(result):
            cache.store(f"timed-{code_hash(result)}", b"yes")


def _was_timed_here(result: SolutionResult) -> bool:
    return cache.load(f"timed-{code_hash(result)}") is not None


def rematches(
    workspace: Workspace,
    history: History,
    solutions: Sequence[Solution],
    report: Report,
    progress: Progress,
) -> Iterator[Comparison]:
    """Race each changed solution against its last timed version."""
    for solution in solutions:
        now = report.solution(solution.name)
        if now is None or not now.is_accepted or not (last := _last_timed(history, solution)):
            continue
        number, then = last
        if source_changed(then, now) and then.timing.sources and _was_timed_here(then):
            # If the race cannot be run, the two reports are still compared.
            with writing.temporary_folder() as scratch, suppress(InputError):
                old = Versions(workspace, scratch).from_a_report(solution, number, then)
                yield race(old, solution, [then, now], (), (), progress).comparison


def _last_timed(history: History, solution: Solution) -> tuple[str, SolutionResult] | None:
    for path, report in history:
        result = saved_in(report, solution)
        if result and result.name in report.by_solution():
            return str(int(path.stem)), result
    return None
