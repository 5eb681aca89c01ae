"""A cost that is paid on first use changes no verdict, no rule that works, no hint and no mark."""

import pytest
from helpers import RIGHT, SMALL_CASES, doing, position

from minejudge.files import case_files
from minejudge.kata.cases import solved
from minejudge.runner.limits import Limits
from minejudge.runner.patience import Patience

IS_A_MINE = "board[click[0]][click[1]] == 'M'"
FAULTS = {
    "wrong floods": f"if not {IS_A_MINE} and len(board) > 1: return board",
    "endless floods": "while not any('M' in row for row in board) or len(board) > 5: pass",
    "endless mine clicks": f"while {IS_A_MINE}: pass",
    "crashes": "if len(board) > 4: os._exit(1)",
}
COSTS = ["time.sleep({})", "end = time.time() + {}\n    while time.time() < end: pass"]


def with_a_slow_start(fault, cost):
    return doing(f"{fault}\nif not WARM:\n    WARM.append(1)\n    {cost}", "WARM = []")


def test_a_slow_first_call_leaves_the_rules_and_the_hint_as_they_are(grade):
    four_ways = RIGHT.replace("for i, j in block)", "for i, j in block if i == r or j == c)")
    slow = four_ways.replace(
        "    r, c = click", "    WARM or WARM.append(time.sleep(0.5))\n    r, c = click"
    )
    quick, slow = (grade(code, fully=True) for code in (four_ways, slow + "WARM = []"))
    assert (slow.rules_met, slow.mistake) == (quick.rules_met, "count-4-ways")
    assert "mine_click" in slow.rules_met


def test_a_rule_that_was_cut_short_is_unknown_and_not_unmet(grade):
    body = "if len(board) == 1: return board\nif len(board) == 6: time.sleep(0.4)"
    cases = [solved("one", position("E", 0, 0))]
    assert grade(doing(body), fully=True, story=False, cases=cases).rules_met is None


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_slow_start_changes_no_mark(judge, write, fault):
    for number, cost in enumerate(["pass", *COSTS]):
        write(f"class/student{number}.py", with_a_slow_start(fault, cost.format(0.08)))
    arguments = "--time-limit", 0.4, "--rubric", write("no_repairs.toml", "slip = 100")
    quick, *slow = judge.json("mark", "class", *arguments, status=1)["students"]
    assert [(one["verdict"], one["parts"]) for one in slow] == [
        (quick["verdict"], quick["parts"])
    ] * 2
    assert quick["score"] > 0


@pytest.mark.slow
def test_a_mark_waits_for_slow_cases_after_crashes(judge, write):
    write(
        "class/it.py", doing("if len(board) == 1: os._exit(1)\nif len(board) == 7: time.sleep(0.3)")
    )
    slow = solved("slow", position("/".join(["EEE"] * 7), 0, 0))
    write("hidden.json", case_files.render([SMALL_CASES[1]] * 6 + [slow]))
    [student] = judge.json("mark", "class", "--rubric", "cases", "--hidden", "hidden.json")[
        "students"
    ]
    assert student["hidden_passed"] == 1


def test_a_hurried_worker_gets_one_slow_call_and_after_a_time_out_every_call_may_be_slow():
    patience, limits = Patience(slowest=0.3, is_hurried=True), Limits(seconds=2)
    assert patience.seconds(limits, slowest_in_this_worker=0) == pytest.approx(0.7)
    assert patience.seconds(limits, slowest_in_this_worker=0.3) == pytest.approx(0.1)
    patience.note_time_out(b"request")
    assert patience.seconds(limits, slowest_in_this_worker=0.3) == pytest.approx(0.7)
