"""What a wrong solution does on a few hundred small boards: all that a diagnosis may go by."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cache, cached_property
from itertools import chain, product
from random import Random
from typing import NamedTuple

from minejudge.explaining.misreading import Misreading
from minejudge.explaining.miss import Miss
from minejudge.kata.board import AROUND, Cell, Grid, Position, differences, find, paint
from minejudge.kata.cases import Case, generated
from minejudge.kata.families import SEED
from minejudge.kata.sweep import empty_positions, random_position
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import Fault, Outcome
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

SECONDS = 2.0
FEWEST_FAILURES = 4  # Fewer could fit a mistake by chance.


class WrongCell(NamedTuple):
    cell: Cell
    before: str
    expected: str
    actual: str


class Trial(NamedTuple):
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
    def __init__(self, runner: Runner, counterexample: Miss, can_trace: bool) -> None:
        self._runner, self._can_trace = runner, can_trace
        self._cases = [counterexample.case, *_cases()]
        self.trials = self._run(Mode.SOLVE)
        self.failures = [trial for trial in self.trials if trial.failed]

    def _run(self, mode: Mode) -> list[Trial]:
        """All the trials, or none if the solution is too slow or crashes."""
        trials, deadline = [], self._runner.stopwatch.read() + SECONDS
        with closing(self._runner.run([case.position for case in self._cases], mode)) as outcomes:
            for case, outcome in zip(self._cases, outcomes, strict=True):
                if outcome.stopped or self._runner.stopwatch.read() > deadline:
                    return []
                trials.append(Trial(case.position, case.expected, outcome))
        return trials

    @cached_property
    def traced(self) -> list[Trial]:
        """The same trials on boards that record how they are used, if the language has those."""
        return self._run(Mode.TRACE) if self._can_trace else []

    def is_enough(self) -> bool:
        return len(self.failures) >= FEWEST_FAILURES

    def every_failure(self, holds: Callable[[Trial], object]) -> bool:
        return all(map(holds, self.failures))

    def predicted_by(
        self, misreadings: Iterable[Misreading], among: Callable[[Trial], bool]
    ) -> bool:
        """Whether one of these gives the solution's very answer on every board `among` admits."""

        def agrees(misreading: Misreading, trial: Trial) -> bool:
            answer = misreading.answer(trial.position)
            return trial.outcome.board == answer if answer else trial.outcome.fault is Fault.INDEX

        failures = list(filter(among, self.failures[1:]))  # First, as they refute the soonest.
        if len(failures) < FEWEST_FAILURES:
            return False
        return any(
            all(agrees(each, trial) for trial in chain(failures, filter(among, self.trials)))
            for each in misreadings
        )


@cache
def _cases() -> list[Case]:
    rng, sides = Random(SEED), range(1, 7)
    positions = [p for size in product(range(1, 5), repeat=2) for p in empty_positions(*size)]
    for dr, dc in AROUND:
        near = paint(("EEE",) * 3, {(1 + dr, 1 + dc): "M"})
        positions += [Position(near, cell) for cell in find(near, "EM")]
    positions += [Position((top, "MEM", "MMM"), (1, 1)) for top in ("MMM", "MEM", "EME", "EEE")]
    shapes = [*product(sides, sides)] * 4 + [(side, side) for side in range(3, 8)] * 12
    positions += [random_position(rows, cols, rng) for rows, cols in shapes]
    return [generated(position) for position in dict.fromkeys(positions)]
