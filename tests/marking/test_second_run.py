"""Marking again, after late work and adjusted marks."""

import json
import shutil

import pytest
from helpers import RIGHT, SMALL_CASES, doing, need_toolchain
from programs import CPP

from minejudge.files import cache, case_files
from minejudge.languages.cpp import toolchain
from minejudge.marking import marker
from minejudge.marking.feedback_folder import FeedbackFolder

UNTOUCHED = "def update_board(board, click):\n    return board\n"


@pytest.fixture
def graded(monkeypatch):
    """The names of the students whose files were run."""
    names, grade = [], marker.grade
    monkeypatch.setattr(
        marker, "grade", lambda build, *rest: names.append(build.source.name) or grade(build, *rest)
    )
    return names


def own(tmp_path, source=RIGHT):
    """Make a file that no other test has graded, as the tests share a cache."""
    return f"{source}# {tmp_path}\n"


def test_only_what_has_changed_is_graded_again(judge, write, graded, tmp_path):
    write("class/ann/a.py", own(tmp_path)), write("class/bo/a.py", own(tmp_path, UNTOUCHED))
    first = judge.json("mark", "class", "--no-save")
    graded.clear()
    second = judge.json("mark", "class", "--no-save")
    assert (graded, second["students"], second["solutions"]) == (
        [],
        first["students"],
        first["solutions"],
    )

    (
        write("class/bo/a.py", own(tmp_path, doing("pass"))),
        write("class/cy/a.py", own(tmp_path, doing("1"))),
    )
    shown = judge("mark", "class", status=0).stdout
    assert sorted(graded) == ["bo", "cy"]
    assert "2 marks\n  bo: 0 -> 100\n  cy: new, with 100\n" in shown


@pytest.mark.parametrize(
    "change",
    [
        ("--fresh",),
        ("--time-limit", 3),
        ("--rubric", "cases"),
        ("--hidden", "hidden.json"),
        "a helper",
        "a case",
    ],
    ids=str,
)
def test_whatever_could_change_a_grade_has_it_graded_again(judge, write, graded, tmp_path, change):
    write("class/ann/a.py", own(tmp_path)), write("hidden.json", case_files.render(SMALL_CASES))
    judge("mark", "class", status=0)
    if isinstance(change, str):
        write(
            "class/ann/helper.py" if change == "a helper" else "cases/mine.json",
            case_files.render(SMALL_CASES),
        )
    judge("mark", "class", *(() if isinstance(change, str) else change), status=0)
    assert graded == ["ann", "ann"]


@pytest.mark.parametrize("remembered_by", ["notes", "cache", "report"])
def test_a_teachers_mark_belongs_to_the_upload_that_it_was_given_for(
    judge, write, tmp_path, remembered_by
):
    write("class/ann/a.pdf", "%PDF-1.4")
    write("r.toml", '[marks]\nann = { mark = 40, comment = "Read by hand." }\n')
    options = ["mark", "class", "--rubric", "r.toml", "--feedback", "out"]
    options += ["--no-save"] * (remembered_by != "report")
    assert judge.json(*options)["students"][0]["score"] == 40
    assert "Your teacher adds: Read by hand." in (tmp_path / "out/ann.txt").read_text()
    if remembered_by != "notes":
        (tmp_path / "r.uploads.json").unlink()
    if remembered_by != "cache":
        judge("mark", "class")  # A run without the rubric.
        (cache.folder() / f"marks-{cache.key(str(tmp_path.resolve()))}").unlink()

    write("class/ann/a.py", RIGHT)
    for _ in range(2):
        [ann] = judge.json(*options)["students"]
        assert (ann["score"], "was for an earlier upload" in ann["review"][0]) == (100, True)
    assert "by hand" not in (tmp_path / "out/ann.txt").read_text()
    write("r.toml", f"[marks]\nann = {ann['review'][0].partition('write ')[2]}\n")
    assert judge.json(*options)["students"][0]["score"] == 40


