"""Puts cases to one solution, and makes sure that a failure is the case's own doing."""

from collections.abc import Generator, Sequence
from contextlib import closing
from math import inf
from time import monotonic
from typing import NamedTuple

from minejudge.grading.turns import Turns
from minejudge.kata.board import area
from minejudge.kata.cases import Case
from minejudge.kata.sweep import NAME
from minejudge.kata.verdict import Verdict
from minejudge.results.model import Failure
from minejudge.runner.runner import Outcome, Runner

LEAK = "state leaks between calls: this board is solved on its own, but not after another"


class Miss(NamedTuple):
    """A case that did not pass."""

    case: Case
    outcome: Outcome
    leaked: bool = False

    @property
    def verdict(self) -> Verdict:
        return Verdict.WA if self.leaked else self.outcome.against(self.case.expected)

    @property
    def is_wrong(self) -> bool:
        """A wrong answer or an error, as opposed to a broken limit."""
        return self.verdict in (Verdict.WA, Verdict.RE)

    @property
    def cells(self) -> int:
        return area(self.case.expected)

    @property
    def message(self) -> str:
        return LEAK if self.leaked else self.outcome.fault(self.case.expected)

    def failure(self) -> Failure:
        (name, (board, click), expected, _), outcome = self.case, self.outcome
        return Failure(
            name,
            board,
            click,
            expected,
            outcome.board,
            outcome.output,
            self.message,
            outcome.traceback,
        )


def worst(misses: Sequence[Miss]) -> Miss:
    """The miss that decides the verdict; among equals a stored case, which has a telling name."""
    return min(misses, key=lambda miss: (miss.verdict.rank, miss.case.name == NAME, miss.cells))


class Examiner:
    def __init__(self, runner: Runner, turns: Turns | None) -> None:
        """With no `turns`, a time-out stands without a retry."""
        self.runner, self._turns = runner, turns
        self._waited = 0.0
        self._previous: Case | None = None
        self.time_outs = 0

    def clock(self) -> float:
        """Seconds, leaving out those spent waiting for a turn alone."""
        return monotonic() - self._waited

    def examine(self, cases: Sequence[Case], deadline: float) -> Generator[Miss | None]:
        """For each case, None or its miss; ends early once `clock` has passed the deadline."""
        done = 0
        while done < len(cases) and self.clock() < deadline:
            timed_out = None
            with closing(self.runner.run(case.position for case in cases[done:])) as outcomes:
                for case, outcome in zip(cases[done:], outcomes, strict=False):
                    done += 1
                    if outcome.verdict is Verdict.TLE:
                        self.time_outs += 1
                        if self._turns:
                            timed_out = Miss(case, outcome)
                            break
                    self._previous = case
                    if outcome.verdict is None and outcome.board == case.expected:
                        yield None
                    else:
                        self._turns = None  # No time-out can decide the verdict any more.
                        yield Miss(case, outcome)
                    if self.clock() >= deadline:
                        return
            if timed_out and self._turns:
                yield self._retry_alone(timed_out, self._turns)

    def first_miss(self, cases: Sequence[Case], deadline: float) -> tuple[int, Miss | None]:
        """How many cases passed before one failed or time ran out, and the one that failed."""
        passed = 0
        with closing(self.examine(cases, deadline)) as misses:
            for miss in misses:
                if miss:
                    return passed, miss
                passed += 1
        return passed, None

    def _retry_alone(self, miss: Miss, turns: Turns) -> Miss | None:
        asked = monotonic()
        with turns.alone():
            self._waited += monotonic() - asked
            again = self.afresh(miss.case)
            if again is None and self._previous:
                replay = Examiner(self.runner, None)
                if replay.first_miss([self._previous, miss.case], inf)[1]:
                    again = miss._replace(leaked=True)
        self.time_outs += 1 if again else -1
        self._turns = None if again else turns
        return again

    def afresh(self, case: Case) -> Miss | None:
        """Run a case as the first call of a new process."""
        self.runner.close()
        miss = Miss(case, self.runner.call(case.position))
        return None if miss.verdict is Verdict.AC else miss

    def confirm(self, miss: Miss) -> Miss:
        """The same failure in a new process; or, if there is none, the finding that state leaks."""
        if miss.leaked:
            return miss
        return self.afresh(miss.case) or miss._replace(leaked=True)
