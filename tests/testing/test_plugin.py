"""The pytest plug-in, as a user's pytest meets it."""

import json
import re
import xml.etree.ElementTree as ET

import pytest
from helpers import RIGHT, doing
from programs import CPP

from minejudge.testing import cases

WRONG = RIGHT.replace('"B"', '"0"')


@pytest.fixture
def workspace(judge, tmp_path):
    judge("init", tmp_path, "--student", status=0)
    (tmp_path / "solutions" / "solution.py").unlink()


def test_a_failure_shows_the_board_and_the_mistake_but_no_traceback(judge, workspace, write):
    write("solutions/mine.py", WRONG)
    printed = judge.pytest("solutions/", "-x", status=1)
    assert "expected" in printed
    assert "Likely mistake: a cell with no mine beside it is written 0" in printed
    assert "checks.py" not in printed


def test_elsewhere_it_needs_the_flag_and_imports_nothing(judge, write):
    write("mine.py", RIGHT)
    write("test_it.py", "import sys\ndef test_it(): assert 'minejudge.testing' not in sys.modules")
    assert "1 passed" in judge.pytest(status=0)
    assert "1 passed" in judge.pytest("--minejudge", ".", "-k", "generated", status=0)


@pytest.mark.slow
def test_a_crash_or_a_loop_fails_a_test_and_not_pytest(judge, workspace, write, tmp_path):
    write("solutions/exits.py", "import os\nos._exit(9)\ndef update_board(")
    write("solutions/spins.py", doing("while True: pass"))
    write("solutions/right.py", RIGHT)
    judge.pytest(
        "solutions/exits.py",
        "solutions/spins.py",
        "solutions/right.py",
        "-n",
        "2",
        "--junitxml",
        "out.xml",
        status=1,
    )
    tests = list(ET.parse(tmp_path / "out.xml").iter("testcase"))
    failed = {test.get("classname") for test in tests if test.find("failure") is not None}
    assert failed == {"solutions.exits", "solutions.spins"}
    assert not [test for test in tests if test.find("error") is not None]


@pytest.mark.slow
def test_no_verdict_is_a_failure_with_its_reason(judge, workspace, write):
    write("solutions/mine.cpp", CPP)
    judge.env["CXX"] = "no-such-compiler"
    for path in "solutions", "solutions/mine.cpp":
        assert "no verdict: CXX (no-such-compiler) cannot be run" in judge.pytest(path, status=1)


def test_a_run_that_is_asked_for_solutions_and_finds_none_is_not_green(judge, write):
    write("test_it.py", "def test_it(): pass")
    assert "Looked for update_board" in judge.pytest("--minejudge", status=4)


@pytest.mark.slow
def test_the_last_failures_are_run_again(judge, workspace, write):
    write("solutions/mine.py", RIGHT.replace('"X"', '"x"'))
    first, again = (
        judge.pytest("solutions", "-k", "test_case", *more, status=1) for more in ([], ["--lf"])
    )
    [failed] = re.findall(r"(\d+) failed, \d+ passed", first)
    assert f" {failed} failed" in again.splitlines()[-1]
    assert "passed" not in again.splitlines()[-1]


@pytest.mark.slow
def test_an_id_does_not_depend_on_the_other_files(judge, workspace, write):
    write("solutions/a/mine.py", RIGHT)
    alone = judge.pytest("solutions", "--collect-only", "-q", status=0).splitlines()
    write("solutions/b/mine.py", RIGHT)
    both = judge.pytest("solutions", "--collect-only", "-q", status=0).splitlines()
    assert "solutions/a/mine.py::test_speed[mine-empty-200]" in alone
    assert {line for line in alone if "::" in line} < set(both)


def test_another_project_works_as_if_we_were_not_there(judge, write):
    write("conftest.py", "def pytest_addoption(parser): parser.addoption('--judge')")
    write("cases/01-examples.json", '[{"board": ["XO"], "click": [0, 0]}]')
    write("solutions/othello.py", "raise SystemExit")
    write("test_it.py", "def test_it(request): assert request.config.getoption('judge') == 'own'")
    assert " 1 passed in" in judge.pytest("--judge=own", status=0)


@pytest.mark.slow
def test_a_seed_may_be_any_text(judge, workspace, write):
    write("solutions/mine.py", RIGHT)
    assert "1 passed" in judge.pytest(
        "solutions", "-k", "random", "--hypothesis-seed=abc", status=0
    )


SHARING_THE_CASES = """
import pytest
from minejudge.testing import cases
CASES = cases()
BOTH = pytest.mark.parametrize("solve", [update_board, lambda board, click: board], ids=["right", "idle"])

@BOTH
@pytest.mark.parametrize("case", CASES)
def test_in_place(solve, case):
    solve(case.board, case.click)
    assert case.board == case.expected

@BOTH
@pytest.mark.parametrize("name, board, click, expected", CASES)
def test_unpacked(solve, name, board, click, expected):
    assert solve(board, click) == expected
"""


def test_each_test_gets_fresh_boards(judge, write):
    write("test_it.py", RIGHT + SHARING_THE_CASES)
    # Where the variable CI is set, pytest would spend minutes on diffs of the large boards.
    printed = judge.pytest("--assert=plain", "--tb=no", "-rp", status=1)
    passed = [line for line in printed.splitlines() if line.startswith("PASSED")]
    assert len(passed) == len([line for line in passed if "right" in line]) == 2 * len(cases())


@pytest.mark.slow
def test_benchmarks_hold_the_time_of_the_call_and_can_gate(judge, workspace, write, tmp_path):
    options = "solutions", "--benchmark-only", "-k", "dense"
    write("solutions/mine.py", RIGHT)
    judge.pytest(*options, "--benchmark-save=before", status=0)
    [saved] = tmp_path.glob(".benchmarks/*/*.json")
    [benchmark] = json.loads(saved.read_text())["benchmarks"]
    assert (benchmark["group"], benchmark["stats"]["rounds"] >= 5) == ("dense-200", True)

    write("solutions/mine.py", doing("if len(board) > 50: time.sleep(0.1)"))
    printed = judge.pytest(
        *options, "--benchmark-compare", "--benchmark-compare-fail=min:50%", status=1
    )
    assert "Performance has regressed" in printed


@pytest.mark.slow
def test_a_failure_beyond_the_kata_only_skips_the_benchmarks(judge, workspace, write):
    write("solutions/mine.py", doing("assert len(board) <= 50"))
    assert "4 skipped" in judge.pytest("solutions", status=0)


@pytest.mark.slow
def test_a_users_broken_file_does_not_fail_selftest(judge, workspace, write):
    write("solutions/mine.py", WRONG)
    assert "xfailed" in judge.pytest(
        "solutions", "--minejudge-shipped", "-k", "generated", status=0
    )
