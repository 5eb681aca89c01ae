"""One series of timed rounds, in which solutions take turns on each board.

A first pass gives every solution one round on every board, smallest first, which shows what a
round costs. A schedule then says who runs in each further pass. Every pass has new processes, as
one process's luck with memory layout and cores is noise that rounds cannot average out.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from minejudge.grading.long_runs import Progress
from minejudge.kata.board import Position
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Solution, Source
from minejudge.results.grade import Grade
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import CancelledError
from minejudge.timing.boards import BoardKey, TimedBoard
from minejudge.timing.identity import with_its_program
from minejudge.timing.measurements import Measurements
from minejudge.timing.rounds import Timer, side_by_side

GROUP = 8  # The solutions that are kept running at once. A whole class would not fit in memory.
START_SECONDS = 0.06  # What starting a worker is expected to add to a pass.

Pass = dict[Measurements, dict[BoardKey, int]]  # How many rounds each gets on each board.
Schedule = Callable[[int], Pass]  # It is given a pass's number, from 1. An empty one is the end.


@dataclass(frozen=True)
class Plan:
    boards: Sequence[BoardKey]  # The smallest first.
    limits: Limits
    passes: int  # The most passes after the first.
    seconds: float = 0  # About how long it should take on a quiet machine.
    is_capped: bool = False  # Whether to stop at `seconds` even if boards are left untimed.
    shares_a_core: bool = False  # Whether all run on the same core in a pass, as cores differ.
    calibrates: bool = True  # Only times that are saved need it.
    measures_all_memory: bool = True  # If not, memory is measured on the first board alone.
    own_boards: Mapping[BoardKey, Position] = field(default_factory=dict)  # From the user's files.


def entrant_for(
    solution: Solution, graded: SolutionResult | None, plan: Plan, is_reported: bool = True
) -> Measurements:
    source = Source(solution)
    result = graded or SolutionResult(source.file(), Grade(Verdict.AC, graded=False))
    timer = Timer(source, plan.limits, plan.calibrates)
    return Measurements(timer, with_its_program(result, source), plan.boards, is_reported)


def measure(
    entrants: Sequence[Measurements], plan: Plan, schedule: Schedule, progress: Progress
) -> None:
    """Run a series. Each entrant collects its own measurements."""
    series = _Series(entrants, plan, progress)
    with ExitStack() as stack, suppress(CancelledError):
        for entrant in entrants:
            stack.enter_context(entrant.timer.runner)
        if plan.is_capped:
            alarm = threading.Timer(plan.seconds, plan.limits.cancel.set)
            stack.callback(alarm.cancel)
            alarm.start()
        series.run(0, {one: dict.fromkeys(plan.boards, 1) for one in entrants if one.is_right})
        for number in range(1, plan.passes + 1):
            if not (due := schedule(number)):
                break
            series.run(number, due)


class _Series:
    def __init__(self, entrants: Sequence[Measurements], plan: Plan, progress: Progress) -> None:
        self._entrants, self._plan, self._progress = entrants, plan, progress
        self._boards: dict[BoardKey, TimedBoard] = {}

    def run(self, number: int, due: Pass) -> None:
        plan, groups = self._plan, list(_in_groups([one for one in self._entrants if one in due]))
        done = count()
        for group in groups:
            # The first pass may have to compile, which takes too much memory to do for all at once.
            side_by_side(Measurements.start, group, plan.limits, len(group) if number else 2)
            for key in plan.boards:
                share = next(done) / (len(groups) * len(plan.boards))
                self._progress(number + share, plan.passes + 1)
                self._visit(group, self._board(key), number, due)
            side_by_side(partial(_end_a_pass, is_the_first=number == 0), group, plan.limits)

    def _visit(self, group: list[Measurements], board: TimedBoard, number: int, due: Pass) -> None:
        """Let a group take its turns on one board, in the other order in every other pass."""
        plan = self._plan
        if number == 0:
            with_memory = plan.measures_all_memory or board.key == plan.boards[0]
            prepare = partial(Measurements.prepare, board=board, with_memory=with_memory)
            side_by_side(prepare, group, plan.limits)
        core = number // 2 if plan.shares_a_core else None
        for turn in range(max(due[entrant].get(board.key, 0) for entrant in group)):
            for entrant in reversed(group) if number % 2 else group:
                if turn < due[entrant].get(board.key, 0):
                    entrant.run_a_round(board, number, core)

    def _board(self, key: BoardKey) -> TimedBoard:
        cancel = self._plan.limits.cancel
        if key not in self._boards:
            self._boards[key] = TimedBoard.unless_cancelled(key, self._plan.own_boards, cancel)
        if cancel.is_set():
            raise CancelledError
        return self._boards[key]


def _end_a_pass(entrant: Measurements, is_the_first: bool) -> None:
    if is_the_first and entrant.series and entrant.is_reported:
        entrant.take_the_trace()
    entrant.timer.runner.close()


def _in_groups(entrants: Sequence[Measurements]) -> Iterator[list[Measurements]]:
    """Cut a list into groups. One that is timed only for another's sake stays with that one."""
    group: list[Measurements] = []
    for entrant in entrants:
        if len(group) >= GROUP and entrant.is_reported:
            yield group
            group = []
        group.append(entrant)
    if group:
        yield group
