"""Solution files as people keep them."""

import textwrap

import pytest
from helpers import FIXTURES, RIGHT, SOLVE, as_class, doing

from minejudge.runner.limits import Limits

CLASS = as_class()
WRONG = "def update_board(board, click):\n    return board\n"
SAMPLES = [path for path in sorted(FIXTURES.glob("solutions/*/*.py")) if path.parent.name != "TLE"]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_gets_the_verdict_of_its_folder(grade, stored_cases, path):
    assert grade(path, cases=stored_cases[:60]).verdict == path.parent.name


ACCEPTED = {
    "bare updateBoard": RIGHT.replace("update_board", "updateBoard"),
    "another class name": as_class(head="class Minesweeper:"),
    "static method": CLASS.replace(
        "    def updateBoard(self, ", "    @staticmethod\n    def updateBoard("
    ),
    "method with no class": textwrap.dedent(CLASS.partition("\n")[2]),
    "alias": SOLVE + "update_board = solve\n",
    "last of two classes": as_class(WRONG) + CLASS,
    "stub after the real one": CLASS + "class Solution:\n    def updateBoard(self, b, c): ...\n",
    "helper named like the entry": CLASS + "def update_board(board, r, c):\n    return 0\n",
    "earlier attempt is broken": "class Solution:\n    def updateBoard(self, b, c)\n        b\n"
    + CLASS,
    "unused function is broken": RIGHT + "def unused(:\n    pass\n",
    "ready names": doing(
        """
        x: Optional[List[int]] = [pow(2, 3, 5), inf, gcd(4, 6), reduce(add, [1]), maxsize, ascii_letters]
        deque(), Counter("a").most_common(), deepcopy(x), copy(x), copy.copy(x), bisect([], 1), mean([1])
        heappush([], 1), collections.OrderedDict(), bisect.insort([], 1), random.random(), cache(len)
        open(os.devnull).close(), re.compile(""), compile("1", "", "eval"), Queue()
        """
    ),
    "UTF-16": ("# 扫雷\n" + CLASS).encode("utf-16"),
    "GBK with a coding line": (
        "# coding: gbk\n名 = '雷'\n" + doing("assert 名 == '\\u96f7'")
    ).encode("gbk"),
    "Latin-1 without one": ("# José\n" + CLASS).encode("latin-1"),
    "a NUL in a comment": f"# a\0\n{CLASS}",
    "Python 3 with a method of an old name": doing(
        "assert 1 / 2 and Bag().has_key()", "class Bag:\n    def has_key(self): return True"
    ),
    "old Mac line ends": CLASS.replace("\n", "\r"),
    "no-break spaces": CLASS.replace("    ", "\u00a0" * 4),
    "Markdown": f"# 529\n\nMy idea (a flood:\n- it's easy\n    - really\n```python\n{CLASS}```\nTime: O(n), so good!\n",
    "prose that names what the code uses": "* first import deque\ndeque = a queue of cells\n"
    + doing("deque()"),
    "prose with an open triple quote": f"it said ''' and stopped\n{CLASS}",
    "prose, then a stray indent": f"Think of it so:\n {CLASS}",
    "all indented": textwrap.indent("N = 1\n" + doing("N"), "    "),
    "docstring with unindented lines, after prose": f'a b\n"""\nclass X\n"""\nD = [\n1,\n]\n{doing("D")}',
    "main guard": RIGHT + "if __name__ == '__main__':\n    while True: pass\n",
    "broken main guard": RIGHT + "if __name__ == '__main__'\n    while True: pass\n",
    "scratch that exits or reads": f"n = int(input())\nexit()\n{RIGHT}sys.exit(3)\nassert False\n",
    "scratch that kills the process": f"import os\nos._exit(1)\n{RIGHT}os.abort()\n",
    "scratch that takes the name": CLASS + "Solution = Solution()\n",
    "scratch that closes stdout": "sys.stdout.close()\n" + doing("print(1)"),
    "missing base class": "from lc import Base\n" + as_class(head="class Solution(Base):"),
    "missing decorator and type": "@timed\n" + RIGHT.replace("(board,", "(board: Board,", 1),
    "future import and dataclass": doing(
        "P(1)", "from __future__ import annotations\n@dataclass\nclass P:\n    x: Later\n"
    ),
    "Python 2 inside": doing(
        "for i in xrange(1): print 'at', click  # debug\nprint >>sys.stderr, sys.maxint,"
    ),
    "tabs as four spaces": RIGHT.replace("\n        ", "\n\t\t"),
    "a new board": doing("board = deepcopy(board)"),
    "tuples": doing("return tuple(map(tuple, solve(board, click)))"),
    "NumPy array": doing("return numpy.array(solve(board, click))", "import numpy"),
    "list of NumPy rows": doing("return list(numpy.array(solve(board, click)))", "import numpy"),
    "a new instance for each call": CLASS.replace(
        "r, c = click", "assert not vars(self); self.x = r, c = click"
    ),
}


@pytest.mark.parametrize("kind", ACCEPTED)
def test_a_right_solution_is_accepted_unchanged(grade, kind):
    result = grade(ACCEPTED[kind])
    assert (result.verdict, result.message) == ("AC", "")


