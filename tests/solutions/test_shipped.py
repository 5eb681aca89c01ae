"""The shipped solutions, beyond what the pytest plug-in tests: odd boards, and laws of the kata."""

from random import Random

import pytest
from helpers import ROOT, SHIPPED, answer, deep_recursion, need_toolchain, position, shipped
from hypothesis import given, settings
from hypothesis import strategies as st

from minejudge.files import case_files
from minejudge.files.workspace import shipped_cases
from minejudge.kata.board import FACES, MINES, Position, find, paint, transpose
from minejudge.kata.families import FAMILIES, scatter
from minejudge.kata.rules import face, play, reveal
from minejudge.kata.strategies import standard_positions
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits

CASES = [case for path in shipped_cases() for case in case_files.read(path)]
TUNED = ["bitboard", "vectorized"]
each_solution = pytest.mark.parametrize("name", SHIPPED)


@st.composite
def wild_positions(draw, longest=24, repeats=(1,)):
    """Anything that the extended suite allows. Repeated rows make blocks for the tuned ones."""
    rng = Random(draw(st.integers(0, 2**32)))
    rows, cols = draw(st.integers(1, longest)), draw(st.integers(1, longest))
    odd, share = (
        draw(st.sampled_from(["M", "MX", "MXB", "B3", "MMXB18"])),
        rng.choice([0.01, 0.05, 0.1, 0.4]),
    )
    lines = []
    while len(lines) < rows:
        line = "".join(rng.choice(odd) if rng.random() < share else "E" for _ in range(cols))
        lines += [line] * rng.choice(repeats)
    cells = [
        (rng.randrange(len(lines)), rng.randrange(cols)) for _ in range(draw(st.integers(1, 3)))
    ]
    return Position(play(tuple(lines), cells[1:]), cells[0])


@st.composite
def chipped_positions(draw):
    """Upright walls with chips out of them: the rows differ, but mostly not in their blanks."""
    board, click = draw(wild_positions(70, repeats=(1, 3, 8, 21)))
    rng = Random(draw(st.integers(0, 2**32)))
    chips = {cell: rng.choice("EX3") for cell in find(board, MINES) if rng.random() < 0.2}
    return Position(paint(board, chips), click)


# Wider and taller than a word of cells, with and without rows that can be squeezed.
large_positions = (
    wild_positions(140) | wild_positions(40, repeats=(1, 2, 3, 4, 5, 11)) | chipped_positions()
)


def test_solutions_and_cases_are_shipped():
    assert {"recursive_dfs", *TUNED} < set(SHIPPED)
    assert len(CASES) >= 91


@each_solution
def test_every_extended_case_passes(name):
    extended = [case for case in CASES if case.extended]
    answers = [answer(shipped(name)["update_board"], case.position) for case in extended]
    assert answers == [case.expected for case in extended] != []


@each_solution
@given(wild_positions())
def test_it_agrees_with_the_reference(name, position):
    assert answer(shipped(name)["update_board"], position) == reveal(position)


@each_solution
@settings(max_examples=40)
@given(wild_positions())
def test_rotation_and_mirroring_commute_with_a_click(name, position):
    solve, (board, (r, c)) = shipped(name)["update_board"], position
    after, last = answer(solve, position), len(board) - 1
    assert answer(solve, Position(board[::-1], (last - r, c))) == after[::-1]
    assert answer(solve, Position(transpose(board[::-1]), (c, last - r))) == transpose(after[::-1])


@each_solution
@settings(max_examples=40)
@given(wild_positions())
def test_mines_never_move_and_revealed_cells_never_change(name, position):
    before, after = position.board, answer(shipped(name)["update_board"], position)
    assert find(after, MINES) == find(before, MINES)
    assert all(after[r][c] == before[r][c] for r, c in find(before, FACES + "X"))


@each_solution
@pytest.mark.parametrize("family", FAMILIES)
def test_it_updates_in_place_and_shares_no_row(name, family):
    start = FAMILIES[family](28 if name == "recursive_dfs" else 130)
    board = [list(row) for row in start.board]
    with deep_recursion():
        assert shipped(name)["update_board"](board, list(start.click)) is board
    assert len(set(map(id, board))) == len(board)
    assert tuple(map("".join, board)) == reveal(start)


@each_solution
def test_it_stands_alone(name):
    source = (ROOT / "solutions" / f"{name}.py").read_text()
    assert "minejudge" not in source
    assert ("import numpy" in source) == (name == "vectorized")


@pytest.mark.parametrize("name", TUNED)
@settings(max_examples=400)
@given(large_positions)
def test_the_path_for_large_openings_agrees_with_the_reference(name, position):
    board, click = position
    blanks = [cell for cell in [click, *find(board, "E")[::37]] if face(board, cell) == "B"]
    for r, c in blanks[:3]:
        start = Position(paint(board, {(r, c): "E"}), (r, c))
        cells = [list(row) for row in start.board]
        shipped(name)["open_large"](cells, r, c)
        assert tuple(map("".join, cells)) == reveal(start)


@pytest.mark.parametrize("name", TUNED)
@given(wild_positions(120))
def test_the_path_for_small_openings_finishes_or_leaves_no_trace(name, position):
    start = Position(paint(position.board, {position.click: "E"}), position.click)
    cells = [list(row) for row in start.board]
    finished = shipped(name)["open_small"](cells, *start.click)
    assert tuple(map("".join, cells)) == (reveal(start) if finished else start.board)


@pytest.mark.parametrize("name", TUNED)
@pytest.mark.parametrize("text", ["E" * 5000, "/".join("E" * 5000), "E" * 300 + "M" + "E" * 9])
def test_long_strips(name, text):
    strip = position(text, 0, 0)
    assert answer(shipped(name)["update_board"], strip) == reveal(strip)


@pytest.mark.parametrize("name", TUNED)
@pytest.mark.parametrize("cols", [1, 5, 31, 63, 64, 65, 128])
def test_boards_that_end_at_the_edge_of_a_word_or_are_tall_and_thin(name, cols):
    rng = Random(cols)
    for density in 0.01, 0.07:
        board = ("E" * cols,) * 2 + scatter(299, cols, density, rng)
        start = Position(board, (0, cols - 1))
        cells = [list(row) for row in board]
        shipped(name)["open_large"](cells, *start.click)
        assert tuple(map("".join, cells)) == reveal(start)


@pytest.mark.slow
def test_the_fast_cpp_example_agrees_with_the_reference():
    need_toolchain("cpp")
    with Build(Source.at(ROOT / "examples/fast.cpp"), Limits(seconds=20)).runner() as runner:

        @settings(max_examples=400)
        @given(large_positions | standard_positions())
        def check(position):
            assert runner.call(position).board == reveal(position)

        check()
        for make in FAMILIES.values():
            assert runner.call(make(203)).board == reveal(make(203))
