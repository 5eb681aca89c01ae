"""From a failing board to a small one.

Cutting rows, columns and mines away finds a board where no single cut helps. That may still be far
from the smallest (a bounded queue overflows sooner on a square than on a strip), so the shrinker
also starts over on every smaller shape: with no mines, then with random ones. Its budget is
counted in cells, which keeps the result the same from run to run; the clock is only a safety net.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from random import Random

from minejudge.grading.failed_case import FailedCase
from minejudge.kata.board import FACES, HIDDEN, Position, area, count, find, paint, transpose
from minejudge.kata.cases import generated
from minejudge.kata.families import SEED
from minejudge.kata.rules import cover, play
from minejudge.kata.sweep import empty_positions, pick, random_position
from minejudge.runner.runner import Runner

SIDES = (*range(1, 13), 14, 17, 21, 26, 32, 40, 50)
ALL_CELLS = 600_000
TRIES_WHEN_LARGE = 150  # A large board gets a budget of this many of its own size instead.
RANDOM_CELLS = 40_000
BATCH_CELLS = 1500


def shrink(runner: Runner, failed_case: FailedCase, seconds: float) -> FailedCase:
    """Find a smaller board that gets the same verdict. After `seconds`, take the best so far."""
    search, rng = _Search(runner, failed_case, seconds), Random(SEED)
    best = search.trim(failed_case)
    without_mines = (
        position for size in _shapes(best.cells) for position in empty_positions(*size)
    )
    if smaller := search.first_failure(without_mines):
        best = search.trim(smaller)
    while smaller := search.first_failure(_random_positions(best.cells, rng)):
        best = search.trim(smaller)
    return best


class _Search:
    def __init__(self, runner: Runner, start: FailedCase, seconds: float) -> None:
        self._runner, self._verdict = runner, start.verdict
        self._cleared: set[Position] = set()
        self._cells_left = max(ALL_CELLS, TRIES_WHEN_LARGE * start.cells)
        self._deadline = runner.stopwatch.read() + seconds

    def _is_late(self) -> bool:
        return self._runner.stopwatch.read() > self._deadline

    def trim(self, failed_case: FailedCase) -> FailedCase:
        """Keep cutting a failing board down for as long as it still fails."""
        while simpler := self.first_failure(_simpler(failed_case.case.position)):
            failed_case = simpler
        return failed_case

    def first_failure(self, positions: Iterable[Position]) -> FailedCase | None:
        for batch in self._batches(positions):
            failed_cases = []
            with closing(self._runner.run(batch)) as outcomes:
                for position, outcome in zip(batch, outcomes, strict=True):
                    failed_case = FailedCase(generated(position), outcome)
                    if failed_case.verdict is self._verdict:
                        failed_cases.append(failed_case)
                    else:
                        self._cleared.add(position)
                    if (failed_cases and outcome.stopped) or self._is_late():
                        break
            if failed_cases:
                return failed_cases[0]
        return None

    def _batches(self, positions: Iterable[Position]) -> Iterator[list[Position]]:
        batch: list[Position] = []
        cells = 0
        for position in positions:
            if self._cells_left < 0 or self._is_late():
                return
            if position not in self._cleared and position not in batch:
                batch.append(position)
                cells += area(position.board)
            if cells >= BATCH_CELLS:
                self._cells_left -= cells
                yield batch
                batch, cells = [], 0
        yield batch


def _shapes(below: int) -> list[tuple[int, int]]:
    shapes = [(rows, cols) for rows in SIDES for cols in SIDES if rows * cols < below]
    return sorted(shapes, key=lambda shape: shape[0] * shape[1])


def _random_positions(below: int, rng: Random) -> Iterator[Position]:
    shapes = [(rows, cols) for rows, cols in _shapes(below) if 4 * rows * cols >= below]
    cells = 0
    while shapes and cells < RANDOM_CELLS:
        rows, cols = pick(rng, shapes)
        cells += max(rows * cols, 15)
        yield random_position(rows, cols, rng)


def _simpler(position: Position) -> Iterator[Position]:
    """Yield standard positions with fewer cells, mines or revealed cells, the biggest cuts
    first.
    """
    for board, (r, c) in _cuts(position):
        legal = Position(play(cover(board), find(board, FACES)), (r, c))
        if legal.clicked in HIDDEN and _weight(legal) < _weight(position):
            yield legal


def _weight(position: Position) -> tuple[int, int, int]:
    return area(position.board), count(position.board, "M"), count(position.board, FACES)


def _cuts(position: Position) -> Iterator[Position]:
    board, click = position
    mines, shown = find(board, "M"), find(board, FACES)
    yield Position(cover(board), click)
    yield Position(paint(cover(board), dict.fromkeys(mines, "E")), click)
    for share in (2, 4, 8, 16, 64, 4096):
        yield from _without_rows(position, share)
        yield from map(_flipped, _without_rows(_flipped(position), share))
        for cells in (mines, shown):
            for run in _runs(len(cells), share):
                yield Position(paint(board, dict.fromkeys(cells[run], "E")), click)


def _without_rows(position: Position, share: int) -> Iterator[Position]:
    board, (r, c) = position
    for run in _runs(len(board), share):
        if rest := board[: run.start] + board[run.stop :]:
            row = r if r < run.start else max(run.start, r - (run.stop - run.start))
            yield Position(rest, (min(row, len(rest) - 1), c))


def _runs(length: int, share: int) -> list[slice]:
    step = max(1, length // share)
    return [slice(start, start + step) for start in reversed(range(0, length, step))]


def _flipped(position: Position) -> Position:
    return Position(transpose(position.board), (position.click[1], position.click[0]))
