import os
import subprocess
from math import exp, log
from random import Random

import pytest
from helpers import RIGHT, ROOT, SOLVE, doing

from minejudge.files.workspace import Workspace
from minejudge.kata.errors import InputError
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Solution, Source
from minejudge.results.grade import Grade
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import limits_for
from minejudge.timing import race, rounds
from minejudge.timing.boards import Boards, TimedBoard
from minejudge.timing.decision import LOOKS, critical_t
from minejudge.timing.duel import SMALLEST_CHANGE, Duel
from minejudge.timing.versions import Versions

TINY = ("--family", "empty", "--size", 12)


@pytest.mark.parametrize(
    ("old", "new", "change"), [(1, 1.1, "slower"), (1.1, 1, "faster"), (1, 1, "same")]
)
def test_a_race_gives_the_new_time_over_the_old(monkeypatch, write, old, new, change):
    asked = []

    def fed_round(timer, board):
        asked.append(timer)
        return rounds.Round({"old": old, "new": new}[timer.source.name], (1, 1), 1, False)

    monkeypatch.setattr(rounds.Timer, "round", fed_round)
    pair = [Solution(name, write(f"{name}.py", f"{RIGHT}# {name}")) for name in ("old", "new")]
    [row] = race.race(
        *pair,
        [SolutionResult(Source(solution).file(), Grade(Verdict.AC)) for solution in pair],
        Boards(["empty"], [10]),
        lambda *_: None,
    ).comparison.rows
    assert (row.change, log(row.ratio)) == (change, pytest.approx(log(new / old)))
    assert (row.old_seconds, row.new_seconds, row.is_corrected) == (old, new, False)
    assert len(asked) == 2 + 2 * race.PAIRS * (min(LOOKS) - 1)  # It stopped as soon as it knew.


@pytest.mark.linux
@pytest.mark.parametrize("has_threads", [False, True])
def test_a_racer_is_kept_to_one_core_unless_it_uses_more(write, has_threads):
    work = "ThreadPoolExecutor().submit(sum, range(10**6)).result()" if has_threads else "pass"
    tell = "if next(CALLS) > 2: raise ValueError(f'{len(os.sched_getaffinity(0))} cores')"
    before = "import itertools, os\nfrom concurrent.futures import *\nCALLS = itertools.count()"
    source = Source.at(write("it.py", doing(f"{work}\n{tell}", before)))
    cores = len(os.sched_getaffinity(0)) if has_threads else 1
    timer = rounds.Timer(source, limits_for(10), calibrates=False)
    with timer.runner, pytest.raises(rounds.RoundError, match=f"{cores} cores"):
        for _ in range(3):
            timer.round_on(0, TimedBoard("empty", 10))


@pytest.mark.parametrize(
    ("chance", "freedom", "value"), [(0.05, 1, 12.706), (0.01, 2, 9.925), (0.001, 11, 4.437)]
)
def test_the_critical_values_are_those_of_the_tables(chance, freedom, value):
    assert critical_t(chance, freedom) == pytest.approx(value, abs=1e-3)


def simulated_race(random, shift, spread):
    """Return each board's row, with the number of figures that it took."""
    old, new = ({(name, 1): {} for name in "abcd"} for _ in range(2))
    for number in range(max(LOOKS)):
        for board in Duel("", old, new).open_boards() if number >= min(LOOKS) else new:
            old[board][number], new[board][number] = [1], [exp(random.gauss(shift, spread))]
    return [(row, len(new[board])) for board, row in Duel("", old, new).rows().items()]


@pytest.mark.slow
@pytest.mark.parametrize(("shift", "least", "most"), [(0, 0.005, 0.014), (log(1.25), 0.99, 1)])
def test_the_error_rate_holds_for_a_whole_race(shift, least, most):
    """The bounds for equal code are 1%, give or take two standard errors of 2,000 races."""
    random, trials = Random(1), 2000
    races = (simulated_race(random, shift, 0.08) for _ in range(trials))
    assert (
        least
        <= sum(any(row.change != "same" for row, _ in rows) for rows in races) / trials
        <= most
    )


def test_a_race_stops_early_at_the_same_only_once_a_change_is_ruled_out():
    random = Random(1)
    rows = [found for _ in range(40) for found in simulated_race(random, 0.02, 0.008)]
    early = [row.high for row, figures in rows if figures < max(LOOKS) and row.change == "same"]
    assert early
    assert max(early) <= SMALLEST_CHANGE


@pytest.mark.parametrize(
    ("ratios", "change"),
    [
        ([1.34, 1.34], "same"),
        ([2], "same"),
        ([3], "slower"),
        ([1.6, 9], "slower"),
        ([1.2, 9], "same"),
    ],
)
def test_few_passes_tell_only_a_gap_that_is_far_beyond_noise(ratios, change):
    old, new = ({("a", 1): dict(enumerate([t] for t in side))} for side in ([1, 1], ratios))
    [row] = Duel("", old, new).rows().values()
    assert (row.change, row.conclusive) == (change, change == "slower")


