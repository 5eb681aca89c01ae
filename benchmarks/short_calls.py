"""What the judge reports for very short calls, over what a plain loop measures just before."""

import runpy
from collections.abc import Callable
from statistics import median
from time import perf_counter

from benchmarks import SOLUTIONS
from minejudge.kata.families import FAMILIES
from minejudge.reading.source import Source
from minejudge.runner.limits import limits_for
from minejudge.timing.boards import TimedBoard
from minejudge.timing.rounds import Timer

SIZE = 25
PROCESSES = 3
ROUNDS = 3
CALLS = 60


def plain_loop(solve: Callable[..., object], board: TimedBoard) -> float:
    times = []
    for call in range(CALLS):
        position = board.variant(call).position
        grid, click = [list(row) for row in position.board], list(position.click)
        start = perf_counter()
        solve(grid, click)
        times.append(perf_counter() - start)
    return median(times)


def ratio(name: str, family: str) -> float:
    path, board, ratios = SOLUTIONS / f"{name}.py", TimedBoard(family, SIZE), []
    solve, source = runpy.run_path(str(path))["update_board"], Source.at(path)
    for _ in range(PROCESSES):
        timer = Timer(source, limits_for(SIZE))
        with timer.runner:
            for _ in range(ROUNDS):
                plain = plain_loop(solve, board)
                ratios.append(timer.round(board).seconds / plain)
    return median(ratios)


if __name__ == "__main__":
    for name in "vectorized", "bitboard", "iterative_bfs":
        print(name, *(f"{family} {ratio(name, family):.2f}" for family in FAMILIES), flush=True)
