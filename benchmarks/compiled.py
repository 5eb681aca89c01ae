"""`examples/fast.cpp` against the textbook recursion in C++, OpenCV, and one copy of the board.

Needs the `peers` extra. OpenCV gets an array, so no entrant converts anything. The best round
counts.
"""

import argparse
import sys
from contextlib import ExitStack
from statistics import geometric_mean
from time import perf_counter

import cv2
import numpy as np

from benchmarks import ROOT
from benchmarks.peers import BOARDS, SMALL_OPENING, fill_with_opencv, line, solve_array
from minejudge.kata.board import Grid, Position
from minejudge.kata.rules import reveal
from minejudge.languages.language import Purpose
from minejudge.languages.source import Source
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner
from minejudge.timing.plans import limits_for

ROUNDS = 9
COPY = "vector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& c) { return b; }"


def in_cpp(runner: Runner, position: Position, expected: Grid) -> float:
    outcome = runner.call(position, Mode.TIME)
    if not outcome.clocks or outcome.board != expected:
        sys.exit(f"a wrong answer: {outcome.message}")
    return outcome.clocks.wall


def in_opencv(position: Position) -> float:
    text = "".join(position.board).encode()
    cells = np.frombuffer(text, np.uint8).reshape(len(position.board), -1).copy()
    start = perf_counter()
    solve_array(fill_with_opencv, cells, list(position.click))
    return perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    size = parser.parse_args().size
    cv2.setNumThreads(1)
    fast = Source.at(ROOT / "examples" / "fast.cpp")
    textbook = Source.at(ROOT / "examples" / "recursive_dfs.cpp")
    sources = {"textbook": textbook, "copy": fast.with_text(COPY), "fast": fast}
    times: dict[str, dict[str, float]] = {}
    with ExitStack() as stack:
        runners = {
            name: stack.enter_context(source.runner(limits_for(size), Purpose.TIMING))
            for name, source in sources.items()
        }
        line(f"ms at {size}", *runners, "opencv")
        for family, make in BOARDS.items():
            position = make(size)
            answers = dict.fromkeys(runners, reveal(position)) | {"copy": position.board}
            rounds = [
                [in_cpp(runner, position, answers[name]) for name, runner in runners.items()]
                + [in_opencv(position)]
                for _ in range(ROUNDS)
            ]
            best = map(min, zip(*rounds, strict=True))
            times[family] = dict(zip([*runners, "opencv"], best, strict=True))
            line(family, *(f"{1000 * seconds:.2f}" for seconds in times[family].values()))
    large = [each for family, each in times.items() if family != SMALL_OPENING]
    for name in "textbook", "opencv", "copy":
        ratios = [each[name] / each["fast"] for each in large]
        print(
            f"{name} over fast: {geometric_mean(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
