"""From the failed cases to a grade: the verdict, and the smallest board that bears it out."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from minejudge.grading.confirming import confirm
from minejudge.grading.failed_case import Cause, FailedCase, run_in_new_worker, worst
from minejudge.grading.plan import GradingPlan
from minejudge.grading.rule_boards import rules_broken_by
from minejudge.grading.shrink import shrink
from minejudge.kata.board import FACES, count
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.kata.rules import STANDARD_SIDE, why_not_standard
from minejudge.kata.sweep import MIDGAME_CELLS
from minejudge.reading.building import Build
from minejudge.results.grade import Counterexample, Grade
from minejudge.runner.outcome import Loaded, StoppedError
from minejudge.runner.runner import Runner

SHRINKING_SECONDS = 7.0  # A reader would sooner see a larger board than wait any longer.


class GradedRun(NamedTuple):
    """A grade, with what its run showed that no report keeps."""

    grade: Grade
    call: FailedCase | None = None  # The call that the grade shows.
    mistake: Mistake | None = None  # One that gave itself away, by an exception or a leak.
    rule_shares: Mapping[str, float] = {}  # Under `Extent.EVERY_RULE`: how much of each is met.

    def with_the_rules(self, shares: Mapping[str, float] | None) -> "GradedRun":
        """Add which of the kata's rules work, if that is known."""
        if shares is None:
            return self
        failures = filter(None, [self.grade.failure, self.grade.counterexample])
        broken = {rule for failure in failures for rule in rules_broken_by(failure)}
        met = tuple(name for name, share in shares.items() if share == 1 and name not in broken)
        return self._replace(grade=replace(self.grade, rules_met=met), rule_shares=shares)


class Failures(NamedTuple):
    """The cases that have failed."""

    cases: Sequence[FailedCase]
    cleared_cells: int = 0  # Every small board with at most this many cells passed.


def refused(stop: StoppedError) -> GradedRun:
    """Grade a file that does not load."""
    outcome = stop.outcome
    grade = Grade(stop.verdict, outcome.message, outcome.line, outcome.related_lines)
    return GradedRun(grade, mistake=outcome.mistake)


def concluded(
    so_far: Grade, failures: Failures, build: Build, runner: Runner, plan: GradingPlan
) -> GradedRun:
    """Give a grade its verdict and its smallest failing board, confirmed in a new worker."""
    loaded = runner.loaded
    failure, smallest = _failure_and_smallest(runner, failures, plan)
    shown = smallest or failure
    why = why_not_standard(shown.case.position)
    grade = replace(
        so_far.noting(why and f"This board is beyond the kata: {why}."),
        verdict=shown.verdict,
        message=shown.message,
        line=shown.outcome.line,
        failure=failure.failure(),
        counterexample=smallest
        and _counterexample(smallest, build, loaded, failures.cleared_cells),
    )
    if loaded.needed_skip:
        line, reason = loaded.needed_skip
        message = f"{grade.message}; it needs line {line}, which was skipped ({reason})"
        grade = replace(grade, message=message, related_lines=(line,))
    leak = MistakeKind.STATE_LEAKS.described(variable=build.language.shared_state)
    return GradedRun(grade, shown, leak if shown.is_leak else shown.outcome.mistake)


def _failure_and_smallest(
    runner: Runner, failures: Failures, plan: GradingPlan
) -> tuple[FailedCase, FailedCase | None]:
    """Return a failed case to name, and the smallest board that fails by itself.

    Among wrong answers and errors, the smallest board decides the verdict. The case that is named
    has the same verdict.
    """
    failed_cases, longest = failures.cases, max(plan.size, STANDARD_SIDE)
    failure = worst(failed_cases)
    if not failure.is_wrong:
        return failure, None
    legal = [
        failed_case
        for failed_case in failed_cases
        if failed_case.is_wrong and not why_not_standard(failed_case.case.position, longest)
    ]
    smallest = confirm(runner, min(legal, key=_size, default=failure))
    if smallest.cause is not Cause.BOARD:
        return smallest, None
    if not legal or not smallest.is_wrong:
        return failure, None
    if plan.may_run_other_boards and smallest.cells > failures.cleared_cells + 1:
        smallest = _shrunk(runner, smallest, plan)
    alike = [failed_case for failed_case in failed_cases if failed_case.verdict is smallest.verdict]
    return worst(alike or [smallest]), smallest


def _size(failed_case: FailedCase) -> tuple[int, int]:
    return failed_case.cells, count(failed_case.case.position.board, "M" + FACES)


def _shrunk(runner: Runner, failed_case: FailedCase, plan: GradingPlan) -> FailedCase:
    seconds = plan.total_seconds if plan.is_for_a_mark else SHRINKING_SECONDS
    smaller = shrink(runner, failed_case, seconds)
    confirmed = failed_case if smaller is failed_case else run_in_new_worker(runner, smaller.case)
    return confirmed if confirmed and confirmed.verdict is failed_case.verdict else failed_case


def _counterexample(
    failed_case: FailedCase, build: Build, loaded: Loaded, cleared: int
) -> Counterexample:
    board, (row, col) = failed_case.case.position
    smallest: Literal["proven", "proven_fresh", "found"] = "found"
    if failed_case.cells <= cleared + 1:
        smallest = "proven" if failed_case.cells <= MIDGAME_CELLS + 1 else "proven_fresh"
    lists = json.dumps([list(cells) for cells in board], separators=(",", ":"))
    return Counterexample(
        **vars(failed_case.failure()),
        smallest=smallest,
        imports=loaded.imports,
        leetcode=f"{lists}\n[{row},{col}]",
        reproduction=build.language.reproduction(loaded, failed_case.case.position),
    )
