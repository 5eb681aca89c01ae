import pytest
from helpers import compiled_ones_slow
from programs import CPP, CPP_FUNCTIONS, JAVA, JS, PROSE, TS, wrong

from minejudge.languages.registry import LANGUAGES
from minejudge.syntax.blocks import SPARE_GROWTH


def numbered(source):
    return "".join(f"{n}{line}" for n, line in enumerate(source.splitlines(True), 1))


ACCEPTED = {
    "own main, no return.cpp": "#include <bits/stdc++.h>\nusing namespace std;\n" + CPP + "int main() { cout << 1; }",
    "prose and a missing include.cpp": f'{PROSE}#include "gone.h"\n{CPP}Thanks for reading!',
    "two classes.cpp": wrong(CPP) + CPP,
    "broken scratch.cpp": CPP + "int main() { ListNode n; print(n); }\n",
    "another name, in a namespace.cpp": f"namespace p529 {{\n{CPP.replace('Solution', 'Game')}}}",
    "a rare header.cpp": CPP.replace("return b;", "valarray<int> v(1); return b;"),
    "bare functions.txt": f"Leetcode 529\n\n{CPP_FUNCTIONS}",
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
    "a heading between versions.java": f"{wrong(JAVA)}\nBetter:\n{JAVA}",
    "an old helper never closes.js": JS.removesuffix("}\n") + JS,
    "a stub after it.js": JS + "var updateBoard = function(b, k) {};",
    "a set-up call with no semicolon.js": PROSE + "let B\nfunction setUp() { B = 'B' }\nsetUp()\n" + JS.replace("'B'", "B"),
    "numbers on lines of their own.js": "".join(f"{n}\n{line}" for n, line in enumerate(JS.splitlines(True), 1)),
    "exported under its name.mjs": JS.replace("var updateBoard", "var solve") + "export { solve as updateBoard };",
    "a package, two public classes.java": f"package a;\npublic {JAVA}public class Main {{}}",
    "typescript in notes.txt": PROSE + TS,
}  # fmt: skip


@pytest.mark.parametrize("name", compiled_ones_slow(ACCEPTED))
def test_a_right_solution_is_accepted_unchanged(run, name):
    result = run(name, ACCEPTED[name])
    assert (result.verdict, result.message) == ("AC", "")


REFUSED = {
    "typo after prose.cpp": (PROSE + CPP.replace("mines++", "mine++"), 16, "'mine' was not declared"),
    "private.cpp": (CPP.replace("public:\n", ""), 2, "must be public"),
    "unclosed.cpp": (CPP.replace("    }\n};", "};"), 14, "}"),
    "the newest is broken.java": (JAVA + JAVA.replace("return b;", "return c;"), 18, "variable c"),
    "a helper is broken.js": (JS.replace("let m", "let 1m"), 6, "SyntaxError"),
    "a library of its own is needed.js": ("const own = require('own');\n" + JS.replace("return b;", "return own(b);"), 1, "library own"),
    "syntax.ts": (TS.replace("return b;", "return b b;"), 3, "Expected"),
}  # fmt: skip


CLANGS_WORDS = {"typo after prose.cpp": "undeclared identifier 'mine'"}


@pytest.mark.parametrize("name", compiled_ones_slow(REFUSED))
def test_a_fault_in_the_solution_is_never_skipped(run, name):
    source, line, words = REFUSED[name]
    result = run(name, source)
    assert (result.verdict, result.line) == ("CE", line)
    assert (
        CLANGS_WORDS.get(name, words) if "clang" in result.toolchain else words
    ) in result.message
    assert "wrapper" not in result.message


def test_an_earlier_version_can_be_picked_by_its_line(run):
    both = JS + wrong(JS)
    assert run("a.js", both).notes[0].endswith("a.js::1")
    assert [run("a.js", both, pick=line).verdict for line in (None, "1")] == ["WA", "AC"]


def test_a_wrong_answer_for_want_of_a_skipped_line_is_that_lines_error(run):
    set_up = "var B = ['?'];\nB.unshift(blank());\n"
    result = run("a.js", set_up + JS.replace("'B'", "B[0]"))
    assert (result.verdict, result.line) == ("CE", 2)
    assert run("a.js", set_up + wrong(JS)).verdict == "WA"  # It does not read B.
    assert run("a.js", set_up + JS.replace("'B'", "B && 'B'")).verdict == "AC"


def test_the_parsing_of_a_rescue_is_in_proportion_to_the_file(monkeypatch):
    language, parsed = LANGUAGES["javascript"], []
    parse = language.parse
    monkeypatch.setattr(language, "parse", lambda text: parsed.append(len(text)) or parse(text))
    text = "It's a flood (with a { and a `, that\nnever close;\n" * 1500 + JS
    assert language.blocks(text)[-2].entries
    assert sum(parsed) < SPARE_GROWTH + 15 * len(text)
