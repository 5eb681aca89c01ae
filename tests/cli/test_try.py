import pytest
from helpers import FIXTURES, RIGHT, doing, need_toolchain


@pytest.fixture(autouse=True)
def solutions(write):
    write("right.py", doing("print('[red]x[/red]\\n' * 30)"))
    write("wrong.py", RIGHT.replace('"B"', '"0"'))


def test_right_code_shows_all_that_it_printed(judge):
    shown = judge("try", "right.py", "EEE/EEM", "--click", "0,0", status=0).stdout
    assert "Right on this board (2x3, click [0, 0])" in shown
    assert shown.count("[red]x[/red]") == 30


def test_with_no_board_it_takes_the_smallest_that_fails_or_else_a_flood(judge):
    wrong, right = judge.json("try", "wrong.py", status=1), judge.json("try", "right.py", status=0)
    assert (wrong["board"], wrong["actual"], wrong["verdict"]) == (["E"], ["0"], "WA")
    assert "".join(right["actual"]).count("B") > 3


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["EEE/EEE/EEM", "--click", "[0, 0]"], ""),
        ([FIXTURES / "pastes/problem_page.txt"], ""),
        (["-"], "EEE\r\nEEE\r\nEEM\r\n[0,0]\r\n"),
        (["-", "--click", "0,0"], "E E E\nE E E\nE E M\n"),
        (['[["E","E","E"],["E","E","E"],["E","E","M"]]', "--click", "0,0"], ""),
    ],
    ids=["slashes", "file", "pasted", "grid alone", "lists"],
)
def test_the_ways_to_name_a_board(judge, arguments, stdin):
    shown = judge("try", "right.py", *arguments, "--json", "-", stdin=stdin, status=0).stdout
    assert '"B11"' in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["EE/E", "--click", "0,0"], "is ragged"),
        (["EQ", "--click", "0,0"], "unknown symbol 'Q'"),
        (["EE", "--click", "3,0"], "off the 1x2 board"),
        (["EE", "--click", "one"], "not a row and a column"),
        (["EE"], "--click"),
        (["--click", "0,0"], "needs a BOARD"),
        (["--case", "single mime"], "did you mean 'single mine'"),
    ],
)
def test_a_bad_board_or_click_is_told_its_cause(judge, arguments, cause):
    assert cause in judge("try", "right.py", *arguments, status=2).stderr


def test_the_steps_are_a_tree_of_frames(judge):
    shown = judge("try", FIXTURES / "styles/nested.py", "EE", "--click", "0,0", "--steps").stdout
    tree = [line for line in shown.splitlines() if "dfs(" in line or "wrote" in line]
    assert [len(line) - len(line.lstrip()) for line in tree] == [4, 6, 6, 8]
    assert tree[2].strip() == "dfs(i = 0, j = 1)"
    assert tree[3].endswith("wrote 'B' at [0, 1]")


def test_a_file_that_does_not_load_has_no_steps(judge, write):
    found = judge.json("try", write("it.py", "def update_board(b, c)\n  return b"), status=1)
    assert (found["verdict"], found["steps"], found["is_complete"]) == ("CE", [], False)


def test_debug_takes_right_code_and_a_board(judge):
    done = judge("debug", "right.py", "--case", "single mine", stdin="p board\nq\n", status=0)
    assert "[['M']]" in done.stdout


def test_cases_reads_a_paste(judge):
    [result] = judge.json("grade", "right.py", "--cases", FIXTURES / "pastes/console.txt")[
        "solutions"
    ]
    assert (result["verdict"], result["total"]) == ("AC", 1)


def test_other_languages_are_profiled_by_counts(judge):
    need_toolchain("javascript")
    path = FIXTURES / "styles/closure.js"
    found = judge.json("profile", path, "--size", 20, status=0)
    assert found["is_counted"]
    assert sum(line["share"] for line in found["lines"]) == pytest.approx(1)
    assert "counts of lines run, not times" in judge("profile", path, "--size", 5).stdout


@pytest.mark.slow
@pytest.mark.parametrize(("side", "has_steps"), [(50, True), (51, False)])
def test_steps_are_promised_only_for_a_board_that_can_be_recorded(judge, write, side, has_steps):
    path = write("it.py", doing(f"if len(board) >= 50 and len(board[0]) >= {side}: return board"))
    graded = judge("grade", path, "--size", 51, status=1).stdout
    assert ("To step through this board" in graded) is has_steps
    assert ("To see the whole board" in graded) is not has_steps
    assert "--html steps.html" in graded
    tried = judge("try", path, "--size", 51, "--html", "steps.html", status=1).stdout
    assert ("step through this call" in tried) is has_steps
    assert ("see the boards and the code" in tried) is not has_steps
