"""Turning what is known about one file into a mark, in parts that add up. See docs/marking.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import floor

from minejudge.marking.rubric import Rubric
from minejudge.results.grade import Grade
from minejudge.results.model import StudentMark
from minejudge.results.solution import Repair

MAX_WITHOUT_ACCEPTANCE = 90  # The highest percentage for a solution that is not accepted.
MAX_WITH_A_SLIP = 99  # The highest percentage for one that a repair makes right.
FAR = 0.25  # A mark is far below another if the gap is this share of the total.


@dataclass(frozen=True)
class RightVersion:
    """Another version of a student's, which is accepted where the one that was marked is not."""

    file: str = ""  # Empty if it is in the same file.
    line: int = 0


@dataclass(frozen=True)
class MarkingFacts:
    """What marking found, beyond the grade. If a file was mended, it is about that version."""

    hidden_earned: int = 0  # The hidden cases that earn points and passed.
    hidden_earning: int = 0  # The hidden cases that earn points: their click changes something.
    hidden_passed: int = 0
    hidden_total: int = 0
    shares: dict[str, float] = field(default_factory=dict)  # How much of each rule it meets.
    mends: tuple[str, ...] = ()  # What was wrong, for each edit that it took to make it load.
    is_right_once_mended: bool = False
    slips: tuple[str, ...] = ()  # The same, for each further edit that makes it right.
    repair: Repair | None = None  # All those edits.
    libraries: tuple[str, ...] = ()  # What it imports from outside the standard library.
    fingerprint: str = ""
    has_real_code: bool = False  # It is more than an empty file or a stub.
    right_version: RightVersion | None = None

    @property
    def edits(self) -> int | None:
        """The number of edits that make it right, if any are known to."""
        is_right = self.slips or self.is_right_once_mended
        return len(self.mends) + len(self.slips) if is_right else None


def by_cases(grade: Grade, facts: MarkingFacts) -> int:
    if grade.is_accepted:
        return 100
    total = grade.total + facts.hidden_earning
    return MAX_WITHOUT_ACCEPTANCE * (grade.passed + facts.hidden_earned) // total if total else 0


def once_repaired(rubric: Rubric, edits: int) -> float:
    return min(rubric.total - edits * rubric.slip, rubric.total * MAX_WITH_A_SLIP / 100)


def worths(rubric: Rubric) -> dict[str, float]:
    """Share out the total among the rules, so that the rounded points add up to it."""
    if not rubric.by_rules:
        return {}
    whole = sum(rubric.weights.values())
    worth = {name: tidy(rubric.total * weight / whole) for name, weight in rubric.weights.items()}
    largest = max(worth, key=worth.__getitem__)
    return worth | {largest: tidy(worth[largest] + rubric.total - sum(worth.values()))}


class MarkSheet:
    """A mark as a list of parts. Every change to the score is recorded as another part."""

    def __init__(self, parts: Mapping[str, float]) -> None:
        self.parts = {name: tidy(points) for name, points in parts.items()}

    @property
    def score(self) -> float:
        return tidy(sum(self.parts.values()))

    def move_to(self, score: float, name: str) -> None:
        if change := tidy(score - self.score):
            self.parts[name] = change


def earned(rubric: Rubric, grade: Grade, facts: MarkingFacts, is_late: bool) -> MarkSheet:
    """Work out a solution's mark."""
    if not rubric.by_rules:
        return MarkSheet({"cases": by_cases(grade, facts)})

    def rounded(points: float) -> float:
        return floor(tidy(points)) if rubric.total == 100 else points

    worth = worths(rubric)
    if grade.is_accepted or facts.is_right_once_mended:
        sheet = MarkSheet(worth)
    else:
        sheet = MarkSheet(
            {rule: rounded(worth[rule] * facts.shares.get(rule, 0)) for rule in worth}
        )
        sheet.move_to(min(sheet.score, rubric.total * MAX_WITHOUT_ACCEPTANCE / 100), "not_accepted")
    if facts.mends:
        less = min(sheet.score - len(facts.mends) * rubric.slip, once_repaired(rubric, 0))
        sheet.move_to(rounded(max(0, less)), "does_not_load")
    if facts.edits:
        sheet.move_to(max(sheet.score, rounded(once_repaired(rubric, facts.edits))), "only_a_slip")
    if is_late:
        sheet.move_to(max(0, sheet.score - rubric.late), "late")
    return sheet


def on_a_scale_of(total: float, student: StudentMark) -> StudentMark:
    """Express a student's mark and its parts out of another total, such as a gradebook's."""
    factor = total / student.out_of
    return replace(
        student,
        out_of=tidy(total),
        score=None if student.score is None else tidy(student.score * factor),
        parts={name: tidy(points * factor) for name, points in student.parts.items()},
        most={name: tidy(points * factor) for name, points in student.most.items()},
    )


def tidy(points: float) -> float:
    """Round points to two places, and to an int where they are whole."""
    points = round(points, 2)
    return int(points) if points == int(points) else points


def is_far_below(score: float, rubric: Rubric, edits: int) -> bool:
    return once_repaired(rubric, edits) - score >= FAR * rubric.total
