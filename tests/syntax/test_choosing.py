"""Which version in a file is graded. The rules are the same in every language."""

import pytest
from helpers import RIGHT, as_class, compiled_ones_slow, need_toolchain, position
from programs import CPP, JAVA, JS, TS

from minejudge.reading.building import Build
from minejudge.reading.source import Solution, Source
from minejudge.runner.limits import Limits

SOURCES = {"a.py": as_class(), "a.cpp": CPP, "a.java": JAVA, "a.js": JS, "a.ts": TS}


def writing(source, blank):
    """A version that gives itself away by the symbol that it writes for a blank."""
    return source.replace("'B'", f"'{blank}'").replace('"B"', f'"{blank}"')


def graded_version(write, name, text, pick):
    source = Source(Solution("it", write(name, text), pick and str(pick)))
    need_toolchain(source.language.name)
    with Build(source, Limits(seconds=20)).runner() as runner:
        runner.load()
        return runner.call(position("E", 0, 0)).board[0]


@pytest.mark.parametrize("name", compiled_ones_slow(SOURCES))
def test_a_line_picks_the_version_that_holds_it(write, name):
    source = SOURCES[name]
    text, length = "".join(writing(source, blank) for blank in "abc"), source.count("\n")
    picks = {1: "a", 3: "a", length + 1: "b", length + 3: "b", length + 4: "b", None: "c"}
    assert {pick: graded_version(write, name, text, pick) for pick in picks} == picks


@pytest.mark.parametrize("name", compiled_ones_slow(["a.py", "a.cpp", "a.java"]))
def test_a_line_of_a_helper_method_picks_its_class(write, name):
    text = writing(SOURCES[name], "a") + writing(SOURCES[name], "b")
    assert graded_version(write, name, text, SOURCES[name].count("\n") - 2) == "a"


@pytest.mark.parametrize("helpers_first", [False, True])
def test_a_picked_version_keeps_its_own_helper(write, helpers_first):
    entry, helper = JS.split("function go")
    helper = f"function go{helper}"
    version = helper + entry if helpers_first else entry + helper
    text = "".join(writing(version, blank) for blank in "abc")
    lines = [number for number, line in enumerate(text.split("\n"), 1) if "return b;" in line]
    assert [graded_version(write, "a.js", text, line) for line in lines] == list("abc")


@pytest.mark.parametrize(
    ("name", "opening", "method", "closing"),
    [
        ("a.py", "class Solution:\n", "  def updateBoard(self, b, k):\n    return [['B']]\n", ""),
        ("a.js", "class Solution {\n", "  updateBoard(b, k) {\n    return [['B']]; }\n", "}\n"),
    ],
    ids=["python", "javascript"],
)
def test_a_line_picks_among_the_methods_of_one_class(write, name, opening, method, closing):
    text = opening + writing(method, "a") + writing(method, "b") + closing
    assert [graded_version(write, name, text, pick) for pick in (3, 5, None)] == list("abb")


def test_a_decorator_belongs_to_its_version(write):
    text = "".join("@(lambda f: f)\n" + writing(RIGHT, blank) for blank in "ab")
    assert graded_version(write, "a.py", text, 1) == "a"


@pytest.mark.parametrize("name", SOURCES)
def test_a_line_in_no_version_is_refused(run, name):
    result = run(name, "\n\n" + SOURCES[name], pick="1")
    assert result.verdict == "CE"
    assert result.message == "line 1 is in no definition of update_board or updateBoard"


def test_a_repair_is_for_the_version_that_was_picked(judge, write):
    write("two.py", writing(RIGHT, "b") + RIGHT)
    [result] = judge.json("explain", "two.py::2", status=1)["solutions"]
    assert result["repair"]["lines"] == [13]
