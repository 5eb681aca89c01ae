"""What is said about a failure must be so."""

import os
from pathlib import Path

import pytest
from helpers import FIXTURES, RIGHT, doing

from minejudge.results.grade import Failure
from minejudge.views.boards import boards

FAULTS = FIXTURES / "faults"


@pytest.fixture
def dice():
    """Code for a generator that the judge cannot seed: each new worker takes the next seed."""
    counter = Path(f"/dev/shm/minejudge-test-dice-{os.getpid()}")  # The sandbox may write here.
    yield f"with open({str(counter)!r}, 'a') as file: file.write('.'); DICE = random.Random(file.tell())"
    counter.unlink()


@pytest.mark.linux
@pytest.mark.parametrize("generator", ["random", "DICE"])
@pytest.mark.parametrize("odds", [0.001, 0.5])
def test_a_random_failure_is_said_not_to_repeat(grade, dice, generator, odds):
    result = grade(doing(f"if {generator}.random() < {odds}: return board", dice), fully=True)
    assert (result.verdict, result.diagnosis, result.counterexample) == ("WA", None, None)
    assert "does not repeat" in result.message


def test_a_leak_from_the_files_own_trial_call_is_named(grade):
    result = grade(FAULTS / "scratch_call_leaks.py", fully=True)
    assert (result.verdict, result.mistake, result.counterexample) == ("WA", "state-leaks", None)


def test_a_trial_call_is_not_blamed_for_a_plain_mistake(grade):
    source = RIGHT.replace('"B"', '"0"') + "print(update_board([['E']], [0, 0]))"
    assert grade(source, fully=True).mistake == "zero-for-blank"


def test_a_count_of_zero_is_not_taken_for_its_symptom(grade):
    assert grade(FAULTS / "count_is_zero.py", fully=True).mistake == "count-always-zero"


def test_only_a_function_that_lacks_it_is_told_to_end_with_return_board(grade):
    early = RIGHT.replace('"X"\n        return board', '"X"\n        return')
    assert "end with" not in grade(early).message
    assert "end with `return board`" in grade(RIGHT.removesuffix("    return board\n")).message


@pytest.mark.linux
def test_a_crash_while_timed_is_an_error_and_not_a_lack_of_stack(judge, write):
    path = write("it.py", doing("if len(board) > 15: ctypes.string_at(0)", "import ctypes"))
    [result] = judge.json("bench", path, "--quick", "--size", 20, status=1)["solutions"]
    assert (result["verdict"], result["line"], result["untimed"]) == ("RE", 19, [])


@pytest.mark.parametrize(("wrong", "words"), [(8, ">E"), (29, "The click is at [0, 0]")])
def test_a_cropped_board_always_shows_the_click(wrong, words):
    actual = "B" * wrong + "E" + "B" * (29 - wrong)
    assert words in boards(Failure("", ("E" * 30,), (0, 0), ("B" * 30,), (actual,))).plain
