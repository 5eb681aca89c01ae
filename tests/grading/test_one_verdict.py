"""Neither a solution's speed nor the command that was typed changes its verdict."""

import json
from dataclasses import replace

import pytest
from helpers import FIXTURES, RIGHT, SMALL_CASES, doing, need_toolchain, position
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from minejudge.files import case_files
from minejudge.grading.case_runner import EncodedCases
from minejudge.grading.long_runs import TooSlowError
from minejudge.grading.plan import GradingPlan
from minejudge.grading.slots import WorkerSlots
from minejudge.grading.sweeper import Sweeper
from minejudge.judging.judge import judge_alone
from minejudge.kata.cases import in_its_suite, solved
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits

VERDICTS = FIXTURES / "verdicts"
EXTENDED = in_its_suite(solved("a mine has gone off", position("XE", 0, 1)))


@pytest.fixture(scope="module")
def short_sweep(sweeper):
    """The sweep of every board of up to four cells."""
    boards, short = sweeper.fetch(), Sweeper()
    small = boards.by_size.part(0, boards.ends[3])
    survey = EncodedCases(small.requests[::-40], small.answers[::-40])
    whole = EncodedCases(survey.requests + small.requests, survey.answers + small.answers)
    short.fetch = lambda: boards._replace(
        by_size=small, survey_first=whole, survey_size=len(survey.requests)
    )
    return short


FAULTS = {"return board": "WA", "raise KeyError": "RE", "os._exit(1)": "RE", "pass": "AC"}


def test_a_verdict_stays_the_same_when_a_solution_is_slowed(short_sweep, write):
    @settings(max_examples=4, phases=[Phase.generate])
    @given(
        number=st.integers(0, short_sweep.total - 1),
        fault=st.sampled_from(list(FAULTS)),
        pause=st.floats(1e-4, 4e-4),
        jobs=st.integers(1, 3),
    )
    def check(number, fault, pause, jobs):
        board, click = short_sweep.encoded.case(number).position
        rare = f"if (board, click) == {[*map(list, board)], list(click)}: {fault}"
        plan = GradingPlan(SMALL_CASES[:1], Limits(), short_sweep, slots=WorkerSlots(jobs))
        quick, slow = (
            judge_alone(Source.at(write("it.py", doing(f"{first}\n{rare}"))), plan)
            for first in ("time.time()", f"time.sleep({pause})")
        )
        assert quick.verdict == slow.verdict == FAULTS[fault]
        assert quick.grade == slow.grade
        assert not slow.is_accepted or slow.grade.sweep.is_complete

    check()


@pytest.mark.parametrize("pause", [0, 0.002, pytest.param(0.006, marks=pytest.mark.slow)])
def test_the_whole_sweep_is_run_in_one_worker_at_any_speed(short_sweep, write, pause):
    """With the longest pause a batch of calls takes more than the time limit, and is run again."""
    last, shares = len(SMALL_CASES) + short_sweep.total, []
    body = f"time.sleep({pause}); CALLS.append(1)\nif len(CALLS) == {last}: return board"
    plan = GradingPlan(SMALL_CASES, Limits(), short_sweep, slots=WorkerSlots(2))
    source = Source.at(write("it.py", doing(body, "CALLS = []")))
    result = judge_alone(source, plan, lambda done, total: shares.append(done / total))
    assert (result.verdict, result.explanation.mistake) == ("WA", "state-leaks")
    assert max(shares) > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("name", ["late_state.py", "late_state_and_slow.py"])
def test_a_fault_that_shows_only_after_thousands_of_calls_is_found(grade, name):
    assert grade(VERDICTS / name, fully=True).verdict == "WA"


