import pytest
from helpers import FIXTURES, as_class, grid, position

from minejudge.files import paste
from minejudge.kata.errors import InputError

FAULTS = FIXTURES / "faults"
CLASS = as_class()


PASTED = '[["E","E"],["E","M"]]'


@pytest.mark.parametrize(
    "text",
    [
        (FAULTS / "case_beside_code.txt").read_text(),
        (FAULTS / "case_beside_comment.txt").read_text(),
        f"{CLASS}\nboard = {PASTED}\nprint(Solution().updateBoard(board, [0, 0]))",
        f"D = [(0, 1), (1, 0)]\nif cell in ('M', 'X'): go((1, 1))\nb = {PASTED}\nc = [0, 0]\nq = [(0, 0)]",
        f"seen = [[False] * n for _ in range(m)]\nTESTS = [({PASTED}, [0, 0])]\nx = f(",
        f"# BFS\n# DFS\nint[][] d = {{{{0, 1}}}};\nreturn board\n\n// {PASTED}\n// [0,0]\nfor d in [-1, 0, 1]:",
    ],
)
def test_code_beside_a_pasted_case_is_passed_over(text):
    assert [case.position for case in paste.parse(text).cases] == [position("EE/EM", 0, 0)]


def test_a_board_with_no_click_beside_a_whole_case_is_reported():
    found = paste.parse(f"{PASTED}\n[0,0]\nand then\nother = {PASTED}")
    assert (len(found.cases), found.left_out) == (1, ["line 4: the board has no click"])


CORNER = position("EEE/EEE/EEM", 0, 0)
CASE = '{"name": "扫雷", "board": ["EEE", "EEE", "EEM"], "click": [0, 0]}'
BOARD = '[["E","E","E"],["E","E","E"],["E","E","M"]]'
ANSWER = '[["B","B","B"],["B","1","1"],["B","1","M"]]'
PASTES = sorted((FIXTURES / "pastes").iterdir())


@pytest.mark.parametrize("path", PASTES, ids=lambda path: path.stem)
@pytest.mark.parametrize(
    "mangle",
    [
        lambda text: text,
        lambda text: text.replace('"', "\u201d").replace("'", "\u2019").replace(" ", "\u00a0"),
        lambda text: "".join(f"  // {line}\n" for line in text.splitlines()),
        lambda text: f"Here is one that I fail:\n\n```text\n{text}```\nAny idea why?\n",
    ],
)
def test_a_paste_gives_its_case_once_or_twice(path, mangle):
    pasted = mangle(path.read_text("utf-8"))
    assert [case.position for case in paste.parse(pasted).cases] == [CORNER]
    assert [case.position for case in paste.parse(pasted * 2).cases] == [CORNER] * 2


@pytest.mark.parametrize(
    "pasted",
    [
        f"Input: board = {BOARD}, click = [0,0]\nOutput: {ANSWER}\nConstraints:\n"
        "m == board.length\nboard[i][j] is either 'M' or 'E'.\nThe range is [1,50].\n1 <= m, n <= 50",
        f"输入\nboard =\n{BOARD}\nclick =\n[0,0]\n标准输出\n[['E']]\n[1, 1]\n输出\nnull\n预期结果\n{ANSWER}",
        f"Wrong Answer\n12 / 54 testcases passed\nInput\n{BOARD}\n[0,0]\nOutput\n[[1]]\nExpected\n{ANSWER}",
        f"click = [0, 0]\nboard = {BOARD}",
        f"assert Solution().updateBoard({BOARD}, [0, 0]) == {ANSWER}",
        f"<strong>Input:</strong> board = {BOARD.replace(chr(34), '&quot;')}, click = [0,0]",
        "board = [\n  list('EEE'),\n  list('EEE'),\n  list('EEM'),\n]\nclick = [0, 0]",
        "board = (('E', 'E', 'E'),  # top\n ('E', 'E', 'E'), ('E', 'E', 'M'))\nclick = 0, 0",
        "[[E,E,E],[E,E,E],[E,E,M]]\n[0,0]",
        "EEE\nEEE\nEEM\nclick: 0 0\nexpected:\nBBB\nB11\nB1M",
        "E,E,E\nE,E,E\nE,E,M\n\n0,0",
        "EEE/EEE/EEM [0, 0]",
        f"529\nMinesweeper\n\nWA\n{BOARD}\n[0,0]",
        CASE,
    ],
)
def test_more_ways_to_paste_the_same_case(pasted):
    assert [case.position for case in paste.parse(pasted).cases] == [CORNER]


def test_a_row_of_two_digits_is_not_taken_for_the_click():
    assert paste.parse("M E\n1 1\nB B\n0 1\n").cases[0].position == position("ME/11/BB", 0, 1)
    assert paste.parse("E E\nE M\n1 1\n").cases[0].position == position("EE/EM", 1, 1)
    assert paste.parse("E E\nE M\n1 1\nE E\n0 0\n").cases[0].position.board[:2] == ("EE", "EM")


def test_a_pasted_board_that_play_cannot_reach_joins_the_extended_suite():
    assert [case.extended for case in paste.parse("EX\n0 0\n\nEM\n0 0").cases] == [True, False]


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        (BOARD, "case 1 (line 1): the board has no click"),
        (f"{BOARD}\n[0,0]\n{BOARD}\n[0,-1]", "case 2 (line 3): click [0, -1] is off"),
        (f"{BOARD}\n[0,0,0]", "two whole numbers"),
        (f"\n{BOARD[:20]}", "line 2: the board is cut off"),
        (f"{BOARD}\n[0,0]\nOutput: {BOARD}", "expected: cell [0, 0] is 'E'"),
        ("E E Q\nE E E\n0 0", "unknown symbol 'Q'"),
        ("QQQ\nEEE\n0 0", "unknown symbol 'Q'"),
        ("EEE\nEE\n0 0", "ragged"),
        ("nothing to see", "no cases"),
        pytest.param("[" * 100_000, "nested deeper", id="deep"),
    ],
)
def test_a_bad_paste_is_refused_with_place_and_cause(pasted, message):
    with pytest.raises(InputError) as refusal:
        paste.parse(pasted)
    assert message in str(refusal.value)


def test_a_game_board_is_one_grid_of_hidden_cells():
    assert paste.parse_layout("E E M\nEEE\n") == grid("EEM/EEE")
    with pytest.raises(InputError, match=r"'B' at \[0, 1\]"):
        paste.parse_layout("EB\nEE")
