"""The search for the smallest change that makes a file pass.

Every version that is one edit away is screened on small boards, the likeliest first. One that
passes them all goes on to the whole grade, which alone can accept it. If none is accepted, the few
that got furthest are edited again, for a file with more than one slip. Getting further is never
taken as evidence by itself. The budget is counted in work and not in time, so that a file gets
the same answer on a busy machine.
"""

import heapq
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count, islice
from math import inf
from typing import NamedTuple

from minejudge.grading.case_runner import CaseRunner, EncodedCases, is_too_costly
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.grade import grade, grade_alone
from minejudge.grading.long_runs import Progress, TooSlowError
from minejudge.grading.plan import GradingPlan
from minejudge.kata.board import Position, area, differences
from minejudge.kata.cases import Case, generated
from minejudge.kata.mistakes import MISTAKES_BY_ID
from minejudge.kata.sweep import small_cases
from minejudge.kata.verdict import Verdict
from minejudge.languages.compilers import CannotShareABuildError
from minejudge.reading.source import Source
from minejudge.repairing.candidates import (
    DIALECTS,
    Candidate,
    FailureHints,
    TooLargeError,
    candidates,
)
from minejudge.repairing.diff import as_repair
from minejudge.repairing.file import Cost
from minejudge.repairing.screen import DOES_NOT_LOAD, MAX_STOPS, Batch, Score, Screen
from minejudge.results.model import FirstStep, SearchSummary, SolutionResult
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError

MAX_EDITS = 4
MAX_GRADES = 6
LEAST_CHARGE = 800  # A version costs at least this many characters of the budget.
MAX_FOLLOW_UPS = 3  # How many of a version's best edits are edited again.
LARGEST_SCREENED = 900  # The failing board joins the screen if it has at most this many cells.


MAX_KINDS = 4  # The kinds of failure for which a first step is looked for.
MAX_CHECKS = 3  # The candidates that are checked for each kind.
SECONDS = 0.5  # For one small board.


class _GaveUpError(Exception):
    """The search stops early. The message says why."""


class _Version(NamedTuple):
    """A version that may be edited further. The most promising one sorts first."""

    minus_passed: int
    cost: float
    number: int
    text: str
    whys: tuple[str, ...] = ()  # One for each edit so far.
    written: range = range(0)

    @property
    def reached(self) -> int:
        return -self.minus_passed

    def then(self, edit: Candidate, passed: int, number: int) -> "_Version":
        whys = (*self.whys, edit.why)
        return _Version(-passed, self.cost + edit.cost, number, edit.text, whys, edit.written)


