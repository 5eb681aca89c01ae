"""A class at a glance: the spread of its marks, and its commonest mistakes."""

from typing import NamedTuple

from minejudge.results.model import Report, SolutionResult

BANDS = ((100, 100), (80, 99), (60, 79), (40, 59), (20, 39), (1, 19), (0, 0))
COMMONEST = 5


class Count(NamedTuple):
    label: str
    students: int


def spread(report: Report) -> list[Count]:
    """In hundredths of the total."""
    marked = [each for each in report.students if each.score is not None]
    scores = [int(100 * (each.score or 0) / each.out_of) for each in marked]
    counts = [
        Count(f"{low}-{high}" if low < high else str(low), sum(low <= s <= high for s in scores))
        for low, high in BANDS
    ]
    unmarked = len(report.students) - len(scores)
    return [*counts, Count("no mark", unmarked)] if unmarked else counts


class Made(NamedTuple):
    """A mistake, and who made it."""

    label: str
    students: list[str]


def mistakes(report: Report) -> list[Made]:
    """The commonest first. Each is in the words that its makers were given, if those agree."""
    makers: dict[str, list[SolutionResult]] = {}
    for result in report.solutions:
        if result.mistake and result.diagnosis:
            makers.setdefault(result.mistake, []).append(result)
    found = []
    for name, results in makers.items():
        wordings = {each.diagnosis or "" for each in results}
        label = wordings.pop() if len(wordings) == 1 else name.replace("-", " ")
        found.append(Made(label, [each.name for each in results]))
    return sorted(found, key=lambda each: -len(each.students))


def undiagnosed(report: Report) -> list[str]:
    failed = (each for each in report.solutions if not each.is_accepted)
    return [each.name for each in failed if not (each.mistake and each.diagnosis)]


def alike(report: Report) -> list[list[str]]:
    """The groups of students who have the same code."""
    groups = (
        tuple(sorted([each.student, *each.same_as])) for each in report.students if each.same_as
    )
    return list(map(list, dict.fromkeys(groups)))
