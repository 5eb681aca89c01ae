"""What a solution is graded on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from minejudge.files import case_files
from minejudge.files.workspace import Workspace
from minejudge.grading.case_runner import EncodedCases
from minejudge.grading.slots import WorkerSlots
from minejudge.grading.sweeper import Sweeper
from minejudge.kata.board import Grid, area, count_opened, shape
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError
from minejudge.kata.rules import is_oversized
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import Limits, limits_for

TOTAL_SECONDS = 300.0  # Enough for about 9 ms a call. A usual solution needs under 5 s.
DEEP_OPENING = 200  # An opening of fewer cells cannot overflow a default stack.


class Extent(Enum):
    """How far grading goes on once a case has failed."""

    VERDICT_ONLY = auto()  # It ends there.
    FOR_A_READER = auto()  # It finds the smallest failing board, and what else is quick to learn.
    EVERY_CASE = auto()  # It also counts the cases that pass, for a mark.
    EVERY_RULE = auto()  # It also measures how much of each rule works, for a mark.


@dataclass(frozen=True)
class GradingPlan:
    """The cases that a solution is graded on, and the limits."""

    cases: Sequence[Case]
    limits: Limits
    sweeper: Sweeper | None  # None if only `cases` are to be run.
    strict: bool = False  # Whether the extended cases decide too.
    extent: Extent = Extent.FOR_A_READER
    total_seconds: float = TOTAL_SECONDS  # For the stored cases and the sweep together.
    size: int = 0  # If set, boards with sides of up to this many cells decide too.
    large_limits: Limits = field(default_factory=Limits)  # The limits on those boards.
    slots: WorkerSlots = field(default_factory=WorkerSlots)
    # It is told a failure's verdict and board as soon as they are certain.
    announce: Callable[[SolutionResult], None] = lambda result: None

    @property
    def is_for_a_mark(self) -> bool:
        """Whether to take the time for what a reader would sooner leave unknown than wait for."""
        return self.extent in (Extent.EVERY_CASE, Extent.EVERY_RULE)

    @property
    def may_run_other_boards(self) -> bool:
        """Whether a failure may be looked into with boards that nobody asked for."""
        return bool(self.sweeper or self.size)

    @property
    def roomy_limits(self) -> Limits:
        """The limits on the boards that `size` adds."""
        large = self.large_limits
        return replace(self.limits, seconds=large.seconds, memory_mb=large.memory_mb)

    @cached_property
    def deciding(self) -> EncodedCases:
        """The stored cases that decide the verdict."""
        return easiest_first(case for case in self.cases if self.strict or not case.extended)

    @cached_property
    def largest_openings(self) -> list[Case]:
        return [case for case in self.deciding.stored[-2:] if _opened(case) > DEEP_OPENING]


def easiest_first(cases: Iterable[Case]) -> EncodedCases:
    """Order cases by the cells that they open, so that the order of the files never matters."""
    return EncodedCases.of(sorted(cases, key=lambda case: (_opened(case), area(case.expected))))


def _opened(case: Case) -> int:
    return count_opened(case.position.board, case.expected)


class GradingOptions(NamedTuple):
    """The command line's options for grading."""

    case_paths: Sequence[Path] = ()  # If given, only these cases are run.
    strict: bool = False
    time_limit: float | None = None
    memory_limit: int | None = None
    total_time_limit: float | None = None
    size: int | None = None

    @property
    def limits(self) -> Limits:
        return Limits(
            seconds=self.time_limit or Limits.seconds,
            memory_mb=self.memory_limit or Limits.memory_mb,
        )

    def limits_on(self, board: Grid) -> Limits:
        """Return the limits for one board. Beyond the kata's size, they are those of timing."""
        if is_oversized(board):
            return limits_for(max(shape(board)), self.time_limit, self.memory_limit)
        return self.limits

    def case_files(self, workspace: Workspace) -> list[Path]:
        return case_files.find_files(self.case_paths) or workspace.case_files()

    def cases(self, workspace: Workspace) -> list[Case]:
        if not self.case_paths:
            return case_files.read_all(self.case_files(workspace))
        from minejudge.files import paste

        cases = []
        for path in self.case_files(workspace):
            found, left_out = paste.read(path)
            if left_out:
                raise InputError(f"{path}: {left_out[0]}; `cases add` can take the others")
            cases += found
        return cases

    def plan(self, workspace: Workspace) -> GradingPlan:
        plan = self.plan_of(self.cases(workspace))
        if self.case_paths and not plan.deciding.requests:
            why = (
                "has only extended cases, which count only with --strict"
                if plan.cases
                else "has no case"
            )
            raise InputError(
                f"{', '.join(map(str, self.case_paths))}: {why}, so nothing would be run"
            )
        return plan

    def plan_of(self, cases: Sequence[Case]) -> GradingPlan:
        return GradingPlan(
            cases,
            self.limits,
            None if self.case_paths else Sweeper(),
            self.strict,
            total_seconds=self.total_time_limit or max(TOTAL_SECONDS, 10 * self.limits.seconds),
            size=self.size or 0,
            large_limits=limits_for(self.size or 0, self.time_limit, self.memory_limit),
        )
