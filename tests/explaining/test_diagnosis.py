"""The smallest failing board, and the likely mistake."""

import json
import re
import subprocess
import sys

import pytest
from helpers import FIXTURES, RIGHT, ROOT, as_class, doing
from wrong_solutions import QUEUE, RECURSIVE, WRONG

from minejudge.explaining.misreading import Misreading
from minejudge.kata.board import Position
from minejudge.kata.cases import generated
from minejudge.kata.families import FAMILIES
from minejudge.kata.mistakes import MISTAKES_BY_ID
from minejudge.kata.rules import reveal, why_not_standard
from minejudge.kata.sweep import every_case
from minejudge.runner.limits import Limits


def in_its_tier(name):
    """Shrinking to a large board takes seconds."""
    return pytest.param(name, marks=[pytest.mark.slow] * (len(WRONG[name].smallest) > 80))


@pytest.mark.parametrize("name", [*map(in_its_tier, WRONG)])
def test_a_wrong_solution_gets_its_verdict_smallest_board_and_diagnosis(grade, name):
    wrong = WRONG[name]
    result = grade(wrong.source, fully=True)
    found = result.counterexample
    assert result.verdict == wrong.verdict
    assert f"{'/'.join(found.board)} {found.click[0]} {found.click[1]}" == wrong.smallest
    assert not why_not_standard(Position(found.board, found.click))
    assert found.actual != found.expected == reveal(Position(found.board, found.click))
    if wrong.diagnosis:
        assert wrong.diagnosis in result.diagnosis
    else:
        assert result.diagnosis is None
        assert result.message


@pytest.mark.parametrize("source", [RECURSIVE, QUEUE], ids=["recursive", "queue"])
def test_the_unedited_solutions_pass_the_whole_sweep(grade, source):
    result = grade(source, fully=True)
    assert (result.verdict, result.sweep.run) == ("AC", result.sweep.total)


def test_a_misreading_of_nothing_is_the_true_rules():
    assert all(Misreading().answer(case.position) == case.expected for case in every_case(6))


@pytest.mark.parametrize(
    ("name", "claim"),
    [("0 for B", "proven"), ("never writes 8", "proven_fresh"), ("key r * 10 + c", "found")],
)
def test_no_more_is_claimed_than_the_sweep_proves(grade, name, claim):
    assert grade(WRONG[name].source, fully=True).counterexample.smallest == claim


def test_the_lines_to_reproduce_it_work(grade):
    source = as_class(RIGHT.replace('else "B"', 'else "b" if len(board) > 20 else "B"'))
    source = source.replace("todo = [(r, c)]", "todo: Deque = collections.deque([(r, c)])")
    found = grade(source, fully=True).counterexample
    assert found.imports == "from typing import Deque; import collections"
    printed = subprocess.check_output(
        [sys.executable, "-c", f"{found.imports}\n{source}{found.reproduction}"], text=True
    )
    assert printed == f"{[['b']] * 21}\n"
    assert list(map(json.loads, found.leetcode.split("\n"))) == [[["E"]] * 21, list(found.click)]


@pytest.mark.slow
def test_a_queue_that_marks_too_late_is_named_and_other_slowness_is_not(grade):
    options = {
        "cases": [generated(FAMILIES["empty"](50))],
        "limits": Limits(seconds=0.25, patience=0),
    }
    late = grade(
        FIXTURES / "solutions/TLE/marks_too_late.py", fully=True, total_seconds=1, **options
    )
    assert (late.verdict, late.mistake) == ("TLE", "marks-too-late")
    stuck = grade(doing("while len(board) == 50: pass"), fully=True, total_seconds=1, **options)
    assert (stuck.verdict, stuck.diagnosis) == ("TLE", None)


def test_a_leak_has_no_counterexample_because_no_board_fails_alone(grade):
    result = grade(FIXTURES / "solutions/WA/keeps_state.py", fully=True)
    assert (result.verdict, result.counterexample) == ("WA", None)
    assert "state leaks" in result.diagnosis


def test_the_manual_lists_every_mistake_and_no_other():
    table = (
        (ROOT / "docs/grading.md").read_text("utf-8").split("| About | Ids |")[1].split("\n\n")[0]
    )
    assert set(re.findall("`(.*?)`", table)) == set(MISTAKES_BY_ID)
