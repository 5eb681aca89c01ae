"""Boards that each test one rule of the kata, and what counts as meeting that rule.

A rule is judged apart from the others where possible: a flood that opens the right cells is
right, even if it writes the wrong symbols in them. No board is passed by doing nothing, and
only a mine click or a digit is passed by opening everything.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple

from minejudge.grading.case_runner import BRIEF_SHARE
from minejudge.kata.board import FACES, Cell, Grid, Position, count, differences, find, paint, shape
from minejudge.kata.cases import Case, generated
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.families import scatter
from minejudge.kata.rules import play
from minejudge.kata.sweep import pick
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import Outcome
from minejudge.runner.runner import Runner

SEED = 529_027
BOARDS = 10  # For each rule.

_SQUARES = [(4, 4), (5, 5), (6, 6)]
_ODD_SHAPES = [(1, 9), (9, 1), (2, 8), (8, 2), (3, 7), (7, 3)]


class Rule(NamedTuple):
    # Whether a case can serve as the rule's board of this number.
    suits: Callable[[Case, int], bool]
    is_met: Callable[[Case, Grid], bool]
    shapes: list[tuple[int, int]] = _SQUARES
    earlier_clicks: int = 0


def _opened(case: Case, answer: Grid) -> set[Cell]:
    return set(differences(case.position.board, answer))


def _face(case: Case, board: Grid) -> str:
    row, col = case.position.click
    return board[row][col]


def _floods(case: Case, _: int = 0) -> bool:
    """Whether a click opens more than one ring of cells, and leaves some hidden."""
    blanks = count(case.expected, "B") - count(case.position.board, "B")
    return blanks >= 3 and count(case.expected, "E") >= 2


def _is_a_digit(case: Case, number: int) -> bool:
    return _face(case, case.expected) == FACES[1 + number % 4] and count(case.expected, "E") >= 2


def _is_either(case: Case, number: int) -> bool:
    """Accept a digit for one board in three, and a flood for the others."""
    return _floods(case) if number % 3 else _is_a_digit(case, number % 2)


def _is_at_an_edge(case: Case, number: int) -> bool:
    sides = zip(case.position.click, shape(case.expected), strict=True)
    return any(at in (0, side - 1) for at, side in sides) and _is_either(case, number)


def _is_exact(case: Case, answer: Grid) -> bool:
    return answer == case.expected


def _stops(case: Case, answer: Grid) -> bool:
    """Whether an answer floods as far as a digit, and never past one."""
    opened = _opened(case, answer)
    return opened <= _opened(case, case.expected) and any(
        case.expected[r][c] != "B" for r, c in opened
    )


RULES = {
    "mine_click": Rule(lambda case, _: case.position.clicked == "M", _is_exact),
    "digits": Rule(_is_a_digit, lambda case, got: _face(case, got) == _face(case, case.expected)),
    "flood": Rule(_floods, lambda case, got: _opened(case, got) == _opened(case, case.expected)),
    "stopping": Rule(_floods, _stops),
    "edges": Rule(_is_at_an_edge, _is_exact, _ODD_SHAPES),
    "midgame": Rule(_is_either, _is_exact, [(6, 6), (5, 7)], earlier_clicks=2),
}


def rules_met(runner: Runner) -> tuple[str, ...] | None:
    """Name the rules that a solution meets on all their boards, or None if that cannot be told."""
    with suppress(NoVerdictError), runner.hurried(runner.limits.seconds * BRIEF_SHARE):
        return tuple(
            name
            for name, cases in _usual_boards().items()
            if all(_is_met(name, case, runner.call(case.position)) for case in cases)
        )
    return None


@cache
def _usual_boards() -> dict[str, list[Case]]:
    return boards_by_rule(())


def _is_met(name: str, case: Case, outcome: Outcome) -> bool:
    answer = outcome.board and paint(outcome.board, dict.fromkeys(outcome.mistyped, "?"))
    return bool(answer and RULES[name].is_met(case, answer))


def boards_by_rule(public: Collection[Position]) -> dict[str, list[Case]]:
    """Make each rule's boards. They are the same on every run, and none is a public case."""
    return {
        name: list(islice(_boards(rule, Random(SEED), public), BOARDS))
        for name, rule in RULES.items()
    }


def _boards(rule: Rule, rng: Random, public: Collection[Position]) -> Iterator[Case]:
    number = 0
    while True:
        board = scatter(*rule.shapes[number % len(rule.shapes)], pick(rng, [0.1, 0.2, 0.35]), rng)
        board = play(board, [pick(rng, find(board, "EM")) for _ in range(rule.earlier_clicks)])
        if hidden := find(board, "EM"):
            case = generated(Position(board, pick(rng, hidden)))
            if case.position not in public and rule.suits(case, number):
                number += 1
                yield case


def shares_met(
    runner: Runner, boards: dict[str, list[Case]], has_timed_out: bool
) -> dict[str, float]:
    """Return the share of each rule's boards that is met. After a time-out, each gets little
    time.
    """
    outcomes: dict[Case, Outcome] = {}
    with runner.another(seconds=runner.limits.seconds * BRIEF_SHARE) as brief:
        for case in dict.fromkeys(case for cases in boards.values() for case in cases):
            outcome = (brief if has_timed_out else runner).call(case.position)
            has_timed_out |= outcome.verdict in (Verdict.TLE, Verdict.MLE)
            outcomes[case] = outcome

    return {
        name: sum(_is_met(name, case, outcomes[case]) for case in cases) / len(cases)
        for name, cases in boards.items()
    }
