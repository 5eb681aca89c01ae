"""What many tests share."""

import os
import runpy
import sys
import textwrap
import time
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

import pytest

from minejudge.files.workspace import shipped_solutions
from minejudge.kata.board import Position
from minejudge.kata.cases import solved
from minejudge.kata.errors import NoVerdictError
from minejudge.languages.registry import LANGUAGES
from minejudge.results.grade import Grade
from minejudge.results.solution import Explanation, Repairs, SolutionFile, SolutionResult, Timing
from minejudge.results.store import flattened
from minejudge.runner.limits import Limits

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
MINEJUDGE = [sys.executable, "-P", "-c", "from minejudge.cli import main; main()"]
SHIPPED = [path.stem for path in shipped_solutions()]


class Flat(SolutionResult):
    """A result whose fields can also be read and given by the names that a report has for them."""

    @classmethod
    def of(cls, result):
        return cls(**vars(result))

    @classmethod
    def made(cls, name, path, source_hash, verdict, **given):
        given |= {"name": name, "path": path, "source_hash": source_hash, "verdict": verdict}
        parts = [
            part(**{field.name: given[field.name] for field in fields(part) if field.name in given})
            for part in (SolutionFile, Grade, Explanation, Repairs, Timing)
        ]
        return cls(*parts)

    def __eq__(self, other):
        return flattened(self) == flattened(other)

    def __getattr__(self, name):
        for part in vars(self).values():
            if hasattr(part, name):
                return getattr(part, name)
        raise AttributeError(name)


def changed(result, **given):
    """Copy a result, with these fields changed in whichever of its parts have them."""
    parts = vars(result).values()
    return Flat(
        *(replace(part, **{k: given[k] for k in given if k in vars(part)}) for part in parts)
    )


def grid(text):
    return tuple(text.split("/"))


def position(text, row, col):
    return Position(grid(text), (row, col))


def short_limits(seconds):
    """Limits for a solution that is sure to time out, so that nothing waits on it any longer."""
    return Limits(seconds=seconds, patience=0, recording_seconds=seconds)


SMALL_CASES = [
    solved("flood", position("EEE/EEE/EEM", 0, 0)),
    solved("mine", position("EM", 0, 1)),
    solved("wide", position("EEEE/EEEE", 0, 0)),
]

RIGHT = """\
def update_board(board, click):
    r, c = click
    if board[r][c] == "M":
        board[r][c] = "X"
        return board
    todo = [(r, c)]
    while todo:
        r, c = todo.pop()
        if board[r][c] == "E":
            rows = range(max(r - 1, 0), min(r + 2, len(board)))
            block = [(i, j) for i in rows for j in range(max(c - 1, 0), min(c + 2, len(board[0])))]
            mines = sum(board[i][j] == "M" for i, j in block)
            board[r][c] = str(mines) if mines else "B"
            todo += [] if mines else block
    return board
"""
SOLVE = RIGHT.replace("update_board", "solve")


def as_class(source=RIGHT, head="class Solution:"):
    method = source.replace("update_board(", "updateBoard(self, ")
    return f"{head}\n{textwrap.indent(method, '    ')}"


def doing(body, before=""):
    """A solution that runs these lines first, and is right unless they return."""
    body = textwrap.indent(textwrap.dedent(body), "    ")
    return f"{before}\n{SOLVE}\ndef update_board(board, click):\n{body}\n    return solve(board, click)\n"


@cache
def shipped(name):
    return runpy.run_path(str(ROOT / "solutions" / f"{name}.py"))


@contextmanager
def deep_recursion():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 20_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def answer(function, position):
    with deep_recursion():
        board = function([list(row) for row in position.board], list(position.click))
    return tuple(map("".join, board))


def compiled_ones_slow(parameters):
    """Put those parameters of a test in the slow tier that name a compiled language, or a file in one.

    The quick tier still runs each of those languages, in tests/languages/test_conformance.py.
    """
    rows = [row if isinstance(row, tuple) else (row,) for row in parameters]
    compiled = ("cpp", "java", "ts", "typescript", "txt", "md")
    return [
        pytest.param(*row, marks=[pytest.mark.slow] * str(row[0]).endswith(compiled))
        for row in rows
    ]


def missing(what):
    """A test that needs a missing tool is skipped, except in CI."""
    (pytest.fail if os.environ.get("MINEJUDGE_NO_SKIPS") else pytest.skip)(what)


def need_toolchain(name):
    try:
        LANGUAGES[name].toolchain()
    except NoVerdictError as error:
        missing(str(error))
    return LANGUAGES[name]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return result
