"""The search for a repair."""

from random import Random
from unittest.mock import patch

import pytest
from generated_programs import drawn
from helpers import FIXTURES, RIGHT, compiled_ones_slow, need_toolchain

from minejudge.editing.candidates import Candidate
from minejudge.editing.screen import Screen, sample_cases
from minejudge.grading.plan import TOTAL_SECONDS, GradingPlan
from minejudge.kata.sweep import small_cases
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.repairing.first_step import Standing, _makes_a_test_constant, answers_of
from minejudge.repairing.search import Search, _Version
from minejudge.results.grade import Grade
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import Limits

SLIPS = FIXTURES / "slips"


def added(repair):
    return [line[1:].strip() for line in repair["diff"].splitlines()[2:] if line[0] == "+"]


@pytest.mark.parametrize(
    ("name", "lines", "fix"),
    [
        ("eq_plus", [15], "count += 1"),
        ("or_X", [14], "if 0 <= x < m and 0 <= y < n and (board[x][y] in ('M', 'X')):"),
        ("recurse_same", [23], "dfs(x, y)"),
        pytest.param("wrap_and_noX", [6, 14], "board[r][c] = 'X'", marks=pytest.mark.slow),
        pytest.param("no_visited_check", [9], "if board[r][c] != 'E':", marks=pytest.mark.slow),
    ],
)
def test_the_repair_is_the_one_that_a_teacher_would_write(judge, name, lines, fix):
    [result] = judge.json("explain", SLIPS / f"{name}.py", status=1)["solutions"]
    assert (result["repair"]["lines"], result["line"]) == (lines, lines[0])
    assert added(result["repair"])[0] == fix


def test_the_fix_is_kept_back_until_it_is_asked_for(judge, write):
    path, judge.sweeps_every_board = write("it.py", (SLIPS / "eq_plus.py").read_bytes()), True
    shown = judge("explain", "it.py", status=1).stdout
    assert "A change to line 15 makes this pass all 33,792 boards." in shown
    assert "Why: `count =+ 1` stores a number, and adds nothing" in shown
    assert "+= 1" not in shown
    assert "+                count += 1" in judge("explain", "it.py", "--fix", status=1).stdout
    assert path.read_bytes() == (SLIPS / "eq_plus.py").read_bytes()


@pytest.mark.slow
def test_passing_the_small_boards_is_no_repair(judge, write):
    """The edit that mends the letter passes the whole screen, but the tall boards still fail."""
    write("tall.py", "def len(it):\n    return min(it.__len__(), 36)\n")
    slipped_letter = RIGHT.replace('"B"', '"b"')
    found = [
        judge.json("explain", write("it.py", before + slipped_letter), status=1)["solutions"][0]
        for before in ("\n", "from tall import len\n")
    ]
    assert [result["repair"] and result["repair"]["lines"] for result in found] == [[14], None]


def slipped(write, name, old, new):
    text = (FIXTURES / "styles" / name).read_text("utf-8")
    assert old in text
    need_toolchain(Source.at(path := write(name, text.replace(old, new, 1))).language.name)
    return path


@pytest.mark.parametrize(
    ("name", "right", "slip"),
    compiled_ones_slow(
        [
            ("tables.cpp", "'0' + cnt", "cnt"),
            ("Fields.java", "open(click[0], click[1]);", "open(click[0], click[1])"),
            ("Recursive.java", "board[r][c] == 'M'", "board[row][col] == 'M'"),  # Takes two edits.
            ("closure.js", "] of dirs", "] in dirs"),
            ("stack.ts", "dc <= 1", "dc < 1"),
        ]
    ),
)
def test_a_slip_is_undone_in_every_language(judge, write, name, right, slip):
    [result] = judge.json("explain", slipped(write, name, right, slip), status=1)["solutions"]
    [line] = added(result["repair"])
    assert right in line


