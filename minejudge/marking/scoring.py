"""From what was found of one file to its mark, in parts that add up. See docs/marking.md."""

from collections.abc import Mapping
from math import floor
from typing import NamedTuple

from minejudge.marking.rubric import Rubric
from minejudge.results.model import SolutionResult

MOST_WITHOUT_ACCEPTANCE = 90  # In hundredths of the total,
MOST_WITH_A_SLIP = 99  # however little a slip is said to cost.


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
