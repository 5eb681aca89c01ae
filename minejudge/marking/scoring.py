"""From what was found of one file to its mark, in parts that add up. See docs/marking.md."""

from collections.abc import Iterator, Mapping
from math import floor
from typing import NamedTuple

from minejudge.kata.board import area, dimensions
from minejudge.kata.english import listed, plural
from minejudge.marking.choosing import Choice
from minejudge.marking.rubric import Rubric
from minejudge.results.model import SolutionResult

MOST_WITHOUT_ACCEPTANCE = 90  # In hundredths of the total,
MOST_WITH_A_SLIP = 99  # however little a slip is said to cost.


TINY_CELLS = 16
FAR = 0.25  # Of the total.


class Work(NamedTuple):
    """What marking found, beyond the grade."""

    hidden_earned: int = 0  # Of those in which the click changes something.
    hidden_earning: int = 0
    hidden_passed: int = 0
    hidden_total: int = 0
    shares: Mapping[str, float] = {}  # Of each rule.
    edits: int | None = None  # That make it right.
    has_been_searched_in_part: bool = False
    libraries: tuple[str, ...] = ()  # That it imports from outside the standard one.
    likeness: str = ""


def by_cases(result: SolutionResult, work: Work) -> int:
    if result.is_accepted:
        return 100
    total = result.total + work.hidden_earning
    return MOST_WITHOUT_ACCEPTANCE * (result.passed + work.hidden_earned) // total if total else 0


def once_repaired(rubric: Rubric, edits: int) -> float:
    return min(rubric.total - edits * rubric.slip, rubric.total * MOST_WITH_A_SLIP / 100)


def worths(rubric: Rubric) -> dict[str, float]:
    if not rubric.by_rules:
        return {}
    whole = sum(rubric.weights.values())
    worth = {name: tidy(rubric.total * each / whole) for name, each in rubric.weights.items()}
    largest = max(worth, key=worth.__getitem__)
    return worth | {largest: tidy(worth[largest] + rubric.total - sum(worth.values()))}


class Sheet:
    """A mark. Whatever changes it is written down as a part."""

    def __init__(self, parts: Mapping[str, float]) -> None:
        self.parts = {name: tidy(points) for name, points in parts.items()}

    @property
    def score(self) -> float:
        return tidy(sum(self.parts.values()))

    def move_to(self, score: float, name: str) -> None:
        if change := tidy(score - self.score):
            self.parts[name] = change


def earned(rubric: Rubric, result: SolutionResult, work: Work, is_late: bool) -> Sheet:
    if not rubric.by_rules:
        return Sheet({"cases": by_cases(result, work)})

    def rounded(points: float) -> float:
        return floor(tidy(points)) if rubric.total == 100 else points

    worth = worths(rubric)
    sheet = Sheet(
        worth
        if result.is_accepted
        else {n: rounded(worth[n] * work.shares.get(n, 0)) for n in worth}
    )
    if not result.is_accepted:
        sheet.move_to(
            min(sheet.score, rubric.total * MOST_WITHOUT_ACCEPTANCE / 100), "not_accepted"
        )
    if work.edits:
        sheet.move_to(max(sheet.score, rounded(once_repaired(rubric, work.edits))), "only_a_slip")
    if is_late:
        sheet.move_to(max(0, sheet.score - rubric.late), "late")
    return sheet


def tidy(points: float) -> float:
    """To two places, and whole where it can be."""
    points = round(points, 2)
    return int(points) if points == int(points) else points


def is_far_below(score: float, rubric: Rubric, edits: int) -> bool:
    return once_repaired(rubric, edits) - score >= FAR * rubric.total


def reasons(
    result: SolutionResult, work: Work, choice: Choice, rubric: Rubric, score: float
) -> Iterator[str]:
    shown = result.shown
    if result.passed == result.total and shown and area(shown.board) <= TINY_CELLS:
        yield f"passes every public case, but fails a tiny board ({dimensions(shown.board)})"
    if work.edits and not rubric.by_rules and is_far_below(score, rubric, work.edits):
        would = tidy(once_repaired(rubric, work.edits))
        yield f"{plural(work.edits, 'edit')} would make it right, which is worth {would} by rules"
    is_in_doubt = work.has_been_searched_in_part and result.passed < result.total
    if is_in_doubt and rubric.by_rules and is_far_below(score, rubric, 1):
        yield "the search for a repair gave up early, so it may be only a slip"
    if choice.was_a_real_choice:
        yield f"had more than one file to choose from; {choice.why}"
    if result.caveat:
        yield result.caveat
    if result.toolchain_may_be_at_fault and not work.edits:
        yield "refused by a compiler that is older than LeetCode's"
    if others := [each for each in work.libraries if each not in rubric.imports]:
        yield f"imports {listed(others)}, from outside the standard library"
