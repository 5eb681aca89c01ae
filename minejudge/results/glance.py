"""A class at a glance: the spread of its marks, and its commonest mistakes."""

from collections import Counter
from typing import NamedTuple

from minejudge.results.model import Report

BANDS = ((100, 100), (80, 99), (60, 79), (40, 59), (20, 39), (1, 19), (0, 0))
COMMONEST = 5


class Count(NamedTuple):
    label: str
    students: int


def spread(report: Report) -> list[Count]:
    scores = [each.score for each in report.students if each.score is not None]
    counts = [
        Count(f"{low}-{high}" if low < high else str(low), sum(low <= s <= high for s in scores))
        for low, high in BANDS
    ]
    unmarked = len(report.students) - len(scores)
    return [*counts, Count("no mark", unmarked)] if unmarked else counts


def commonest_mistakes(report: Report) -> list[Count]:
    """Each in the words that most of those who made it were given."""
    wordings: dict[str, Counter[str]] = {}
    for result in report.solutions:
        if result.mistake and result.diagnosis:
            wordings.setdefault(result.mistake, Counter())[result.diagnosis] += 1
    counts = [
        Count(next(iter(words)) if len(words) == 1 else name.replace("-", " "), words.total())
        for name, words in wordings.items()
    ]
    return sorted(counts, key=lambda each: -each.students)[:COMMONEST]
