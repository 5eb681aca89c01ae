"""From a class's download to marks and feedback."""

import csv
import io
import json
import os
import stat
import subprocess
import sys
import zipfile

import pytest
from helpers import RIGHT, ROOT, SOLVE, doing

from minejudge.marking.download import submissions
from minejudge.runner.sandbox import guards

UNTOUCHED = "def update_board(board, click):\n    return board\n"
HIDDEN = {"name": "secret", "board": ["E" * 61 + "M"], "click": [0, 0]}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["folder", "zip"])
def choose(request, write, tmp_path):
    def choose(files):
        if request.param == "zip":
            download = write(
                "class.zip", zipped({f"export/{name}": each for name, each in files.items()})
            )
        else:
            download = tmp_path / "class"
            for name, content in files.items():
                (download / name).mkdir(parents=True) if name.endswith("/") else write(
                    f"class/{name}", content
                )
        (scratch := tmp_path / "scratch").mkdir()
        found, strays = submissions(download, scratch, False, [])
        return dict(found), sorted(path.name for path, _ in strays)

    return choose


def test_canvas(choose):
    found, strays = choose(
        {
            "student01_101_4501_solution.py": UNTOUCHED,
            "student01_LATE_101_4600_solution-1.py": "from helper import solve as update_board",
            "student01_101_4502_helper.py": SOLVE,
            "student02_102_4503_work.zip": zipped(
                {"a/b.zip": zipped({"src/main.py": RIGHT}), "__MACOSX/._b": ""}
            ),
            "student02_103_4504_essay.pdf": "",
            "student04_104_4505_main.go": "func updateBoard()",
            "grades.csv": "",
        }
    )
    assert list(found) == ["student01", "student02 (102)", "student02 (103)", "student04"]
    first, nested, essay, foreign = found.values()
    assert (first.file, first.is_late) == ("student01_LATE_101_4600_solution-1.py", True)
    assert "latest" in first.why
    assert (first.path.parent / "helper.py").read_text() == SOLVE
    assert (nested.file, nested.is_late) == (
        "student02_102_4503_work.zip/a/b.zip/src/main.py",
        False,
    )
    assert (essay.path, foreign.path, strays) == (None, None, ["grades.csv"])
    assert "a PDF" in essay.why
    assert "Go" in foreign.why


def test_moodle(choose):
    found, _ = choose(
        {
            "Élève 01_201_assignsubmission_file_/solution.py": RIGHT,
            "学生 02_202_assignsubmission_file/notes.md": f"```\n{RIGHT}```",
            "Student 03_203_assignsubmission_file_my_answer.py": RIGHT,
            "Student 04_204_assignsubmission_file_/": "",
        }
    )
    assert {name: each.path and each.path.name for name, each in found.items()} == {
        "Student 03": "my_answer.py",
        "Student 04": None,
        "Élève 01": "solution.py",
        "学生 02": "notes.md",
    }
    assert found["Student 04"].why == "nothing was submitted"


def test_a_folder_for_each_student(choose):
    readme = "```\ndef update_board(board, click): ...\n```"
    repository = {
        "README.md": readme,
        "setup.py": "",
        "tests/test_it.py": RIGHT,
        ".git/x.py": RIGHT,
    }
    files = {
        f"{student}/{name}": each for student in ("s1", "s2") for name, each in repository.items()
    }
    found, strays = choose(
        files | {"s1/mine.py": RIGHT, "s1/old/solution.py": RIGHT, "run.py": "", "s3/a.txt": ""}
    )
    assert (found["s1"].file, list(found), strays) == ("s1/mine.py", ["s1", "s2", "s3"], ["run.py"])
    assert "not old/solution.py" in found["s1"].why
    assert found["s2"].path is found["s3"].path is None


def test_a_file_for_each_student(choose):
    found, strays = choose(
        {"s1.py": f"import util\n{RIGHT}", "s2.py": "", "s3.rb": "", "util.py": "", "README.md": ""}
    )
    assert (list(found), strays) == (["s1", "s2", "s3"], ["README.md", "util.py"])
    assert (found["s1"].path.parent / "util.py").exists()


def link():
    info = zipfile.ZipInfo("solution.py")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({info: "/etc/passwd"})


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: zipped({"../../evil.py": RIGHT}), "points outside"),
        (lambda: zipped({"/evil.py": RIGHT}), "points outside"),
        (link, "is a link"),
        (lambda: zipped({"big": bytes(51 * 2**20)}), "limit of 50 MB"),
        (lambda: zipped(dict.fromkeys(map(str, range(2001)), "")), "limit of 2,000 files"),
        (lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}), "limit of 3"),
        (lambda: zipped({"a.py": RIGHT})[:60], "cannot be unpacked"),
    ],
    ids=["up", "absolute", "link", "size", "count", "nesting", "cut off"],
)
def test_a_bad_archive_costs_one_row_only(choose, tmp_path, make, words):
    found, _ = choose({"bad_1_1_work.zip": make(), "good_2_2_a.py": RIGHT})
    assert found["bad"].path is None
    assert words in found["bad"].why
    assert found["good"].path.read_text() == RIGHT
    assert not list(tmp_path.rglob("evil.py"))


