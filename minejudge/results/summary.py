"""Who is fastest."""

from math import inf
from statistics import geometric_mean
from typing import NamedTuple

from minejudge.results.model import Report, SolutionResult

BANDS = ((100, 100), (80, 99), (60, 79), (40, 59), (20, 39), (1, 19), (0, 0))
COMMONEST = 5


CONTEXT = 2  # Lines on either side.
MOST_COLUMNS = 300


class Place(NamedTuple):
    result: SolutionResult
    relative: float | None  # Its time over the fastest's; None if it lacks a board that counts.
    boards: int  # How many it finished.


def ranking(report: Report) -> list[Place]:
    """By the geometric mean over each family's largest board; the rest by boards finished.

    The boards that count are those of the solution that finished the most.
    """
    medians = {
        name: {each.board: each.stats.median for each in benchmarks}
        for name, benchmarks in report.by_solution().items()
    }
    largest: dict[str, int] = {}
    for family, size in max(medians.values(), key=len, default={}):
        largest[family] = max(size, largest.get(family, 0))
    means = {
        name: geometric_mean(own[board] for board in largest.items())
        for name, own in medians.items()
        if all(board in own for board in largest.items())
    }
    best = min(means.values(), default=1)
    places = []
    for result in report.solutions:
        if result.name in medians or result.untimed:
            relative = means[result.name] / best if result.name in means else None
            places.append(Place(result, relative, len(medians.get(result.name, {}))))
    return sorted(places, key=lambda place: (place.relative or inf, -place.boards))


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


def excerpt(result: SolutionResult, code: str) -> tuple[tuple[int, str], ...]:
    lines = code.rstrip().split("\n") if code.strip() else []
    near = {n for each in result.cited_lines for n in range(each - CONTEXT, each + CONTEXT + 1)}
    kept = sorted(number for number in near if 1 <= number <= len(lines))
    return tuple((number, lines[number - 1].expandtabs(4)[:MOST_COLUMNS]) for number in kept)
