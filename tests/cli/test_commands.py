"""The command line, as a black box."""

import csv
import json
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from helpers import RIGHT, ROOT, SHIPPED, doing
from wrong_solutions import WRONG

from minejudge.cli import MODULES, setup
from minejudge.files.workspace import Workspace


def test_the_bare_command_grades_times_saves_and_compares(judge, write, few, tmp_path):
    write("solutions/bad.py", doing("return board"))
    first = judge("bitboard", "bad", *few, status=1).stdout
    assert "1 accepted (AC), 1 wrong answer (WA)" in first
    assert "Median time of one click on 200x200 boards" in first
    saved = json.loads((tmp_path / "reports/0001.json").read_text())
    assert [benchmark["name"] for benchmark in saved["benchmarks"]] == [
        f"bitboard[{family}-200]" for family in ("empty", "sparse", "serpentine", "dense")
    ]
    write("solutions/bad.py", doing("1 / 0"))
    second = judge(*few, "--no-save", status=1).stdout
    assert (
        "bad: verdict WA -> RE; its speed was not compared, as only accepted solutions are timed.\n"
        in second
    )
    assert len(list((tmp_path / "reports").iterdir())) == 1


def test_a_wrong_answer_is_explained_in_full(judge, write):
    write("solutions/mine.py", WRONG["count goes 4 ways"].source)
    assert judge("grade", status=1).stdout == EXPLAINED


EXPLAINED = """\
mine: Wrong answer
  Smallest failing board: 2x2, click [0, 0] (proven: no smaller board fails)

      input       expected    actual
   0 >E E        *1*E        *B*1
   1  E M        *E M        *1 M
      > click, * differs.

  3 cells differ: cell [0, 0] is 'B' and should be '1'.
  solutions/mine.py:14
    14 | board[r][c] = str(mines) if mines else "B"
       | wrote 'B' at [0, 0], with mines = 0
     2 | FOUR = [(-1, 0), (0, -1), (0, 1), (1, 0)]
       | set FOUR, which has 4 of the 8 directions
    13 | mines = sum(inside(r + i, c + j) and board[r + i][c + j] == "M" for i, j in FOUR)
       | never looked at the mine at [1, 1], for the cell [0, 0]
  Likely mistake: mines are counted 4 ways; count all 8, diagonals included.
  Works so far: mine click.
  Passes 40 of 91 stored cases; fails "corner counts all three neighbours".

  To step through this board, or to search for the faulty line:
    minejudge try solutions/mine.py --html steps.html
    minejudge explain solutions/mine.py
  Or paste these two lines into LeetCode's console:
    [["E","E"],["E","M"]]
    [0,0]

solution  verdict           cases  generated
mine      WA  Wrong answer  40/91          -
1 solution: 1 wrong answer (WA)
"""


def test_a_large_failure_is_cropped_round_the_difference(judge, write):
    write("big.json", json.dumps({"name": "big", "board": ["E" * 50] * 50, "click": [0, 0]}))
    write("it.py", doing("solve(board, click)[40][30] = '7'"))
    shown = judge("grade", "it.py", "--cases", "big.json", status=1).stdout
    assert 'Case "big"' in shown
    assert "B*7 B" in shown
    assert "rows 34-45, columns 25-35 of 50x50" in shown
    assert max(len(line) for line in shown.splitlines() if " E E" in line) <= 80


