"""`minejudge.testing`, the public module."""

import re

import pytest
from helpers import RIGHT, ROOT, compiled_ones_slow, doing, need_toolchain
from hypothesis import find, given
from programs import CPP

from minejudge.kata.board import Position
from minejudge.kata.rules import why_not_standard
from minejudge.reading.source import Source
from minejudge.testing import SolutionError, cases, family, load, positions, reveal


def test_reveal_returns_a_new_board():
    board = [["E", "E"], ["E", "M"]]
    assert reveal(board, [0, 0]) == [["1", "E"], ["E", "M"]]
    assert board == [["E", "E"], ["E", "M"]]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: reveal([["E"]], [0, -1]), "off the 1x1 board"),
        (lambda: reveal([["Q"]], [0, 0]), "unknown symbol 'Q'"),
        (lambda: family("spirl", 5), "spiral"),
        (lambda: family("empty", 0), "from 1 to"),
        (lambda: positions(0), "at least 1"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@given(positions(5), positions(5, midgame=False))
def test_positions_are_legal(position, fresh):
    for board, click in position, fresh:
        assert why_not_standard(Position(tuple(map("".join, board)), tuple(click)), 5) is None
    assert {cell for row in fresh[0] for cell in row} <= {"E", "M"}


def test_positions_shrink_to_the_smallest_board():
    assert find(positions(), lambda _: True) == ([["E"]], [0, 0])
    board, _ = find(positions(), lambda position: any("1" in row for row in reveal(*position)))
    assert sorted(cell for row in board for cell in row) == ["E", "M"]


def test_cases_are_fresh_on_every_call():
    cases()[0].board.clear()
    assert all(reveal(board, click) == expected for _, board, click, expected in cases())


@pytest.mark.parametrize(
    "name", compiled_ones_slow(["stack_dfs.js", "recursive_dfs.cpp", "iterative_bfs.java"])
)
def test_load_takes_any_language(name):
    need_toolchain(Source.at(ROOT / "examples" / name).language.name)
    solve = load(ROOT / "examples" / name)
    for size in 5, 60, 6:
        assert solve(*family("sparse", size)) == reveal(*family("sparse", size))


def test_a_loaded_solution_raises_for_a_crash_and_goes_on(write):
    solve = load(write("it.py", doing("if len(board) == 2: os._exit(3)", "import os")))
    with pytest.raises(SolutionError, match="exited with status 3"):
        solve([["E"], ["E"]], [0, 0])
    assert solve([["E"]], [0, 0]) == [["B"]]
    with pytest.raises(SolutionError, match="line 1"):
        load(write("broken.py", "def update_board(board, click)\n    return board\n"))


def test_the_manuals_examples_run(write, judge):
    page = (ROOT / "docs" / "pytest.md").read_text("utf-8")
    write("solutions/mine.py", RIGHT)
    write("test_mine.py", "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    assert " passed" in judge.pytest("test_mine.py", status=0)


@pytest.mark.slow
def test_cpp_that_is_slow_only_with_the_checks_can_be_loaded(write):
    need_toolchain("cpp")
    pause = "\n#ifndef __OPTIMIZE__\nfor (volatile bool on = true; on;) {}\n#endif\nreturn b;"
    update_board = load(write("a.cpp", CPP.replace("return b;", pause)))
    assert all(update_board(case.board, case.click) == case.expected for case in cases())
