"""The tuned solutions against the textbook recursion and three compiled flood fills.

Needs the `peers` extra. Every entrant gets and returns lists.
"""

import argparse
import gc
import runpy
import sys
from collections.abc import Mapping
from functools import partial
from random import Random
from statistics import geometric_mean, median
from time import perf_counter

from benchmarks import SOLUTIONS
from benchmarks.libraries import PEERS, Board, Solve
from benchmarks.racing import BOARDS, SMALL_OPENING, STRIPS, Timer, line, milliseconds, race, ratio
from minejudge.kata.board import Grid, Position, find
from minejudge.kata.families import scatter
from minejudge.kata.rules import face, reveal

FEW_CELLS = 1000


def load(name: str) -> Solve:
    solve: Solve = runpy.run_path(str(SOLUTIONS / f"{name}.py"))["update_board"]
    return solve


TEXTBOOK = {"textbook": load("recursive_dfs")}
TUNED = {name: load(name) for name in ("bitboard", "vectorized")}


def only_convert(board: Board, _click: list[int]) -> Board:
    """Turn each row into text and back: the least that a solution without lists must do."""
    lines = ["".join(row) for row in board]
    for r, text in enumerate(lines):
        board[r] = list(text)
    return board


def time_call(name: str, solve: Solve, position: Position, expected: Grid) -> float:
    board, click = list(map(list, position.board)), list(position.click)
    gc.collect()
    start = perf_counter()
    answer = solve(board, click)
    seconds = perf_counter() - start
    if tuple(map("".join, answer)) != expected:
        sys.exit(f"{name} gave a wrong answer")
    return seconds


def timers(entrants: Mapping[str, Solve], position: Position, expected: Grid) -> dict[str, Timer]:
    return {
        name: partial(time_call, name, solve, position, expected)
        for name, solve in entrants.items()
    }


def large_openings(size: int, rounds: int) -> None:
    line(f"ms at {size}", *TEXTBOOK, *PEERS, *TUNED, "lists", "lead")
    over_textbook: dict[str, list[float]] = {name: [] for name in TUNED}
    leads = []
    for family, make in BOARDS.items():
        position = make(size)
        expected = reveal(position)
        slow = race(timers(TEXTBOOK | TUNED, position, expected), rounds=3)
        floor = timers({"lists": only_convert}, position, position.board)
        times = race(timers(PEERS | TUNED, position, expected) | floor, rounds)
        lead = min(ratio(times[peer], times["vectorized"]) for peer in PEERS)
        line(family, *milliseconds({"textbook": slow["textbook"]} | times), f"{lead:.2f}x")
        if family != SMALL_OPENING:
            leads.append(lead)
            for name in TUNED:
                over_textbook[name].append(ratio(slow["textbook"], slow[name]))
    for name in TUNED:
        print(f"{name}: {geometric_mean(over_textbook[name]):.0f}x the textbook")
    print(f"vectorized: {geometric_mean(leads):.2f}x the best peer (at least {min(leads):.2f}x)")


def small_openings(size: int) -> None:
    print(f"\nTime over the textbook's, median (worst), for openings of under {FEW_CELLS} cells")
    line("", *TUNED)
    for side in 9, 30, 200, size:
        ratios: dict[str, list[float]] = {name: [] for name in TUNED}
        for position in clicks_of_games(side):
            expected = reveal(position)
            if "".join(position.board).count("E") - "".join(expected).count("E") < FEW_CELLS:
                times = race(timers(TEXTBOOK | TUNED, position, expected), rounds=7)
                for name in TUNED:
                    ratios[name].append(ratio(times[name], times["textbook"]))
        line(f"{side}x{side}", *(f"{median(r):.1f} ({max(r):.1f})" for r in ratios.values()))


def clicks_of_games(side: int) -> list[Position]:
    """Clicks on blanks, with as many mines as the usual three levels of the game have."""
    rng, positions = Random(1), []
    for density in 0.12, 0.16, 0.21:
        board = scatter(side, side, density, rng)
        cells = find(board, "E")
        tried = rng.sample(cells, min(len(cells), 200))
        blanks = [cell for cell in tried if face(board, cell) == "B"]
        positions += [Position(board, cell) for cell in blanks[:10]]
    return positions


def growth(size: int) -> None:
    print("\nThe cost of ten times the cells")
    line("", *TUNED)
    for family, make in (BOARDS | STRIPS).items():
        tenth, whole = make(round(size / 10**0.5)), make(size)
        before, after = timers(TUNED, tenth, reveal(tenth)), timers(TUNED, whole, reveal(whole))
        races = [race({"tenth": before[name], "whole": after[name]}, rounds=7) for name in TUNED]
        line(family, *(f"{ratio(times['whole'], times['tenth']):.1f}x" for times in races))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=31)
    arguments = parser.parse_args()
    sys.setrecursionlimit(3 * arguments.size**2 + 10_000)
    gc.freeze()  # So that the collection before each call does not walk the libraries.
    large_openings(arguments.size, arguments.rounds)
    small_openings(arguments.size)
    growth(arguments.size)


if __name__ == "__main__":
    main()
