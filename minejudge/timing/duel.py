"""Two solutions that were timed by turns, and whether they differ in speed.

This is the one rule by which a race, a ranking and a standing tell two times apart. Each pass gives
one figure for a board, as the rounds within one process are not independent.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import exp, log
from statistics import fmean, median

from minejudge.results.comparison import Doubt, Row
from minejudge.results.model import Benchmark, Params
from minejudge.timing.decision import LOOKS, Estimate, decide, interval_so_far

SMALLEST_CHANGE = 1.04

# The seconds of a solution's rounds: by family and size, and then by pass.
Times = Mapping[tuple[str, int], Mapping[int, Sequence[float]]]


def by_pass(rounds: Iterable[tuple[int, float]]) -> dict[int, list[float]]:
    passes = defaultdict(list)
    for number, seconds in rounds:
        passes[number].append(seconds)
    return passes


def times_in(benchmarks: Iterable[Benchmark]) -> Times:
    return {
        one.board: by_pass(zip(one.extra_info.process, one.stats.data, strict=True))
        for one in benchmarks
    }


def is_open(row: Row) -> bool:
    """Whether no change has shown, but one that would count is still possible."""
    return row.change == "same" and (row.detectable or 0) > SMALLEST_CHANGE


class Duel:
    def __init__(self, name: str, old: Times, new: Times) -> None:
        """Ratios are the `new` times over the `old`, in rows that carry this name."""
        self._name, self._old, self._new = name, old, new
        figures = {board: _figures(old.get(board, {}), new[board]) for board in new}
        self.figures = {board: own for board, own in figures.items() if own}

    def rows(self) -> dict[tuple[str, int], Row]:
        """Decide each board. One that differs leaves the rest its share of errors (Holm)."""
        rows, unchanged = dict[tuple[str, int], Row](), list(self.figures)
        for _ in self.figures:
            sharing = len(unchanged)
            rows |= {board: self._row(board, sharing) for board in unchanged}
            unchanged = [board for board in unchanged if rows[board].change == "same"]
        return rows

    def open_boards(self) -> list[tuple[str, int]]:
        return [board for board, row in self.rows().items() if is_open(row)]

    def overall(self) -> Row:
        """Decide on the geometric mean over the boards, from the passes that had them all."""
        boards = self.figures.values()
        passes = [n for n in next(iter(boards), {}) if all(n in own for own in boards)]
        if not passes:
            return Row(self._name, "", 0, "same", doubt=Doubt.FEW_ROUNDS)
        means = [fmean(own[number] for own in boards) for number in passes]
        return _decided(Params(self._name, "", 0), means, 1, (0, 0))

    def _row(self, board: tuple[str, int], sharing: int) -> Row:
        old, new = (median(chain(*side[board].values())) for side in (self._old, self._new))
        figures = list(self.figures[board].values())
        return _decided(Params(self._name, *board), figures, sharing, (old, new))


def _figures(
    old: Mapping[int, Sequence[float]], new: Mapping[int, Sequence[float]]
) -> dict[int, float]:
    """Return the median log ratio of each pass that both took part in."""
    return {
        number: median(log(b / a) for a, b in zip(old[number], new[number], strict=False))
        for number in new
        if number in old
    }


def _decided(
    params: Params, figures: list[float], sharing: int, seconds: tuple[float, float]
) -> Row:
    ratio, low, high = map(exp, interval_so_far(figures, sharing))
    doubt = Doubt.FEW_ROUNDS if len(figures) < min(LOOKS) else None
    return decide(params, Estimate(ratio, low, high, *seconds), SMALLEST_CHANGE, doubt)
