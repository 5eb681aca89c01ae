"""C++, Java, JavaScript and TypeScript files as people keep them."""

import os
import subprocess

import pytest
from helpers import ROOT, SMALL_CASES, missing, need_toolchain, position
from programs import CPP, JAVA, JS, wrong

from minejudge.kata.cases import solved
from minejudge.languages.cpp import toolchain as cpp_toolchain
from minejudge.languages.registry import by_suffix


def test_a_library_that_leetcode_provides_is_named(run):
    assert "library lodash" in run("a.js", JS.replace("return b;", "return _.clone(b);")).message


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
