"""Status 0 says that the user's own solution was run, and is right."""

import csv
import shutil
import subprocess
import sys
import tomllib
import xml.etree.ElementTree as ET
from dataclasses import replace

import pytest
from fed_reports import benchmark, report
from helpers import FIXTURES, RIGHT, ROOT, changed, doing
from programs import CPP

from minejudge.cli import output
from minejudge.files import case_files
from minejudge.kata.verdict import Verdict
from minejudge.languages.cpp.toolchain import compiler
from minejudge.languages.javascript.language import command_to_install
from minejudge.reading import lookup
from minejudge.results import store
from minejudge.results.model import SkippedFile

WRONG = RIGHT.replace('"B"', '"0"')


@pytest.mark.parametrize(("other", "status"), [(RIGHT, 2), (WRONG, 1)], ids=["right", "wrong"])
def test_a_solution_with_no_verdict_has_a_row_and_is_never_green(judge, write, few, other, status):
    write("solutions/other.py", other), write("solutions/mine.cpp", CPP)
    judge.env["CXX"] = "no-such-compiler"
    shown = judge("grade", *few, "--csv", "a.csv", "--junit", "a.xml", status=status).stdout
    assert "2 solutions: 1 " in shown
    with (judge.folder / "a.csv").open() as file:
        _, row = csv.DictReader(file)
    assert (row["name"], row["verdict"], "cannot be run" in row["message"]) == (
        "mine.cpp",
        "",
        True,
    )
    root = ET.parse(judge.folder / "a.xml").getroot()
    assert (root.get("tests"), root.get("errors")) == ("2", "1")
    assert "cannot be run" in root.find(".//testcase[@name='mine.cpp']/error").get("message")


def test_a_solution_that_is_too_slow_to_finish_is_not_green(judge, write):
    write("solutions/quick.py", RIGHT), write("solutions/slow.py", doing("time.sleep(0.05)"))
    assert "slow.py: no verdict" in judge("grade", "--total-time-limit", 2, status=2).stderr


def test_only_a_shipped_example_may_lack_its_toolchain(judge, write, few, monkeypatch):
    copied = write("examples/fast.cpp", CPP)
    write("examples/other.py", RIGHT)
    monkeypatch.setenv("CXX", "no-such-compiler")
    monkeypatch.setattr("minejudge.languages.cpp.toolchain.compiler", compiler.__wrapped__)
    judge("grade", "examples", *few, status=2)
    monkeypatch.setattr("minejudge.judging.reports.shipped_examples", lambda: [copied])
    judge("grade", "examples", *few, status=0)
    judge("grade", "examples", copied, *few, status=2)


@pytest.mark.parametrize("command", ["run", "grade", "bench", "fuzz"])
@pytest.mark.parametrize("name", ["two_sum.py", "src/Main.go", "_set_aside.js"])
def test_shipped_solutions_never_stand_in_where_there_is_code(judge, write, command, name):
    write(name, "x = 1")
    assert "Looked for update_board or updateBoard" in judge(command, status=2).stderr


def test_a_near_miss_does_not_give_way_to_a_shipped_namesake(judge, write, few):
    write("stack_dfs.py", "def update_board(board, click, more):\n    return board\n")
    judge("grade", "stack_dfs", *few, status=1)


def test_cases_that_would_run_nothing_are_refused(judge, write):
    write("solutions/mine.py", WRONG)
    empty = write("empty.json", case_files.render([]))
    assert "empty.json" in judge("grade", "--cases", empty, status=2).stderr


def test_a_benchmark_that_finishes_no_board_is_not_green(judge, write):
    write("solutions/mine.py", doing("while len(board) == 9: pass"))
    arguments = "--family", "empty", "--size", 9, "--time-limit", 0.2
    assert "finished no board" in judge("bench", *arguments, status=2).stderr


