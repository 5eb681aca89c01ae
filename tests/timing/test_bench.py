"""Benchmarks and comparisons. Times that decide an assertion are fed in, never measured."""

import subprocess
import sys
from dataclasses import replace

import pytest
from fed_reports import benchmark, report
from helpers import RIGHT, doing

from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.timing.compare import compare
from minejudge.timing.decision import median_interval
from minejudge.timing.growth import Point, fit_growth

TINY = ("--quick", "--family", "empty")


def only_row(old, new):
    [row] = compare(report(old), report(new), "old", "new").rows
    return row


@pytest.mark.parametrize(
    ("slower", "machine", "change"),
    [
        (1, 1, "same"),
        (1.05, 1, "same"),
        (1.25, 1, "slower"),
        (0.5, 1, "faster"),
        (1, 1.6, "same"),
        (1.25, 0.6, "slower"),
    ],
)
def test_a_change_is_told_from_the_machines_drift(slower, machine, change):
    row = only_row(benchmark(0.1), benchmark(0.1 * slower, machine=machine))
    assert (row.change, row.ratio) == (change, pytest.approx(slower))
    assert row.low < row.ratio < row.high


def test_noisy_data_say_how_little_they_could_show():
    row = only_row(benchmark(0.1, noise=0.3), benchmark(0.125, noise=0.3))
    assert row.change == "same"
    assert row.detectable > 1.25


def test_different_boards_are_never_compared_and_a_different_machine_is_warned_of():
    other = report(benchmark(0.5, board="other"))
    other = replace(other, machine_info=replace(other.machine_info, python_version="3.99"))
    found = compare(report(benchmark(0.1)), other, "old", "new")
    assert [(row.change, row.ratio) for row in found.rows] == [("removed", None), ("added", None)]
    assert "3.99" in found.warnings[0]
    assert "boards differ" in found.warnings[1]


def test_changes_of_verdict_and_source_are_reported():
    old, new = report(verdict=Verdict.WA), report(source_hash="b")
    [summary] = compare(old, new, "old", "new").solutions
    assert (summary.verdict_changed, summary.source_changed) == (True, True)
    assert not compare(old, report(graded=False), "old", "new").solutions[0].verdict_changed


def test_the_interval_of_a_median_follows_the_binomial_table():
    assert [median_interval(range(1, n + 1)) for n in (1, 5, 10, 20)] == [
        (1, 1),
        (1, 5),
        (2, 9),
        (6, 15),
    ]


@pytest.mark.parametrize(
    ("times", "words"),
    [
        ({25: 0.001, 50: 0.004, 100: 0.016}, "linear"),
        ({50: 0.0015, 100: 0.024}, "quadratic: over 59 s at 1000x1000"),
        ({50: 0.001, 60: 0.009}, "the data cannot tell"),
        ({25: 0.001, 50: 0.02, 100: 0.004}, "the data cannot tell"),
        ({100: 0.016}, "the data cannot tell"),
    ],
)
def test_growth_in_words(times, words):
    exponents, said = fit_growth({"empty": [Point(size, t, size**2) for size, t in times.items()]})
    assert said == {"empty": words}
    assert ("empty" in exponents) == ("cannot" not in words)


def test_on_a_busy_machine_only_clearly_steep_growth_is_called_so():
    for seconds, words in (0.05, "the data cannot tell"), (0.256, "quadratic"):
        points = {"empty": [Point(50, 0.001, 2500), Point(200, seconds, 40_000)]}
        assert fit_growth(points, is_busy=True)[1]["empty"].startswith(words)


def test_compare_prints_its_findings_and_can_fail_on_them(judge, tmp_path):
    for seconds in 0.1, 0.2:
        store.save(report(benchmark(seconds)), tmp_path / "reports")
    assert judge("compare", status=0).stdout.replace("\\", "/") == (
        "New time over old: reports/0002.json against reports/0001.json\n"
        "board         old     new  ratio    between  change\n"
        "empty 100  100 ms  200 ms  2.00*  1.96-2.04  2.00x slower\n"
        "* Corrected for the machine's speed in each run, so not simply new over old.\n\n"
        "  it: 2.00x slower on empty 100x100.\n"
    )
    judge("compare", 1, 2, "--fail-on-slower", status=1)
    assert (
        judge.json("compare", 2, 1, "--fail-on-slower", status=0)["rows"][0]["change"] == "faster"
    )


def test_bench_times_traces_and_saves_what_pytest_benchmark_can_read(judge, write, tmp_path):
    write("copier.py", doing("board = [row[:] for row in board]\nx = b'x' * 30 * 2**20"))
    found = judge.json(
        "bench", "recursive_dfs", "copier.py", *TINY, "--size", 10, "--size", 30, status=0
    )
    traced, untraced = found["solutions"]
    trace = traced["trace"]
    assert (trace["writes_per_cell"], trace["order"][0]) == (1, [*trace["click"], "B"])
    assert untraced["trace"] is None
    assert "Cannot be traced" in untraced["notes"][0]
    extras = {benchmark["name"]: benchmark["extra_info"] for benchmark in found["benchmarks"]}
    assert all(len(set(extra["process"])) > 1 for extra in extras.values())
    assert extras["recursive_dfs[empty-10]"]["memory_bytes"] < 2**22
    assert 29 * 2**20 < extras["copier[empty-30]"]["memory_bytes"] < 34 * 2**20
    command = [sys.executable, "-m", "pytest_benchmark", "compare", "reports/0001.json"]
    table = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert all(name in table for name in extras)


def test_every_timed_call_gets_a_fresh_board_and_every_answer_is_checked(judge, write):
    write("in/fresh.py", doing("assert 'B' not in board[0]"))
    write(
        "in/sly.py", doing("if len(board) == 20 and next(CALLS): return board", "CALLS = count()")
    )
    found = judge.json("bench", "in", *TINY, "--size", 10, "--size", 20, status=1)
    assert [result["verdict"] for result in found["solutions"]] == ["AC", "WA"]
    assert {benchmark["params"]["solution"] for benchmark in found["benchmarks"]} == {"fresh"}


@pytest.mark.slow
def test_running_out_skips_larger_boards_while_others_carry_on(judge, write):
    write("in/fine.py", RIGHT)
    write("in/memory.py", doing("if len(board) > 15: bytearray(10**12)"))
    write("in/stack.py", doing("if len(board) > 15: update_board(board, click)"))
    write("in/time.py", doing("while len(board) > 15: time.sleep(1)"))
    sizes = ("--size", 10, "--size", 20, "--size", 30)
    found = judge.json("bench", "in", *TINY, *sizes, "--time-limit", 0.2, status=0)
    for result in found["solutions"][1:]:
        assert [gap["reason"] for gap in result["untimed"]] == [
            f"out of {result['name']}",
            "skipped",
        ]
    assert len(found["benchmarks"]) == 6


def test_a_budget_stops_even_a_call_in_progress(judge, write):
    path = write("slow.py", doing("while len(board) > 15: pass"))
    found = judge.json("bench", path, *TINY, "--size", 20, "--time-limit", 999, "--budget", 1)
    assert found["solutions"][0]["untimed"] == [
        {"family": "empty", "size": 20, "reason": "over budget"}
    ]


def test_where_two_reports_cannot_tell_the_race_that_would_is_given(judge, tmp_path):
    for seconds in 0.1, 0.125:
        store.save(report(benchmark(seconds, noise=0.3)), tmp_path / "reports")
    assert "minejudge compare it@1 it@2 --family empty --size 100" in judge("compare").stdout