@pytest.mark.linux
def test_users_text_stays_text_in_every_output(judge, write, few, tmp_path):
    name = "=[bold]<b>&\x1b[31m"
    write(f"in/{name}.py", doing("print('\\x1b[2J[red]\\0]]>'); raise ValueError('\\x07\\ud800')"))
    write("in/ok.py", RIGHT)
    shown = judge("grade", "in", *few, "--junit", "j.xml", "--csv", "out/c.csv", status=1).stdout
    assert "\x1b" not in shown
    assert "=[bold]<b>&\\x1b[31m" in shown
    assert "\\x1b[2J[red]\\x00" in shown
    bad, good = ElementTree.parse(tmp_path / "j.xml").iter("testcase")
    assert (bad.get("name"), bad.find("failure").get("type")) == ("=[bold]<b>&\\x1b[31m", "RE")
    assert len(good) == 0
    rows = list(csv.DictReader((tmp_path / "out/c.csv").read_text().splitlines()))
    assert [(row["name"][:3], row["verdict"], row["passed"]) for row in rows] == [
        ("'=[", "RE", "0"),
        ("ok", "AC", "3"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grade bitbord", "did you mean bitboard?"),
        ("grade bitboard --cases gone.json", "gone.json: no such file"),
        ("grade --time-limit nan", "not a number of seconds"),
        ("grade --jobs 0", "--jobs"),
        ("grade --csv mine.py", "would be overwritten"),
        ("grade --cases few.json --json few.json", "would be overwritten"),
        ("bench --size 5001", "1<=x<=5000"),
        ("bench --family square", "serpentine"),
        ("compare", "fewer than two reports"),
        ("compare 1 bitboard", "not a report"),
        ("report 7", "0007.json: no such file"),
        ("new ../up", "plain file name"),
        ("cases add -", "standard input: no cases"),
        ("play --rows 3 --cols 3 --mines 1", "at most 0"),
        ("play --classic --mines 3", "--classic sets"),
        ("selftest", "needs a checkout"),
    ],
)
def test_bad_usage_gets_a_message_and_status_2(judge, few, arguments, message):
    assert message in judge(*arguments.split(), status=2).stderr


def test_help_lists_the_commands(judge):
    shown = judge("--help", status=0).stdout
    assert all(f"\n  {name} " in shown for name in MODULES if name != "selftest")


@pytest.mark.parametrize(
    ("arguments", "tier"), [(["-x"], ["-m", "not slow"]), (["-x", "--all"], [])]
)
def test_selftest_stays_parallel_whatever_its_arguments(monkeypatch, arguments, tier):
    started = []
    monkeypatch.setattr(setup, "wait_for", lambda command, folder: started.append(command))
    CliRunner().invoke(setup.selftest, arguments, obj=Workspace(ROOT, is_checkout=True))
    assert started == [
        [sys.executable, "-m", "pytest", "--minejudge-shipped", *setup.IN_PARALLEL, *tier, "-x"]
    ]


def test_init_makes_a_workspace_and_keeps_what_is_there(judge, write, few, tmp_path):
    mine = write("solutions/bitboard.py", RIGHT)
    before = judge("cases", "list", status=0).stdout.splitlines()[-1]
    assert "Kept" in judge("init", ".", status=0).stdout
    assert mine.read_text() == RIGHT
    assert judge("cases", "list").stdout.splitlines()[-1] == before
    found = judge.json("grade", *few, status=0)["solutions"]
    assert [result["path"] for result in found] == [
        str(tmp_path / "solutions" / f"{n}.py") for n in sorted(SHIPPED)
    ]


@pytest.mark.parametrize("form", [[], ["--leetcode"]])
def test_new_writes_a_stub_that_is_no_solution_yet_and_never_overwrites(judge, tmp_path, form):
    judge("new", "mine", *form, status=0)
    path = tmp_path / "solutions/mine.py"
    assert ("class Solution" in path.read_text()) == bool(form)
    assert "no solution yet" in judge.json("grade", "mine", status=1)["solutions"][0]["message"]
    path.write_text("work")
    judge("new", "mine", status=2)
    assert path.read_text() == "work"


def test_fuzz_finds_a_large_bug_again_by_seed_and_saves_it(judge, write, tmp_path):
    write("solutions/mine.py", WRONG["key r * 10 + c"].source)
    first, second = (
        judge("fuzz", "--seed", 1, "--seconds", 60, *save, status=1).stdout
        for save in ([], ["--save"])
    )
    failure, hint = first.rsplit("\n\n", 1)
    assert (second.startswith(failure), "--seed 1 --save" in hint) == (True, True)
    [case] = json.loads((tmp_path / "cases/mine.json").read_text())["cases"]
    assert case["board"] == ["E" * 11] * 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases", "solutions"]
    assert "no failure" in judge("fuzz", "iterative_bfs", "--seconds", 0.3, status=0).stdout
