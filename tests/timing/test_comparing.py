"""Drift, doubt, the ranking, the gate and races. Every time that decides is fed in."""

from dataclasses import replace

import pytest
from fed_reports import benchmark, report
from helpers import FIXTURES, RIGHT, doing

from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.comparison import WhyUntimed
from minejudge.results.model import Params, SolutionResult, Untimed
from minejudge.results.summary import ranking
from minejudge.runner.outcome import Clocks
from minejudge.timing.compare import compare, fit_sensitivity
from minejudge.timing.rounds import own_seconds

TINY = ("--family", "empty", "--size", 12)


def with_extra(fed, **fields):
    return replace(fed, extra_info=replace(fed.extra_info, **fields))


def drifting(seconds, paces, power):
    """On a machine whose pace changes from round to round, which this code feels to a power."""
    fed = with_extra(benchmark(seconds), calibration=tuple((0.004 * p, 0.004 * p) for p in paces))
    return replace(fed, stats=replace(fed.stats, data=tuple(seconds * p**power for p in paces)))


@pytest.mark.parametrize("power", [0.3, 1, 1.6])
def test_the_drift_fit_finds_how_much_a_solution_feels_the_machine(power):
    calm, rough = [1, 1, 1, 1, 1, 1, 1, 2, 3, 1], [3, 3, 3, 1, 3, 3, 2, 3, 3, 3]
    old, same, slower = (
        drifting(1, calm, power),
        drifting(1, rough, power),
        drifting(1.25, rough, power),
    )
    assert fit_sensitivity([old, same]) == pytest.approx(power, abs=0.04)
    for new, change, ratio in (same, "same", 1), (slower, "slower", 1.25):
        [row] = compare(report(old), report(new), "", "").rows
        assert (row.change, row.ratio) == (change, pytest.approx(ratio, rel=0.04))


@pytest.mark.parametrize(
    ("clocks", "seconds"),
    [
        (Clocks(wall=4, cpu=1, waited=2.5, blocked=False, shared=False), 1),
        (Clocks(wall=4, cpu=0.1, waited=1, blocked=True, shared=False), 3),
        (Clocks(wall=2, cpu=4, waited=1.5, blocked=True, shared=True), 2),
    ],
    ids=["crowded out", "asleep", "behind its own threads"],
)
def test_time_lost_to_others_does_not_count_but_sleep_does(clocks, seconds):
    assert own_seconds(clocks) == seconds


def test_where_the_data_cannot_decide_the_words_are_never_same(judge, tmp_path):
    for seconds in 0.1, 0.11:
        store.save(report(benchmark(seconds, noise=0.4)), tmp_path / "reports")
    shown = judge("compare", status=0).stdout
    assert "cannot tell on 1 board, as the times scatter too much" in shown
    assert " same " not in shown.replace("same source", "")
    assert judge.json("compare", "--fail-on-slower", status=1)["rows"][0]["conclusive"] is False


def test_a_change_of_method_or_a_busy_machine_is_never_a_change_of_speed():
    old = report(benchmark(0.1))
    other_method = replace(report(benchmark(0.3)), timing_method=2)
    disturbed = report(with_extra(benchmark(0.3), disturbed=True))
    for new, doubt in (other_method, "other method"), (disturbed, "busy machine"):
        [row] = compare(old, new, "", "").rows
        assert (row.change, row.conclusive, row.doubt) == ("same", False, doubt)


def test_the_allowance_for_a_busy_machine_makes_no_change_of_its_own():
    old = report(benchmark(0.001, noise=0.05))
    for seconds, change in (0.00097, "same"), (0.0007, "faster"), (0.0015, "slower"):
        busy = with_extra(benchmark(seconds, noise=0.05), busy=True)
        [row] = compare(old, report(busy), "", "").rows
        assert row.change == change


def test_the_gate_looks_past_a_report_with_no_times(judge, tmp_path):
    for saved in report(benchmark(0.001)), report(verdict=Verdict.CE), report(benchmark(0.13)):
        store.save(saved, tmp_path / "reports")
    assert "130x slower" in judge("compare", "--fail-on-slower", status=1).stdout
    assert "it: no longer accepted" in judge("compare", 1, 2, "--fail-on-slower", status=1).stdout
    assert (
        "nothing could be compared" in judge("compare", 2, 3, "--fail-on-slower", status=1).stdout
    )


@pytest.mark.parametrize(
    ("reason", "passes"), [(WhyUntimed.TIME, False), (WhyUntimed.BUDGET, True)]
)
def test_the_gate_fires_on_a_board_that_is_no_longer_finished(reason, passes):
    old = report(benchmark(0.1), benchmark(0.4, size=200))
    new = report(benchmark(0.1), untimed=(Untimed("empty", 200, reason),))
    assert compare(old, new, "", "").passes_the_gate is passes


def test_the_ranking_goes_by_the_largest_boards_and_puts_the_unfinished_last():
    times = {"slow": {10: 1, 20: 8}, "quits": {10: 0.1}, "fast": {10: 3, 20: 2}}
    fed = [
        replace(benchmark(seconds, size=size), params=Params(name, "empty", size))
        for name, sizes in times.items()
        for size, seconds in sizes.items()
    ]
    results = tuple(SolutionResult(name, "", "", Verdict.AC) for name in times)
    places = ranking(replace(report(*fed), solutions=results))
    assert [(place.result.name, place.relative) for place in places] == [
        ("fast", 1),
        ("slow", pytest.approx(4)),
        ("quits", None),
    ]


@pytest.mark.slow
def test_no_process_is_timed_on_a_board_twice(judge, write):
    write("it.py", doing("key = str(board)\nassert key not in SEEN\nSEEN.add(key)", "SEEN = set()"))
    judge("bench", "it.py", "--quick", "--size", 25, status=0)


def test_work_that_is_put_off_is_done_before_the_clock_stops():
    from minejudge.languages.python.worker.answer import settled

    class Lazy(list):
        def __iter__(self):
            return iter("B")

    assert [list.copy(row) for row in settled([Lazy("E")])] == [["B"]]


@pytest.mark.parametrize("command", [["bench", "--quick"], ["compare", "bitboard"], ["profile"]])
def test_every_timing_command_tells_of_a_skipped_decorator(judge, write, command):
    write("it.py", "from gone import njit\n@njit\n" + RIGHT)
    assert "No module named 'gone'" in judge(*command, "it.py", *TINY, status=0).stdout


def test_a_budget_covers_making_the_boards(judge):
    found = judge.json("bench", "bitboard", "--size", 5000, "--budget", 0.5, status=0)
    assert {gap["reason"] for gap in found["solutions"][0]["untimed"]} == {"over budget"}


def test_a_profile_charges_a_line_for_its_own_work_only(judge, write):
    """The slow line sleeps, so that no noise could change the order."""
    write("it.py", doing("wait()", "def wait():\n    time.sleep(0.05)"))
    lines = judge.json("profile", "it.py", *TINY, status=0)["lines"]
    assert lines[0]["line"] == 2
    assert sum(line["share"] for line in lines) == pytest.approx(1)
    assert [line["share"] for line in lines] == sorted(
        (line["share"] for line in lines), reverse=True
    )


def test_reports_of_format_1_still_compare(judge):
    path = FIXTURES / "report-format-1.json"
    assert {row["change"] for row in judge.json("compare", path, path, status=0)["rows"]} == {
        "same"
    }
