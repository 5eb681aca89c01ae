"""The pytest plug-in, as a user's pytest meets it."""

import json
import xml.etree.ElementTree as ET

import pytest
from helpers import RIGHT, doing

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
    assert "1 passed" in judge.pytest("--judge", ".", "-k", "generated", status=0)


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
def test_no_verdict_is_a_skip_with_its_reason(judge, workspace, write):
    write(
        "solutions/mine.cpp",
        "class Solution { public: int updateBoard(int board, int click) { return 1; } };",
    )
    judge.env["CXX"] = "no-such-compiler"
    for path in "solutions", "solutions/mine.cpp":
        assert "cannot be run" in judge.pytest(path, "-rs", status=0)


@pytest.mark.slow
def test_benchmarks_hold_the_time_of_the_call_and_can_gate(judge, workspace, write, tmp_path):
    options = "solutions", "--benchmark-only", "-k", "dense"
    write("solutions/mine.py", RIGHT)
    judge.pytest(*options, "--benchmark-save=before", status=0)
    [saved] = tmp_path.glob(".benchmarks/*/*.json")
    [benchmark] = json.loads(saved.read_text())["benchmarks"]
    assert (benchmark["group"], benchmark["stats"]["rounds"] >= 5) == ("dense-200", True)

    write("solutions/mine.py", doing("time.sleep(0.1)"))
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
    assert "xfailed" in judge.pytest("solutions", "--judge-shipped", "-k", "generated", status=0)
