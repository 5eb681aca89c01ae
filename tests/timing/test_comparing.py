"""Drift, doubt, the ranking, the gate and races. Every time that decides is fed in."""

import html
import re
from dataclasses import replace

import pytest
from fed_reports import benchmark, report
from helpers import FIXTURES, RIGHT, Flat, changed, doing

from minejudge.kata.families import HEADLINE
from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.model import Params
from minejudge.results.solution import Untimed, WhyUntimed
from minejudge.results.summary import ranking
from minejudge.runner.outcome import Clocks
from minejudge.timing.bench import BenchOptions
from minejudge.timing.boards import Boards
from minejudge.timing.compare import compare, fit_sensitivity
from minejudge.timing.rounds import own_seconds
from minejudge.views import timings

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


@pytest.mark.parametrize(
    ("ratio", "change"), [(0.7, "faster"), (0.99, None), (1.11, None), (1.4, None), (3, "slower")]
)
def test_where_a_busy_machine_leaves_doubt_a_race_is_offered(judge, tmp_path, ratio, change):
    quiet = report(benchmark(0.001, noise=0.05))
    busy = report(with_extra(benchmark(0.001 * ratio, noise=0.05), busy=True))
    [row], [reverse] = compare(quiet, busy, "", "").rows, compare(busy, quiet, "", "").rows
    assert (row.change, row.conclusive, reverse.conclusive) == (
        change or "same",
        bool(change),
        bool(change),
    )
    assert row.ratio == pytest.approx(ratio, rel=0.02)
    shown, _ = said_by_both(judge, tmp_path, quiet, busy)
    assert ("compare it@1 it@2" in shown) == (change is None)


def test_early_reports_of_code_that_names_a_file_are_measured():
    for code, change in ("board = 'E'", "same"), ("open('table.txt')", "slower"):
        old, new = (
            report(benchmark(t), source_hash="same", sources={"it.py": code}) for t in (0.1, 0.3)
        )
        assert compare(old, new, "", "").rows[0].change == change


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
    results = tuple(Flat.made(name, "", "", Verdict.AC) for name in times)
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
    found = judge.json("bench", "bitboard", "--size", 5000, "--budget", 0.5, status=2)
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


def with_times(source_hash=None, **seconds):
    fed = (
        replace(benchmark(t, size=200), params=Params("it", family, 200))
        for family, t in seconds.items()
    )
    return report(*fed, source_hash=source_hash)


def said_by_both(judge, tmp_path, *reports):
    """What the terminal says of the last report. The page must say each sentence too."""
    for saved in reports:
        store.save(saved, tmp_path / "reports")
    shown = judge("compare", status=0).stdout
    page = html.unescape(judge("report", "--html", "-", status=0).stdout)
    assert [line for line in re.findall(r"(?m)^  it: (.*)\.$", shown) if line not in page] == []
    return shown, page


def test_a_mixed_result_is_told_as_one_and_each_ratio_names_its_board(judge, tmp_path):
    old, new = (
        with_times(empty=0.2, sparse=0.3, dense=0.001),
        with_times(empty=0.1, sparse=0.1, dense=0.009),
    )
    shown, page = said_by_both(judge, tmp_path, old, new)
    assert (
        "it: faster on floods (from 2.00x on empty 200x200 to 3.00x on sparse 200x200), "
        "9.00x slower on a small opening (dense 200x200).\n"
    ) in shown
    assert "Faster on some boards, slower on others: 1 solution" in page


def test_unchanged_code_is_never_faster_or_slower_unless_the_machine_differs():
    old, new = with_times("same", empty=0.1), with_times("same", empty=0.3)
    found = compare(old, new, "", "")
    assert ([row.change for row in found.rows], found.passes_the_gate) == (["same"], True)
    elsewhere = replace(new, machine_info=replace(new.machine_info, cpu_model="other"))
    rebuilt = replace(new, solutions=(changed(new.solutions[0], toolchain="newer"),))
    assert [compare(old, other, "", "").rows[0].change for other in (elsewhere, rebuilt)] == [
        "slower"
    ] * 2


def test_a_solution_with_no_board_in_common_is_not_called_the_same(judge, tmp_path):
    shown, page = said_by_both(
        judge, tmp_path, with_times(empty=0.1), report(benchmark(0.6, size=30))
    )
    assert "not compared, as the two runs have no board in common" in shown
    assert "compare it@1 it@2" in shown
    assert "  -  " not in shown
    assert "No significant change" not in page


def test_every_solution_is_accounted_for(judge, tmp_path):
    def named(*names):
        return replace(
            report(), solutions=tuple(Flat.made(name, "", "", Verdict.AC) for name in names)
        )

    for text in said_by_both(judge, tmp_path, named("kept", "gone"), named("kept", "added")):
        words = " ".join(re.sub("<[^>]*>", "", text).split())
        assert all(
            part in words
            for part in ("Unchanged: kept.", "New: added.", "Not in the new run: gone.")
        )


@pytest.mark.parametrize("quick", [True, False])
def test_every_default_benchmark_has_the_headline_boards(quick):
    plan = BenchOptions(quick=quick).plan(Boards())
    assert set(HEADLINE) <= set(plan.boards)


@pytest.mark.parametrize(
    ("size", "resolution", "words"),
    [
        (0, 2**20, "under 1 MB"),
        (992 * 2**10, 2**20, "under 1 MB"),
        (113_664, 0, "110 KB"),
        (31_700_000, 2**20, "30 MB"),
    ],
)
def test_memory_is_no_more_exact_than_it_is_known(size, resolution, words):
    fed = with_extra(benchmark(1), memory_bytes=size, memory_resolution=resolution)
    assert timings.memory(fed.extra_info) == words


def test_memory_is_that_of_a_warm_call(judge, write):
    first = "if not KEPT: KEPT.append(b'x' * 2**22)\nspare = bytearray(111_000)"
    write(
        "it.py",
        doing(first, "KEPT = []").replace("if not KEPT", "if not KEPT and len(board) == 12"),
    )
    [timed] = judge.json("bench", "it.py", "--quick", *TINY, status=0)["benchmarks"]
    assert 111_000 <= timed["extra_info"]["memory_bytes"] < 150_000
