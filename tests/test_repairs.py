"""The story of a failure, the search for a repair, and the debugger."""

import shutil
import subprocess
import textwrap

import pytest
from helpers import FIXTURES, RIGHT, doing
from other_slips import HELPERS, slipped

from minejudge.runner.limits import Limits

SLIPS = FIXTURES / "slips"


@pytest.mark.parametrize(
    ("source", "story", "line"),
    [
        (SLIPS / "lower_m.py", "line 19 wrote 'B' at [0, 0], with count = 0", 19),
        (
            SLIPS / "recurse_same.py",
            "cell [0, 1] was never written, and lines 6, 15 and 17 never ran",
            None,
        ),
        (slipped("bare return"), "the `return` on line 7 gave None", 7),
        (slipped("no return at the end"), "the function ended after line 23 with no `return`", 23),
        (slipped("int digit"), "line 17 wrote it", 17),
        (
            doing("board = deepcopy(board)").replace('"B"', '"0"'),
            "line 14 wrote '0' at [0, 0], with mines = 0",
            14,
        ),
    ],
    ids=["wrote", "never written", "return", "no return", "wrong type", "on a copy"],
)
def test_the_story_of_the_first_wrong_cell(grade, source, story, line):
    result = grade(source, fully=True)
    assert (result.story, result.line) == (story, line)


def test_an_endless_loop_is_named_and_mere_slowness_is_not(grade):
    quick = Limits(seconds=0.6, patience=0.6)
    endless = grade(SLIPS / "never_pop.py", limits=quick)
    assert (endless.line, endless.source_line) == (8, "while q:")
    assert grade(doing("time.sleep(0.8)"), limits=quick).story is None


@pytest.mark.parametrize(
    ("source", "mistake", "line", "words"),
    [
        (SLIPS / "no_self.py", "missing-self", 17, "call it as self.dfs"),
        (slipped("no self parameter"), "missing-self", 26, "first parameter must be self"),
        (slipped("misspelt method"), "misspelt-name", 13, "is it neighbours?"),
        (SLIPS / "fn_name.py", "misspelt-function", 2, "it must be update_board"),
    ],
    ids=["call", "parameter", "method", "function"],
)
def test_a_slip_of_the_pen_is_said_in_words(grade, source, mistake, line, words):
    result = grade(source, fully=True)
    assert (result.mistake, result.line) == (mistake, line)
    assert words in result.diagnosis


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


WRONG = slipped("floods from digits")


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a b.py",
            "\ufeff# é\n".encode()
            + slipped("no return at the end").rstrip().replace("\n", "\r\n").encode(),
        ),
        ("a.md", "Mine:\n\n" + textwrap.indent(f"```\n{WRONG}```\n", "> ", lambda _: True)),
        ("a.py", f"some prose here\n{WRONG}print 'scratch', update_board([['E']], [0, 0])\n"),
    ],
    ids=["windows", "markdown", "prose and Python 2"],
)
def test_patch_applies_the_diff_and_the_file_is_then_accepted(
    judge, write, tmp_path, name, content
):
    write(name, content)
    diff = judge.json("explain", name, status=1)["solutions"][0]["repair"]["diff"]
    subprocess.run(
        ["patch", "--binary", name], input=diff.encode(), cwd=tmp_path, check=True, timeout=60
    )
    judge("grade", name, status=0)


def test_passing_the_small_boards_is_no_repair(judge, write):
    """The edit that mends line 13 passes the whole screen, but the large boards still fail."""
    far_off = "def update_board(board, click):\n    if str(len(board)).endswith(chr(55) * 2 or chr(55)) or len(board) > 36 > len(board[0]): return [[chr(63)]]\n"
    write(
        "it.py", HELPERS.replace('"B"', '"b"').replace("def update_board(board, click):\n", far_off)
    )
    [result] = judge.json("explain", "it.py", status=1)["solutions"]
    assert result["repair"] is None or 19 in result["repair"]["lines"]


def test_debug_stops_at_the_first_line_and_draws_the_board(judge, write):
    write("it.py", doing("print('hello', deque)").replace('"B"', '"0"'))
    shown = judge("debug", "it.py", stdin="n\nboard\nc\n", status=1).stdout
    assert "-> print('hello', deque)" in shown
    assert "hello <class" in shown
    assert "now        expected\n  0 *E          B" in shown
    assert "It returned:\n     now        expected\n  0 *0 " in shown


def test_a_breakpoint_is_noted_by_grading_and_honoured_by_debug(judge, write, grade):
    path = write(
        "it.py",
        RIGHT.replace('"B"', '"0"').replace(
            "            todo +=", "            breakpoint()\n            todo +="
        ),
    )
    assert "Ignored the breakpoint() on line 14" in grade(path).notes[0]
    assert "(Pdb) 0\n" in judge("debug", "it.py", stdin="p mines\nq\n", status=1).stdout
