"""The benchmark: which solution runs on which board, in what order and how often.

A first pass gives every solution one round on every board, smallest first, which shows what a
round costs. The time that is left is shared out, and spent in further passes, each in new
processes: one process's luck with memory layout and cores is noise that rounds cannot average out.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean
from time import monotonic
from typing import NamedTuple

from minejudge.grading.long_runs import Progress
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.families import FAMILIES, HEADLINE
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Solution, Source
from minejudge.results.grade import Grade
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import Limits, limits_for
from minejudge.runner.outcome import CancelledError
from minejudge.timing.boards import BoardKey, TimedBoard
from minejudge.timing.identity import with_its_program
from minejudge.timing.measurements import Measurements, Series
from minejudge.timing.rounds import RoundError, Timer, side_by_side

BENCH_SIZES = (25, 50, 100, 200)
QUICK_SIZES = (25, 50, 100)


GROUP = 8  # The solutions that are kept running at once. A whole class would not fit in memory.
START_SECONDS = 0.06  # What starting a worker is expected to add to a pass.
QUICK_SECONDS = 0.04  # A round this quick costs less than starting a worker, so it is repeated.
CHEAP_SECONDS = 0.3  # A round this quick is run in every pass, however late it is.
FIRST_PASS_CALLS = 2  # The first pass costs two calls: one measures memory and one time.
CLEAR_GAP = 1.4  # More rounds will not change the order of two solutions with this ratio.


@dataclass(frozen=True)
class Plan:
    boards: Sequence[BoardKey]  # The smallest first.
    limits: Limits
    passes: int  # The passes after the first, each in new processes.
    rounds: int  # The rounds in each pass.
    seconds: float  # Slow boards get fewer rounds, to finish in about this time on a quiet machine.
    is_capped: bool = False  # Whether to stop at `seconds` even if boards are left untimed.
    only_ranks: bool = False  # After two rounds, time goes only where the order is still in doubt.


class BenchOptions(NamedTuple):
    """The command line's options for `bench`."""

    families: Sequence[str] = ()
    sizes: Sequence[int] = ()
    quick: bool = False
    budget: float | None = None
    time_limit: float | None = None
    memory_limit: int | None = None

    def plan(self) -> Plan:
        sizes = sorted(self.sizes or (QUICK_SIZES if self.quick else BENCH_SIZES))
        boards = [(family, size) for size in sizes for family in self.families or FAMILIES]
        if not (self.families or self.sizes):
            boards += HEADLINE
        return Plan(
            boards=list(dict.fromkeys(boards)),
            limits=limits_for(boards[-1][1], self.time_limit, self.memory_limit),
            passes=4 if self.quick else 6,
            rounds=3,
            seconds=self.budget or (20 if self.quick else 60),
            is_capped=self.budget is not None,
        )


def entrant_for(solution: Solution, graded: SolutionResult | None, plan: Plan) -> Measurements:
    source = Source(solution)
    result = graded or SolutionResult(source.file(), Grade(Verdict.AC, graded=False))
    return Measurements(Timer(source, plan.limits), with_its_program(result, source), plan.boards)


def measure(entrants: Sequence[Measurements], plan: Plan, progress: Progress) -> None:
    """Run a benchmark. Each entrant collects its own measurements."""
    _Run(entrants, plan, progress).measure()


