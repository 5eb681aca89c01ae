"""An error in a helper file is told with that file's name and line, in every language."""

import pytest
from helpers import need_toolchain

SOLUTIONS = {
    "python": ("m.py", "from helper import go\ndef update_board(b, c):\n    go(b)\n    return b\n"),
    "javascript": ("m.js", 'const go = require("./helper.js");\nfunction updateBoard(b, c) {\n  go(b);\n  return b;\n}\n'),
    "java": ("m.java", "class Solution {\n  public char[][] updateBoard(char[][] b, int[] c) {\n    Helper.go(b);\n    return b;\n  }\n}\n"),
    "cpp": ("m.cpp", '#include "helper.h"\nvector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& c) {\n  go(b);\n  return b;\n}\n'),
}  # fmt: skip
HELPERS = {
    "python": ("helper.py", "def go(b):\n    %s\n", "1 / 0"),
    "javascript": ("helper.js", "module.exports = (b) => {\n  %s;\n};\n", "b[99][0] = 1"),
    "java": ("Helper.java", "class Helper { static void go(char[][] b) {\n  %s;\n}}\n", "b[99][0] = 1"),
    "cpp": ("helper.h", "void go(vector<vector<char>>& b) {\n  %s;\n}\n", "int n = 0; b[0][0] = b.size() / n"),
}  # fmt: skip


@pytest.mark.parametrize("is_a_crash", [True, False])
@pytest.mark.parametrize(
    "language",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name in ("java", "cpp")))
        for name in SOLUTIONS
    ],
)
def test_the_helper_and_its_line_are_named(grade, write, language, is_a_crash):
    need_toolchain(language)
    name, frame, crash = HELPERS[language]
    write(name, "\n" * 5 + frame % (crash if is_a_crash else "b[0]] = 1"))
    result = grade(write(*SOLUTIONS[language]))
    assert f"in {name}, line 7: " in " ".join([result.message, *result.notes])
    assert result.line in (None, 1, 3)  # The import or the call, which lead there.
