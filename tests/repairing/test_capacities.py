"""Repairs of code that outgrows a fixed size."""

import pytest
from helpers import FIXTURES, RIGHT, doing, need_toolchain

from minejudge.editing.candidates import editable
from minejudge.languages.registry import LANGUAGES
from minejudge.repairing.capacities import roomier_versions

STRIP = ("E" * 51,)


def roomier(text, language="python", board=STRIP):
    versions = roomier_versions(editable(text, LANGUAGES[language]), board, 200)
    return [version.text for version in versions]


def with_sizes(side, cells):
    return doing(f"seen, todo = [[0] * {side} for _ in range({side})], [0] * {cells}")


def test_each_size_is_raised_wherever_it_is_written_and_alone_before_together():
    sizes = [(50, 40804), (202, 2500), (202, 40804), (40804, 2500), (40804, 40804)]
    assert roomier(with_sizes(50, 2500)) == [with_sizes(*pair) for pair in sizes]


def test_a_macro_is_raised():
    code = "#define N {}\nbool seen[N][N];\nBoard updateBoard(Board& b, Click& c) {{ seen[0][0]; }}"
    assert roomier(code.format(55), "cpp")[0] == code.format(202)


@pytest.mark.parametrize(
    ("text", "board"),
    [
        (doing("digit = chr(48 + 8)"), STRIP),
        (doing("far = 1e9, '50'"), STRIP),
        (with_sizes(50, 2500), ("EEE",) * 3),
        (with_sizes(50_000, 50_000), ("E" * 300,) * 300),
    ],
    ids=["character codes", "other values", "the board fits", "large enough"],
)
def test_what_is_no_outgrown_size_is_left_alone(text, board):
    assert roomier(text, board=board) == []


@pytest.mark.slow
def test_two_sizes_that_are_too_small_for_the_kata_are_both_named(judge, write):
    body = "([0] * 12)[len(board) - 1]\n([0] * 144)[len(board) * len(board[0]) - 1]"
    [result] = judge.json("explain", write("it.py", doing(body)), status=1)["solutions"]
    assert [why.split("`")[1] for why in result["repair"]["why"]] == ["12", "144"]


@pytest.mark.slow
def test_a_size_is_not_blamed_for_another_fault(judge, write):
    text = RIGHT.replace("min(r + 2, len(board))", "min(r + 2, len(board), 9)")
    path = write("it.py", text.replace("    todo =", "    room = [0] * 20\n    todo =", 1))
    [result] = judge.json("explain", path, status=1)["solutions"]
    assert "room = " in path.read_text()
    assert "fixed size" not in str(result["repair"]) + str(result["first_step"])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "line"), [("fixed_size.cpp", 2), ("bounded_queue.py", 21)])
def test_the_command_that_follows_up_a_large_failure_finds_the_size(judge, name, line):
    need_toolchain("cpp")
    path = FIXTURES / "verdicts" / name
    [result] = judge.json("explain", path, "--size", 100, status=1)["solutions"]
    assert (result["repair"]["lines"], result["counterexample"]["output"]) == ([line], "")


@pytest.mark.slow
def test_a_version_that_is_too_large_to_build_is_passed_over(judge, write):
    """The table is large enough already, but is raised too, and then takes 13 GB."""
    need_toolchain("cpp")
    text = (FIXTURES / "verdicts/fixed_size.cpp").read_text()
    text = text.replace("int mines = 0;", "int mines = table[r][c] + cells[r * cols + c];")
    path = write("it.cpp", f"int cells[2500];\nlong table[3000][3000];\n{text}")
    [result] = judge.json("explain", path, "--size", 200, status=1)["solutions"]
    assert result["repair"]["lines"] == [1, 4]


@pytest.mark.slow
def test_no_first_step_rests_on_a_board_that_only_the_sanitizers_fail(judge, write):
    need_toolchain("cpp")
    text = (FIXTURES / "verdicts/fixed_size.cpp").read_text().replace("50", "7 * 7 + 1")
    [result] = judge.json("explain", write("it.cpp", text), "--size", 60, status=1)["solutions"]
    assert (result["verdict"], result["repair"], result["first_step"]) == ("RE", None, None)
