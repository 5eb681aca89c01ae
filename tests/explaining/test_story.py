import pytest
from helpers import FIXTURES, RIGHT, compiled_ones_slow, doing, need_toolchain, position
from other_slips import slipped

from minejudge.explaining.explain import explanation_of, first_fault
from minejudge.explaining.recording.recorder import CallRecorder
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.plan import GradingPlan
from minejudge.kata.cases import generated, solved
from minejudge.kata.families import FAMILIES
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Outcome
from minejudge.views.boards import boards
from minejudge.views.words import about_the_failure

SLIPS = FIXTURES / "slips"
TINY_CASES = [solved("flood", position("EEM/EEE", 0, 0))]


def recorded_after_a_time_out(path, steps=300):
    source = Source.at(path)
    need_toolchain(source.language.name)
    build = Build(source, Limits(seconds=20, memory_mb=500, steps=steps))
    with build.runner() as runner:
        recorder = CallRecorder(build, runner)
        return recorder, recorder.record(position("E", 0, 0), Outcome(verdict=Verdict.TLE))


@pytest.mark.parametrize(
    ("source", "story", "line"),
    [
        (SLIPS / "lower_m.py", "line 19 wrote 'B' at [0, 0], with count = 0", 19),
        (
            SLIPS / "recurse_same.py",
            "line 19 wrote 'B' at [0, 0], but [0, 1] stayed hidden",
            22,
        ),
        (slipped("bare return"), "line 7 returned, but not the board", 7),
        (slipped("no return at the end"), "line 23 ran last, with no `return` after it", 23),
        (slipped("int digit"), "line 17 wrote 1 at [0, 0], with mines = 1", 17),
        (
            doing("board = deepcopy(board)").replace('"B"', '"0"'),
            "line 14 wrote '0' at [0, 0], with mines = 0",
            14,
        ),
    ],
    ids=["wrote", "never written", "return", "no return", "wrong type", "on a copy"],
)
def test_the_story_of_the_first_wrong_cell(grade, source, story, line):
    result = grade(source, fully=True)
    assert (result.story, result.line) == (story, line)


@pytest.mark.slow
def test_an_endless_loop_is_named_and_mere_slowness_is_not(grade):
    quick = Limits(seconds=0.3, patience=0)
    endless = grade(SLIPS / "never_pop.py", limits=quick, cases=TINY_CASES, story=True)
    assert (endless.line, endless.source_line) == (8, "while q:")
    assert endless.clues[0].did.endswith(" rounds: `q` never gets shorter")
    assert grade(doing("time.sleep(0.5)"), limits=quick, cases=TINY_CASES, story=True).story is None


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (
            "todo = [1]\nwhile len(todo) > 0: todo.append(1)",
            ": `todo` never gets shorter",
        ),
        ("n = 1\nwhile n < 2: pass", ": `n` never changes"),
        ("todo = [1]\nwhile todo: todo = todo[1:] or [1, 2]", ""),
        ("n = 1\nwhile n: n += 1", ""),
    ],
    ids=["grows", "constant", "shrinks and grows", "changes"],
)
def test_only_what_is_true_is_said_of_an_endless_loop(write, body, why):
    recorded = recorded_after_a_time_out(write("it.py", doing(body)))
    assert first_fault(*recorded, ("B",)).clues[0].did.partition(" rounds")[2] == why


# In each, line 3 is the outer loop and line 5 the inner one, which ends if `i` reaches 20.
NESTED_LOOPS = {
    "it.py": "def update_board(b, click):\n  n = 1\n  while n:\n    i = 0\n    while i < 20:\n      i += STEP\n",
    "for.py": "def update_board(b, click):\n  n = [0]\n  for i in n:\n    n.append(0); j = [1]\n    for i in j:\n      j += [i + STEP] * (i < 20)\n",
    "it.js": "function updateBoard(b, click) {\n let n = 1;\n while (n) {\n  let i = 0;\n  while (i < 20)\n   i += STEP;\n } }",
    "it.java": "class Solution { char[][] updateBoard(char[][] b, int[] click) {\n int n = 1;\n for (; n > 0;) {\n  int i = 0;\n  while (i < 20)\n   i += STEP;\n } return b; } }",
    "it.cpp": "vector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& click) {\n int n = 1;\n for (;;) {\n  int i = 0;\n  while (i < 20)\n   i += STEP;\n } }",
}


@pytest.mark.parametrize(("step", "line"), [("1", 3), ("0", 5)], ids=["outer", "inner"])
@pytest.mark.parametrize("name", compiled_ones_slow(list(NESTED_LOOPS)))
def test_of_two_nested_loops_the_one_that_never_ends_is_named(write, name, step, line):
    path = write(name, NESTED_LOOPS[name].replace("STEP", step))
    recorded = recorded_after_a_time_out(path, steps=1000)
    assert first_fault(*recorded, ("B",)).clues[0].line == line


def test_a_recording_too_short_to_show_the_endless_loop_blames_no_other():
    recorded = recorded_after_a_time_out(FIXTURES / "several_faults" / "never_pops.py")
    assert first_fault(*recorded, ("B",)) is None