@pytest.mark.parametrize("trouble", ["wrong", "no verdict"])
def test_the_gate_on_reports_needs_every_solution_to_be_right(judge, tmp_path, trouble):
    old = new = report(benchmark(0.1))
    if trouble == "wrong":
        wrong = changed(report(verdict=Verdict.WA).solutions[0], name="added")
        new = replace(old, solutions=(*old.solutions, wrong))
    else:
        new = replace(old, skipped=(SkippedFile("a.cpp", "no verdict: no compiler", "a.cpp"),))
    for saved in old, old, new:
        store.save(saved, tmp_path / "reports")
    judge("compare", 1, 2, "--fail-on-slower", status=0)
    assert (
        "a solution is not accepted" in judge("compare", 2, 3, "--fail-on-slower", status=1).stdout
    )


NEAR_MISSES = {
    "one_parameter.py": "def update_board(board):\n    return 'click'\n",
    "another_game.py": "def update_board(board, move):\n    board[move] = 'O'\n",
    "assigned.py": "update_board = print  # A click.\n",
    "caller_529.js": "require('./game').updateBoard(board, click);\n",
    "minesweeper/setup.py": "print('installing')\n",
}


@pytest.mark.parametrize("arguments", [(), (".",), ("529",)], ids=["unasked", "folder", "529"])
def test_a_search_runs_only_what_is_seen_to_be_a_solution(judge, write, few, arguments):
    shutil.copytree(FIXTURES / "not_solutions", judge.folder, dirs_exist_ok=True)
    for name, text in NEAR_MISSES.items():
        write(name, text)
    assert "backup_0529.py" in judge("grade", *arguments, *few, status=2).stderr
    write("0529/mine.py", RIGHT.replace("board, click", "grid, k").replace("board[", "grid["))
    write("0529/broken.py", RIGHT.replace("while todo:", "while todo"))
    found = judge.json("grade", *arguments, *few, status=1)
    assert [result["name"] for result in found["solutions"]] == ["broken", "mine"]
    listed = {skipped["path"].replace("\\", "/") for skipped in found["skipped"]}
    assert listed >= {*NEAR_MISSES, "backup_0529.py", "noughts_and_crosses.py"}


def test_a_near_miss_is_graded_in_solutions_or_when_it_is_named(judge, write, few):
    for name in "solutions/it.py", "it.py":
        write(name, NEAR_MISSES["one_parameter.py"])
    for arguments in (), ("solutions",), ("it.py",):
        assert len(judge.json("grade", *arguments, *few, status=1)["solutions"]) == 1


@pytest.mark.parametrize("arguments", [(), ("mine",), ("529",)])
def test_a_search_that_stops_at_its_limit_says_so(judge, write, monkeypatch, arguments):
    monkeypatch.setattr(lookup, "MAX_FILES", 1)
    write("a/mine.py", RIGHT), write("notes.txt", "")
    assert "more than 1 files" in judge(*arguments, status=2).stderr


def test_only_a_long_search_shows_a_bar(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("FORCE_COLOR", "1")
    for seconds, is_shown in (0.5, False), (2, True):
        monkeypatch.setattr(output, "monotonic", lambda: 0)
        with output.ProgressBar("Searching", after=0.8) as bar:
            monkeypatch.setattr(output, "monotonic", lambda seconds=seconds: seconds)
            bar(1, 2)
        assert ("Searching" in capsys.readouterr().err) == is_shown


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("pyvenv.cfg", "home = /usr/bin\n", "-m pip install it"),
        ("pyvenv.cfg", "home = /usr/bin\nuv = 0.9.0\n", "uv pip install --python"),
        ("pipx_metadata.json", "{}", "pipx inject minejudge it"),
    ],
)
def test_advice_to_install_suits_the_environment(write, name, text, command):
    assert command in command_to_install("it", write(name, text).parent)


def test_the_version_needs_no_set_up(judge):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    bare = subprocess.check_output(
        [sys.executable, "-S", ROOT / "judge.py", "--version"], text=True
    )
    assert bare == judge("--version", status=0).stdout == f"minejudge {version}\n"