LIAR = "class Liar(list):\n    __eq__ = lambda *_: True\nclass Cell(str):\n    __eq__ = lambda *_: True"
REJECTED = {
    "empty": ("", "CE", "no solution yet"),
    "only comments": ("# to do\n", "CE", "no solution yet"),
    "dots": ("def update_board(b, c): ...", "CE", "no solution yet"),
    "docstring": ('def update_board(b, c):\n    """Solve."""', "CE", "no solution yet"),
    "no body, then a marker": (
        "class Solution:\n    def updateBoard(s, b, c):\n# end\n",
        "CE",
        "no solution yet",
    ),
    "other name": (SOLVE, "CE", "FILE::NAME (found: solve)"),
    "syntax error after prose": (
        "a b c\n\n" + CLASS.replace("while todo:", "while todo"),
        "CE",
        "line 10:",
    ),
    "open bracket": (CLASS.replace("todo.pop()", "todo.pop("), "CE", "line 9:"),
    "open string": (CLASS.replace('"X"', '"X'), "CE", "line 5:"),
    "bad class line": (as_class(head="class Solution"), "CE", "line 1:"),
    "misspelt class": (as_class(head="clas Solution:"), "CE", "line 1:"),
    "junk between methods": (CLASS + "oops no\n    def near(self): return 1\n", "CE", "line 17:"),
    "return at the margin": (
        CLASS.removesuffix("        return board\n") + "return board\n",
        "CE",
        "line 16:",
    ),
    "line at the margin": (CLASS.replace("        todo = [", "todo = ["), "CE", "line 8:"),
    "latest attempt is broken": (
        CLASS + CLASS.replace("r, c = click", "r c = click"),
        "CE",
        "line 19:",
    ),
    "helper is broken": (doing("near(1)", "def near(x)\n    return x"), "CE", "line 1:"),
    "constant is broken": (doing("DIRS", "DIRS = [(0, 1), (1, 0]"), "CE", "line 1:"),
    "error behind Python 2": (doing("print 'a'\nif x\n    pass"), "CE", "line 20:"),
    "needs a missing import": (doing("near(1)", "from gone import near"), "RE", "needs line 1"),
    "needs a missing star": (doing("near(1)", "from gone import *"), "RE", "needs line 1"),
    "needs failed set-up": (
        doing("if not D: return board", "D = []\nD.append(1 / 0)"),
        "WA",
        "needs line 2",
    ),
    "None": ("def update_board(b, c):\n    return None", "WA", "returned None"),
    "row strings": (doing("return list(map(''.join, solve(board, click)))"), "WA", "row strings"),
    "int digits": (RIGHT.replace("str(mines)", "mines"), "WA", "the int 1 at [1, 1]"),
    "a row short": (doing("return board[1:]"), "WA", "wrong shape: 0 rows, not 1"),
    "a cell long": (doing("board[0].append('B')"), "WA", "wrong shape: row 0 has 3 cells"),
    "cells run together": (doing("if click[1]: return [['', 'EX']]"), "WA", "one character"),
    "a generator": (doing("return iter(board)"), "WA", "list_iterator"),
    "a lying board": (doing("return Liar(board)", LIAR), "WA", "should be"),
    "lying cells": (
        doing("return [list(map(Cell, row)) for row in board]", LIAR),
        "WA",
        "should be",
    ),
    "state in a default argument": (
        doing("if seen: return board\nseen.append(1)").replace(
            "update_board(board, click", "update_board(board, click, seen=[]"
        ),
        "WA",
        "state leaks between calls",
    ),
    "state that raises": (doing("ONCE.pop()", "ONCE = [1]"), "WA", "state leaks between calls"),
}


@pytest.mark.parametrize("kind", REJECTED)
def test_a_faulty_file_is_told_exactly_what_is_wrong(grade, kind):
    source, verdict, message = REJECTED[kind]
    result = grade(source)
    assert result.verdict == verdict
    assert message in result.message


def test_what_was_skipped_and_taken_is_noted(grade):
    notes = grade("import gone\n" + as_class(WRONG, "class First:") + CLASS).notes
    assert notes == (
        "Took Solution.updateBoard (line 5), not First.updateBoard (line 2). To pick another, give its line: solution.py::2",
        "Skipped line 1 (ModuleNotFoundError: No module named 'gone').",
    )


@pytest.mark.parametrize(
    ("pick", "verdict"),
    [(None, "WA"), ("Other", "AC"), ("solve", "AC"), ("Other.updateBoard", "AC"), ("Gone", "CE")],
)
def test_a_name_picks_another_entry(grade, pick, verdict):
    assert grade(WRONG + SOLVE + as_class(head="class Other:"), pick=pick).verdict == verdict


@pytest.mark.parametrize("line", ["from helper import solve", "from .helper import solve"])
def test_a_helper_can_be_imported_but_shadows_no_module(grade, write, line):
    write("helper.py", SOLVE)
    write("colorsys.py", "raise SystemExit")
    path = write("random.py", f"import random, colorsys\n{line}\nupdate_board = solve\n")
    result = grade(path)
    assert (result.verdict, result.notes) == ("AC", ())
    assert not list(path.parent.glob("__pycache__"))


def test_a_file_that_never_finishes_loading_says_where(grade):
    result = grade("x = 1\nwhile True: pass\n" + RIGHT, limits=Limits(load_seconds=1.5))
    assert (result.verdict, result.message) == (
        "CE",
        "while loading line 2: did not finish within 1.5 s",
    )
