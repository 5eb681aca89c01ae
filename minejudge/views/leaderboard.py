"""Timings arranged for display, the same in the terminal and on the page."""

from statistics import geometric_mean
from typing import NamedTuple

from minejudge.results.model import Benchmark, Report, SolutionResult
from minejudge.views import words


class Place(NamedTuple):
    result: SolutionResult
    relative: float | None  # Its time over the fastest's, on the boards that all ranked ones share.
    boards: int


def ranking(report: Report) -> list[Place]:
    """Most boards finished first, then by the geometric mean over each family's largest board."""
    medians: dict[str, dict[tuple[str, int], float]] = {}
    for each in report.benchmarks:
        own = medians.setdefault(each.params.solution, {})
        own[each.params.family, each.params.size] = each.stats.median
    most = max(medians.values(), key=len, default={})
    largest = dict(sorted(most)).items()
    means = {
        name: geometric_mean(own[board] for board in largest)
        for name, own in medians.items()
        if all(board in own for board in largest)
    }
    best = min(means.values(), default=1)
    places = [
        Place(result, means[result.name] / best if result.name in means else None, len(own))
        for result in report.solutions
        if (own := medians.get(result.name, {}))
    ]
    return sorted(places, key=lambda place: (place.relative or float("inf"), -place.boards))


HEADINGS = ("solution", ">median", ">95% interval", ">relative", ">per cell", ">memory")


def tables(report: Report) -> dict[tuple[str, int], list[list[str]]]:
    """For each family and size, a row for each solution: the fastest first, the untimed last."""
    boards = {
        board: [_row(each, same[0]) for each in same] for board, same in report.by_board().items()
    }
    for result in report.solutions:
        for gap in result.untimed:
            row = [result.name, "-", gap.reason, "-", "-", "-"]
            boards.setdefault((gap.family, gap.size), []).append(row)
    families = list(dict.fromkeys(family for family, _ in boards))
    return dict(sorted(boards.items(), key=lambda item: (families.index(item[0][0]), item[0][1])))


def _row(each: Benchmark, fastest: Benchmark) -> list[str]:
    median, extra = each.stats.median, each.extra_info
    return [
        each.params.solution,
        words.duration(median),
        words.span(extra.median_low, extra.median_high) if each.stats.rounds > 1 else "one round",
        f"{words.figure(median / fastest.stats.median)}x",
        words.duration(median / max(1, extra.revealed)),
        words.megabytes(extra.memory_bytes),
    ]


def growth(result: SolutionResult) -> list[str]:
    """What most families show, then the exceptions, with those that are alike named together."""
    alike: dict[str, list[str]] = {}
    for family, phrase in result.growth_words.items():
        alike.setdefault(phrase, []).append(family)
    usual = [each for each, names in alike.items() if 2 * len(names) > len(result.growth_words)]
    return usual + [f"on {', '.join(alike[each])}: {each}" for each in alike if each not in usual]
