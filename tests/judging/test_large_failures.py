"""A solution that goes wrong only on boards larger than the kata's."""

import shlex

import pytest
from helpers import FIXTURES, RIGHT, doing, need_toolchain

SMALL_ONLY = doing("if len(board) > 50: return board")


def commands_in(shown):
    lines = (line.strip() for line in shown.splitlines())
    return [shlex.split(line)[1:] for line in lines if line.startswith("minejudge ")]


def test_it_is_accepted_timed_at_the_katas_size_and_told(judge, write, few):
    write("solutions/small.py", SMALL_ONLY), write("solutions/any.py", RIGHT)
    shown = judge(*few, status=0).stdout
    assert "small is accepted, but fails beyond 50x50" in shown
    assert "Smallest failing board found: 51x1" in shown
    large, small = shown.split("Median time of one click on ")[1:]
    assert (large.split()[0], "any " in large, "small " in large) == ("200x200", True, False)
    assert (small.split()[0], "small " in small) == ("50x50", True)
    try_, explain = commands_in(shown)
    assert "Wrong answer (51x1" in judge(*try_, status=1).stdout
    assert explain[:3] == ["explain", "solutions/small.py", "--size"]
    assert explain[3] in ("70", "200")  # A slow machine meets the failure on a smaller probe.
    assert "Fails beyond 50x50" in judge("report", "--html", "-", status=0).stdout


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(("--strict",), marks=pytest.mark.slow),
        ("grade", "--size", 60),
        ("fuzz", "--size", 60),
        ("bench", "--size", 60, "--family", "empty"),
        ("profile", "small", "--size", 60),
        ("compare", "iterative_bfs", "small", "--size", 60),
    ],
    ids=lambda command: command[0],
)
def test_a_command_that_asks_for_such_boards_fails_it_and_shrinks_the_board(
    judge, write, few, command
):
    write("solutions/small.py", SMALL_ONLY)
    shown = judge(*command, *(few if command == ("--strict",) else ()), status=1).stdout
    assert "small: Wrong answer\n  Smallest failing board found: 51x1" in shown
    assert "--size" in commands_in(shown)[0]


def test_a_size_that_it_can_take_changes_nothing(judge, write):
    write("solutions/small.py", SMALL_ONLY)
    judge("grade", "--size", 50, status=0)
    judge("grade", "iterative_bfs", "--size", 60, status=0)


def test_explain_repairs_it_when_given_the_size(judge, write):
    write(
        "solutions/mine.py", RIGHT.replace("min(r + 2, len(board))", "min(r + 2, len(board), 51)")
    )
    assert "nothing to repair" in judge("explain", "mine", status=0).stdout
    [result] = judge.json("explain", "mine", "--size", 52, status=1)["solutions"]
    assert (result["size"], result["repair"]["lines"]) == (52, [10])


@pytest.mark.slow
def test_a_race_falls_back_on_the_katas_size_and_the_gate_still_fails(judge, write, few):
    write("solutions/small.py", SMALL_ONLY)
    found = judge.json("compare", "stack_dfs", "small", status=0)
    assert ({row["size"] for row in found["rows"]}, found["solutions"][0]["new_verdict"]) == (
        {50},
        "AC",
    )
    for _ in range(2):
        judge(*few, "--json", "-", status=0)
    assert "larger than the kata's" in judge("compare", "--fail-on-slower", status=1).stdout


@pytest.mark.slow
def test_a_failure_on_a_timed_board_within_the_kata_is_a_wrong_answer(judge, write, few):
    write("solutions/mine.py", doing("if len(board) > 40: return board"))
    [result] = judge.json(*few, status=1)["solutions"]
    assert (result["verdict"], len(result["counterexample"]["board"])) == ("WA", 41)


def test_a_failure_that_only_timing_meets_still_ends_with_a_command(judge, write):
    """It fails on a board that is like the one before it, which no grade gives."""
    body = """
        rows = {*enumerate(map("".join, board))}
        if len(board) == 12 and len(rows & LAST) > 9 and str(board).count("M") > 8: return board
        LAST.clear(), LAST.update(rows)
    """
    write("solutions/sly.py", doing(body, "LAST = set()"))
    shown = judge("bench", "--size", 12, "--family", "dense", status=1).stdout
    [command] = commands_in(shown)
    assert command[:2] == ["try", "solutions/sly.py"]
    assert "12x12" in judge(*command).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "verdict"), [("fixed_size.cpp", "RE"), ("bounded_queue.py", "WA")]
)
def test_real_ones_are_accepted_and_timed(judge, name, verdict):
    need_toolchain("cpp")
    found = judge.json(FIXTURES / "verdicts" / name, status=0)
    [result] = found["solutions"]
    assert (result["verdict"], result["beyond_the_kata"]["verdict"]) == ("AC", verdict)
    assert [timed["params"]["size"] for timed in found["benchmarks"]] == [50] * 4
