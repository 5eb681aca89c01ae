"""`examples/fast.cpp` against the textbook recursion in C++, OpenCV, and one copy of the board.

Needs the `peers` extra. No entrant converts anything. `opencv` does the whole job on an array;
`fill` is its flood fill alone, on blanks that were marked beforehand.
"""

import argparse
import sys
from contextlib import ExitStack
from functools import partial
from statistics import geometric_mean
from time import perf_counter

import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks import ROOT
from benchmarks.libraries import count_mines, fill_with_opencv, solve_array
from benchmarks.racing import BOARDS, SMALL_OPENING, Timer, line, milliseconds, race, ratio
from minejudge.kata.board import Grid, Position
from minejudge.kata.rules import reveal
from minejudge.languages.language import Purpose
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.runner.limits import limits_for
from minejudge.runner.outcome import Clocks
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

COPY = "vector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& c) { return b; }"
RIVALS = ("textbook", "opencv", "fill")


def time_cpp(runner: Runner, position: Position, expected: Grid) -> float:
    outcome = runner.call(position, Mode.TIME)
    clocks = outcome.measured(Clocks)
    if not clocks or outcome.board != expected:
        sys.exit(f"a wrong answer: {outcome.message}")
    return clocks.wall


def to_array(board: Grid) -> NDArray[np.uint8]:
    return np.frombuffer("".join(board).encode(), np.uint8).reshape(len(board), -1).copy()


def time_opencv(position: Position, expected: Grid) -> float:
    cells = to_array(position.board)
    start = perf_counter()
    solve_array(fill_with_opencv, cells, list(position.click))
    seconds = perf_counter() - start
    if not np.array_equal(cells, to_array(expected)):
        sys.exit("a wrong answer from OpenCV")
    return seconds


def time_fill(position: Position) -> float:
    cells, (row, col) = to_array(position.board), position.click
    blanks = ((cells == ord("E")) > count_mines(cells)).view(np.uint8)
    start = perf_counter()
    cv2.floodFill(blanks, None, (col, row), 2, flags=8)
    return perf_counter() - start


def timers(runners: dict[str, Runner], position: Position) -> dict[str, Timer]:
    expected = reveal(position)
    return {
        "textbook": partial(time_cpp, runners["textbook"], position, expected),
        "opencv": partial(time_opencv, position, expected),
        "fill": partial(time_fill, position),
        "fast": partial(time_cpp, runners["fast"], position, expected),
        "copy": partial(time_cpp, runners["copy"], position, position.board),
    }


def summary(ratios: list[float]) -> str:
    return f"{geometric_mean(ratios):.1f}x ({min(ratios):.2f} to {max(ratios):.2f})"


def large_openings(runners: dict[str, Runner], size: int, rounds: int) -> None:
    line(f"ms at {size}", *RIVALS, "fast", "copy", "copies")
    large = []
    for family, make in BOARDS.items():
        times = race(timers(runners, make(size)), rounds)
        line(family, *milliseconds(times), f"{ratio(times['fast'], times['copy']):.1f}")
        if family != SMALL_OPENING:
            large.append(times)
    for name in RIVALS:
        print(f"{name} over fast:", summary([ratio(t[name], t["fast"]) for t in large]))
    print("fast over copy:", summary([ratio(t["fast"], t["copy"]) for t in large]))


def growth(fast: Runner, size: int) -> None:
    print("\nThe cost of ten times the cells")
    for family, make in BOARDS.items():
        positions = {"tenth": make(round(size / 10**0.5)), "whole": make(size)}
        calls = {name: partial(time_cpp, fast, p, reveal(p)) for name, p in positions.items()}
        times = race(calls, rounds=15)
        line(family, f"{ratio(times['whole'], times['tenth']):.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=31)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    fast, textbook = (
        Build(Source.at(ROOT / "examples" / name), limits_for(arguments.size))
        for name in ("fast.cpp", "recursive_dfs.cpp")
    )
    builds = {"textbook": textbook, "copy": fast.edited(COPY), "fast": fast}
    with ExitStack() as stack:
        runners = {
            name: stack.enter_context(build.runner(Purpose.TIMING))
            for name, build in builds.items()
        }
        large_openings(runners, arguments.size, arguments.rounds)
        growth(runners["fast"], arguments.size)


if __name__ == "__main__":
    main()
