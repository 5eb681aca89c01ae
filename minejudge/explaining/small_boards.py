"""What a wrong solution does on a few hundred small boards, and the symptoms to look for there."""

from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from itertools import chain
from math import inf
from typing import NamedTuple

from minejudge.explaining.misreading import Misreading
from minejudge.kata.board import Grid, Position, area, differences, shape, transpose
from minejudge.kata.cases import Case
from minejudge.kata.sweep import small_cases
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import Fault, Outcome
from minejudge.runner.runner import Runner

MAX_CELLS = 50  # A wrong solution may take very long on a larger board.
MIN_FAILURES = 4  # Fewer failures could fit a mistake by chance.


MIN_SHAPES = 8  # A broad symptom must show on boards of this many shapes.


class Trial(NamedTuple):
    """One call on one of the small boards."""

    position: Position
    expected: Grid
    outcome: Outcome

    @property
    def failed(self) -> bool:
        return self.outcome.against(self.expected) is not Verdict.AC


class Behaviour:
    def __init__(self, runner: Runner, counterexample: Case, is_for_a_mark: bool) -> None:
        """Run every board. There are no trials if the solution crashes or is too slow.

        Unless a mark depends on them, they are hurried, and all together get the limit of a call.
        """
        cases = [counterexample, *(c for c in small_cases() if area(c.expected) <= MAX_CELLS)]
        seconds_left = (
            inf if is_for_a_mark else runner.limits.seconds + runner.patience.loading_seconds
        )
        self.trials: list[Trial] = []
        with (
            nullcontext() if is_for_a_mark else runner.hurried(),
            closing(runner.run(case.position for case in cases)) as outcomes,
        ):
            for case, outcome in zip(cases, outcomes, strict=True):
                seconds_left -= outcome.seconds
                if outcome.stopped or outcome.verdict is Verdict.TLE or seconds_left < 0:
                    self.trials.clear()
                    break
                self.trials.append(Trial(case.position, case.expected, outcome))
        self.failures = [trial for trial in self.trials if trial.failed]

    def is_enough(self) -> bool:
        return len(self.failures) >= MIN_FAILURES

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


def leaves_only_digits_hidden(behaviour: Behaviour) -> bool:
    def holds(trial: Trial) -> bool:
        actual, expected = trial.outcome.board or (), trial.expected
        wrong = list(differences(expected, actual))
        are_hidden_digits = all(actual[r][c] == "E" and expected[r][c].isdigit() for r, c in wrong)
        return bool(wrong) and are_hidden_digits and trial.position.click not in wrong

    shapes = {shape(trial.expected) for trial in behaviour.failures}
    return len(shapes) >= MIN_SHAPES and all(map(holds, behaviour.failures))


def changes_nothing(behaviour: Behaviour) -> bool:
    return all(trial.outcome.board == trial.position.board for trial in behaviour.trials)


def transposes(behaviour: Behaviour) -> bool:
    def is_transposed(trial: Trial) -> bool:
        if is_square(trial):
            return trial.outcome.board == transpose(trial.expected)
        return trial.outcome.verdict is Verdict.WA

    return all(map(is_transposed, behaviour.trials))
