"""The story of a failure, the search for a repair, and the debugger."""

import pytest
from helpers import FIXTURES, RIGHT

SLIPS = FIXTURES / "slips"


def added(repair):
    return [line[1:].strip() for line in repair["diff"].splitlines()[2:] if line[0] == "+"]


@pytest.mark.parametrize(
    ("name", "lines", "fix"),
    [
        ("eq_plus", [15], "count += 1"),
        ("or_X", [14], "if 0 <= x < m and 0 <= y < n and (board[x][y] in ('M', 'X')):"),
        ("recurse_same", [23], "dfs(x, y)"),
        ("wrap_and_noX", [6, 14], "board[r][c] = 'X'"),
        ("no_visited_check", [9], "if board[r][c] != 'E':"),
    ],
)
def test_the_repair_is_the_one_that_a_teacher_would_write(judge, name, lines, fix):
    [result] = judge.json("explain", SLIPS / f"{name}.py", status=1)["solutions"]
    assert (result["repair"]["lines"], result["line"]) == (lines, lines[0])
    assert added(result["repair"])[0] == fix


def test_the_fix_is_kept_back_until_it_is_asked_for(judge, write):
    path = write("it.py", (SLIPS / "eq_plus.py").read_bytes())
    shown = judge("explain", "it.py", status=1).stdout
    assert "A change to line 15 makes this pass all 33,792 boards." in shown
    assert "+= 1" not in shown
    assert "+                count += 1" in judge("explain", "it.py", "--fix", status=1).stdout
    assert path.read_bytes() == (SLIPS / "eq_plus.py").read_bytes()


def test_passing_the_small_boards_is_no_repair(judge, write):
    """The edit that mends the letter passes the whole screen, but the tall boards still fail."""
    write("tall.py", "def len(it):\n    return min(it.__len__(), 36)\n")
    slipped_letter = RIGHT.replace('"B"', '"b"')
    found = [
        judge.json("explain", write("it.py", before + slipped_letter), status=1)["solutions"][0]
        for before in ("\n", "from tall import len\n")
    ]
    assert [each["repair"] and each["repair"]["lines"] for each in found] == [[14], None]
