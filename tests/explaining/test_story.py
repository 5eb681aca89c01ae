import pytest
from helpers import FIXTURES, doing
from other_slips import slipped

from minejudge.runner.limits import Limits

SLIPS = FIXTURES / "slips"


@pytest.mark.parametrize(
    ("source", "story", "line"),
    [
        (SLIPS / "lower_m.py", "line 19 wrote 'B' at [0, 0], with count = 0", 19),
        (
            SLIPS / "recurse_same.py",
            "cell [0, 1] was never written, and lines 6, 15 and 17 never ran",
            None,
        ),
        (slipped("bare return"), "the `return` on line 7 gave None", 7),
        (slipped("no return at the end"), "the function ended after line 23 with no `return`", 23),
        (slipped("int digit"), "line 17 wrote it", 17),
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


def test_an_endless_loop_is_named_and_mere_slowness_is_not(grade):
    quick = Limits(seconds=0.6, patience=0.6)
    endless = grade(SLIPS / "never_pop.py", limits=quick)
    assert (endless.line, endless.source_line) == (8, "while q:")
    assert grade(doing("time.sleep(0.8)"), limits=quick).story is None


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


def test_a_stuck_loop_needs_no_second_time_out_but_a_slow_first_call_is_waited_for(grade):
    stuck = grade(SLIPS / "never_pop.py", fully=True, limits=Limits(seconds=0.3))
    assert (stuck.verdict, stuck.passed + stuck.not_run + 1) == ("TLE", stuck.total)
    warming = "while not WARM and time.process_time() < 0.9: pass\nWARM.append(1)"
    assert grade(doing(warming, "WARM = []"), limits=Limits(seconds=0.3)).verdict == "AC"
