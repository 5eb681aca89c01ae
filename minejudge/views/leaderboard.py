"""Timings as the cells of tables, the same in the terminal and on the page."""

from typing import NamedTuple

from minejudge.results import units
from minejudge.results.model import Benchmark, Report
from minejudge.views import words

HEADINGS = ("solution", ">median", ">95% interval", ">relative", ">per cell", ">memory")


class Measurement(NamedTuple):
    """A row under HEADINGS."""

    solution: str
    median: str
    interval: str = "-"
    relative: str = "-"
    per_cell: str = "-"
    memory: str = "-"


def tables(report: Report) -> dict[tuple[str, int], list[Measurement]]:
    """For each family and size, a row for each solution: the fastest first, the untimed last."""
    boards = {
        board: [_row(each, same[0]) for each in same] for board, same in report.by_board().items()
    }
    for result in report.solutions:
        for gap in result.untimed:
            row = Measurement(result.name, median=gap.reason.value)
            boards.setdefault((gap.family, gap.size), []).append(row)
    families = list(dict.fromkeys(family for family, _ in boards))
    in_order = sorted(boards, key=lambda board: (families.index(board[0]), board[1]))
    return {board: boards[board] for board in in_order}


def _row(each: Benchmark, fastest: Benchmark) -> Measurement:
    median, extra = each.stats.median, each.extra_info
    has_spread = each.stats.rounds > 1
    return Measurement(
        solution=each.params.solution,
        median=units.duration(median),
        interval=units.span(extra.median_low, extra.median_high) if has_spread else "one round",
        relative=words.relative(median / fastest.stats.median),
        per_cell=units.duration(median / max(1, extra.revealed)),
        memory=units.memory(extra.memory_bytes),
    )