@pytest.mark.slow
def test_a_slow_recording_goes_on_while_lines_run_but_not_after_one_has_stalled(write):
    slow = write("slow.py", doing("while True:\n    time.sleep(0.04)"))
    assert len(recorded_after_a_time_out(slow, steps=100)[1].steps) == 100
    stalled = write("stalled.py", doing("time.sleep(4)"))
    assert len(recorded_after_a_time_out(stalled)[1].steps) == 1


@pytest.mark.parametrize(
    ("source", "mistake", "line", "words"),
    [
        (SLIPS / "no_self.py", "missing-self", 17, "call it as self.dfs"),
        (slipped("no self parameter"), "missing-self", 26, "first parameter must be self"),
        (slipped("misspelt method"), "misspelt-name", 13, "is it neighbours?"),
        (SLIPS / "fn_name.py", "misspelt-function", 2, "it must be update_board"),
    ],
    ids=["call", "parameter", "method", "function"],
)
def test_a_slip_of_the_pen_is_said_in_words(grade, source, mistake, line, words):
    result = grade(source, fully=True)
    assert (result.mistake, result.line) == (mistake, line)
    assert words in result.diagnosis


@pytest.mark.slow
def test_a_stuck_loop_needs_no_second_time_out_but_a_slow_first_call_is_waited_for(grade):
    stuck = grade(SLIPS / "never_pop.py", fully=True, limits=Limits(seconds=0.3))
    assert (stuck.verdict, stuck.passed + stuck.not_run + 1) == ("TLE", stuck.total)
    warming = "while not WARM and time.process_time() < 0.9: pass\nWARM.append(1)"
    assert grade(doing(warming, "WARM = []"), limits=Limits(seconds=0.3)).verdict == "AC"


@pytest.mark.parametrize(
    ("name", "mistake", "lines"),
    compiled_ones_slow(
        [
            ("board_by_value.cpp", "board-by-value", {4}),
            ("ClickStaysHidden.java", "click-not-written", set()),
            ("digit_overwritten.py", "digit-overwritten", {11, 12}),
            ("crlf.py", "direction-missing", {12}),
        ]
    ),
)
def test_the_hint_agrees_with_the_recording(run, name, mistake, lines):
    result = run(
        name, (FIXTURES / "hints" / name).read_bytes(), fully=True, story=True, cases=TINY_CASES
    )
    assert result.mistake == mistake
    assert lines <= {clue.line for clue in result.clues}
    assert len(result.clues) <= 3


@pytest.mark.parametrize(
    ("name", "mistake"),
    compiled_ones_slow([("SetOfArrays.java", "set-of-arrays"), ("late_mark.py", "marks-too-late")]),
)
def test_a_set_of_arrays_is_told_from_a_late_mark(name, mistake):
    """The time-out is fed in, so that the diagnosis does not depend on a clock."""
    source = Source.at(FIXTURES / "hints" / name)
    need_toolchain(source.language.name)
    timed_out = FailedCase(generated(FAMILIES["empty"](50)), Outcome(verdict=Verdict.TLE))
    build, plan = Build(source, Limits(seconds=20)), GradingPlan([], Limits(), None)
    with build.runner() as runner:
        found = explanation_of(CallRecorder(build, runner), timed_out, plan=plan)
    assert found.mistake == mistake


@pytest.mark.slow
def test_an_uninitialised_count_draws_our_warning_and_the_compilers(run):
    result = run(
        "it.cpp",
        (FIXTURES / "hints/uninitialised_count.cpp").read_bytes(),
        fully=True,
        cases=TINY_CASES,
    )
    ours, *compilers = (warning.did for warning in result.warnings)
    assert "`cnt` has no initial value" in ours
    assert "'cnt'" in " ".join(compilers)


def test_a_trap_that_has_no_part_in_the_failure_is_not_mentioned(grade):
    result = grade(doing("n = 0\nn =+ 1\nreturn board"), cases=TINY_CASES, story=True)
    assert (result.mistake, result.warnings) == ("click-not-written", ())
    assert not [said for said in about_the_failure(result) if "=+" in said.text]


def test_the_mine_branch_is_no_clue_on_a_board_with_no_mine(grade):
    result = grade(RIGHT.replace("if mines else block", "if not mines else block"), fully=True)
    assert "M" not in "".join(result.shown.board)
    assert result.clues
    assert not [clue for clue in result.clues if clue.line in (3, 4, 5)]


def test_a_digit_of_the_wrong_type_does_not_look_right(grade):
    assert "#1" in boards(grade(slipped("int digit"), fully=True).shown).plain


def test_a_trial_call_that_never_ends_gets_the_help_of_any_endless_loop(grade):
    code = (
        SLIPS / "never_pop.py"
    ).read_text() + "\nprint(Solution().updateBoard([['E']], [0, 0]))\n"
    result = grade(code, limits=Limits(seconds=0.3, load_seconds=1), story=True)
    assert (result.verdict, result.line) == ("TLE", 8)