def test_past_its_deadline_a_race_still_takes_enough_figures_for_an_interval(monkeypatch, write):
    monkeypatch.setattr(race, "SECONDS", -1)
    times = iter([1, 9, 1, 1, 9, 1])  # The first figure alone would say 9 times as fast.
    monkeypatch.setattr(
        rounds.Timer, "round", lambda *_: rounds.Round(next(times), (1, 1), 1, False)
    )
    pair = [Solution(name, write(f"{name}.py", f"{RIGHT}# {name}")) for name in ("old", "new")]
    graded = [SolutionResult(Source(solution).file(), Grade(Verdict.AC)) for solution in pair]
    [row] = race.race(*pair, graded, Boards(["empty"], [10]), lambda *_: None).comparison.rows
    assert (row.change, row.conclusive) == ("same", False)


def test_the_gate_lets_a_new_solution_through_if_it_is_accepted(judge, write, tmp_path):
    for words in ["init -q", "-c user.name=t -c user.email=t@t commit -qm t --allow-empty"]:
        subprocess.run(["git", *words.split()], cwd=tmp_path, check=True, timeout=60)
    write("solutions/mine.py", (ROOT / "solutions/bitboard.py").read_text("utf-8"))
    assert (
        "is new and accepted"
        in judge("compare", "mine@HEAD", "mine", "--fail-on-slower", status=0).stdout
    )
    judge("compare", "mine@no-such-branch", "mine", "--fail-on-slower", status=2)
    write("solutions/mine.py", doing("return board"))
    judge("compare", "mine@HEAD", "mine", "--fail-on-slower", status=1)


def test_a_solution_is_raced_against_its_past_with_its_helpers(judge, write, tmp_path):
    write("solutions/mine.py", "from helper import solve as update_board\n")
    write("solutions/helper.py", SOLVE)
    judge("bench", "--quick", *TINY, status=0)
    assert "no saved report holds another" in judge("compare", "mine", status=2).stderr
    write("solutions/helper.py", "def solve(board, click): return board")
    found = judge.json("compare", "mine", *TINY, status=1)
    [summary] = found["solutions"]
    assert (found["old"], summary["old_verdict"], summary["new_verdict"]) == ("mine@1", "AC", "WA")


def test_a_version_can_be_named_by_git_revision(write, tmp_path):
    def commit(helper):
        write("solutions/helper.py", helper)
        for words in ["init -q", "add solutions", "-c user.name=t -c user.email=t@t commit -qm t"]:
            subprocess.run(["git", *words.split()], cwd=tmp_path, check=True, timeout=60)

    write("solutions/mine.py", "from helper import update_board\n")
    commit("first"), commit("second")
    with Versions(Workspace(tmp_path, False)) as versions:
        pair = versions.pair(("mine@HEAD~1", "mine"))
        helpers = {one.name: Source(one).snapshot()["helper.py"] for one in pair}
    assert helpers == {"mine@HEAD~1": "first", "mine": "second"}

    shallow = tmp_path / "shallow"
    subprocess.run(["git", "clone", "-q", "--depth=1", tmp_path.as_uri(), shallow], check=True)
    for folder, has_hint in (shallow, True), (tmp_path, False):
        with pytest.raises(InputError, match="git has no such version") as refusal:
            Versions(Workspace(folder, False)).pair(("mine@HEAD~5", "mine"))
        assert ("fetch-depth: 0" in str(refusal.value)) == has_hint


def test_a_race_gives_rows_or_fails_on_a_wrong_answer(judge, write):
    write("a/it.py", RIGHT), write("b/it.py", RIGHT), write("bad.py", doing("return board"))
    [row] = judge.json(
        "compare", "a/it.py", "b/it.py", "--size", 10, "--family", "empty", status=0
    )["rows"]
    assert (row["solution"], row["family"], row["size"]) == ("b/it", "empty", 10)
    assert row["low"] <= row["ratio"] <= row["high"]
    assert "bad: Wrong answer" in judge("compare", "a/it.py", "bad.py", *TINY, status=1).stdout


def test_a_race_grades_so_the_gate_never_passes_wrong_code(judge, write):
    write("a.py", RIGHT), write("b.py", RIGHT.replace('"X"', '"M"'))
    shown = judge("compare", "a.py", "b.py", "--fail-on-slower", status=1).stdout
    assert "b: not accepted (wrong answer)" in shown
    assert not {"old", "new", "source"} & set(shown.lower().split())  # They are two files.
