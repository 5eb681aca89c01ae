"""Once a verdict is settled, nothing more is waited for at full price. No test reads a clock."""

import pytest
from helpers import FIXTURES, RIGHT, SMALL_CASES, doing, need_toolchain, position

from minejudge.kata.cases import solved
from minejudge.languages.registry import PYTHON
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Activity
from minejudge.runner.patience import Patience

STRIPS = [solved(f"strip {cols}", position("E" * cols, 0, 0)) for cols in range(1, 7)]


@pytest.fixture
def extensions(monkeypatch):
    """The extra seconds that each call was given when it reached the limit."""
    given, extension = [], Patience.extension

    def noting(*arguments):
        given.append(extension(*arguments))
        return given[-1]

    monkeypatch.setattr(Patience, "extension", noting)
    return given


@pytest.mark.linux
@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        pytest.param(
            "import numpy\nfor _ in iter(int, 1): board[0][0] = 'B'", marks=pytest.mark.slow
        ),
        pytest.param("sum(range(10**12))", marks=pytest.mark.slow),
        pytest.param("import queue; queue.Queue().get()", marks=pytest.mark.slow),
    ],
)
def test_a_call_that_is_stuck_in_its_own_code_gets_no_allowance(grade, extensions, body):
    result = grade(doing(body), limits=Limits(seconds=1), cases=SMALL_CASES[:1])
    assert (result.verdict, set(extensions)) == ("TLE", {0})


@pytest.mark.parametrize(
    ("innermost", "is_computing", "may_be"),
    [
        ("/env/lib/site-packages/numba/core/compiler.py", True, True),
        ("<frozen importlib._bootstrap>", True, True),
        ("/home/it.py", False, True),
        ("/home/it.py", True, False),
        ("/env/lib/site-packages/minejudge/languages/python/worker/modes.py", True, False),
        ("/usr/lib/python3/threading.py", False, False),
    ],
)
def test_only_a_library_or_a_wait_may_be_a_one_off_cost(write, innermost, is_computing, may_be):
    stacks = f'  File "{innermost}", line 1 in f\n  File "/home/it.py", line 2 in update_board\n'
    code = Source.at(write("it.py", RIGHT)).code
    assert PYTHON.may_be_setting_up(code, Activity(is_computing, stacks)) is may_be


def test_without_a_call_stack_the_imports_decide(write):
    for text, may_be in [(RIGHT, False), ("import numba\n" + RIGHT, True)]:
        code = Source.at(write("it.py", text)).code
        assert PYTHON.may_be_setting_up(code, Activity(True, "")) is may_be


def test_after_a_wrong_answer_a_slow_case_counts_as_not_run(grade, extensions):
    body = "if len(board[0]) == 2: return board\nif len(board[0]) == 4: time.sleep(30)"
    result = grade(doing(body), fully=True, story=False, cases=STRIPS, limits=Limits(seconds=5))
    assert (result.verdict, result.passed, result.not_run) == ("WA", 2, 3)
    assert not any(extensions)


@pytest.mark.slow
def test_a_wrong_answer_after_a_time_out_still_decides(grade):
    body = "while len(board[0]) == 2: pass\nif len(board[0]) == 4: return board"
    assert grade(doing(body), fully=True, story=False, cases=STRIPS).verdict == "WA"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "verdict", "mistake"),
    [
        ("exponential_queue.py", "TLE", "marks-too-late"),
        ("ExponentialQueue.java", "TLE", "set-of-arrays"),
        ("WrongAndExponential.java", "WA", None),
        ("board_by_value.cpp", "WA", "board-by-value"),
    ],
)
def test_slow_failures_keep_their_verdict_and_hint(grade, extensions, name, verdict, mistake):
    path = FIXTURES / "slow_to_fail" / name
    need_toolchain(Source.at(path).language.name)
    result = grade(path, fully=True)
    assert (result.verdict, any(extensions)) == (verdict, False)
    assert mistake in (None, result.mistake)


def test_the_verdict_and_the_board_are_announced_before_the_story(grade):
    early = []
    result = grade(RIGHT.replace('"B"', '"0"'), fully=True, announce=early.append)
    [first] = early
    assert (first.verdict, first.shown, first.explanation.story) == ("WA", result.shown, None)
    assert result.story


def test_an_announced_board_is_printed_once(judge, write):
    printed = judge("grade", write("it.py", RIGHT.replace('"B"', '"0"')), status=1).stdout
    assert printed.count("it: Wrong answer") == printed.count("Smallest failing board") == 1


@pytest.mark.parametrize(
    "code",
    [
        doing("return board", "".join(f"def unused{n}(): return {n}\n" for n in range(3000))),
        doing(f"total = {' + '.join(['1'] * 300)}\nreturn board"),
    ],
    ids=["long", "deep"],
)
def test_code_past_the_limits_is_not_searched(judge, write, code):
    [result] = judge.json("explain", write("it.py", code), status=1)["solutions"]
    assert (result["search"]["tried"], "too long" in result["search"]["gave_up"]) == (0, True)


def test_a_side_job_is_cancelled_alone_or_with_the_whole_run():
    whole = Limits()
    one, other = whole.for_a_side_job(), whole.for_a_side_job()
    one.cancel.set()
    assert not (whole.cancel.is_set() or other.cancel.is_set())
    whole.cancel.set()
    assert other.cancel.is_set()
