"""Marks for files that do not load, the choice of file, and what the teacher is shown."""

import json
import re

import pytest
from helpers import FIXTURES, RIGHT, doing, need_toolchain
from programs import JAVA

CLASS = FIXTURES / "marking/class"
NO_FLOOD = (CLASS / "noflood_3_103_a.py").read_text()
FAIR = {
    "noextension": (100, 100),
    **dict.fromkeys(["othername", "straybrace"], (85, 95)),
    **dict.fromkeys(["copya", "copyb"], (70, 85)),
    "quotes": (55, 75),
    **dict.fromkeys(["noflood", "unfinished", "opensall", "nofloodcolon"], (30, 45)),
}


@pytest.mark.slow
def test_every_student_of_the_sample_class_lands_in_their_fair_range(judge):
    need_toolchain("java")
    students = {mark["student"]: mark for mark in judge.json("mark", CLASS, status=1)["students"]}
    marks = {name: students[name]["score"] for name in FAIR}
    assert marks == {name: min(max(marks[name], low), high) for name, (low, high) in FAIR.items()}
    assert students["copya"]["same_as"] == ["copyb"]
    assert "MinesweeperGame.java was taken" in students["othername"]["review"][0]


def test_a_file_that_does_not_load_earns_its_rule_points_less_the_edits(judge, write, tmp_path):
    write("class/loads.py", NO_FLOOD)
    write("class/colon.py", NO_FLOOD.replace('"M":', '"M"'))
    write(
        "class/two.py",
        RIGHT.replace("while todo:", "while todo").replace("todo.pop()", "todo.pop("),
    )
    write(
        "class/hopeless.py",
        "def update_board(board, click):\n    ] ] ) the ( rest ] is ) prose ]\n",
    )
    write("class/stub.py", "def update_board(board, click):\n    pass\n")
    shown = judge("mark", "class", "--feedback", "out", "--json", "m.json", status=1).stdout
    colon, hopeless, loads, stub, two = json.loads((tmp_path / "m.json").read_text())["students"]
    assert [mark["score"] for mark in (loads, colon, two, hopeless, stub)] == [45, 30, 70, 0, 0]
    assert (colon["verdict"], colon["slips"]) == ("CE", [{"why": "a `:` is missing", "cost": 15}])
    assert (hopeless["review"][0], stub["review"]) == (
        "under half marks for an attempt; read this first: line 2: SyntaxError: unmatched ']'",
        [],
    )
    assert re.search(r"3  a syntax error", shown)
    assert '+    if board[r][c] == "M":' in colon["repair"]["diff"]
    assert '== "M":' not in (tmp_path / "out/colon.txt").read_text()


def test_the_page_answers_an_appeal(judge, write, visit, tmp_path):
    write("class/ann_LATE_1_10_a.py", RIGHT.replace("str(mines)", "mines"))
    write(
        "class/bo_2_20_a.py",
        RIGHT.replace(
            "todo += [] if mines else block\n    return board", "todo += [] if mines else block"
        ),
    )
    write(
        "r.toml", 'total = 20\nlate = 2\n[marks]\nbo = { mark = 19, comment = "<b>Agreed</b>" }\n'
    )
    judge("mark", "class", "--rubric", "r.toml", status=1), judge("report", status=0)
    page = visit((tmp_path / "reports/0001.html").as_uri(), 390)
    assert page.locator("section").first.inner_text().split() == [
        "To",
        "look",
        "at",
        "Nobody",
        "needs",
        "a",
        "look.",
    ]
    shown = " ".join(page.inner_text("body").split())
    for words in (
        *(
            "ann 15 of 20",
            "once it is repaired 20",
            "Handed in late -2",
            ". -3",
            "+ return board",
        ),
        *(
            "replaces the judge's: <b>Agreed</b>",
            "A digit must be a string",
            "must return the board",
        ),
    ):
        assert words in shown
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_file_with_no_suffix_is_read_and_the_teacher_is_told(judge, write):
    write("class/ann/Minesweeper", RIGHT), write("class/ann/Makefile", "all:\n\ttrue\n")
    write("class/bo/a.py", RIGHT), write("class/bo/a.py.bak", doing("return board"))
    write("class/cy", RIGHT), write("class/NOTES", "Marked on Monday.\n")
    ann, bo, cy = judge.json("mark", "class", status=0)["students"]
    assert ann["review"] == [
        "the name ann/Minesweeper does not tell its language, so it was read as Python"
    ]
    assert (bo["file"], bo["review"], cy["student"]) == ("bo/a.py", [], "cy")


def test_work_under_another_name_is_taken_before_another_exercise_or_a_stub(judge, write):
    write("class/ann/game.py", RIGHT.replace("update_board", "play_move"))
    write("class/ann/solution.py", "def update_board(board, click):\n    pass\n")
    write("class/ann/zladders.py", "def fewest_rolls(squares, start):\n    return -1\n")
    write("class/bo/a.py", RIGHT)
    ann, _ = judge.json("mark", "class", status=1)["students"]
    assert (ann["file"], ann["score"], len(ann["review"])) == ("ann/game.py", 85, 1)


def test_files_that_only_look_like_one_students_stay_apart(judge, write):
    for number in range(3):
        write(f"lab/lab_4_7{number}_pupil{number}.py", RIGHT)
    found = judge.json("mark", "lab", status=0)
    assert (len(found["students"]), "one student, lab" in found["warnings"][0]) == (3, True)
    write("one/ann_4_70_a.py", RIGHT), write("one/ann_4_71_a-1.py", RIGHT)
    write("one/ann_4_72_Main.java", JAVA.replace("updateBoard", "other"))
    found = judge.json("mark", "one", status=0)
    assert ([mark["student"] for mark in found["students"]], found["warnings"]) == (["ann"], [])
