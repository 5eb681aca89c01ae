"""What a file that does not compile is told, and when an old toolchain excuses it."""

import re

import pytest
from helpers import FIXTURES, RIGHT, compiled_ones_slow, need_toolchain
from programs import CPP, JAVA, JS

from minejudge.kata.errors import NoVerdictError
from minejudge.languages.cpp.toolchain import feature_macros
from minejudge.languages.java.toolchain import jdk
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits

VERDICTS = FIXTURES / "verdicts"


def with_code(source, code):
    return source.replace("return b;", f"{code} return b;")


def lacks(language, macro):
    """Whether this machine's toolchain lacks a feature of LeetCode's."""
    if language == "cpp":
        return macro not in feature_macros(Limits())
    if language == "java":
        return jdk().release < 21
    return int(need_toolchain(language).toolchain().split()[1].partition(".")[0]) < 22


# Each with the feature's name in the message, and its macro in C++.
NEWER = {
    "removeLast.java": ((VERDICTS / "NeedsJava21.java").read_text(), "List.removeLast", None),
    "clamp.java": (with_code(JAVA, "Math.clamp(1L, 0, 2);"), "Math.clamp", None),
    "switch.java": (with_code(JAVA, "Object o = b; switch (o) { case String s -> {} default -> {} }"), "a pattern in a switch", None),
    "groupBy.js": ((VERDICTS / "needs_node22.js").read_text(), "Object.groupBy", None),
    "union.js": (with_code(JS, "new Set([1]).union(new Set());"), "Set.union", None),
    "iterator helpers.js": (with_code(JS, "b.keys().map((r) => r).toArray();"), "Iterator.map", None),
    "deducing this.cpp": (with_code(CPP, "auto f = [](this auto&& f) {}; f();"), "`this auto`", "__cpp_explicit_this_parameter"),
    "format.cpp": (with_code(CPP, 'format("{}", 1);'), "`format`", "__cpp_lib_format"),
}  # fmt: skip


@pytest.mark.parametrize("name", compiled_ones_slow(NEWER))
def test_right_code_that_needs_leetcodes_version_is_accepted_or_gets_no_verdict(run, write, name):
    source, feature, macro = NEWER[name]
    language = need_toolchain(Source.at(write(name, source)).language.name).name
    if lacks(language, macro):
        with pytest.raises(NoVerdictError, match=f"it uses {feature}, which "):
            run(name, source)
    else:
        assert run(name, source).verdict == "AC"


OWN_FAULT = {
    "a queue has no removeLast.java": (with_code(JAVA, "Queue<int[]> q = new ArrayDeque<>(); q.removeLast();"), "CE"),
    "a misspelt method.java": (with_code(JAVA, "new ArrayList<>().removeLest();"), "CE"),
    "a newer method in scratch code.java": (JAVA + "class Main { int f() { return Math.clamp(1, 0, 2); } }", "AC"),
    "an array has no union.js": (with_code(JS, "[1].union([2]);"), "RE"),
    "its own groupBy.js": ("Object.groupBy ??= () => 1;\n" + with_code(JS, "Object.groupBy([], String);"), "AC"),
    "a missing helper called format.cpp": (with_code(CPP, "format(b);"), "CE"),
}  # fmt: skip


@pytest.mark.parametrize("name", compiled_ones_slow(OWN_FAULT))
def test_the_toolchain_is_not_blamed_without_evidence(run, name):
    source, verdict = OWN_FAULT[name]
    result = run(name, source)
    assert (result.verdict, "LeetCode" in result.message) == (verdict, False)


ERRORS = {
    "three.java": ((VERDICTS / "ThreeErrors.java").read_text(), [5, 6, 10]),
    "unreachable.java": ((VERDICTS / "Unreachable.java").read_text(), [30]),
    "two semicolons.java": (JAVA.replace("return b;", "return b").replace("mines++;", "mines++"), [4, 10]),
    "one brace too many.java": (JAVA.replace("return b;", "} return b;"), [4]),
    "two names.cpp": (CPP.replace("return b;", "return x;").replace("mines++", "mine++"), [5, 11]),
    "an error in scratch code too.cpp": (CPP.replace("return b;", "return x;") + "int main() { y; }", [5]),
    "two functions.py": ("def near(:\n    pass\n" + RIGHT.replace("while todo:", "while near()"), [1, 9]),
}  # fmt: skip


@pytest.mark.parametrize("name", compiled_ones_slow(ERRORS))
def test_every_independent_error_is_shown_and_none_that_follows_from_another(run, name):
    source, lines = ERRORS[name]
    result = run(name, source)
    assert (result.verdict, result.line) == ("CE", lines[0])
    assert list(map(int, re.findall(r"(?mi)^line (\d+):", result.message))) == lines
    assert "LeetCode" not in result.message
