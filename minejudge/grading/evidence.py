"""What a wrong solution does on a few hundred small boards: all that a diagnosis may go by."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cache, cached_property
from itertools import chain, pairwise, product
from random import Random
from time import monotonic
from typing import NamedTuple

from minejudge.grading.examiner import Miss
from minejudge.grading.misreading import Misreading
from minejudge.kata.board import AROUND, Cell, Grid, Position, differences, find, paint
from minejudge.kata.cases import Case, solved
from minejudge.kata.families import SEED
from minejudge.kata.sweep import NAME, empty_positions, random_position
from minejudge.kata.verdict import Verdict
from minejudge.runner.runner import Mode, Outcome, Runner

SECONDS = 2.0
FEWEST_FAILURES = 4  # Fewer could fit a mistake by chance.


class Slip(NamedTuple):
    """One wrong cell."""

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
    def slips(self) -> list[Slip]:
        board, actual = self.position.board, self.outcome.board or ()
        return [
            Slip((r, c), board[r][c], self.expected[r][c], actual[r][c])
            for r, c in differences(self.expected, actual)
        ]

    @property
    def opened(self) -> list[Cell]:
        """The cells that the click should change."""
        return list(differences(self.position.board, self.expected))


class Evidence:
    def __init__(self, runner: Runner, counterexample: Miss) -> None:
        self._runner = runner
        self._cases = [counterexample.case, *_cases()]
        self.trials = self._run("solve")
        self.failures = [trial for trial in self.trials if trial.failed]

    def _run(self, mode: Mode) -> list[Trial]:
        """All the trials, or none if the solution is too slow or crashes."""
        trials, deadline = [], monotonic() + SECONDS
        with closing(self._runner.run([case.position for case in self._cases], mode)) as outcomes:
            for case, outcome in zip(self._cases, outcomes, strict=True):
                if outcome.stopped or monotonic() > deadline:
                    return []
                trials.append(Trial(case.position, case.expected, outcome))
        return trials

    @cached_property
    def traced(self) -> list[Trial]:
        """The same trials, on boards that record how they are used."""
        return self._run("trace")

    def is_enough(self) -> bool:
        return len(self.failures) >= FEWEST_FAILURES

    def every_failure(self, holds: Callable[[Trial], object]) -> bool:
        return all(map(holds, self.failures))

    def predicted_by(
        self, misreadings: Iterable[Misreading], among: Callable[[Trial], bool]
    ) -> bool:
        """Whether one of these gives the solution's very answer on every board `among` admits."""

        def agrees(misreading: Misreading, trial: Trial) -> bool:
            answer, outcome = misreading.answer(trial.position), trial.outcome
            return outcome.board == answer if answer else outcome.kind == "IndexError"

        failures = list(filter(among, self.failures[1:]))  # First, as they refute the soonest.
        return len(failures) >= FEWEST_FAILURES and any(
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
    return [solved(NAME, position) for position in dict.fromkeys(positions)]


def recurses_over_the_same_cells(runner: Runner) -> bool:
    """Whether it overflows the stack on small empty boards, reading their cells all the way."""
    shapes = [(2, 2), (2, 3), (3, 2), (3, 3), (4, 4)]
    calls = (runner.call(Position(("E" * cols,) * rows, (0, 0)), "trace") for rows, cols in shapes)
    return all(c.kind == "RecursionError" and c.trace and c.trace["reads"] > 1000 for c in calls)


def floods_exponentially(runner: Runner) -> bool:
    """Whether the flood runs outwards in rings, with ever more writes to each cell as it grows."""
    cases = [solved(NAME, Position(("E" * side,) * side, (0, 0))) for side in range(3, 8)]
    repeats: list[float] = []
    for case in cases:
        outcome = runner.call(case.position, "trace")
        if outcome.against(case.expected) is not Verdict.AC or not outcome.trace:
            return False
        cells = dict.fromkeys((r, c) for r, c, _ in outcome.trace["order"])
        rings = list(map(max, cells))
        if not cells or rings != sorted(rings):
            return False
        repeats.append((outcome.trace["reads"] + outcome.trace["writes"]) / len(case.expected) ** 2)
        if repeats[-1] > 2000 and len(repeats) > 2:  # The next board could take too long.
            break
    growth = [later / earlier for earlier, later in pairwise(repeats)]
    return min(growth[-2:]) > 1.5
