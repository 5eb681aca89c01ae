"""Who is fastest."""

from math import inf
from statistics import geometric_mean
from typing import NamedTuple

from minejudge.results.model import Report, SolutionResult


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
