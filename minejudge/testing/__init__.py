"""Helpers for your own tests of a Minesweeper solution. This is minejudge's one public module.

As in the kata, a board is a list of lists of one-letter strings, and a click is `[row, col]`.
"""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from minejudge.files.workspace import Workspace
from minejudge.grading.plan import GradingOptions
from minejudge.kata.board import Grid, Position
from minejudge.kata.cases import Case, make_case
from minejudge.kata.english import listed
from minejudge.kata.errors import InputError, NoVerdictError
from minejudge.kata.families import FAMILIES, MAX_SIZE
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.runner.outcome import StoppedError
from minejudge.testing.fresh import kept_fresh
from minejudge.timing.versions import Versions

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["SolutionError", "StoredCase", "cases", "family", "load", "positions", "reveal"]

Board = list[list[str]]
Click = list[int]


class StoredCase(NamedTuple):
    name: str
    board: Board
    click: Click
    expected: Board


class SolutionError(Exception):
    """A solution does not load, or a call of it crashed, broke a limit or gave no board."""


def reveal(board: Sequence[Sequence[str]], click: Sequence[int]) -> Board:
    """Return the right answer, as a new board. Raises ValueError for an impossible input."""
    return _as_lists(_checked(board, click).expected)


def positions(max_side: int = 8, midgame: bool = True) -> "SearchStrategy[tuple[Board, Click]]":
    """Make a Hypothesis strategy of legal `(board, click)`. With `midgame`, some cells are open."""
    from minejudge.kata.strategies import standard_positions

    if max_side < 1:
        raise ValueError(f"max_side must be at least 1, not {max_side}")
    return standard_positions(max_side, midgame).map(_as_arguments)


def cases() -> list[StoredCase]:
    """List the stored cases that decide a verdict: the shipped ones, and any in ./cases.

    Under pytest, their boards are put back as they were before every test.
    """
    return [
        StoredCase(
            case.name,
            kept_fresh(partial(_as_lists, case.position.board)),
            kept_fresh(partial(list, case.position.click)),
            kept_fresh(partial(_as_lists, case.expected)),
        )
        for case in GradingOptions().cases(Workspace(Path.cwd(), is_checkout=False))
        if not case.extended
    ]


def family(name: str, size: int) -> tuple[Board, Click]:
    """Make one of the boards that solutions are timed on, with `size` rows and columns."""
    if name not in FAMILIES:
        raise ValueError(f"no family is called {name!r}; there are {listed(list(FAMILIES))}")
    if not 1 <= size <= MAX_SIZE:
        raise ValueError(f"size must be from 1 to {MAX_SIZE}, not {size}")
    return _as_arguments(FAMILIES[name](size))


def load(path: str | os.PathLike[str]) -> Callable[[Board, Click], Board]:
    """Turn a solution file, in any language, into an `update_board` function.

    The solution runs in the judge's sandbox and under its limits, so the board that you pass is
    never changed. Raises SolutionError if the file does not load.
    """
    try:
        workspace = Workspace(Path.cwd(), is_checkout=False)
        versions = Versions(workspace)
        loaded = _LoadedSolution(Source(versions.find_one(os.fspath(path))))
        weakref.finalize(loaded, versions.close)
        return loaded
    except (InputError, StoppedError) as error:
        raise SolutionError(f"cannot load {os.fspath(path)}: {error}") from None


class _LoadedSolution:
    """Calls a solution. Its worker ends when nothing refers to this any more."""

    def __init__(self, source: Source) -> None:
        self._name, self._lock = source.name, threading.Lock()
        self._runner = Build(source, GradingOptions().limits).runner()
        weakref.finalize(self, self._runner.close)
        self._runner.load()

    def __call__(self, board: Board, click: Click) -> Board:
        __tracebackhide__ = True  # pytest then ends its traceback at the caller.
        position = _checked(board, click).position
        limits = GradingOptions().limits_on(position.board)
        with self._lock:
            if limits.memory_mb != self._runner.limits.memory_mb:
                self._runner.close()
            self._runner.limits = limits
            try:
                outcome = self._runner.call(position)
            except NoVerdictError as error:
                raise SolutionError(f"{self._name}: no verdict: {error}") from None
        if outcome.verdict or outcome.board is None:
            raise SolutionError(f"{self._name}: {outcome.message}\n{outcome.traceback}".strip())
        print(outcome.output, end="")
        return _as_lists(outcome.board)


def _checked(board: Sequence[Sequence[str]], click: Sequence[int]) -> Case:
    try:
        return make_case("", [list(row) for row in board], list(click))
    except InputError as error:
        raise ValueError(str(error)) from None


def _as_lists(board: Grid) -> Board:
    return [list(row) for row in board]


def _as_arguments(position: Position) -> tuple[Board, Click]:
    return _as_lists(position.board), list(position.click)