@pytest.mark.parametrize(
    ("name", "place", "harms"),
    compiled_ones_slow(
        [
            (
                "tables.cpp",
                "if (cnt > 0)",
                [
                    "while (true) {}",
                    "*(volatile int*)0 = 1;",
                    "vector<char> all(1ull << 40);",
                    "nonsense;",
                ],
            ),
            (
                "Recursive.java",
                "board[row][col] = 'B';",
                [
                    "for (int i = 0; i < 1; ) {}",
                    "int[] all = new int[1 << 30];",
                    "System.exit(0);",
                    "nonsense();",
                ],
            ),
            (
                "closure.js",
                'board[row][col] = "X";',
                ["while (true) {}", "null.x;", "process.exit(0);", "nonsense();"],
            ),
            ("nested.py", 'board[i][j] = "B"', ["1 / 0;", "exit();", "[0 for _ in iter(int, 1)];"]),
        ]
    ),
)
def test_a_version_that_loops_crashes_or_does_not_compile_costs_only_itself(
    write, name, place, harms
):
    source = Source.at(slipped(write, name, place, place))
    texts = [
        text
        for harm in harms
        for text in (source.text.replace(place, f"{harm} {place}", 1), source.text)
    ]
    screen = Screen(Build(source, Limits()), small_cases(), TOTAL_SECONDS)
    edits = [Candidate(text, 0, "") for text in texts]
    scores = screen.scores(screen.batch(edits, source.text), range(len(screen.cases)))
    assert [score.passed == len(screen.cases) for score in scores] == [False, True] * len(harms)


def test_a_version_that_swallows_every_error_is_still_ended_by_its_count_of_lines(write):
    text = "def update_board(board, click):\n    while True:\n        try:\n            board = board\n            board = board\n        except:\n            pass\n"
    screen = Screen(Build(Source.at(write("it.py", text)), Limits()), small_cases(), TOTAL_SECONDS)
    edits = [Candidate(text + "\n" * n, 0, "") for n in range(2)]
    batch = screen.batch(edits, RIGHT)
    assert [score[1:3] for n in range(4) for score in screen.scores(batch, [n])] == [(0, False)] * 8


@pytest.mark.slow
def test_with_a_fault_past_repair_a_first_step_is_offered_as_no_more_than_that(judge, write):
    write("it.py", RIGHT.replace('"X"', '"x"').replace("todo += [] if mines else block", "pass"))
    [result] = judge.json("explain", "it.py", status=1)["solutions"]
    assert (result["repair"], result["search"]["gave_up"]) == (None, "")
    assert added(result["first_step"]["change"]) == ['board[r][c] = "X"']
    shown = judge("explain", "it.py", status=1).stdout
    assert "It searched everything" in shown
    assert (
        "A first step, and not the whole fix: a change to line 4 cures some small boards" in shown
    )


def test_a_search_that_runs_out_of_work_says_so_and_always_at_the_same_place(
    write, stored_cases, sweeper
):
    source = Source.at(write("it.py", RIGHT.replace("todo += [] if mines else block", "pass")))
    graded, plan = (
        SolutionResult(source.file(), Grade(Verdict.WA)),
        GradingPlan(stored_cases, Limits(), sweeper),
    )
    one, other = (
        Search(Build(source, Limits()), plan, graded, effort=0.005).run(lambda *_: None)[0]
        for _ in range(2)
    )
    assert one == other
    assert (one.gave_up, one.has_tried_every_single_edit) == (
        "its budget of work ran out",
        False,
    )


def test_a_slip_that_stops_it_loading_is_mended_with_another_or_else_as_a_first_step(judge, write):
    broken = RIGHT.replace("while todo:", "while todo")
    both, only_one = (
        judge.json("explain", write("it.py", broken.replace(old, new)), status=1)["solutions"][0]
        for old, new in [('"B"', '"b"'), ("todo += [] if mines else block", "pass")]
    )
    assert both["repair"]["lines"] == [7, 13]
    assert (only_one["repair"], added(only_one["first_step"]["change"])) == (None, ["while todo:"])


