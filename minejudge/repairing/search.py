"""The search for the smallest change that makes a file pass.

Every version that is one edit away is screened on small boards, the likeliest first. One that
passes them all goes on to the whole grade, which alone can accept it. If none is accepted, the few
that got furthest are edited again, for a file with more than one slip. Getting further is never
taken as evidence by itself. The allowance is counted in work, so that the same file gets the same
answer; the clock is only a backstop.
"""

import heapq
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import count
from time import monotonic
from typing import NamedTuple

from minejudge.grading.exam import Exam
from minejudge.grading.grade import grade_alone, is_accepted
from minejudge.kata.board import Position, area
from minejudge.kata.cases import Case, generated
from minejudge.kata.sweep import empty_positions, every_case, seeded_cases
from minejudge.languages.registry import PYTHON
from minejudge.reading.source import Source
from minejudge.repairing.diff import as_repair
from minejudge.repairing.python.candidates import Candidate, candidates
from minejudge.results.model import SolutionResult
from minejudge.runner import protocol
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Screened
from minejudge.runner.runner import Runner

LIMITS = Limits(seconds=0.5, memory_mb=300)
MOST_EDITS = 3
MOST_CHARACTERS = 9_000_000  # Of all the versions that are screened.
MOST_GRADES = 6
STEPPING_STONES = 3  # From each version.
SUSPECT_DISCOUNT = 0.1

Accepts = Callable[[str], bool]  # Whether the whole grade accepts a text.

SECONDS = 13.0  # For all of it, so that the command ends within 15.
PATIENCE = 3.0  # For a one-off cost, where `grade` has more: an endless loop uses all of it.
LARGEST_SCREENED = 900  # Cells.


class OutOfTimeError(Exception):
    """Raised by `progress`, to end the search."""


class _Version(NamedTuple):
    """Ordered by promise."""

    minus_passed: int
    cost: float
    number: int
    edits: int
    text: str


class Search:
    def __init__(self, source: Source, accepts: Accepts, progress: Callable[[float], None]) -> None:
        self._source = source
        self._accepts, self._progress = accepts, progress
        self._spent = self._grades = 0
        self._numbers = count()

    def run(self, failing: list[Position], suspect_line: int | None) -> str | None:
        """The repaired text, if one is found."""
        self._cases = [*_screen(), *map(generated, failing)]
        self._suspect_line = suspect_line
        code = self._source.code
        with Runner(lambda: PYTHON.screener(code, self._cases), LIMITS) as self._runner:
            [passed] = self._passed([code.text], first=0)
            waiting = [_Version(-passed, 0, next(self._numbers), 0, code.text)]
            while waiting and self._may_go_on():
                if repaired := self._edit(heapq.heappop(waiting), waiting):
                    return repaired
        return None

    def _may_go_on(self) -> bool:
        return self._spent < MOST_CHARACTERS and self._grades < MOST_GRADES

    def _edit(self, version: _Version, waiting: list[_Version]) -> str | None:
        reached = -version.minus_passed
        edited = sorted(candidates(version.text), key=self._rank)
        first = reached if reached < len(self._cases) else 0
        further = []
        with closing(self._passed([each.text for each in edited], first)) as scores:
            for candidate, passed in zip(edited, scores, strict=True):
                self._spent += len(candidate.text)
                self._progress(self._spent / MOST_CHARACTERS)
                if passed == len(self._cases):
                    self._grades += 1
                    if self._accepts(candidate.text):
                        return candidate.text
                if passed > reached:
                    cost, number = version.cost + candidate.cost, next(self._numbers)
                    further.append(
                        _Version(-passed, cost, number, version.edits + 1, candidate.text)
                    )
                if not self._may_go_on():
                    return None
        if version.edits + 1 < MOST_EDITS:
            likeliest = min(further, key=lambda each: each.cost, default=None)
            for each in {*heapq.nsmallest(STEPPING_STONES, further), likeliest}:
                if each:
                    heapq.heappush(waiting, each)
        return None

    def _rank(self, candidate: Candidate) -> float:
        distance = abs(candidate.line - (self._suspect_line or -100))
        return candidate.cost - SUSPECT_DISCOUNT / (1 + distance)

    def _passed(self, texts: list[str], first: int) -> Generator[int]:
        requests = [protocol.attempt(text, first) for text in texts]
        with closing(self._runner.outcomes(requests)) as outcomes:
            for outcome in outcomes:
                yield (outcome.found(Screened) or Screened(0)).passed


@cache
def _screen() -> list[Case]:
    """Small boards of every kind, the simplest first, so that each slip shows early."""
    cases = [*every_case(1), *every_case(2), *every_case(3)[::3], *every_case(4)[::9]]
    for rows, cols in [(2, 2), (2, 3), (3, 2), (3, 3)]:
        cases += map(generated, empty_positions(rows, cols))
    for dr in range(3):
        for dc in range(3):
            board = tuple(
                "".join("M" if (r, c) == (dr, dc) else "E" for c in range(3)) for r in range(3)
            )
            cases += [generated(Position(board, click)) for click in [(1, 1), (2 - dr, 2 - dc)]]
    cases.append(generated(Position(("MMM", "MEM", "MMM"), (1, 1))))
    cases += [case for case in seeded_cases() if 9 <= area(case.expected) <= 42][::5]
    for corners in [("EEM", "EEE", "MEE"), ("MEE", "EEE", "EEM")]:
        cases += [generated(Position(corners, (r, c))) for r in (0, 2) for c in (0, 2)]
    return [*cases, *map(generated, empty_positions(10, 10)[:1])]


def grade_and_repair(
    source: Source, exam: Exam, progress: Callable[[float, float], None]
) -> SolutionResult:
    deadline = monotonic() + SECONDS
    progress(0, 1)
    result = grade_alone(source, replace(exam, limits=replace(exam.limits, patience=PATIENCE)))
    if result.is_accepted or source.problem:
        return result
    if source.language is not PYTHON:
        return result.noting(
            f"Repairs are searched for in Python only, not {source.language.title}."
        )

    def report(share: float) -> None:
        progress(share, 1)
        if monotonic() > deadline:
            raise OutOfTimeError

    def accepts(text: str) -> bool:
        return is_accepted(source.with_text(text), exam)

    shown = [
        each for each in [result.shown] if each and len("".join(each.board)) <= LARGEST_SCREENED
    ]
    failing = [Position(each.board, each.click) for each in shown]
    try:
        repaired = Search(source, accepts, report).run(failing, result.line)
    except OutOfTimeError:
        return result.noting("The search for a repair was cut short by the clock.")
    if repaired is None:
        return result
    repair = as_repair(source, repaired)
    line = repair.lines[0]
    return replace(result, repair=repair, line=line, source_line=source.line(line))
