"""Boards that each test one rule of the kata, and what counts as meeting that rule.

A rule is judged apart from the others where possible: a flood that opens the right cells is
right, even if it writes the wrong symbols in them. No board is passed by doing nothing, and
only a mine click or a digit is passed by opening everything.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from functools import cache, lru_cache
from itertools import islice
from random import Random
from typing import NamedTuple

from minejudge.grading.plan import Extent, GradingPlan
from minejudge.kata.board import (
    FACES,
    Cell,
    Grid,
    Position,
    area,
    count,
    differences,
    find,
    shape,
)
from minejudge.kata.cases import Case, generated
from minejudge.kata.families import scatter
from minejudge.kata.rules import play
from minejudge.kata.sweep import pick
from minejudge.kata.verdict import Verdict
from minejudge.results.grade import Failure
from minejudge.runner.outcome import Fault, Outcome
from minejudge.runner.runner import Runner

SEED = 529_027
MAX_SMALL_CELLS = 42  # The largest of the rules' own boards.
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


def _is_met(name: str, case: Case, outcome: Outcome) -> bool:
    answer = outcome.strict_board
    return bool(answer and RULES[name].is_met(case, answer))


def rules_broken_by(failure: Failure) -> set[str]:
    """Name the rules that a wrong answer on a small board breaks, whatever their own boards say."""
    if failure.actual is None or area(failure.board) > MAX_SMALL_CELLS:
        return set()
    case = generated(failure.position)
    opened, due = _opened(case, failure.actual), _opened(case, case.expected)
    face = _face(case, case.expected)
    is_broken = {
        "mine_click": face == "X",
        "digits": face.isdigit() and _face(case, failure.actual) != face,
        "flood": face == "B" and bool(due - opened),
        "stopping": face != "X" and bool(opened - due),
    }
    return {rule for rule in is_broken if is_broken[rule]}


@lru_cache(maxsize=2)
def boards_by_rule(public: frozenset[Position]) -> dict[str, list[Case]]:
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


def shares_met(runner: Runner, plan: GradingPlan) -> dict[str, float] | None:
    """Return the share of each rule's boards that a solution meets, or None if that is unknown.

    For a mark, calls get the whole time limit until one has run past it. For a reader they are
    hurried from the start, and a rule is left at its first miss.
    """
    is_exact, shares = plan.extent is Extent.EVERY_RULE, dict.fromkeys(RULES, 0.0)
    boards = boards_by_rule(frozenset(case.position for case in plan.cases))
    with ExitStack() as stack:
        if not is_exact:
            stack.enter_context(runner.hurried())
        answer = cache(runner.call)  # Some boards serve two rules.
        # The stored cases start with mine clicks. So if those never end, other clicks have not
        # shown yet what they take to load.
        for name in sorted(boards, key=lambda name: name == "mine_click"):
            met = 0
            for case in boards[name]:
                outcome = answer(case.position)
                if outcome.is_cut_short and not runner.patience.has_timed_out:
                    return None
                if outcome.verdict is Verdict.TLE:
                    stack.enter_context(runner.hurried())
                if outcome.fault is Fault.STACK and not is_exact:
                    runner.close()  # An overflow is slow, and a hurried worker gets one slow call.
                if _is_met(name, case, outcome):
                    met += 1
                elif not is_exact:
                    break
            shares[name] = met / BOARDS
    return shares