@pytest.mark.parametrize(
    ("name", "lines"),
    compiled_ones_slow(
        [
            ("swapped_return.py", ["near, mines = look(board, r, c)"]),
            ("SelfIncrement.java", ["found++;"]),
            ("LocalHidesField.java", ["high = g.length;", "wide = g[0].length;"]),
            (
                "chained_comparison.cpp",
                ["if (!(0 <= r && r < rows && 0 <= c && c < cols)) return;"],
            ),
        ]
    ),
)
def test_a_trap_gets_its_own_cure(judge, name, lines):
    path = FIXTURES / "several_faults" / name
    need_toolchain(Source.at(path).language.name)
    assert added(judge.json("explain", path, status=1)["solutions"][0]["repair"]) == lines


@pytest.mark.slow
def test_several_compile_errors_are_mended_together(judge):
    need_toolchain("java")
    report = judge.json("explain", FIXTURES / "several_faults/StringsForChars.java", status=1)
    assert report["solutions"][0]["repair"]["lines"] == [3, 4, 12]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "line"), [("three_faults.py", 14), ("never_pops.py", 8)])
def test_the_first_step_cures_the_fault_that_is_named(judge, name, line):
    path = FIXTURES / "several_faults" / name
    need_toolchain(Source.at(path).language.name)
    [result] = judge.json("explain", path, status=1)["solutions"]
    assert line in (result["repair"] or result["first_step"]["change"])["lines"]


def test_a_repair_keeps_no_line_that_it_passes_without(write, stored_cases, sweeper):
    source = Source.at(write("it.py", RIGHT.replace('"X"', '"x"')))
    graded = SolutionResult(source.file(), Grade(Verdict.WA))
    search = Search(Build(source, Limits()), GradingPlan(stored_cases, Limits(), None), graded)
    needless = source.text.replace("while todo:", "while len(todo):")
    both = needless.replace('"x"', '"X"')
    version = _Version(0, 0, 0, both, ("needless", "needed"), texts=(needless, both))
    assert search._trimmed(version, lambda *_: None) == (RIGHT, ("needed",))


def test_only_fix_reuses_a_search_and_only_of_the_same_text(judge, write):
    path = write("it.py", RIGHT.replace('"X"', '"x"'))
    first = judge.json("explain", path, status=1)["solutions"][0]["repair"]
    with patch.object(Search, "run", autospec=True, side_effect=Search.run) as searches:
        assert judge.json("explain", path, "--fix", status=1)["solutions"][0]["repair"] == first
        assert searches.call_count == 0
        write("it.py", RIGHT.replace('"X"', '"y"'))
        assert '"y"' in judge("explain", path, "--fix", status=1).stdout
        assert searches.call_count == 1


@pytest.mark.slow
def test_a_first_step_mends_the_first_of_many_compile_errors(judge, write):
    need_toolchain("java")
    text = drawn(Random(0), 0, "java").text.replace("return board;", "return board", 1)
    path = write("It.java", text.replace("'B'", "new Unheard(of)"))
    [result] = judge.json("explain", path, status=1)["solutions"]
    assert added(result["first_step"]["change"]) == ["return board;"]


def test_a_right_answer_beats_a_wrong_one_which_beats_a_crash_or_doing_nothing():
    right = [case.expected for case in sample_cases()]
    wrong = [tuple(row.replace("B", "b") for row in answer) for answer in right]
    untouched = [case.position.board for case in sample_cases()]
    assert Standing.of(right) > Standing.of(wrong) > Standing.of(untouched) >= Standing.of([])


@pytest.mark.parametrize(("test", "is_constant"), [("mines >= 0", True), ("mines >= 1", False)])
def test_an_edit_that_makes_a_test_constant_is_recognised(write, test, is_constant):
    text = RIGHT.replace("if mines else block", f"if {test} else block")
    build, sign = Build(Source.at(write("it.py", text)), Limits()), text.index(test) + 6
    edit = Candidate(text, 0, "", written=range(sign, sign + 2))
    assert _makes_a_test_constant(build, edit, answers_of(build)) == is_constant
