"""The tuned solutions against the textbook recursion and three compiled flood fills.

Needs the `peers` extra. Every entrant gets and returns lists, and the best round counts.
"""

import argparse
import gc
import runpy
import sys
from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from statistics import geometric_mean
from time import perf_counter
from typing import Any

import cc3d
import cv2
import numpy as np
from scipy import ndimage

from benchmarks import SOLUTIONS
from minejudge.kata.board import Position, paint, transpose
from minejudge.kata.families import FAMILIES, serpentine
from minejudge.kata.rules import reveal

Board = list[list[str]]
Solve = Callable[[Board, list[int]], Board]

TUNED = ("bitboard", "vectorized")
SMALL_OPENING = "dense"
RANDOM_FIRST = ("sparse", "percolation", "midgame")
SQUARE = np.ones((3, 3), np.uint8)


def fill_with_opencv(blank: Any, click: list[int]) -> Any:
    cv2.floodFill(blank, None, (click[1], click[0]), 2, flags=8)
    return blank >> 1


def fill_by_labels(label: Callable[[Any], Any], blank: Any, click: list[int]) -> Any:
    labels = label(blank)
    return (labels == labels[click[0], click[1]]).view(np.uint8)


def with_library(fill: Callable[[Any, list[int]], Any], board: Board, click: list[int]) -> Board:
    rows, cols = len(board), len(board[0])
    text = bytearray("".join(["".join(row) for row in board]).encode())
    opened = solve_array(fill, np.frombuffer(text, np.uint8).reshape(rows, cols), click)
    after = text.decode()
    for r in opened.max(axis=1).nonzero()[0].tolist():
        board[r] = list(after[r * cols : (r + 1) * cols])
    return board


def solve_array(fill: Callable[[Any, list[int]], Any], cells: Any, click: list[int]) -> Any:
    """For a click on a blank. OpenCV does the rest for all three, so that each is at its best."""
    empty, mined = cells == ord("E"), (cells == ord("M")) | (cells == ord("X"))
    counts = cv2.boxFilter(
        mined.view(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT
    )
    opened = cv2.dilate(fill((empty > counts).view(np.uint8), click), SQUARE) & empty
    faces = np.frombuffer(b"B12345678".ljust(256), np.uint8)
    cv2.copyTo(cv2.LUT(counts, faces), opened, cells)
    return opened


PEERS: dict[str, Solve] = {
    "opencv": partial(with_library, fill_with_opencv),
    "cc3d": partial(with_library, partial(fill_by_labels, cc3d.connected_components)),
    "scipy": partial(with_library, partial(fill_by_labels, lambda b: ndimage.label(b, SQUARE)[0])),
}


def ragged(size: int) -> Position:
    """The serpentine with chips out of its walls, so that hardly two rows are equal."""
    (board, click), rng = serpentine(size), Random(1)
    chips = [(r, rng.randrange(3, size - 3, 4)) for r in range(4, size - 4)]
    return Position(paint(board, dict.fromkeys(chips, "E")), click)


def row(size: int) -> Position:
    return Position(("E" * size**2,), (0, 0))


BOARDS = {name: FAMILIES[name] for name in RANDOM_FIRST} | FAMILIES | {"ragged": ragged}
STRIPS = {"row": row, "column": lambda size: Position(transpose(row(size).board), (0, 0))}


def load(*names: str) -> dict[str, Solve]:
    return {name: runpy.run_path(str(SOLUTIONS / f"{name}.py"))["update_board"] for name in names}


def race(entrants: Mapping[str, Solve], position: Position, rounds: int) -> dict[str, float]:
    expected, best = reveal(position), dict.fromkeys(entrants, float("inf"))
    for _ in range(rounds):
        for name, solve in entrants.items():
            board = list(map(list, position.board))
            gc.collect()
            start = perf_counter()
            answer = solve(board, list(position.click))
            best[name] = min(best[name], perf_counter() - start)
            if tuple(map("".join, answer)) != expected:
                sys.exit(f"{name} gave a wrong answer")
            del answer  # Or the next entrant would be timed freeing it.
    return best


def line(label: str, *cells: object) -> None:
    print(f"{label:12}", *(f"{cell:>14}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    size = parser.parse_args().size
    sys.setrecursionlimit(3 * size**2 + 10_000)
    tuned, textbook, times = load(*TUNED), load("recursive_dfs"), {}

    line(f"ms at {size}", *textbook, *PEERS, *tuned)
    for family, make in BOARDS.items():
        position = make(size)
        times[family] = race(textbook, position, 3) | race(PEERS | tuned, position, 7)
        line(family, *(f"{1000 * seconds:.2f}" for seconds in times[family].values()))
    for name in TUNED:
        rows = [each for family, each in times.items() if family != SMALL_OPENING]
        over_textbook = geometric_mean(each["recursive_dfs"] / each[name] for each in rows)
        over_peers = [min(each[peer] for peer in PEERS) / each[name] for each in rows]
        print(
            f"{name}: {over_textbook:.0f}x the textbook, {geometric_mean(over_peers):.2f}x "
            f"the best peer (at least {min(over_peers):.2f}x)"
        )

    print("\nAt 50x50, time over iterative_bfs's; and the cost of ten times the cells")
    line("", *tuned, *tuned)
    for family, make in (BOARDS | STRIPS).items():
        small = race(tuned | load("iterative_bfs"), make(50), 15)
        tenth, whole = (race(tuned, make(side), 7) for side in (round(size / 10**0.5), size))
        line(
            family,
            *(f"{small[name] / small['iterative_bfs']:.2f}" for name in TUNED),
            *(f"{whole[name] / tenth[name]:.1f}x" for name in TUNED),
        )


if __name__ == "__main__":
    main()
