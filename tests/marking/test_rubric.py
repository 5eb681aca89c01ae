"""Marks by the rules, the teacher's own rubric, and who needs a look."""

import csv
import json
import shutil

import pytest
from conftest import Judge
from helpers import FIXTURES, RIGHT, doing, need_toolchain

from minejudge.grading.rule_boards import RULES, boards_by_rule
from minejudge.kata.errors import InputError
from minejudge.kata.rules import face, why_not_standard
from minejudge.marking.likeness import fingerprint
from minejudge.marking.rubric import WEIGHTS, rubric_named
from minejudge.reading.source import Source

ATTEMPTS = FIXTURES / "attempts"
SLIPPED = RIGHT.replace("str(mines)", "mines")


@pytest.fixture(scope="module")
def marked(tmp_path_factory, stored_cases):
    need_toolchain("java")
    folder = tmp_path_factory.mktemp("attempts")
    shutil.copytree(ATTEMPTS, folder / "class", ignore=shutil.ignore_patterns("*.tsv", "*.cpp"))
    table = {
        tuple(case.position): case.expected for case in stored_cases if len(case.expected) < 60
    }
    (folder / "class/lookup.py").write_text(
        f"T = {table}\ndef update_board(b, c):\n    return [*map(list, T.get((tuple(map(''.join, b)), tuple(c)), b))]\n"
    )
    (folder / "class/right.py").write_text(f"import numpy\n{RIGHT}\n{RIGHT}")
    options = "--rubric", "rules", "--feedback", "out", "--time-limit", 1
    students = Judge(folder).json("mark", "class", *options, status=1)["students"]
    return {student["student"]: student for student in students}, folder / "out"


@pytest.mark.slow
def test_marks_follow_understanding_and_feedback_keeps_the_fix_back(marked):
    students, texts = marked
    with (ATTEMPTS / "index.tsv").open() as index:
        fair = {
            row["file"].split(".")[0]: int(row["fair_mark"])
            for row in csv.DictReader(index, delimiter="\t")
        }
    del fair["board_by_value"]
    marks = [students[name]["score"] for name in fair]
    assert marks == [85] * 8 + [70, 45, 35, 15]
    assert max(abs(students[name]["score"] - fair[name]) for name in fair) <= 15
    assert (students["lookup"]["score"], students["right"]["score"]) == (0, 100)
    assert all(sum(student["parts"].values()) == student["score"] for student in students.values())
    assert students["no_mine_click"]["parts"] == WEIGHTS | {"mine_click": 0}

    reviews = {name: student["review"] for name, student in students.items() if student["review"]}
    low = {name for name, student in students.items() if student["score"] < 50}
    assert reviews.keys() == low | {"right"}
    assert "passes every public case, but fails a tiny board (1x2)" in reviews["lookup"]
    assert reviews["right"] == ["imports numpy, from outside the standard library"]
    slipped, right = ((texts / f"{name}.txt").read_text() for name in ("zero_for_blank", "right"))
    assert "The flood 25 of 25" in " ".join(slipped.split())
    assert "else" not in slipped
    assert "Took update_board" in right
    assert not [word for word in ("fail", "--", "::") if word in right]


def test_rule_boards_are_standard_secret_and_not_passed_by_doing_nothing(stored_cases):
    public = {case.position for case in stored_cases}
    boards = boards_by_rule(frozenset(public))
    assert list(boards) == list(WEIGHTS)
    for name, cases in boards.items():
        for case in cases:
            board = case.position.board
            opened = tuple(
                "".join(face(board, (r, c)) if s == "E" else s for c, s in enumerate(row))
                for r, row in enumerate(board)
            )
            assert (case.position in public, why_not_standard(case.position)) == (False, None)
            assert [
                RULES[name].is_met(case, answer) for answer in (case.expected, board, opened)
            ] == [
                True,
                False,
                name == "digits",
            ]
    first = boards["flood"][0].position
    assert first not in [case.position for case in boards_by_rule(frozenset([first]))["flood"]]