class Search:
    def __init__(
        self, source: Source, plan: GradingPlan, graded: SolutionResult, effort: float = 1.0
    ) -> None:
        """`effort` is the share of the usual budget that this search gets."""
        self._source, self._graded = source, graded
        self._plan = replace(plan, explains=False, runs_every_case=False)
        shown = [
            failure
            for failure in [graded.shown]
            if failure and area(failure.board) <= LARGEST_SCREENED
        ]
        cases = [
            *small_cases(),
            *(generated(Position(failure.board, failure.click)) for failure in shown),
        ]
        self._screen = Screen(source, cases, plan.limits)
        self._budget = effort * DIALECTS[source.language.name].budget
        self.repaired = ""  # The whole text, once it is found.
        self._spent = self._tried = self._grades = self._stops = 0
        self._numbers = count()
        self._single_edits: list[Batch] = []
        self._has_tried_every_single_edit = False
        self._reach_of_the_original = DOES_NOT_LOAD if graded.verdict is Verdict.CE else None
        self._refused: set[frozenset[str]] = set()  # The changes that did not compile.

    def run(self, progress: Progress) -> SolutionResult:
        """Search, while holding one of the plan's slots."""
        result, gave_up, found = self._graded, "", None
        try:
            found = self._repaired(progress)
        except _GaveUpError as error:
            gave_up = str(error)
        except CannotShareABuildError:
            gave_up = "copies of this code do not compile side by side"
        except TooSlowError:
            gave_up = (
                "a change that may be right is too slow to grade; --total-time-limit allows more"
            )
        except TooLargeError:
            gave_up = "the code is too long, or too deeply nested"
        result = replace(
            result, search=SearchSummary(self._tried, self._has_tried_every_single_edit, gave_up)
        )
        if found is None:
            return result
        self.repaired = found.text
        repair = as_repair(self._source, found.text, found.whys)
        line = repair.lines[0]
        return replace(result, repair=repair, line=line, source_line=self._source.line(line))

    def with_a_first_step(self, result: SolutionResult) -> SolutionResult:
        source, batches, limits = self._source, self._single_edits, self._plan.limits
        if result.verdict is Verdict.CE:
            return replace(result, first_step=step_that_loads(source, batches, limits))
        step = first_step(source, self._screen, batches, limits)
        return replace(result, first_step=step)

    def _repaired(self, progress: Progress) -> _Version | None:
        waiting = [_Version(0, 0, next(self._numbers), self._source.code.text)]
        while waiting:
            if repaired := self._edit(heapq.heappop(waiting), waiting, progress):
                return repaired
            self._has_tried_every_single_edit = True
        return None

    def _edit(
        self, version: _Version, waiting: list[_Version], progress: Progress
    ) -> _Version | None:
        """Screen every edit of one version, and queue the best of them if none is accepted."""
        further = []
        edited = candidates(version.text, self._source.language, self._hints(version))
        affordable = (self._budget - self._spent) // max(LEAST_CHARGE, len(version.text))
        with closing(self._scores(version, islice(edited, max(0, int(affordable))))) as scores:
            for candidate, passed, was_stopped in scores:
                self._charge(candidate, was_stopped)
                progress(self._spent, self._budget)
                new = version.then(candidate, max(0, passed - 1), next(self._numbers))
                if passed > len(self._screen.cases) and self._is_accepted(candidate, progress):
                    return new
                if _gets_further(candidate, passed, self._reach(version)):
                    further.append(new)
        if next(edited, None):
            raise _GaveUpError("its budget of work ran out")
        if len(version.whys) + 1 < MAX_EDITS:
            likeliest = heapq.nsmallest(1, further, key=lambda version: version.cost)
            for follow_up in {*heapq.nsmallest(MAX_FOLLOW_UPS, further), *likeliest}:
                heapq.heappush(waiting, follow_up)
        return None

    def _scores(self, version: _Version, edits: Iterable[Candidate]) -> Generator[Score]:
        """Screen edits, except those that did not compile in an earlier version of the file."""
        lines = set(version.text.split("\n"))

        def change_in(edit: Candidate) -> frozenset[str]:
            return frozenset(lines.symmetric_difference(edit.text.split("\n")))

        fresh = []
        for edit in edits:
            if change_in(edit) in self._refused:
                yield Score(edit, DOES_NOT_LOAD)
            else:
                fresh.append(edit)
        boards_for = partial(self._boards_for, version)
        with closing(
            self._screen.screened(version.text, fresh, boards_for, not version.whys)
        ) as batches:
            for batch, scores in batches:
                self._single_edits += [] if version.whys else [batch]
                for score in scores:
                    is_to_blame = score.passed == DOES_NOT_LOAD != self._reach(version)
                    if is_to_blame and change_in(score.candidate):
                        self._refused.add(change_in(score.candidate))
                    yield score

    def _reach(self, version: _Version) -> int:
        """Return the number of small boards that a version passes before its first failure."""
        assert self._reach_of_the_original is not None, "the first batch finds it out"
        return version.reached if version.whys else self._reach_of_the_original

    def _boards_for(self, version: _Version, batch: Batch) -> list[int]:
        """Put first the board that a version fails, as most of its edits fail there too."""
        if self._reach_of_the_original is None:
            self._reach_of_the_original = self._screen.passed_unedited(batch)
        total = len(self._screen.cases)
        return [max(0, self._reach(version)) % total, *range(total)]

    def _hints(self, version: _Version) -> FailureHints:
        graded = self._graded
        if version.whys:
            return FailureHints(settled=version.written)
        lines = [graded.line, *(clue.line for clue in (*graded.clues, *graded.warnings))]
        mistake = MISTAKES_BY_ID[graded.mistake] if graded.mistake else None
        return FailureHints(list(filter(None, lines)), mistake, graded.verdict is not Verdict.CE)

    def _charge(self, candidate: Candidate, was_stopped: bool) -> None:
        if self._stops >= MAX_STOPS:
            raise _GaveUpError("too many of them broke a limit")
        self._spent += max(LEAST_CHARGE, len(candidate.text))
        self._tried += 1
        self._stops += was_stopped

    def _is_accepted(self, candidate: Candidate, progress: Progress) -> bool:
        if self._grades >= MAX_GRADES:
            raise _GaveUpError("too many passed the small boards, only to fail the whole grade")
        self._grades += 1
        edited = self._source.with_text(candidate.text)
        with edited.runner(self._plan.limits) as runner:
            return grade(edited, runner, self._plan, progress).is_accepted


