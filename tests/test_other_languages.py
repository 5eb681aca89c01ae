"""C++, Java, JavaScript and TypeScript files as people keep them."""

import os
import subprocess

import pytest
from helpers import ROOT, SMALL_CASES, missing, need_toolchain, position

from minejudge.kata.cases import solved
from minejudge.languages.cpp import toolchain as cpp_toolchain
from minejudge.languages.registry import by_suffix
from minejudge.runner.limits import Limits

CPP = """\
class Solution {
public:
    vector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& k) {
        if (b[k[0]][k[1]] == 'M') b[k[0]][k[1]] = 'X'; else go(b, k[0], k[1]);
        return b;
    }
    void go(vector<vector<char>>& b, int r, int c) {
        int m = b.size(), n = b[0].size(), mines = 0;
        if (r < 0 || c < 0 || r >= m || c >= n || b[r][c] != 'E') return;
        for (int i = r - 1; i <= r + 1; i++) for (int j = c - 1; j <= c + 1; j++)
            if (i >= 0 && j >= 0 && i < m && j < n && b[i][j] == 'M') mines++;
        b[r][c] = mines ? '0' + mines : 'B';
        if (!mines) for (int i = -1; i < 2; i++) for (int j = -1; j < 2; j++) go(b, r + i, c + j);
    }
};
"""
JAVA = """\
class Solution {
    public char[][] updateBoard(char[][] b, int[] k) {
        if (b[k[0]][k[1]] == 'M') b[k[0]][k[1]] = 'X'; else go(b, k[0], k[1]);
        return b;
    }
    void go(char[][] b, int r, int c) {
        int m = b.length, n = b[0].length, mines = 0;
        if (r < 0 || c < 0 || r >= m || c >= n || b[r][c] != 'E') return;
        for (int i = r - 1; i <= r + 1; i++) for (int j = c - 1; j <= c + 1; j++)
            if (i >= 0 && j >= 0 && i < m && j < n && b[i][j] == 'M') mines++;
        b[r][c] = mines > 0 ? (char) ('0' + mines) : 'B';
        if (mines == 0) for (int i = -1; i < 2; i++) for (int j = -1; j < 2; j++) go(b, r + i, c + j);
    }
}
"""
JS = """\
var updateBoard = function(b, k) {
    if (b[k[0]][k[1]] == 'M') b[k[0]][k[1]] = 'X'; else go(b, k[0], k[1]);
    return b;
};
function go(b, r, c) {
    let m = b.length, n = b[0].length, mines = 0;
    if (r < 0 || c < 0 || r >= m || c >= n || b[r][c] != 'E') return;
    for (let i = r - 1; i <= r + 1; i++) for (let j = c - 1; j <= c + 1; j++)
        if (i >= 0 && j >= 0 && i < m && j < n && b[i][j] == 'M') mines++;
    b[r][c] = mines ? `${mines}` : 'B';
    if (!mines) for (let i = -1; i < 2; i++) for (let j = -1; j < 2; j++) go(b, r + i, c + j);
}
"""
TS = JS.replace(
    "var updateBoard = function(b, k)",
    "function updateBoard(b: string[][], k: number[]): string[][]",
)
CPP_FUNCTIONS = "void go(vector<vector<char>>&, int, int);\n" + CPP.split("public:\n")[
    1
].removesuffix("};\n")
PROSE = "529. Minesweeper :)\n\nIt's a flood (a DFS,\nreally). Time = O(n)\n\n"


def wrong(source):
    return source.replace("'B'", "'0'")


def numbered(source):
    return "".join(f"{n}{line}" for n, line in enumerate(source.splitlines(True), 1))


ACCEPTED = {
    "own main, no return.cpp": "#include <bits/stdc++.h>\nusing namespace std;\n" + CPP + "int main() { cout << 1; }",
    "prose and a missing include.cpp": f'{PROSE}#include "gone.h"\n{CPP}Thanks for reading!',
    "two classes.cpp": wrong(CPP) + CPP,
    "broken scratch.cpp": CPP + "int main() { ListNode n; print(n); }\n",
    "another name, in a namespace.cpp": f"namespace p529 {{\n{CPP.replace('Solution', 'Game')}}}",
    "a rare header.cpp": CPP.replace("return b;", "valarray<int> v(1); return b;"),
    "bare functions.txt": f"Leetcode 529\n\n{CPP_FUNCTIONS}\nvector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& k) {{\n if (x) {{",
    "a package and a public class.java": "package a.b;\nimport org.junit.Test;\npublic " + JAVA.replace("Solution", "Minesweeper"),
    "automatic imports.java": JAVA.replace("return b;", "Queue<Pair<Integer, Integer>> q = new LinkedList<>(); return b;"),
    "an inner class.java": f"public class P529 {{\n public static void main(String[] a) {{}}\n{JAVA}}}",
    "duplicates and prose.java": PROSE + wrong(JAVA) + "import java.util.*;\n" + JAVA,
    "methods alone.java": JAVA.partition("\n")[2].removesuffix("}\n"),
    "java in a fence.md": f"# Notes\n```\nInput: x\n```\n```java\n{JAVA}```",
    "const, twice, with scratch.js": wrong(JS).replace("var", "const") + JS.replace("var", "const") + "console.log(updateBoard(board, click))",
    "an arrow, exported.js": JS.replace("var updateBoard = function(b, k)", "module.exports.updateBoard = (b, k) =>"),
    "a class, after prose.js": f"{PROSE}class Solution {{\n" + JS.replace("var updateBoard = function", "updateBoard").replace("};", "}}"),
    "a module.js": f"import assert from 'assert';\nimport _ from 'lodash-gone';\nexport {JS}export default updateBoard;",
    "export default.ts": f"export default {TS}",
    "a namespace and an enum.ts": f"enum A {{ B }}\nnamespace P529 {{\n{TS}}}",
    "line numbers.ts": numbered(TS),
    "typescript in notes.txt": PROSE + TS,
}  # fmt: skip