def test_edited_feedback_is_never_lost_and_stale_feedback_is_named(judge, write, tmp_path):
    for name in "ann", "bo", "cy", "di":
        write(f"class/{name}/a.pdf", "%PDF-1.4")
    judge("mark", "class", "--feedback", "out")
    out = (tmp_path / "out").rename(tmp_path / "moved")  # The texts alone must tell.
    for name in "ann.txt", "bo.txt":
        write(out / name, "See me.\n" + (out / name).read_text())
    write("class/bo/a.py", RIGHT), write("class/cy/a.py", RIGHT)
    shutil.rmtree(tmp_path / "class/di")
    shown = judge("mark", "class", "--feedback", "moved").stdout
    texts = {path.name: path.read_text() for path in out.iterdir()}
    assert sorted(name for name in texts if "See me" in texts[name]) == ["ann.txt", "bo.txt"]
    assert sorted(name for name in texts if "100 of 100" in texts[name]) == ["bo.new.txt", "cy.txt"]
    assert "out of date: bo.txt (the new text is in bo.new.txt)" in shown
    assert "Stale, from an earlier run: di.txt." in shown


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--feedback", "notes"), "is not feedback that minejudge wrote"),
        (("--feedback", "export.csv/out"), "cannot be written"),
        (("--gradebook", "export.csv", "--gradebook-out", "up.csv"), "none of its Canvas ids"),
    ],
)
def test_every_refusal_comes_before_the_marking(judge, write, graded, tmp_path, options, words):
    write("class/ann_1_10_a.py", own(tmp_path)), write("notes/ann.txt", "My own notes.")
    write("export.csv", "Student,ID,Lab (1)\nPoints Possible,,10\nBo,2,\n")
    assert words in judge("mark", "class", *options, status=2).stderr
    assert (graded, (tmp_path / "reports").exists()) == ([], False)


def test_feedback_whose_checksum_is_in_the_cache_is_still_known(write, tmp_path):
    texts = {f"{name}.txt": f"Feedback for {name}\n\nOld.\n" for name in ("ann", "bo")}
    hashes = json.dumps({name: cache.key(text) for name, text in texts.items()})
    cache.store(f"feedback-{cache.key(str(tmp_path.resolve()))}", hashes.encode())
    write("ann.txt", texts["ann.txt"]), write("bo.txt", texts["bo.txt"] + "See me.\n")
    written = FeedbackFolder(tmp_path, ["ann", "bo"]).write({"ann": "New.\n", "bo": "Old.\n"})
    assert (written, "New." in (tmp_path / "ann.txt").read_text()) == ((["bo.txt"], {}, []), True)


def test_another_file_where_the_notes_on_own_marks_belong_is_left_alone(judge, write):
    write("class/ann.py", RIGHT), write("r.toml", "[marks]\nann = 1")
    notes = write("r.uploads.json", "[1]")
    assert "r.uploads.json: is not" in judge("mark", "class", "--rubric", "r.toml", status=2).stderr
    assert notes.read_text() == "[1]"


def test_a_run_that_is_stopped_keeps_the_grades_that_it_finished(
    judge, write, graded, tmp_path, monkeypatch
):
    write("class/ann.py", own(tmp_path)), write("class/bo.py", own(tmp_path) + "# Bo\n")
    assess = marker.Marker.assess

    def interrupted(self, build, *rest):
        if build.source.name == "bo":
            raise KeyboardInterrupt
        return assess(self, build, *rest)

    with monkeypatch.context() as patched:
        patched.setattr(marker.Marker, "assess", interrupted)
        judge("mark", "class", "--jobs", 1, status=130)
    judge("mark", "class", status=0)
    assert graded == ["ann", "bo"]


@pytest.mark.slow
def test_other_flags_in_cxx_have_a_file_graded_again(judge, write, tmp_path):
    compiler = " ".join(need_toolchain("cpp") and toolchain.compiler().command)
    write("class/ann.cpp", CPP.replace("'B'", "BLANK") + f"// {tmp_path}")
    for blank, verdict in (66, "AC"), (67, "WA"):
        judge.env["CXX"] = f"{compiler} -DBLANK={blank}"
        assert judge.json("mark", "class", "--rubric", "cases")["students"][0]["verdict"] == verdict
