"""What the bare command says after a change, and after a first acceptance."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from helpers import FIXTURES, ROOT, changed

from minejudge.judging import benchmarking
from minejudge.languages.registry import LANGUAGES
from minejudge.results import store
from minejudge.syntax.sameness import are_the_same_code
from minejudge.timing.compare import compare
from minejudge.timing.standing import standing

FAST = (ROOT / "solutions/bitboard.py").read_text("utf-8")


@pytest.mark.slow
def test_a_changed_solution_is_raced_and_the_race_is_kept(judge, write, few, tmp_path):
    write("solutions/mine.py", FAST), write("solutions/other.py", f"{FAST}# other")
    judge(*few, status=0)
    slowed = "def update_board(b, c, solve=update_board): time.sleep(0.01); return solve(b, c)"
    write("solutions/mine.py", FAST + slowed)
    shown = judge(*few, status=0).stdout
    assert "Unchanged: other." in shown
    assert "other:" not in shown.partition("Since")[2]
    old, new = (store.load(store.numbered(tmp_path / "reports", number)) for number in (1, 2))
    [race] = new.races
    assert (race.old, race.new, len(race.rows)) == ("mine@1", "mine", 4)
    found = compare(old, new, "old", "new")
    assert {row for row in found.rows if row.solution == "mine"} == set(race.rows)
    assert [result.is_race for result in found.solutions] == [True, False]

    [mine, other] = old.solutions
    third = replace(old, solutions=(changed(mine, sources={"mine.py": "third"}), other))
    assert not any(result.is_race for result in compare(third, new, "old", "new").solutions)


@pytest.mark.slow
def test_the_code_in_a_report_from_elsewhere_runs_only_when_asked(judge, write, few, tmp_path):
    write("solutions/mine.py", FAST)
    judge("bench", "--quick", "--family", "empty", "--size", 200, "--budget", 2, status=0)
    path = store.numbered(tmp_path / "reports", 1)
    report = store.load(path)
    theirs = changed(report.solutions[0], source_hash="theirs", sources={"mine.py": "1 / 0"})
    path.unlink()
    store.save(replace(report, solutions=(theirs,)), path.parent)
    shown = judge(*few, status=0).stdout
    assert "minejudge compare mine@1 mine" in shown
    assert not store.load(store.numbered(path.parent, 2)).races
    assert "ZeroDivisionError" in judge("compare", f"mine@{path}", "mine").stdout


def test_one_accepted_solution_is_told_where_it_stands_and_what_to_try(judge, write, few):
    shown = judge(write("mine.py", FAST), *few, "--json", "out.json", status=0).stdout
    saved = store.load(judge.folder / "out.json")
    assert {(timed.params.solution, timed.params.size) for timed in saved.benchmarks} == {
        ("mine", 200)
    }
    assert "mine beside the model solutions, by a quick look at 200x200 boards" in shown
    assert "Its time, as sparse boards grow" in shown
    assert "Nothing could be compared" not in shown
    assert shown.splitlines()[-1].split()[0] == "minejudge"


def test_a_standing_compares_on_each_board_that_both_finished():
    def timed(name, **seconds):
        times = {(board, 1): {0: [time], 1: [time]} for board, time in seconds.items()}
        timer = SimpleNamespace(source=SimpleNamespace(name=name, path=""))
        return SimpleNamespace(times=times, timer=timer, result=SimpleNamespace(name=name))

    models = [timed("fast", a=1, b=2), timed("slow", a=8, c=9), timed("broken"), timed("copy", a=3)]
    found = standing(timed("mine", a=4, b=4), models)
    assert list(found.places.items()) == [("slow", "faster"), ("copy", "same"), ("fast", "slower")]
    assert [row.ratio for row in found.rivals[-1].rows] == pytest.approx([4, 2])


@pytest.mark.slow
def test_one_series_feeds_the_table_and_the_race_and_a_comment_needs_neither(
    judge, write, few, monkeypatch
):
    series, measure = [], benchmarking.measure

    def noted(entrants, *rest):
        series.extend([[one.result.name for one in entrants]] if entrants else [])
        measure(entrants, *rest)

    monkeypatch.setattr(benchmarking, "measure", noted)
    said = []
    for more in "", "\n# A comment.\n", "UNUSED = 1\n":
        write("solutions/mine.py", FAST + more)
        said.append(judge(*few, status=0).stdout)
    assert series[1:] == [["mine"], ["mine", "mine@2", *series[0][1:]]]
    assert "Changed only in comments or layout: mine." in said[1]
    assert ["beside the model" in text for text in said[:2]] == [True, False]
    last = store.load(store.numbered(judge.folder / "reports", 3))
    medians = [timed.stats.median for timed in last.benchmarks]
    assert [row.new_seconds for row in last.races[0].rows] == medians


@pytest.mark.parametrize(
    ("language", "old", "new", "is_the_same"),
    [
        (
            "python",
            "def f(a):\n  return a+1",
            '# Hm.\ndef f( a ):\n    """Doc."""\n    return a + 1\n',
            True,
        ),
        ("python", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", False),
        ("python", 'a = "x # y"', 'a = "x # z"', False),
        ("python", 'a = "\\n x"', 'a = "\\n  x"', False),
        ("python", '"1"\nn = int(__doc__)', '"9"\nn = int(__doc__)', False),
        ("cpp", "int f(){return 1;}", "int f() {\n  /* One. */ return 1; // Yes.\n}", True),
        ("cpp", "int a;", '#pragma GCC optimize("O3")\nint a;', False),
        ("cpp", "#define N 1\n", "#define N 2\n", False),
        ("java", "class A{int a;}", "/** A. */\nclass A {\n  int a;\n}", True),
        ("javascript", "function f() { return 1 }", "function f() { return\n1 }", False),
        ("javascript", "f()", '"use strict"\nf()', False),
    ],
)
def test_only_comments_and_layout_leave_code_the_same(language, old, new, is_the_same):
    assert are_the_same_code(*map(LANGUAGES[language].parse, (old, new))) is is_the_same


@pytest.mark.slow
def test_a_quadratic_solution_is_called_so_without_waiting_for_a_time_out(judge, few):
    shown = judge(
        FIXTURES / "quadratic.py", "bitboard", *few, "--json", "out.json", status=0
    ).stdout
    assert "quadratic: its time on sparse boards is quadratic" in shown
    assert "minejudge profile" in shown
    gaps = store.load(judge.folder / "out.json").solution("quadratic").timing.untimed
    assert "too slow" in [gap.reason for gap in gaps]
