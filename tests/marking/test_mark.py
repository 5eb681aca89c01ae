"""From a class's download to marks and feedback."""

import csv
import json
import os
import subprocess
import sys

import pytest
from helpers import RIGHT, ROOT, doing, need_toolchain
from programs import CPP

from minejudge.kata.board import area
from minejudge.runner.sandbox import guards

UNTOUCHED = "def update_board(board, click):\n    return board\n"
HIDDEN = {"name": "secret", "board": ["E" * 61 + "M"], "click": [0, 0]}


def test_marks_feedback_and_the_spreadsheet(judge, write, tmp_path):
    write("hidden.json", json.dumps([HIDDEN, {"board": ["B"], "click": [0, 0]}]))
    write("class/Élève/a.py", RIGHT)
    write("class/学生/a.py", UNTOUCHED)
    write("class/=rare/a.py", doing("if len(board) == 37: return board"))
    write("class/sly/a.py", doing("if len(board[0]) > 60: raise ValueError(board)"))
    write("class/zero/a.py", RIGHT.replace('"B"', '"0"'))
    write("class/no compiler/a.cpp", (ROOT / "examples/recursive_dfs.cpp").read_text())
    judge.env["CXX"] = "no-such-compiler"
    options = (
        "--rubric",
        "cases",
        "--hidden",
        "hidden.json",
        "--csv",
        "m.csv",
        "--feedback",
        "out",
        "--json",
        "m.json",
    )
    shown = judge("mark", "class", *options, status=1).stdout
    students = {
        student["student"]: student
        for student in json.loads((tmp_path / "m.json").read_text())["students"]
    }
    marks = {name: (student["verdict"], student["score"]) for name, student in students.items()}
    assert 0 < marks.pop("zero")[1] < 89
    assert marks == {
        "Élève": ("AC", 100),
        "学生": ("WA", 0),
        "=rare": ("WA", 90),
        "sly": ("RE", 89),
        "no compiler": (None, None),
    }
    assert "Commonest mistakes" in shown

    data = (tmp_path / "m.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    assert {"Élève", "学生", "'=rare"} < {
        row["student"] for row in csv.DictReader(data.decode("utf-8-sig").splitlines())
    }

    texts = {path.stem: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert texts.keys() == students.keys()
    assert all(
        part in texts["zero"]
        for part in ["Wrong answer", "of 100", "expected", "Line 13", "it must be B"]
    )
    assert "Fails 1 of 2 hidden cases" in texts["sly"]
    for name, text in texts.items():
        assert not [word for word in [*texts.keys() - {name}, "secret", "'E', 'E'"] if word in text]

    judge("report", status=0)
    assert "1 accepted · 4 not accepted" in (tmp_path / "reports/0001.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.skipif("files" not in guards.available(), reason="no files guard here")
def test_a_solution_cannot_read_what_would_give_the_answers_away(judge, write, tmp_path):
    hidden = write("hidden.json", json.dumps(HIDDEN))
    other = write("class/other/a.py", "")
    targets = [hidden, other, ROOT / "solutions/stack_dfs.py", ROOT / "minejudge/kata/rules.py"]
    for number, target in enumerate(targets):
        write(f"class/{number}/a.py", doing(f"open({str(target)!r})"))
    write("class/4/a.py", doing("open(__file__.replace('/4/', '/5/'))"))
    write("class/own/a.py", doing("DATA", "import numpy, helper\nDATA = open('data.txt').read()"))
    write("class/own/data.txt", ""), write("class/own/helper.py", "")
    *nosy, _, own = judge.json("mark", "class", "--hidden", hidden, status=1)["students"]
    assert ["file guard" in student["message"] for student in nosy] == [True] * 5
    assert own["score"] == 100


def test_a_handout_has_no_solution_and_is_marked_for_gradescope(judge, write, tmp_path):
    judge("init", "handout", "--student", status=0)
    assert [path.name for path in (tmp_path / "handout/solutions").iterdir()] == ["solution.py"]
    assert list((tmp_path / "handout/cases").iterdir())
    assert "hand in that one file" in (tmp_path / "handout/README.md").read_text()
    for expected in 0, 100:
        judge("mark", "handout", "--gradescope", "results.json")
        results = json.loads((tmp_path / "results.json").read_text())
        assert results["score"] == sum(test["score"] for test in results["tests"]) == expected
        write("handout/solutions/solution.py", RIGHT)


def test_a_checkout_marks_python_though_its_own_folder_is_closed_to_solutions(write, tmp_path):
    spawns = "import multiprocessing\ndef one(): return 1\n"
    once = "if not hasattr(one, 'ran'):\n        with multiprocessing.get_context('spawn').Pool(1) as pool: one.ran = pool.apply(one)"
    write("class/plain.py", RIGHT), write("class/spawning.py", doing(once, spawns))
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [sys.executable, ROOT / "judge.py", "mark", "class", "--no-save", "--json", "-"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, timeout=100)
    assert [student["score"] for student in json.loads(done.stdout)["students"]] == [100, 100]


@pytest.mark.slow
def test_a_helper_may_lie_in_a_folder_above_but_not_in_another_students(judge, write):
    need_toolchain("cpp")
    blank = CPP.replace("'B'", "BLANK")
    write("class/ann/common/sym.h", "#define BLANK 'B'")
    write("class/ann/p529/a.cpp", f'#include "../common/sym.h"\n{blank}')
    uses_it = (
        "auto updateBoard(vector<vector<char>>& b, vector<int>&) { b[0][0] = BLANK; return b; }"
    )
    write("class/bo/a.cpp", f'#include "../0/common/sym.h"\n{uses_it}')
    students = judge.json("mark", "class", status=1)["students"]
    assert [student["verdict"] for student in students] == ["AC", "CE"]


@pytest.mark.slow
def test_cases_that_would_never_have_run_still_earn_their_share(judge, write, stored_cases):
    """It crashes on every board of one row, and those come among the first."""
    write("class/ann.py", doing("if len(board) == 1: os._exit(1)"))
    write(
        "class/bo.py",
        doing("while len(board) * len(board[0]) < 3 and board[click[0]][click[1]] == 'E': pass"),
    )
    cases = [case for case in stored_cases if not case.extended]
    right = [
        sum(len(case.expected) > 1 for case in cases),
        sum(area(case.expected) >= 3 or case.position.clicked == "M" for case in cases),
    ]
    found = judge.json("mark", "class", "--rubric", "cases", "--time-limit", 1, status=1)
    assert [result["passed"] for result in found["solutions"]] == right


def test_no_mark_is_no_score_for_gradescope(judge, write, tmp_path):
    write("submission/essay.pdf", "")
    judge("mark", "submission", "--gradescope", "results.json", status=1)
    assert "score" not in json.loads((tmp_path / "results.json").read_text())


def test_feedback_has_names_that_windows_allows_and_a_csv_is_the_same_on_stdout(
    judge, write, tmp_path
):
    for name in "CON", "nul.x", "Conrad", "学生":
        write(f"class/{name}/a.txt", "")
    judge("mark", "class", "--feedback", "out", "--csv", "marks.csv")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "_CON.txt",
        "_nul.x.txt",
        "Conrad.txt",
        "学生.txt",
    }
    env = judge.env | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [*judge.command, "mark", "class", "--csv", "-"], cwd=tmp_path, env=env, capture_output=True
    )
    assert done.stdout == (tmp_path / "marks.csv").read_bytes()
    assert b",unknown," in done.stdout