@pytest.mark.slow
def test_a_rubric_file_changes_everything_that_it_names(judge, write, tmp_path):
    write("class/ada_1_10_a.py", RIGHT)
    write("class/bob_LATE_2_20_a.py", "import numpy\n" + SLIPPED)
    write("class/cy_3_30_a.pdf", "%PDF-1.4")
    write("class/di_4_40_a.py", RIGHT.replace("mines", "n").replace("todo", "work") + "# Mine.\n")
    write("class/ed_5_50_a.py", doing("if board[click[0]][click[1]] == 'E': return board"))
    rubric = 'total = 10\nslip = 0.5\nlate = 2\nimports = ["numpy"]\n[weights]\nmine_click = 85\n[marks]\ncy = 4\n4 = 9.5\n'
    write("r.toml", "\ufeff" + rubric.replace("\n", "\r\n"))
    shown = judge(
        "mark", "class", "--rubric", "r.toml", "--json", "m.json", "--csv", "m.csv", status=1
    ).stdout
    students = json.loads((tmp_path / "m.json").read_text())["students"]
    assert [student["score"] for student in students] == [10, 7.5, 4, 9.5, 9.5]
    assert [student["same_as"] for student in students] == [["di"], [], [], ["ada"], []]
    assert (students[4]["parts"]["mine_click"], students[1]["parts"]["late"]) == (5, -2)
    assert "To look at: nobody" in shown
    assert [
        row["id"]
        for row in csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines())
    ] == list("12345")
    judge("report", status=0)

    write("r.toml", "# ado\n[marks]\nado = 3\n")
    error = judge("mark", "class", "--rubric", "r.toml", status=2).stderr
    assert "r.toml: line 3: 'ado' is not a known student; did you mean 'ada'?" in error


def test_under_cases_a_slip_is_pointed_out_and_so_is_a_real_choice(judge, write):
    write("class/slip/a.py", SLIPPED)
    write("class/two/a.py", RIGHT), write("class/two/b.py", "# Another.\n" + RIGHT)
    (
        write("class/with stub/a.py", RIGHT),
        write("class/with stub/b.py", "def update_board(board, click):\n    pass\n"),
    )
    slip, two, with_stub = judge.json("mark", "class", "--rubric", "cases", status=1)["students"]
    assert slip["parts"] == {"cases": slip["score"]}
    assert slip["review"] == ["1 edit would make it right, which is worth 85 by rules"]
    assert (two["review"][0][:22], with_stub["review"]) == ("had more than one file", [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("total = 10\nslip = 1,5\n", "line 2"),
        ("# total\ntotal = 0", "line 2: 'total' must be more than 0"),
        ("\nslips = 3", "line 2: 'slips' is not a known setting; did you mean 'slip'?"),
        ("late = '10%'", "line 1: 'late' must be a number from 0 to 100, not '10%'"),
        ("late = true", "must be a number"),
        ("late = nan", "must be a number"),
        (
            "[weights]\nflood = 1\ntotal = 20",
            "line 3: 'total' is not a known setting; put it above [weights]",
        ),
        ("[weights]\nflood = -1", "line 2: 'flood' must be a number"),
        ("total = 5\n[marks]\n'Zoë K' = 6", "line 3: 'Zoë K' must be a number from 0 to 5"),
        ("imports = 'numpy'", "line 1: 'imports' must be a list"),
        ("weights = 3", "must be a table"),
        ("imports = [\n", "line 1"),
        ("a = " + "[" * 5000, "too deep"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_rubric_is_named_with_its_line_and_cause(write, text, words):
    with pytest.raises(InputError) as error:
        rubric_named(str(write("r.toml", text)))
    assert "r.toml: " in str(error.value)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "is_the_same"),
    [
        ("mines", "count", True),
        ("    todo = [(r, c)]", "\n    # Start.\n    todo = [ (r,c), ]", True),
        ('"', "'", True),
        ("    r, c = click", '    """Words."""\n    r, c = click', True),
        ("def update", "import os\nfrom math import inf\ndef update", True),
        ("pop()", "pop(0)", False),
        ("max(r", "min(r", False),
        ("for i, j in block", "for j, i in block", False),
        ("            todo +=", "        todo +=", False),
    ],
)
def test_likeness_sees_through_names_comments_and_layout_alone(write, old, new, is_the_same):
    one, other = (
        fingerprint(Source.at(write("a.py", text))) for text in (RIGHT, RIGHT.replace(old, new))
    )
    assert (one == other) is is_the_same


@pytest.mark.parametrize(
    ("language", "text", "libraries"),
    [
        ("python", "import os.path, numpy.linalg\nfrom . import own\n'import six'", ["numpy"]),
        (
            "cpp",
            '#include <vector>\n#include <stdio.h>\n#include "own.h"\n#include <boost/any.hpp>\n',
            ["boost/any.hpp"],
        ),
        ("java", "import java.util.*; import com.google.Lists; class A {}", ["com.google.Lists"]),
        (
            "javascript",
            "import a from 'lodash'; require('fs'); require('zlib'); require('fs/promises'); require('./own'); require('x')",
            ["lodash", "x"],
        ),
    ],
)
def test_only_what_is_outside_the_standard_library_counts_as_a_library(language, text, libraries):
    assert need_toolchain(language).libraries(text) == libraries
