"""The search for the smallest change that makes a file pass.

Every version that is one edit away is screened on small boards, the likeliest first. One that
passes them all goes on to the whole grade, which alone can accept it. If none is accepted, the few
that got furthest are edited again, for a file with more than one slip. Getting further is never
taken as evidence by itself. The allowance is counted in work and not in time, so that a file gets
the same answer on a busy machine.
"""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from itertools import count, islice
from math import inf
from typing import NamedTuple

from minejudge.grading.batch import Progress
from minejudge.grading.exam import Exam
from minejudge.grading.examiner import Examiner, Questions, is_too_costly
from minejudge.grading.failed_case import Miss
from minejudge.grading.grade import grade_alone, is_accepted
from minejudge.kata.board import Position, area, differences
from minejudge.kata.cases import Case, generated
from minejudge.kata.mistakes import MISTAKES_BY_ID
from minejudge.kata.sweep import small_cases
from minejudge.kata.verdict import Verdict
from minejudge.languages.compilers import CannotShareABuildError
from minejudge.reading.source import Source
from minejudge.repairing.candidates import DIALECTS, Candidate, Leads, TooLargeError, candidates
from minejudge.repairing.diff import as_repair
from minejudge.repairing.file import Cost
from minejudge.repairing.screen import DOES_NOT_LOAD, Lot, Sieve
from minejudge.results.model import FirstStep, Searched, SolutionResult
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError

MOST_EDITS = 4
MOST_GRADES = 6
LEAST_CHARGE = 800  # Characters, however short a version is.
MOST_STOPS = 8  # Versions that their worker did not survive.
STEPPING_STONES = 3  # From each version.
PATIENCE = 3.0  # For a one-off cost, where `grade` has more: an endless loop uses all of it.
LARGEST_SCREENED = 900  # Cells.


MOST_KINDS = 4
MOST_CHECKS = 3  # For each.
SECONDS = 0.5  # For one small board.


class _GaveUpError(Exception):
    """Its argument says why."""


class _Version(NamedTuple):
    """Ordered by promise."""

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
        self, source: Source, exam: Exam, graded: SolutionResult, effort: float = 1.0
    ) -> None:
        """`effort` is the share of the usual allowance that it gets."""
        self._source, self._exam, self._graded = source, exam, graded
        shown = [each for each in [graded.shown] if each and area(each.board) <= LARGEST_SCREENED]
        cases = [*small_cases(), *(generated(Position(each.board, each.click)) for each in shown)]
        self._sieve = Sieve(source, cases, exam.limits)
        self._allowance = effort * DIALECTS[source.language.name].allowance
        self.repaired = ""  # The whole text, once it is found.
        self._spent = self._tried = self._grades = self._stops = 0
        self._numbers = count()
        self._single_edits: list[Lot] = []
        self._has_tried_every_single_edit = False

    def run(self, progress: Progress) -> SolutionResult:
        result, gave_up, found = self._graded, "", None
        try:
            found = self._repaired(progress)
        except _GaveUpError as error:
            gave_up = str(error)
        except CannotShareABuildError:
            gave_up = "copies of this code do not compile side by side"
        except TooLargeError:
            gave_up = "the code is too long"
        result = replace(
            result, search=Searched(self._tried, self._has_tried_every_single_edit, gave_up)
        )
        if found is None:
            return result
        self.repaired = found.text
        repair = as_repair(self._source, found.text, found.whys)
        line = repair.lines[0]
        return replace(result, repair=repair, line=line, source_line=self._source.line(line))

    def with_a_first_step(self, result: SolutionResult) -> SolutionResult:
        source, lots, limits = self._source, self._single_edits, self._exam.limits
        if result.verdict is Verdict.CE:
            return replace(result, first_step=step_that_loads(source, lots, limits))
        step = first_step(source, self._sieve, lots, limits)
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
        """The board that this version fails refutes most of its edits, so that comes first."""
        total, further = len(self._sieve.cases), []
        edited = candidates(version.text, self._source.language, self._leads(version))
        affordable = (self._allowance - self._spent) // max(LEAST_CHARGE, len(version.text))
        for lot in self._sieve.lots(version.text, islice(edited, max(0, int(affordable)))):
            self._single_edits += [] if version.whys else [lot]
            reached = version.reached if version.whys else self._reach_of_the_original
            boards = [max(0, reached) % total, *range(total)]
            with closing(self._sieve.scores(lot, boards)) as scores:
                for candidate, passed, was_stopped in scores:
                    self._charge(candidate, was_stopped)
                    progress(self._spent, self._allowance)
                    new = version.then(candidate, max(0, passed - 1), next(self._numbers))
                    if passed == len(boards) and self._is_accepted(candidate):
                        return new
                    if _is_headway(candidate, passed, reached):
                        further.append(new)
        if next(edited, None):
            raise _GaveUpError("its allowance of work ran out")
        if len(version.whys) + 1 < MOST_EDITS:
            likeliest = heapq.nsmallest(1, further, key=lambda each: each.cost)
            for each in {*heapq.nsmallest(STEPPING_STONES, further), *likeliest}:
                heapq.heappush(waiting, each)
        return None

    @cached_property
    def _reach_of_the_original(self) -> int:
        if self._graded.verdict is Verdict.CE:
            return DOES_NOT_LOAD
        return self._sieve.passed_unedited(self._single_edits[0])

    def _leads(self, version: _Version) -> Leads:
        graded = self._graded
        if version.whys:
            return Leads(settled=version.written)
        lines = [graded.line, *(each.line for each in (*graded.clues, *graded.warnings))]
        mistake = MISTAKES_BY_ID[graded.mistake] if graded.mistake else None
        return Leads(list(filter(None, lines)), mistake, graded.verdict is not Verdict.CE)

    def _charge(self, candidate: Candidate, was_stopped: bool) -> None:
        if self._stops >= MOST_STOPS:
            raise _GaveUpError("too many of them broke a limit")
        self._spent += max(LEAST_CHARGE, len(candidate.text))
        self._tried += 1
        self._stops += was_stopped

    def _is_accepted(self, candidate: Candidate) -> bool:
        if self._grades >= MOST_GRADES:
            raise _GaveUpError("too many passed the small boards, only to fail the whole grade")
        self._grades += 1
        return is_accepted(self._source.with_text(candidate.text), self._exam)


