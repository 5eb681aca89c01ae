"""Timing the user's own boards, and the board that `profile` chooses."""

import json
from dataclasses import replace

import pytest
from fed_reports import benchmark, report
from helpers import RIGHT

from minejudge.results import store
from minejudge.results.comparison import Rival, Row, Standing

STRIP = json.dumps({"board": ["E" * 300] * 2, "click": [0, 0]})


def test_boards_of_any_shape_are_timed_saved_and_known_by_their_hash(judge, write):
    write("a.py", RIGHT), write("strip.json", STRIP), write("renamed.json", STRIP)
    write("empty", '[["E","E"],["E","M"],["E","E"]]\n[0,0]\n')
    first = judge.json("bench", "a.py", "--quick", "--board", "strip.json", "--board", "empty")
    assert [timed["params"]["family"] for timed in first["benchmarks"]] == [
        *("strip.json 2x300", "empty 3x2")
    ]
    shown = judge("bench", "a.py", "--quick", "--board", "renamed.json", status=0).stdout
    assert ("renamed.json 2x300" in shown, "300x300" in shown) == (True, False)
    rows = judge.json("compare", status=0)["rows"]
    assert [row["family"] for row in rows if row["ratio"]] == ["renamed.json 2x300"]
    [row] = judge.json("compare", "a.py", "a.py@1", "--board", "strip.json", status=0)["rows"]
    assert (row["family"], row["size"]) == ("strip.json 2x300", 300)
    assert "a on strip.json 2x300" in judge("profile", "a.py", "--board", "strip.json").stdout
    judge("report", status=0)


@pytest.mark.parametrize("command", ["bench", "profile", "compare"])
@pytest.mark.parametrize(
    ("board", "words"),
    [
        (["E3", "EE"], "case 1: cannot be timed, as cell [0, 1] shows 3"),
        (["BB"], "is on a revealed cell"),
        (["E" * 5001], "over 5000 cells a side"),
        (["E" * 1001] * 1000, "more than the limit of 1,000,000 cells"),
    ],
    ids=range(4),
)
def test_a_board_that_cannot_be_timed_says_why(judge, write, command, board, words):
    write("b.json", json.dumps({"board": board, "click": [0, 0]}))
    error = judge(command, "bitboard", "--board", "b.json", status=2).stderr
    assert ("b.json: " in error, words in error) == (True, True)


def test_profile_takes_the_headline_size_and_the_board_that_a_report_points_to(judge, write):
    write("solutions/it.py", RIGHT)
    rows = [Row("it", "empty", 200, "slower", 2), Row("it", "dense", 200, "slower", 3)]
    rows.append(Row("it", "sparse", 200, "same", 9))
    standing = Standing("it", (Rival("model", "", rows[0], tuple(rows)),))
    store.save(replace(report(benchmark(0.1)), standing=standing), judge.folder / "reports")
    found = judge.json("profile", "it", status=0)
    assert (found["family"], found["size"]) == ("dense", 200)