def test_marks_feedback_and_the_spreadsheet(judge, write, tmp_path):
    write("hidden.json", json.dumps([HIDDEN, {"board": ["B"], "click": [0, 0]}]))
    write("class/Élève/a.py", RIGHT)
    write("class/学生/a.py", UNTOUCHED)
    write("class/=rare/a.py", doing("if len(board) == 37: return board"))
    write("class/sly/a.py", doing("if len(board[0]) > 60: raise ValueError(board)"))
    write("class/zero/a.py", RIGHT.replace('"B"', '"0"'))
    write("class/no compiler/a.cpp", (ROOT / "examples/recursive_dfs.cpp").read_text())
    judge.env["CXX"] = "no-such-compiler"
    options = ("--hidden", "hidden.json", "--csv", "m.csv", "--feedback", "out", "--json", "m.json")
    shown = judge("mark", "class", *options, status=1).stdout
    students = {
        each["student"]: each for each in json.loads((tmp_path / "m.json").read_text())["students"]
    }
    marks = {name: (each["verdict"], each["score"]) for name, each in students.items()}
    assert 0 < marks.pop("zero")[1] < 89
    assert marks == {
        "Élève": ("AC", 100),
        "学生": ("WA", 0),
        "=rare": ("WA", 90),
        "sly": ("RE", 89),
        "no compiler": (None, None),
    }
    assert "Commonest mistakes" in shown

    data = (tmp_path / "m.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    assert {"Élève", "学生", "'=rare"} < {
        row["student"] for row in csv.DictReader(data.decode("utf-8-sig").splitlines())
    }

    texts = {path.stem: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert texts.keys() == students.keys()
    assert all(
        part in texts["zero"]
        for part in ["Wrong answer", "of 100", "expected", "Line 13", "it must be B"]
    )
    assert "Fails 1 of 2 hidden cases" in texts["sly"]
    for name, text in texts.items():
        assert not [word for word in [*texts.keys() - {name}, "secret", "'E', 'E'"] if word in text]

    judge("report", status=0)
    assert "1 of 6 students accepted" in (tmp_path / "reports/0001.html").read_text("utf-8")


@pytest.mark.skipif("files" not in guards.available(), reason="no files guard here")
def test_a_solution_cannot_read_what_would_give_the_answers_away(judge, write, tmp_path):
    hidden = write("hidden.json", json.dumps(HIDDEN))
    other = write("class/other/a.py", "")
    targets = [hidden, other, ROOT / "solutions/stack_dfs.py", ROOT / "minejudge/kata/rules.py"]
    for number, target in enumerate(targets):
        write(f"class/{number}/a.py", doing(f"open({str(target)!r})"))
    write("class/4/a.py", doing("open(__file__.replace('/4/', '/5/'))"))
    write("class/own/a.py", doing("DATA", "import numpy, helper\nDATA = open('data.txt').read()"))
    write("class/own/data.txt", ""), write("class/own/helper.py", "")
    *nosy, _, own = judge.json("mark", "class", "--hidden", hidden, status=1)["students"]
    assert ["file guard" in each["message"] for each in nosy] == [True] * 5
    assert own["score"] == 100


def test_a_handout_has_no_solution_and_is_marked_for_gradescope(judge, write, tmp_path):
    judge("init", "handout", "--student", status=0)
    assert [path.name for path in (tmp_path / "handout/solutions").iterdir()] == ["solution.py"]
    assert list((tmp_path / "handout/cases").iterdir())
    for expected in 0, 100:
        judge("mark", "handout", "--gradescope", "results.json")
        results = json.loads((tmp_path / "results.json").read_text())
        assert results["score"] == sum(test["score"] for test in results["tests"]) == expected
        write("handout/solutions/solution.py", RIGHT)


def test_a_checkout_marks_python_though_its_own_folder_is_closed_to_solutions(write, tmp_path):
    spawns = "import multiprocessing\ndef one(): return 1\n"
    once = "if not hasattr(one, 'ran'):\n        with multiprocessing.get_context('spawn').Pool(1) as pool: one.ran = pool.apply(one)"
    write("class/plain.py", RIGHT), write("class/spawning.py", doing(once, spawns))
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [sys.executable, ROOT / "judge.py", "mark", "class", "--no-save", "--json", "-"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, timeout=100)
    assert [each["score"] for each in json.loads(done.stdout)["students"]] == [100, 100]