def _is_headway(edit: Candidate, passed: int, before: int) -> bool:
    """To load at all is headway, but not by any means: dropping the refused line would do that."""
    if before == DOES_NOT_LOAD:
        return passed != DOES_NOT_LOAD and edit.cost <= Cost.OBVIOUS
    return passed - 1 > before  # The first board is asked twice.


def grade_and_repair(source: Source, exam: Exam, progress: Progress) -> SolutionResult:
    progress(0, 1)
    graded = grade_alone(source, replace(exam, limits=replace(exam.limits, patience=PATIENCE)))
    if graded.is_accepted or source.problem:
        return graded
    search = Search(source, exam, graded)
    result = search.run(progress)
    return result if result.repair else search.with_a_first_step(result)


class _Run(NamedTuple):
    passed: list[Case]
    failed: dict[str, list[Case]]  # By kind. A board may show several.


def first_step(
    source: Source, sieve: Sieve, lots: Sequence[Lot], limits: Limits
) -> FirstStep | None:
    limits = replace(limits, seconds=min(SECONDS, limits.seconds))
    before = _run(source, sieve.cases, limits)
    for kind, ailing in list(before.failed.items())[:MOST_KINDS]:
        needed = [sieve.cases.index(each) for each in (ailing[0], *before.passed)]
        for candidate in islice(_passing(sieve, lots, needed), MOST_CHECKS):
            after = _run(source.with_text(candidate.text), [*before.passed, *ailing], limits)
            ran = {*after.passed, *(each for cases in after.failed.values() for each in cases)}
            is_cured = kind not in after.failed and ran.issuperset(ailing)
            if is_cured and {*before.passed, ailing[0]}.issubset(after.passed):
                return FirstStep(as_repair(source, candidate.text, [candidate.why]), kind)
    return None


def step_that_loads(source: Source, lots: Sequence[Lot], limits: Limits) -> FirstStep | None:
    compiled = (
        each for lot in lots for n, each in enumerate(lot.candidates) if n in lot.screener.tickets
    )
    for candidate in islice(compiled, MOST_CHECKS):
        with suppress(StoppedError), source.with_text(candidate.text).runner(limits) as runner:
            if candidate.cost <= Cost.OBVIOUS and not runner.load().refusal:
                return FirstStep(
                    as_repair(source, candidate.text, [candidate.why]), "it does not load"
                )
    return None


def _passing(sieve: Sieve, lots: Sequence[Lot], boards: list[int]) -> Iterator[Candidate]:
    for lot in lots:
        with closing(sieve.scores(lot, boards)) as scores:
            for candidate, passed, was_stopped in scores:
                if was_stopped:
                    return
                if passed == len(boards) and candidate.cost <= Cost.UNLIKELY:
                    yield candidate


def _run(source: Source, cases: Sequence[Case], limits: Limits) -> _Run:
    with source.runner(limits) as runner:
        tally = Examiner(runner).ask(Questions.of(cases), inf, is_too_costly)
    failed: dict[str, list[Case]] = {}
    for miss in tally.misses:
        for kind in _kinds(miss):
            failed.setdefault(kind, []).append(miss.case)
    missed = {each.case for each in tally.misses}
    return _Run([each for each in cases[: tally.run] if each not in missed], failed)


def _kinds(miss: Miss) -> list[str]:
    outcome, expected = miss.outcome, miss.case.expected
    if outcome.verdict is Verdict.WA:
        return [f"it {outcome.message}"]
    if outcome.verdict or not outcome.board:
        place = f" on line {outcome.line}" if outcome.line else ""
        return [f"the verdict is {miss.verdict}{place}"]
    cells = differences(expected, outcome.board)
    pairs = [(_named(outcome.board[r][c]), _named(expected[r][c])) for r, c in cells]
    kinds = (
        "a digit is wrong" if got == right else f"{got} stands where {right} should"
        for got, right in pairs
    )
    return list(dict.fromkeys(kinds))


def _named(symbol: str) -> str:
    return "a digit" if symbol in "12345678" else repr(symbol)