class _Run:
    def __init__(self, entrants: Sequence[Measurements], plan: Plan, progress: Progress) -> None:
        self.measured, self.plan, self.progress = entrants, plan, progress
        self.cancel = plan.limits.cancel
        self.deadline = monotonic() + plan.seconds
        self.boards: dict[BoardKey, TimedBoard] = {}

    def measure(self) -> None:
        with ExitStack() as stack, suppress(CancelledError):
            for entrant in self.measured:
                stack.enter_context(entrant.timer.runner)
            if self.plan.is_capped:
                alarm = threading.Timer(self.plan.seconds, self.cancel.set)
                stack.callback(alarm.cancel)
                alarm.start()
            self.first_pass()
            self.share_out_time()
            for number in range(1, self.plan.passes + 1):
                self.further_pass(number)

    def _due_in(self, number: int) -> list[Measurements]:
        """Choose the solutions for a pass. To rank, only those that are close need more rounds."""
        due = [entrant for entrant in self.measured if _takes_part(entrant, number)]
        if not self.plan.only_ranks or number < 2:
            return due
        close = [
            entrant
            for entrant in due
            if any(_are_close(entrant, other) for other in due if other is not entrant)
        ]
        left, taken = self.deadline - monotonic(), []
        for entrant in sorted(
            close or due, key=lambda entrant: entrant.cost_of_a_pass(self.plan.passes)
        ):
            left -= START_SECONDS + entrant.cost_of_a_pass(self.plan.passes)
            taken += [entrant] if left > 0 else []
        return taken

    def visits(self, number: int) -> Iterator[tuple[list[Measurements], TimedBoard]]:
        """Run one pass: yield each group of solutions with each board, then end its processes."""
        due = self._due_in(number)
        groups = [due[start : start + GROUP] for start in range(0, len(due), GROUP)]
        done, steps = 0, len(groups) * len(self.plan.boards)
        for group in groups:
            side_by_side(Measurements.start, group, self.plan.limits)
            for key in self.plan.boards:
                self.progress(number + done / steps, self.plan.passes + 1)
                done += 1
                if key not in self.boards:
                    self.boards[key] = TimedBoard.unless_cancelled(*key, self.cancel)
                if self.cancel.is_set():
                    raise CancelledError
                yield group, self.boards[key]
            for entrant in group:
                if number == 0 and entrant.series and entrant.is_reported:
                    entrant.take_the_trace()
                entrant.timer.runner.close()

    def first_pass(self) -> None:
        for group, board in self.visits(0):
            side_by_side(partial(Measurements.measure_memory, board=board), group, self.plan.limits)
            for entrant in group:
                if entrant.may_run(board):
                    self._first_round(entrant, board)

    def _first_round(self, measured: Measurements, board: TimedBoard) -> None:
        start = monotonic()
        try:
            first = measured.timer.round(board)
        except (RoundError, NoVerdictError) as error:
            measured.drop(error)
            return
        # A busy machine must not mean fewer rounds, unless there is a budget of wall-clock time.
        by_the_wall = max(first.cost, monotonic() - start)
        cost = by_the_wall if self.plan.is_capped else first.cost
        measured.series[board.key] = Series(board, [first], cost)

    def share_out_time(self) -> None:
        """Decide how many rounds each board gets, from what its first round cost.

        The cheapest go first. Each takes what it needs of an equal share, and leaves the rest
        to the others.
        """
        plan = self.plan
        everyone = [series for other in self.measured for series in other.series.values()]
        if plan.only_ranks:  # `_due_in` then chooses who takes part in each pass.
            for series in everyone:
                series.further = plan.passes * (plan.rounds if series.cost < QUICK_SECONDS else 1)
            for entrant in self.measured:
                for series in () if entrant.is_reported else entrant.series.values():
                    series.further = 1
            return
        everyone.sort(key=lambda series: series.cost)
        one_round_each = sum(series.cost for series in everyone)
        if plan.is_capped:
            left = self.deadline - monotonic() - one_round_each
        else:
            left = plan.seconds - FIRST_PASS_CALLS * one_round_each
        left -= START_SECONDS * plan.passes * sum(bool(other.series) for other in self.measured)
        for done, series in enumerate(everyone):
            affordable = int(left / (len(everyone) - done) / series.cost)
            fewest = plan.passes if series.cost < CHEAP_SECONDS else 1
            series.further = max(fewest, min(plan.passes * plan.rounds, affordable))
            left -= series.further * series.cost

    def further_pass(self, number: int) -> None:
        for group, board in self.visits(number):
            for turn in range(self.plan.rounds):
                lead = (number + turn) % len(group)  # Nobody always goes first.
                for entrant in group[lead:] + group[:lead]:
                    series = entrant.series.get(board.key)
                    if series and turn * self.plan.passes + number <= series.further:
                        _further_round(entrant, series)


def _are_close(one: Measurements, other: Measurements) -> bool:
    boards = one.series.keys() & other.series.keys()
    ratios = [one.series[key].typical / other.series[key].typical for key in boards]
    return bool(ratios) and 1 / CLEAR_GAP < geometric_mean(ratios) < CLEAR_GAP


def _takes_part(measured: Measurements, number: int) -> bool:
    if number == 0:
        return measured.is_right
    return any(series.further >= number for series in measured.series.values())


def _further_round(measured: Measurements, series: Series) -> None:
    try:
        series.rounds.append(measured.timer.round(series.board))
    except (RoundError, NoVerdictError) as error:
        measured.drop(error)