def _gets_further(edit: Candidate, passed: int, before: int) -> bool:
    """Whether an edit gets further than the version before it.

    Making a file load counts only for an obvious edit, as dropping the faulty line would do
    that too.
    """
    if before == DOES_NOT_LOAD:
        return passed != DOES_NOT_LOAD and edit.cost <= Cost.OBVIOUS
    return passed - 1 > before  # The first board is asked twice.


def grade_and_repair(source: Source, plan: GradingPlan, progress: Progress) -> SolutionResult:
    progress(0, 1)
    graded = grade_alone(source, plan, progress)
    if graded.is_accepted or source.problem:
        return graded
    search = Search(source, plan, graded)
    with plan.slots.shared():
        result = search.run(progress)
    return result if result.repair else search.with_a_first_step(result)


class _Run(NamedTuple):
    passed: list[Case]
    failed: dict[str, list[Case]]  # By kind. A board may show several.


def first_step(
    source: Source, screen: Screen, batches: Sequence[Batch], limits: Limits
) -> FirstStep | None:
    """Find one edit that cures a kind of failure on every small board, and breaks no board."""
    limits = replace(limits, seconds=min(SECONDS, limits.seconds))
    before = _run(source, screen.cases, limits)
    for kind, ailing in list(before.failed.items())[:MAX_KINDS]:
        needed = [screen.cases.index(case) for case in (ailing[0], *before.passed)]
        for candidate in islice(_passing(screen, batches, needed), MAX_CHECKS):
            after = _run(source.with_text(candidate.text), [*before.passed, *ailing], limits)
            ran = {*after.passed, *(case for cases in after.failed.values() for case in cases)}
            is_cured = kind not in after.failed and ran.issuperset(ailing)
            if is_cured and {*before.passed, ailing[0]}.issubset(after.passed):
                return FirstStep(as_repair(source, candidate.text, [candidate.why]), kind)
    return None


def step_that_loads(source: Source, batches: Sequence[Batch], limits: Limits) -> FirstStep | None:
    """Find one obvious edit that makes the file load."""
    compiled = (
        candidate
        for batch in batches
        for n, candidate in enumerate(batch.candidates)
        if n in batch.screener.tickets
    )
    for candidate in islice(compiled, MAX_CHECKS):
        with suppress(StoppedError), source.with_text(candidate.text).runner(limits) as runner:
            if candidate.cost <= Cost.OBVIOUS and not runner.load().refusal:
                return FirstStep(
                    as_repair(source, candidate.text, [candidate.why]), "it does not load"
                )
    return None


def _passing(screen: Screen, batches: Sequence[Batch], boards: list[int]) -> Iterator[Candidate]:
    for batch in batches:
        with closing(screen.scores(batch, boards)) as scores:
            for candidate, passed, was_stopped in scores:
                if was_stopped:
                    return
                if passed == len(boards) and candidate.cost <= Cost.UNLIKELY:
                    yield candidate


def _run(source: Source, cases: Sequence[Case], limits: Limits) -> _Run:
    with source.runner(limits) as runner:
        tally = CaseRunner(runner).ask(EncodedCases.of(cases), inf, is_too_costly)
    failed: dict[str, list[Case]] = {}
    for failed_case in tally.failed_cases:
        for kind in _kinds(failed_case):
            failed.setdefault(kind, []).append(failed_case.case)
    missed = {failed_case.case for failed_case in tally.failed_cases}
    return _Run([case for case in cases[: tally.run] if case not in missed], failed)


def _kinds(failed_case: FailedCase) -> list[str]:
    """Describe each kind of failure that one case shows."""
    outcome, expected = failed_case.outcome, failed_case.case.expected
    if outcome.verdict is Verdict.WA:
        return [f"it {outcome.message}"]
    if outcome.verdict or not outcome.board:
        place = f" on line {outcome.line}" if outcome.line else ""
        return [f"the verdict is {failed_case.verdict}{place}"]
    cells = differences(expected, outcome.board)
    pairs = [(_named(outcome.board[r][c]), _named(expected[r][c])) for r, c in cells]
    kinds = (
        "a digit is wrong" if got == right else f"{got} stands where {right} should"
        for got, right in pairs
    )
    return list(dict.fromkeys(kinds))


def _named(symbol: str) -> str:
    return "a digit" if symbol in "12345678" else repr(symbol)
