"""A broken edit is never accepted because an older version works."""

import re

import pytest
from helpers import FIXTURES, RIGHT, as_class, compiled_ones_slow, doing
from programs import CPP, CPP_FUNCTIONS, JAVA, JS, wrong

VERDICTS = FIXTURES / "verdicts"
NEAR = "def near(): pass\n"

# Each with the lines of its newest version.
BROKEN = {
    "unclosed.js": ((VERDICTS / "newest_unclosed.js").read_text(), range(31, 38)),
    "a helper raises.py": ((VERDICTS / "newest_helper_fails.py").read_text(), [4]),
    "a helper does not parse.py": (doing("near()", NEAR + "def near(:\n    pass"), [2]),
    "a table raises.py": (doing("len(STEPS)", "STEPS = [(0, 1)]\nSTEPS = [(0, 1)(1, 0)]"), [2]),
    "it raises at its def.py": (RIGHT + "def update_board(board, click=NOWHERE): return 1", [16]),
    "a less usual name raises.py": (RIGHT + as_class(head="class Second(1):"), [16]),
    "a changed copy is unclosed.js": (JS + wrong(JS).removesuffix("}\n"), range(17, 25)),
    "a new one is only begun.js": (JS + "var updateBoard = function(b, k) {\n    if (b[k", [13, 14]),
    "a less usual name.java": (JAVA + JAVA.replace("Solution", "Two").replace("return b;", "return c;"), [18]),
    "unclosed.cpp": (CPP + wrong(CPP).replace("    }\n};", ""), range(16, 30)),
}  # fmt: skip


@pytest.mark.parametrize("name", compiled_ones_slow(BROKEN))
def test_a_broken_newest_version_is_refused_with_a_way_to_pick_the_older(run, name):
    source, lines = BROKEN[name]
    result = run(name, source)
    assert (result.verdict, result.line in lines) == ("CE", True)
    [pick] = re.findall(rf"To pick it: {name}::(\d+)", result.message)
    assert run(name, source, pick=pick).verdict == "AC"


def without_closing_braces(source):
    return "".join(line + "\n" for line in source.splitlines() if line.strip() not in ("}", "};"))


LEFT_ALONE = {
    "a copy has lost its braces.js": JS + without_closing_braces(JS),
    "a copy is cut short.js": JS + JS[:-60],
    "a copy has lost its braces.cpp": CPP_FUNCTIONS + without_closing_braces(CPP_FUNCTIONS),
    "the broken one is older.js": wrong(JS).removesuffix("}\n") + JS,
    "the broken helper is older.py": doing("near()", "def near(x=NOWHERE): pass\n" + NEAR),
    "a helper is not needed.py": doing("pass", NEAR + "def near(x=NOWHERE): pass"),
    "scratch code reads input.py": doing("assert SIZE", "SIZE = 50\nSIZE = int(input())"),
    "scratch has a parameter's name.py": RIGHT + "board = [['E']]\nboard = parse(board)",
    "scratch has a parameter's name.js": JS + "var b = [['E']];\nupdateBoard(b, [0, 0]);\nvar b = parse(b);",
}  # fmt: skip


@pytest.mark.parametrize("name", compiled_ones_slow(LEFT_ALONE))
def test_damage_that_is_no_edit_of_the_solution_is_passed_over(run, name):
    assert run(name, LEFT_ALONE[name]).verdict == "AC"
