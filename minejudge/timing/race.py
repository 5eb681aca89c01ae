"""Two solutions, raced now in alternating pairs: whatever the machine does, it does to both.

Each board is raced only until its answer is known.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from time import monotonic
from typing import NamedTuple

from minejudge.grading.long_runs import Progress
from minejudge.kata.families import HEADLINE_FAMILIES, HEADLINE_SIZE
from minejudge.kata.rules import STANDARD_SIDE
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Solution
from minejudge.results.comparison import Comparison, Row
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import limits_for
from minejudge.timing.boards import Boards
from minejudge.timing.decision import LOOKS, as_the_same_code, left_out_warnings, summarise
from minejudge.timing.duel import Duel
from minejudge.timing.failures import accepted_despite, fails_only_beyond_the_kata
from minejudge.timing.identity import code_hash, is_the_same_program
from minejudge.timing.measurements import Measurements
from minejudge.timing.passes import Pass, Plan, entrant_for, measure

PAIRS = 3  # The pairs of rounds on each board, in each pass after the first.
CLEAR_GAP = 1.3  # While every ratio on a board is beyond this, one pair is enough for a figure.
SECONDS = 60.0  # Past this, the race ends as soon as it has enough figures for an interval.


class Race(NamedTuple):
    comparison: Comparison
    failures: dict[Solution, SolutionResult]  # Wrong answers and errors that were met on the way.


def race(
    old: Solution,
    new: Solution,
    graded: Sequence[SolutionResult],
    asked: Boards,
    progress: Progress,
) -> Race:
    """Race two solutions. `graded` holds their results, and a wrong new one is not timed.

    Unless other boards were asked for, if one fails on boards larger than the kata's, both race on
    the kata's largest.
    """
    first = _race(old, new, graded, asked, progress)
    if (
        asked.sizes
        or asked.own
        or not any(map(fails_only_beyond_the_kata, first.failures.values()))
    ):
        return first
    graded = [
        accepted_despite(first.failures[solution], result) if solution in first.failures else result
        for solution, result in zip((old, new), graded, strict=True)
    ]
    small = _race(old, new, graded, asked._replace(sizes=[STANDARD_SIDE]), progress)
    return Race(small.comparison, first.failures | small.failures)


def _race(
    old: Solution,
    new: Solution,
    graded: Sequence[SolutionResult],
    asked: Boards,
    progress: Progress,
) -> Race:
    boards = asked.keys(HEADLINE_FAMILIES, [HEADLINE_SIZE])
    plan = Plan(
        boards=boards if graded[-1].is_accepted else [],
        limits=limits_for(asked.side(boards)),
        passes=max(LOOKS) - 1,
        shares_a_core=True,
        calibrates=False,
        own_boards=asked.own,
    )
    pair = [entrant_for(solution, None, plan, is_reported=False) for solution in (old, new)]
    if plan.boards:
        measure(pair, plan, UntilDecided(*pair), progress)
    if trouble := pair[0].trouble or pair[1].trouble:
        raise trouble
    results = list(map(_as_raced, pair, graded))
    failures = {
        solution: result
        for solution, before, result in zip((old, new), graded, results, strict=True)
        if before.is_accepted and not result.is_accepted
    }
    return Race(comparison_of(pair, graded), failures)


class UntilDecided:
    """The schedule of a race. Equal programs need little, as only noise can be found."""

    def __init__(self, old: Measurements, new: Measurements) -> None:
        self._old, self._new, self._deadline = old, new, monotonic() + SECONDS
        self._is_the_same = is_the_same_program(old.result, new.result)

    def __call__(self, number: int) -> Pass:
        duel = Duel("", self._old.times, self._new.times)
        is_hurried = self._is_the_same or monotonic() > self._deadline
        boards = list(duel.figures)
        if number >= min(LOOKS):
            boards = [] if is_hurried else duel.open_boards()
        rounds = {}
        for board in boards:
            figures = duel.figures[board].values()
            is_clear = min(figures) > log(CLEAR_GAP) or max(figures) < -log(CLEAR_GAP)
            rounds[board] = 1 if is_hurried or is_clear else PAIRS
        return dict.fromkeys((self._old, self._new), rounds) if rounds else {}


def is_right(comparison: Comparison) -> bool:
    """Whether the new solution was accepted, and both ran the race."""
    [summary] = comparison.solutions
    return summary.new_verdict is Verdict.AC and bool(comparison.rows)


def comparison_of(pair: Sequence[Measurements], graded: Sequence[SolutionResult]) -> Comparison:
    """Say what the rounds of an old and a new solution show. `graded` holds their grades."""
    (old, new), results = pair, list(map(_as_raced, pair, graded))
    old_name, name = (result.name for result in results)
    rows = [] if any(one.failure or one.trouble for one in pair) else list(_rows(name, old, new))
    is_the_same = is_the_same_program(*results)
    rows = list(map(as_the_same_code, rows)) if is_the_same else rows
    summary = replace(summarise(name, rows, *results), is_race=True, is_the_same_code=is_the_same)
    warnings = [
        f"{solution.name}: {solution.verdict.words}: {solution.grade.message}"
        for solution in graded
        if not solution.is_accepted
    ]
    warnings += [*_warnings(results[0], old, new), *_warnings(results[1], new, old)]
    return Comparison(
        old_name,
        name,
        tuple(rows),
        (summary,),
        tuple(dict.fromkeys(warnings)),
        code_hash(results[0]),
        # A past version is called NAME@VERSION.
        is_of_two_files=old_name.partition("@")[0] != name.partition("@")[0],
    )


def _rows(name: str, old: Measurements, new: Measurements) -> Iterator[Row]:
    rows = Duel(name, old.times, new.times).rows()
    for board in new.boards:
        if board in rows:
            yield rows[board]
        elif board in new.series:
            yield Row(name, *board, change="added", was_unfinished=True)
        else:
            unfinished = new.ran_out_on(*board) if board in old.series else None
            yield Row(name, *board, change="removed", unfinished=unfinished)


def _warnings(result: SolutionResult, own: Measurements, other: Measurements) -> Iterator[str]:
    if result.timing.beyond_the_kata:
        yield f"{result.name} fails on larger boards, so the race is at the kata's largest size."
    for family, error in own.errors.items():
        if not error.ran_out or family in other.errors:  # Otherwise the board's row tells it.
            yield f"{result.name}: {error.verdict.words} {error}"
    yield from left_out_warnings(result, result.name)


def _as_raced(entrant: Measurements, graded: SolutionResult) -> SolutionResult:
    timing = replace(
        entrant.result.timing,
        left_out=entrant.timer.loaded.left_out,
        beyond_the_kata=graded.timing.beyond_the_kata,
    )
    return SolutionResult(entrant.result.file, entrant.failure or graded.grade, timing=timing)