@pytest.fixture
def run(grade, write):
    def run(name, source, **options):
        from minejudge.reading.source import Source

        need_toolchain(Source.at(write(name, source)).language.name)
        return grade(source, name=name, limits=Limits(seconds=20), **options)

    return run


@pytest.mark.parametrize("name", ACCEPTED)
def test_a_right_solution_is_accepted_unchanged(run, name):
    result = run(name, ACCEPTED[name])
    assert (result.verdict, result.message) == ("AC", "")


REFUSED = {
    "typo after prose.cpp": (PROSE + CPP.replace("mines++", "mine++"), 16, "'mine' was not declared"),
    "private.cpp": (CPP.replace("public:\n", ""), 2, "must be public"),
    "unclosed.cpp": (CPP.replace("    }\n};", "};"), 14, "}"),
    "the newest is broken.java": (JAVA + JAVA.replace("return b;", "return c;"), 18, "variable c"),
    "a helper is broken.js": (JS.replace("let m", "let 1m"), 6, "SyntaxError"),
    "lodash is needed.js": ("const _ = require('lodash');\n" + JS.replace("return b;", "return _.clone(b);"), 1, "library lodash"),
    "syntax.ts": (TS.replace("return b;", "return b b;"), 3, "Expected"),
}  # fmt: skip


@pytest.mark.parametrize("name", REFUSED)
def test_a_fault_in_the_solution_is_never_skipped(run, name):
    source, line, words = REFUSED[name]
    result = run(name, source)
    assert (result.verdict, result.line) == ("CE", line)
    assert words in result.message or "clang" in result.toolchain
    assert "wrapper" not in result.message


def test_a_library_that_leetcode_provides_is_named(run):
    assert "library lodash" in run("a.js", JS.replace("return b;", "return _.clone(b);")).message


def test_an_earlier_version_can_be_picked_by_its_line(run):
    both = JS + wrong(JS)
    assert run("a.js", both).notes[0].endswith("a.js::1")
    assert [run("a.js", both, pick=line).verdict for line in (None, "1")] == ["WA", "AC"]


@pytest.mark.parametrize("name", ["a.cpp", "a.java", "a.js"])
@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [("i < m &&", "i <= m &&", "index-past-end"), ("!= 'E'", "== 'M'", "endless-recursion")],
)
def test_the_diagnosis_is_the_same_as_in_python(run, name, old, new, mistake):
    source = {"a.cpp": CPP, "a.java": JAVA, "a.js": JS}[name]
    result = run(name, source.replace(old, new), fully=True)
    assert (result.verdict, result.mistake) == ("RE", mistake)
    assert len(result.counterexample.board) == 1


def test_the_sanitizers_catch_what_would_be_a_lucky_read(run):
    need_toolchain("cpp")
    if not cpp_toolchain.driver(is_for_timing=False).is_sanitized:
        missing("this compiler has no sanitizers")
    result = run(
        "a.cpp", CPP.replace("return b;", "volatile char x = b[0].data()[b[0].size()]; return b;")
    )
    assert (result.verdict, result.line) == ("RE", 5)
    assert "heap-buffer-overflow" in result.message


@pytest.mark.parametrize(
    ("name", "source"), [("a.cpp", CPP), ("a.java", JAVA), ("a.js", JS)], ids=["cpp", "java", "js"]
)
def test_the_stack_grows_with_the_board(run, name, source):
    large = solved("large", position("/".join(["E" * 400] * 400), 0, 0))
    assert run(name, source, cases=[*SMALL_CASES, large, *SMALL_CASES]).passed == 7


def test_the_cpp_reproduction_works(run, write, tmp_path):
    found = run("a.cpp", wrong(CPP), fully=True).counterexample
    text = f"#include <iostream>\n#include <string>\n#include <vector>\nusing namespace std;\n{wrong(CPP)}{found.reproduction}"
    command = [*cpp_toolchain.compiler().command, write("b.cpp", text), "-o", tmp_path / "b"]
    subprocess.run(command, check=True, timeout=100)
    assert subprocess.check_output([tmp_path / "b"], text=True, timeout=60) == "0\n"


def test_the_examples_share_one_leaderboard(judge):
    paths = sorted((ROOT / "examples").iterdir())
    for path in paths:
        need_toolchain(by_suffix(path).name)
    found = judge.json(
        "bench",
        ROOT / "examples",
        "stack_dfs",
        "--quick",
        "--size",
        30,
        "--family",
        "sparse",
        status=0,
    )
    assert {each["params"]["solution"] for each in found["benchmarks"]} == {
        "stack_dfs",
        *(path.name for path in paths),
    }


def test_a_missing_toolchain_is_never_a_verdict(judge, write, few, tmp_path):
    write("in/a.cpp", CPP), write("in/b.py", (ROOT / "solutions/stack_dfs.py").read_text())
    judge.env["CXX"] = os.fspath(tmp_path / "none")
    error = judge("grade", "in/a.cpp", *few, status=2).stderr
    assert error.count("\n") == 1
    assert "g++" in error or "WSL" in error
    found = judge.json("grade", "in", *few, status=0)
    assert ([each["name"] for each in found["solutions"]], len(found["skipped"])) == (["b"], 1)


def test_new_writes_a_stub_that_answers_to_its_stem(judge, tmp_path):
    need_toolchain("javascript")
    assert "watch mine.js" in judge("new", "mine", "--language", "javascript", status=0).stdout
    [result] = judge.json("grade", "mine", status=1)["solutions"]
    assert (result["name"], result["language"]) == ("mine.js", "javascript")