@pytest.mark.parametrize("has_a_sweep", [True, False])
def test_past_the_total_time_limit_there_is_no_verdict_unless_it_has_failed(
    short_sweep, write, has_a_sweep
):
    plan = GradingPlan(SMALL_CASES * 99, Limits(), None, total_seconds=0.2)
    if has_a_sweep:
        plan = replace(plan, cases=SMALL_CASES, sweeper=short_sweep)
    with pytest.raises(TooSlowError, match=r"--total-time-limit \d+"):
        judge_alone(Source.at(write("it.py", doing("time.sleep(0.002)"))), plan)
    wrong = doing("time.sleep(0.002)\nif len(board) == 1: return board")
    assert judge_alone(Source.at(write("it.py", wrong)), plan).verdict == "WA"


@pytest.mark.slow
def test_a_hopeless_sweep_is_given_up_early(grade):
    with pytest.raises(TooSlowError) as raised:
        grade(doing("time.sleep(0.004)"), fully=True, total_seconds=40)
    assert int(str(raised.value).split()[-1]) >= 33_792 * 0.004


@pytest.mark.slow
def test_a_slow_file_with_a_rare_bug_is_wrong(grade):
    result = grade(VERDICTS / "slow_with_a_rare_bug.py", fully=True)
    assert (result.verdict, result.counterexample.board) == ("WA", ("MEM", "EMM", "MEE"))


@pytest.mark.slow
def test_a_slow_file_with_a_slip_gets_the_mark_of_a_fast_one(judge, write):
    slow = (VERDICTS / "slow_without_return.py").read_text()
    write("class/slow.py", slow), write("class/fast.py", slow.replace("300", "1"))
    judge.sweeps_every_board = True
    fast, slow = judge.json("mark", "class", "--rubric", "rules", status=1)["students"]
    assert fast["score"] == slow["score"] == 85


def test_the_verdict_is_that_of_the_board_that_is_shown(grade):
    both = doing("if len(board[0]) == 1: raise KeyError\nif len(board) > 2: return board")
    result = grade(both, fully=True)
    assert (result.verdict, result.counterexample.board) == ("RE", ("E",))
    assert "KeyError" in result.failure.message
    other_way = doing("if len(board[0]) == 1: return board\nif len(board) > 2: raise KeyError")
    result = grade(other_way, fully=True)
    assert (result.verdict, result.failure.traceback) == ("WA", "")


@pytest.mark.slow
def test_a_java_file_that_crashes_and_is_wrong_shows_one_failure(grade):
    need_toolchain("java")
    result = grade(VERDICTS / "CrashesAndIsWrong.java", fully=True)
    assert (result.verdict, result.line, result.failure.actual) == ("RE", 13, None)


def test_extended_cases_count_only_when_strict(judge, write):
    write("solutions/mine.py", RIGHT)
    [plain] = judge.json("grade", status=0)["solutions"]
    assert plain["notes"] == []
    shown = judge("grade", "--strict", status=1).stdout
    [command] = [line.split()[1:] for line in shown.splitlines() if " try " in line]
    assert "beyond the kata: the X at" in judge(*command, status=1).stdout
    only = write("only.json", case_files.render([EXTENDED]))
    assert "count only with --strict" in judge("grade", "--cases", only, status=2).stderr
    both = write("both.json", case_files.render([EXTENDED, *SMALL_CASES]))
    assert "Not run: 1 case beyond the kata" in judge("grade", "--cases", both, status=0).stdout


def test_hidden_extended_cases_count_only_when_strict(judge, write):
    write("class/ann.py", RIGHT)
    hidden = write("hidden.json", case_files.render([EXTENDED, *SMALL_CASES]))
    shown = judge("mark", "class", "--hidden", hidden, "--json", "out.json", status=0).stdout
    [ann] = json.loads((judge.folder / "out.json").read_text())["students"]
    assert (ann["score"], ann["hidden_total"]) == (100, 3)
    assert "1 hidden case of the extended suite" in shown
    [ann] = judge.json("mark", "class", "--hidden", hidden, "--strict", status=1)["students"]
    assert (ann["hidden_passed"], ann["hidden_total"]) == (3, 4)
