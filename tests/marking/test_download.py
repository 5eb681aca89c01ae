import html
import io
import stat
import zipfile

import pytest
from helpers import FIXTURES, RIGHT, SOLVE

from minejudge.marking.download import submissions

UNTOUCHED = "def update_board(board, click):\n    return board\n"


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
                "class.zip", zipped({f"export/{name}": file for name, file in files.items()})
            )
        else:
            download = tmp_path / "class"
            for name, content in files.items():
                (download / name).mkdir(parents=True) if name.endswith("/") else write(
                    f"class/{name}", content
                )
        (scratch := tmp_path / "scratch").mkdir()
        found, strays, _ = submissions(download, scratch, False, [])
        return {name: choice for name, choice, *_ in found}, sorted(path.name for path, _ in strays)

    return choose


def test_canvas(choose):
    found, strays = choose(
        {
            "student01_101_4501_solution.py": RIGHT,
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
    assert {name: choice.path and choice.path.name for name, choice in found.items()} == {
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
        f"{student}/{name}": content
        for student in ("s1", "s2")
        for name, content in repository.items()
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


@pytest.mark.parametrize(
    ("name", "students"),
    [
        ("canvas_anonymous", {"anon_aB3xQ": False, "anon_Hn4Rt": False, "anon_Zk7mP": True}),
        ("classroom", dict.fromkeys(["student01", "student02"])),
        ("dated_names", dict.fromkeys(f"student0{n}_2026_12_0{n}" for n in "123")),
        ("moodle_text_and_group", dict.fromkeys(["Default group", "Student 01"])),
        ("which_file", dict.fromkeys(["student01", "student02", "student03"], False)),
        ("windows_cp850", dict.fromkeys(["Hörer", "Schüler01", "élève02"])),
        ("windows_cp932", dict.fromkeys(["受講者", "学生三", "生徒一", "生徒二"])),
    ],
)
def test_every_student_has_one_row_and_the_right_file(grade, tmp_path, name, students):
    (scratch := tmp_path / "scratch").mkdir()
    found, strays, _ = submissions(FIXTURES / "classes" / f"{name}.zip", scratch, False, [])
    assert ({student: choice.is_late for student, choice, *_ in found}, strays) == (students, [])
    assert {grade(choice.path).verdict for _, choice, *_ in found} == {"AC"}


@pytest.mark.parametrize("names", [["team-1", "team-2"], ["a-b", "c-d"], ["ann-lee", "ann"]])
def test_names_that_only_look_like_classrooms_are_left_alone(choose, names):
    assert set(choose({f"{name}/a.py": RIGHT for name in names})[0]) == set(names)


def test_another_exercise_or_a_stub_never_beats_the_solution_by_being_later(choose):
    other = "def update_board(board, row, col, player):\n    board[row][col] = player\n"
    found, _ = choose(
        {
            "a_1_1_mines.py": RIGHT,
            "a_1_2_noughts.py": other,
            "b_2_3_s.py": RIGHT,
            "b_2_4_s-1.py": UNTOUCHED,
        }
    )
    assert [choice.file for choice in found.values()] == ["a_1_1_mines.py", "b_2_3_s.py"]


def test_code_typed_into_a_text_box_is_read_as_a_browser_shows_it(choose):
    lines = (html.escape(line).replace("  ", "&nbsp; ") for line in RIGHT.splitlines())
    found, _ = choose(
        {
            "Ann_1_assignsubmission_onlinetext/onlinetext.html": "".join(
                f"<p>{line}</p>" for line in lines
            )
        }
    )
    assert found["Ann"].path.read_text() == RIGHT
