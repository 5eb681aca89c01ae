"""What a wrong solution does on a few hundred small boards, and the symptoms to look for there."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from minejudge.explaining.misreading import Misreading
from minejudge.grading.failed_case import FailedCase
from minejudge.kata.board import FACES, Cell, Grid, Position, area, differences, shape, transpose
from minejudge.kata.sweep import small_cases
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import Fault, Outcome, Usage
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

SECONDS = 2.0
CALL_SECONDS = 0.4  # A flood that needs longer on a small board will not finish the others.
MAX_CELLS = 50  # A wrong solution may take very long on a larger board.
MIN_FAILURES = 4  # Fewer failures could fit a mistake by chance.


FIRST, LAST = 0, -1


class WrongCell(NamedTuple):
    cell: Cell
    before: str
    expected: str
    actual: str


class Trial(NamedTuple):
    """One call on one of the small boards."""

    position: Position
    expected: Grid
    outcome: Outcome

    @property
    def failed(self) -> bool:
        return self.outcome.against(self.expected) is not Verdict.AC

    @property
    def wrong_cells(self) -> list[WrongCell]:
        board, actual = self.position.board, self.outcome.board or ()
        return [
            WrongCell((r, c), board[r][c], self.expected[r][c], actual[r][c])
            for r, c in differences(self.expected, actual)
        ]

    @property
    def opened(self) -> list[Cell]:
        """The cells that the click should change."""
        return list(differences(self.position.board, self.expected))


class Evidence:
    def __init__(self, runner: Runner, counterexample: FailedCase, can_trace: bool) -> None:
        self._runner, self._can_trace = runner, can_trace
        quick = (case for case in small_cases() if area(case.expected) <= MAX_CELLS)
        self._cases = [counterexample.case, *quick]
        self.trials = self._run(Mode.SOLVE)
        self.failures = [trial for trial in self.trials if trial.failed]

    def _run(self, mode: Mode) -> list[Trial]:
        """Run every board. Return no trials if the solution is too slow or crashes."""
        trials, deadline = [], self._runner.stopwatch.read() + SECONDS
        positions = [case.position for case in self._cases]
        with (
            self._runner.hurried(CALL_SECONDS),
            closing(self._runner.run(positions, mode)) as outcomes,
        ):
            for case, outcome in zip(self._cases, outcomes, strict=True):
                is_cut_short = outcome.stopped or outcome.verdict is Verdict.TLE
                if is_cut_short or self._runner.stopwatch.read() > deadline:
                    return []
                trials.append(Trial(case.position, case.expected, outcome))
        return trials

    @cached_property
    def traced(self) -> list[Trial]:
        """The same trials on boards that count their use, if the language has those."""
        return self._run(Mode.TRACE) if self._can_trace else []

    def is_enough(self) -> bool:
        return len(self.failures) >= MIN_FAILURES

    def every_failure(self, holds: Callable[[Trial], object]) -> bool:
        return all(map(holds, self.failures))

    def predicted_by(
        self, misreadings: Iterable[Misreading], among: Callable[[Trial], bool]
    ) -> bool:
        """Whether one of these models gives the solution's answer on each trial that `among`
        picks.
        """

        def agrees(misreading: Misreading, trial: Trial) -> bool:
            answer = misreading.answer(trial.position)
            return trial.outcome.board == answer if answer else trial.outcome.fault is Fault.INDEX

        failures = list(filter(among, self.failures[1:]))  # First, as they refute the soonest.
        if len(failures) < MIN_FAILURES:
            return False
        return any(
            all(agrees(misreading, trial) for trial in chain(failures, filter(among, self.trials)))
            for misreading in misreadings
        )


def is_square(trial: Trial) -> bool:
    return len(trial.expected) == len(trial.expected[0])


def is_digit(trial: Trial) -> bool:
    """Whether the click should give a digit. That tests the count alone, with no flood."""
    r, c = trial.position.click
    return trial.expected[r][c].isdigit()


def touches(trial: Trial, end: int) -> bool:
    """Whether the opening reaches the FIRST or the LAST row or column."""
    row, col = (range(side)[end] for side in shape(trial.expected))
    return any(r == row or c == col for r, c in trial.opened)


def mine_click_spreads(trial: Trial) -> bool:
    wrong = trial.wrong_cells
    is_marked = all(cell.expected != "X" for cell in wrong)
    return trial.position.clicked == "M" and bool(wrong) and is_marked


def leaves_the_mine_unmarked(trial: Trial) -> bool:
    return any(cell.expected == "X" for cell in trial.wrong_cells)


def leaves_only_the_click_hidden(trial: Trial) -> bool:
    return [(cell.cell, cell.actual) for cell in trial.wrong_cells] == [(trial.position.click, "E")]


def loses_revealed_cells(trial: Trial) -> bool:
    return any(cell.before in FACES for cell in trial.wrong_cells)


def runs_off_the_end(trial: Trial) -> bool:
    return trial.outcome.fault is Fault.INDEX and touches(trial, LAST)


def runs_off_the_start(trial: Trial) -> bool:
    return trial.outcome.fault is Fault.INDEX and touches(trial, FIRST)


def leaves_hidden(faces: str) -> Callable[[Trial], bool]:
    def holds(trial: Trial) -> bool:
        wrong = trial.wrong_cells
        return bool(wrong) and all(
            cell.actual == "E" and cell.expected in faces and cell.cell != trial.position.click
            for cell in wrong
        )

    return holds


def flood_turns_mines_into(symbols: str) -> Callable[[Evidence], bool]:
    """Make a test that the flood overwrites mines, unless a wrong count is what leads it there."""

    def loses_a_mine(trial: Trial) -> bool:
        return any(cell.expected == "M" and cell.actual in symbols for cell in trial.wrong_cells)

    def miscounts_the_click(trial: Trial) -> bool:
        return any(cell.cell == trial.position.click for cell in trial.wrong_cells)

    def test(evidence: Evidence) -> bool:
        miscounts = any(map(miscounts_the_click, evidence.failures))
        return evidence.every_failure(loses_a_mine) and not miscounts

    return test


def changes_nothing(evidence: Evidence) -> bool:
    return all(trial.outcome.board == trial.position.board for trial in evidence.trials)


def transposes(evidence: Evidence) -> bool:
    def is_transposed(trial: Trial) -> bool:
        if is_square(trial):
            return trial.outcome.board == transpose(trial.expected)
        return trial.outcome.verdict is Verdict.WA

    return all(map(is_transposed, evidence.trials))


def fails_only_below_zero(evidence: Evidence) -> bool:
    """Whether the solution fails only in calls that use a negative index."""
    if not evidence.every_failure(lambda trial: touches(trial, FIRST)) or not evidence.traced:
        return False
    for trial in evidence.traced:
        if (usage := trial.outcome.measured(Usage)) and usage.negative:
            if not touches(trial, FIRST):  # The solution uses board[-1] on purpose.
                return False
        elif trial.failed:
            return False
    return True


def fails_only_off_square(evidence: Evidence) -> bool:
    shapes = {shape(trial.expected) for trial in evidence.failures}
    oblongs = [size for size in shapes if min(size) > 1]
    return all(rows != cols for rows, cols in shapes) and len(oblongs) >= 4
