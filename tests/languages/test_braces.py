"""C++, Java, JavaScript and TypeScript files as people keep them."""

import os
import subprocess

import pytest
from helpers import (
    ROOT,
    SMALL_CASES,
    compiled_ones_slow,
    missing,
    need_toolchain,
    position,
    short_limits,
)
from programs import CPP, JAVA, JS, TS, wrong

from minejudge.grading.grade import WITHOUT_CHECKS
from minejudge.kata.cases import solved
from minejudge.languages.cpp import toolchain as cpp_toolchain
from minejudge.languages.javascript.scripts import lowered
from minejudge.languages.registry import LANGUAGES, by_suffix
from minejudge.runner.limits import Limits
from minejudge.syntax.trees import walk


@pytest.mark.slow
@pytest.mark.parametrize("before", ["", "const _ = require('lodash');\n"])
def test_a_library_of_leetcodes_is_used_if_installed_and_is_else_no_verdict(
    judge, write, few, before
):
    need_toolchain("javascript")
    write("class/ann/a.js", before + JS.replace("return b;", "return _.clone(b);"))
    write(
        "node_modules/lodash/index.js",
        "throw Object.assign(new Error(), {code: 'MODULE_NOT_FOUND'});",
    )
    assert "npm install --global lodash" in judge("grade", "class/ann/a.js", *few, status=2).stderr
    assert judge.json("mark", "class", status=1)["students"][0]["score"] is None
    write("node_modules/lodash/index.js", "exports.clone = (it) => it;")
    assert judge.json("mark", "class", status=0)["students"][0]["score"] == 100


def test_typescript_that_is_more_than_types_needs_only_types_blanked(run):
    more = """\
enum Cell { Mine = 'M', Blank = "B", 'odd one' = 'x' }
export const enum Step { Back = -1, Stay, On = Stay + 1 }
namespace Rules { export const blank = <string>Cell.Blank, two = 2; export interface I {} export function on() { return Step.On; } }
class Base { constructor(protected readonly a: number) {} }
class Box extends Base { constructor(private b: number, c = 0) { super(b); } sum() { return this.a + this.b; } }
"""
    text = more + TS.replace("'B'", "Rules.blank").replace(
        "let i = -1; i < 2", "let i = Step.Back; i < new Box(Rules.on()).sum() && Step[0] == 'Stay'"
    )
    result = run("a.ts", text)
    assert (result.verdict, result.notes) == ("AC", ())
    nodes = walk(LANGUAGES["typescript"].parse(lowered(text, LANGUAGES["typescript"].parse(text))))
    assert {
        "enum_declaration",
        "internal_module",
        "accessibility_modifier",
        "type_assertion",
    }.isdisjoint(node.type for node in nodes)
    assert run("a.ts", text.replace("return b;", "throw new Error();")).line == 8


@pytest.mark.slow
def test_gccs_gcd_works_with_either_library(run):
    assert (
        run("a.cpp", CPP.replace("return b;", "if (__gcd(4, 6) == 2) return b; return {};")).verdict
        == "AC"
    )


@pytest.mark.slow
def test_a_build_is_not_reused_once_a_header_on_the_include_path_has_changed(
    run, write, monkeypatch
):
    source = "#include <blank.h>\n" + CPP.replace("'B'", "BLANK")
    monkeypatch.setenv(
        "CPLUS_INCLUDE_PATH", str(write("my headers/blank.h", "#define BLANK 'B'").parent)
    )
    assert run("a.cpp", source).verdict == "AC"
    write("my headers/blank.h", "#define BLANK '0'")
    assert run("a.cpp", source).verdict == "WA"


@pytest.mark.slow
def test_only_the_checks_being_slow_is_no_time_out(grade):
    need_toolchain("cpp")
    pause = "\n#ifndef __OPTIMIZE__\nfor (volatile bool on = true; on;) {}\n#endif\nreturn b;"
    source = CPP.replace("return b;", pause)
    result = grade(source, name="a.cpp", limits=short_limits(0.3), cases=SMALL_CASES[:1])
    assert (result.verdict, result.notes) == ("AC", (WITHOUT_CHECKS,))


@pytest.mark.slow
def test_small_boards_keep_their_checks_when_only_large_ones_are_too_slow_for_them(grade):
    need_toolchain("cpp")
    pause = "\n#ifndef __OPTIMIZE__\nfor (volatile bool on = b.size() > 9; on;) {}\n#endif\n"
    stray = "if (b.size() == 3 && b[0] == vector<char>{'M', '5', 'M'} && b[1][1] == 'M' && b[2][0] == 'M' && b[2][1] == 'M' && b[2][2] == 'M') { volatile char x = b[0].data()[3]; }"
    source = CPP.replace("return b;", pause + stray + "return b;")
    result = grade(source, name="a.cpp", limits=short_limits(0.5), fully=True, story=False)
    assert (result.verdict, len(result.counterexample.board)) == ("RE", 3)


@pytest.mark.parametrize("name", compiled_ones_slow(["a.cpp", "a.java", "a.js"]))
@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [("i < m &&", "i <= m &&", "index-past-end"), ("!= 'E'", "== 'M'", "endless-recursion")],
)
def test_the_diagnosis_is_the_same_as_in_python(run, name, old, new, mistake):
    source = {"a.cpp": CPP, "a.java": JAVA, "a.js": JS}[name]
    result = run(name, source.replace(old, new), fully=True, cases=SMALL_CASES)
    assert (result.verdict, result.mistake) == ("RE", mistake)
    assert len(result.counterexample.board) == 1


def test_the_sanitizers_catch_what_would_be_a_lucky_read(run):
    need_toolchain("cpp")
    if not cpp_toolchain.grading_driver(Limits()).is_sanitized:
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


@pytest.mark.slow
def test_the_cpp_reproduction_works(run, write, tmp_path):
    found = run("a.cpp", wrong(CPP), fully=True, cases=SMALL_CASES).counterexample
    text = f"#include <iostream>\n#include <string>\n#include <vector>\nusing namespace std;\n{wrong(CPP)}{found.reproduction}"
    command = [*cpp_toolchain.compiler().command, write("b.cpp", text), "-o", tmp_path / "b"]
    subprocess.run(command, check=True, timeout=100)
    assert subprocess.check_output([tmp_path / "b"], text=True, timeout=60) == "0\n"


@pytest.mark.slow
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
    assert {benchmark["params"]["solution"] for benchmark in found["benchmarks"]} == {
        "stack_dfs",
        *(path.name for path in paths),
    }


def test_a_missing_toolchain_is_never_a_verdict(judge, write, few, tmp_path):
    write("in/a.cpp", CPP), write("in/b.py", (ROOT / "solutions/stack_dfs.py").read_text())
    judge.env["CXX"] = os.fspath(tmp_path / "none")
    error = judge("grade", "in/a.cpp", *few, status=2).stderr
    assert error.count("\n") == 1
    assert "g++" in error or "WSL" in error
    found = judge.json("grade", "in", *few, status=2)
    assert ([result["name"] for result in found["solutions"]], len(found["skipped"])) == (["b"], 1)


def test_new_writes_a_stub_that_answers_to_its_stem(judge, tmp_path):
    need_toolchain("javascript")
    assert "watch mine.js" in judge("new", "mine", "--language", "javascript", status=0).stdout
    [result] = judge.json("grade", "mine", status=1)["solutions"]
    assert (result["name"], result["language"]) == ("mine.js", "javascript")
