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
from functools import cache
from itertools import count
from typing import NamedTuple

from minejudge.kata.board import Position, area
from minejudge.kata.cases import Case, generated
from minejudge.kata.sweep import empty_positions, every_case, seeded_cases
from minejudge.languages.language import Candidate, Repairs
from minejudge.languages.source import Source
from minejudge.runner import protocol
from minejudge.runner.limits import Limits
from minejudge.runner.runner import Runner

LIMITS = Limits(seconds=0.5, memory_mb=300, patience=0)
MOST_EDITS = 3
MOST_CHARACTERS = 9_000_000  # Of all the versions that are screened.
MOST_GRADES = 6
STEPPING_STONES = 3  # From each version.
SUSPECT_DISCOUNT = 0.1

Accepts = Callable[[str], bool]  # Whether the whole grade accepts a text.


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
    def __init__(
        self, source: Source, repairs: Repairs, accepts: Accepts, progress: Callable[[float], None]
    ) -> None:
        self._source, self._repairs = source, repairs
        self._accepts, self._progress = accepts, progress
        self._spent = self._grades = 0
        self._numbers = count()

    def run(self, failing: list[Position], suspect_line: int | None) -> str | None:
        """The repaired text, if one is found."""
        self._cases = [*_screen(), *map(generated, failing)]
        self._suspect_line = suspect_line
        code = self._source.code
        with Runner(lambda: self._repairs.screener(code, self._cases), LIMITS) as self._runner:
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
        candidates = sorted(self._repairs.candidates(version.text), key=self._rank)
        first = reached if reached < len(self._cases) else 0
        further = []
        with closing(self._passed([each.text for each in candidates], first)) as scores:
            for candidate, passed in zip(candidates, scores, strict=True):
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
                yield outcome.passed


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
