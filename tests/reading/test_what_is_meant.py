"""The submit region, newer syntax, and other problems in the same file."""

import sys

import pytest
from helpers import FIXTURES, RIGHT, as_class, compiled_ones_slow, need_toolchain
from programs import CPP, JAVA, JS, TS

from minejudge.kata.errors import NoVerdictError
from minejudge.languages.java.toolchain import jdk

SOLUTIONS = {"a.py": as_class(RIGHT), "a.js": JS, "a.ts": TS, "a.java": JAVA, "a.cpp": CPP}
MARKERS = [
    (" @lc code=start", " @lc code=end"),
    ("leetcode submit region begin(Prohibit modification)", "leetcode submit region end"),
]


def spoilt(code):
    return code.replace("'B'", "'0'").replace('"B"', '"0"')


@pytest.mark.parametrize(("start", "end"), MARKERS, ids=["vscode", "jetbrains"])
@pytest.mark.parametrize("name", compiled_ones_slow(list(SOLUTIONS)))
def test_the_submit_region_is_the_solution(run, name, start, end):
    right, comment = SOLUTIONS[name], "#" if name == "a.py" else "//"
    for inside, outside, verdict in (right, spoilt(right), "AC"), (spoilt(right), right, "WA"):
        result = run(name, f"{outside}{comment}{start}\n{inside}{comment}{end}\n{outside}")
        assert (result.verdict, "submit markers" in result.notes[0]) == (verdict, True)


def test_a_version_outside_the_region_can_be_picked_and_a_mere_mention_marks_nothing(grade):
    assert grade(f"{RIGHT}# @lc code=start\n{spoilt(RIGHT)}# @lc code=end\n", pick="1").is_accepted
    quoted = f"A = '# @lc code=start'\n{spoilt(RIGHT)}B = '# @lc code=end'\n{RIGHT}"
    assert grade(quoted).is_accepted
    assert grade(f"import os\n# @lc code=start\n{RIGHT}# @lc code=end\n").notes == ()


@pytest.mark.parametrize(
    ("old", "new", "version"),
    [
        ("def update_board(board,", "type Board = list\ndef update_board(board: Board,", (3, 12)),
        ("def update_board(", "def update_board[T](", (3, 12)),
        ('str(mines) if mines else "B"', 'f"{mines or "B"}"', (3, 12)),
        ("str(mines) if", 'f"{\nmines}" if', (3, 12)),
        ("def update_board(", "def update_board[T = int](", (3, 13)),
        ("    r, c = click", '    r, c = click; t"{r}"', (3, 14)),
    ],
)
def test_newer_python_is_accepted_or_has_no_verdict(grade, old, new, version):
    if sys.version_info >= version:
        assert grade(RIGHT.replace(old, new)).is_accepted
    else:
        with pytest.raises(NoVerdictError, match="Python {}.{} or newer".format(*version)):
            grade(RIGHT.replace(old, new))


@pytest.mark.parametrize(
    "line", ["a: list[int] = [1 2]", 'f"{click[0]" + 1', "type = = 1", "f'{click[\"a\"]}' 1"]
)
def test_an_ordinary_syntax_error_is_not_excused(grade, line):
    assert grade(RIGHT.replace("r, c = click", f"r, c = click; {line}")).verdict == "CE"


@pytest.mark.slow
@pytest.mark.parametrize(
    "statement",
    [
        "List.of(0).forEach(_ -> {});",
        "for (var _ : k) {}",
        "try {} catch (Exception _) {}",
        "int _ = 1;",
        "Map.of().forEach((_, v) -> {});",
    ],
)
def test_an_unnamed_variable_needs_java_22(run, statement):
    need_toolchain("java")
    code = JAVA.replace("return b;", f"{statement} return b;")
    if jdk().release >= 22:
        assert run("a.java", code).is_accepted
    else:
        with pytest.raises(NoVerdictError, match="OpenJDK 22"):
            run("a.java", code)


@pytest.mark.slow
def test_reading_an_underscore_is_an_error_in_any_java(run):
    assert run("a.java", JAVA.replace("return b;", "return _;")).verdict == "CE"


def test_a_student_with_newer_syntax_does_not_get_a_zero(judge, write):
    write("class/ann.py", (FIXTURES / "verdicts/needs_python312.py").read_text())
    [ann] = judge.json("mark", "class")["students"]
    assert ann["score"] == (100 if sys.version_info >= (3, 12) else None)


@pytest.mark.parametrize("other", ["Islands", "Solution"])
@pytest.mark.parametrize("name", compiled_ones_slow(["a.js", "a.java", "a.cpp"]))
def test_an_unclosed_class_of_another_problem_is_left_out(run, name, other):
    method = "count() {" if name == "a.js" else "int count() {"
    code = SOLUTIONS[name]
    if (name, other) == ("a.js", "Solution"):
        code = (
            f"{code}class Solution {{\n    updateBoard(b, k) {{ return updateBoard(b, k); }}\n}}\n"
        )
    result = run(name, f"class {other} {{\n    {method}\n        // to do\n\n{code}")
    assert result.is_accepted


@pytest.mark.parametrize("name", compiled_ones_slow(["a.js", "a.java"]))
def test_an_unclosed_class_that_the_solution_uses_is_an_error(run, name):
    code = SOLUTIONS[name].replace("return b;", "new Helper(); return b;")
    assert run(name, f"class Helper {{\n    // to do\n\n{code}").verdict == "CE"
