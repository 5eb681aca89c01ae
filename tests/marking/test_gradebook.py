import csv
import io
import re

import pytest
from helpers import FIXTURES, RIGHT, doing

from minejudge.kata.errors import InputError
from minejudge.marking.gradebook import Gradebook
from minejudge.marking.matching import Person
from minejudge.results.model import StudentMark

MARKING = FIXTURES / "marking"
CANVAS = """\
Student,ID,SIS User ID,Section,Quiz (11),Minesweeper (12),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,15.00,(read only)
"Müller, Zoë",1,007,"A; B",4.50,,90.00
"Lee, Bo",2,008,A,,EX,
"Kim, Cy",3,009,A,1.00,,20.00
"Student, Test",9,,A,,,
"""
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 1,Zoë Müller,Submitted,,15.00,Yes,"Monday, 2 March",-,
Participant 2,Bo Lee,Submitted,3.00,15.00,Yes,-,-,Good
Participant 3,Cy Kim,Submitted,,15.00,Yes,-,-,
Participant 9,Absent,No submission,,15.00,Yes,-,-,
"""
GERMAN = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar"
FILLING = "mark", "class", "--gradebook", "export.csv", "--gradebook-out", "up.csv"
STUDENTS = [
    StudentMark("mllerzo", id="1", score=85),
    StudentMark("leebo", id="2", score=100),
    StudentMark("kimcy", id="3"),
    StudentMark("new", id="4", score=0),
]


def rows(content, separator=",", encoding="utf-8-sig"):
    text = content if isinstance(content, str) else content.decode(encoding)
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator))


def as_excel_saves_it(text, encoding):
    out = io.StringIO()
    cells = [
        [cell.replace(".", ",") if cell[:1].isdigit() else cell for cell in row]
        for row in rows(text)
    ]
    csv.writer(out, delimiter=";").writerows(cells)
    return out.getvalue().encode(encoding)


@pytest.fixture
def fill(write):
    def fill(content, column=None, may_replace=False, students=STUDENTS, kind=None):
        people = [Person(mark.student, mark.id) for mark in students]
        book = Gradebook(write("export.csv", content), column, people, kind)
        return book.filled(
            students,
            lambda mark: f"{mark.score} of {mark.out_of}\n",
            book.layout.rows if may_replace else (),
        )

    return fill


def ours(words):
    return f"<pre>Feedback from minejudge\n{words}\nEnd of minejudge's feedback.</pre>"


def as_moodle_exports_it(data):
    return (
        re.sub("</?pre>", "", data.decode())
        .replace("minejudge\n", "minejudge ")
        .replace("\nEnd", " End")
    )


def test_canvas_gets_only_the_chosen_column_and_everyone_else_is_listed(fill):
    filled = fill(CANVAS, "minesweeper")
    assert rows(filled.data) == [
        [*row[:4], row[5]] for row in rows(CANVAS.replace("4.50,,", "4.50,12.75,"))
    ]
    assert filled[1:] == (
        1,
        ["Lee, Bo (it had EX, and the new mark is 15)"],
        [],
        ["kimcy"],
        ["Student, Test"],
        ["new"],
        [],
    )
    assert rows(fill(CANVAS, "12", may_replace=True).data)[4][4] == "15"


def test_where_canvas_knows_only_complete_or_not_a_part_mark_is_incomplete(fill):
    filled = fill(CANVAS.replace("EX", "incomplete"), "12", may_replace=True)
    assert [row[4] for row in rows(filled.data)[3:5]] == ["incomplete", "complete"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_file_that_excel_saved_comes_back_as_its_platform_reads_it(fill, encoding):
    written_in = "cp1252" if encoding == "cp1252" else "utf-8-sig"
    canvas = fill(as_excel_saves_it(CANVAS, encoding), "Minesweeper (12)").data
    assert rows(canvas, ";", written_in)[3] == ["Müller, Zoë", "1", "007", "A; B", "12,75"]
    moodle = rows(fill(as_excel_saves_it(MOODLE, encoding)).data, ",", written_in)
    assert moodle[1][:4] == ["Participant 1", "Zoë Müller", "Submitted", "12.75"]


@pytest.mark.parametrize(
    ("encoding", "name", "other"),
    [
        ("cp1251", "Иван Петров", "Анна Орлова"),
        ("cp1250", "Łucja Żółć", "Jiří Černý"),
        ("cp932", "能登 ソラ", "表 十郎"),
    ],
)
def test_a_file_in_a_code_page_comes_back_in_its_own_bytes(write, encoding, name, other):
    export = MOODLE.replace("Zoë Müller", name).replace("Bo Lee", other).encode(encoding)
    students = [StudentMark(name, id="1", score=100), StudentMark(name + "x", id="2", score=0)]
    book = Gradebook(write("export.csv", export), None, [Person(m.student, m.id) for m in students])
    filled = book.filled(students, lambda _: "学 é\n", book.layout.rows)
    assert rows(filled.data, ",", encoding)[1][1::2][:2] == [name, "15"]
    assert filled.data.endswith(export[export.index(b"Participant 2") :])
    assert (b"&#23398; &#233;" in filled.data, len(filled.disagreeing)) == (True, 1)


def test_an_id_whose_name_disagrees_is_not_trusted_and_a_group_goes_by_its_name(fill):
    export = (MARKING / "groups.csv").read_text()
    teams = [StudentMark("Team Red", id="7", score=100), StudentMark("Team Blue", id="8", score=0)]
    for text in export, GERMAN.replace("Status,", "Status,Gruppe,") + export[export.index("\n") :]:
        assert [row[4] for row in rows(fill(text, students=teams).data)[1:]] == ["0", "20", "20"]
    people = [
        StudentMark("Pupil One", id="7", score=50),
        StudentMark("Pupil Two", id="9", score=100),
    ]
    filled = fill(export, students=people)
    assert [row[4] for row in rows(filled.data)[1:]] == ["10", "", ""]
    assert filled.disagreeing == ["id 9 is Pupil Three here, and Pupil Two there"]
    with pytest.raises(InputError, match="its names are not the download's"):
        fill(MOODLE, students=[StudentMark("Team Red", id="1", score=1)])


def test_anonymous_marking_in_moodle_goes_by_the_id(fill):
    export = re.sub(r"(?m)^([^,]*),[^,]*", r"\1", MOODLE)
    filled = fill(export, students=[StudentMark("Participant (1)", id="1", score=100)])
    assert rows(filled.data)[1][2] == "15"


@pytest.mark.parametrize(
    "headings",
    [MOODLE, GERMAN, (MARKING / "moodle_chinese.csv").read_text("utf-8"), "a,b,c,d,e,f,g,h,i"],
    ids=["English", "German", "Chinese", "no brackets"],
)
def test_moodle_gets_feedback_in_any_language_and_the_teachers_own_stays(fill, headings):
    text = headings.partition("\n")[0] + MOODLE[MOODLE.index("\n") :]
    once = fill(text, may_replace=True).data
    assert [(row[3], row[-1]) for row in rows(once)[1:]] == [
        ("12.75", ours("12.75 of 15")),
        ("15", "Good" + ours("15 of 15")),
        ("", ""),
        ("", ""),
    ]
    assert (fill(once).data, fill(once).kept) == (once, [])
    assert rows(fill(text).data)[2] == rows(text)[2]
    exported = as_moodle_exports_it(once).replace("feedback.", "feedback. See me.")
    assert rows(fill(exported).data)[2][-1] == "Good" + ours("15 of 15") + " See me."


def test_a_worksheet_with_no_comments_gets_no_feedback_among_its_dates(fill):
    text = re.sub(r"(?m),[^,\n]*$", "", GERMAN + MOODLE[MOODLE.index("\n") :])
    assert b"minejudge" not in fill(text).data


def test_feedback_with_no_closing_words_is_replaced_too(fill):
    export = (MARKING / "moodle_second_export.csv").read_text()
    filled = fill(export, students=[StudentMark("Pupil Two", id="8", score=100)])
    assert rows(filled.data)[2][-1] == ours("20 of 20")


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (
            CANVAS,
            None,
            "line 1: there are several assignments; choose with --column from 'Quiz (11)' and 'Minesweeper (12)'",
        ),
        (CANVAS, "Lab", "no column is called 'Lab'"),
        (CANVAS.replace("15.00", "0"), "12", "worth 0 points"),
        (CANVAS.replace(",2,", ",1,"), "12", "line 5: the id 1 is on line 4 too"),
        (CANVAS.replace(",2,", ",1.2E+7,"), "12", "line 5: '1.2E+7' is not an id"),
        (CANVAS.replace('Cy"', "Cy"), "12", "line 6: its quotation marks"),
        (
            MOODLE.replace("Maximum Grade", "Scale").replace("15.00", "pass"),
            None,
            "marked in points",
        ),
        (MOODLE.replace("Participant ", "Participant 7"), None, "none of its Moodle ids"),
        ("name,mark\nZoë,\n", None, "neither a gradebook from Canvas"),
        ("PK\x03\x04", None, "is a workbook; save it as CSV"),
    ],
    ids=range(10),
)
def test_a_gradebook_that_cannot_be_filled_in_says_why(fill, text, column, words):
    with pytest.raises(InputError) as error:
        fill(text, column)
    assert "export.csv: " in str(error.value)
    assert words in str(error.value)


def test_from_a_download_to_the_upload_with_students_text_kept_as_text(judge, write, tmp_path):
    write("class/Zoë Müller_1_assignsubmission_file/a.py", RIGHT)
    write("class/Cy Kim_3_assignsubmission_file/a.py", doing("raise ValueError('<img src=x>')"))
    write("export.csv", MOODLE)
    options = "mark", "class", "--gradebook", "export.csv", "--gradebook-out"
    assert "would be overwritten" in judge(*options, "export.csv", status=2).stderr
    shown = judge(*options, "upload.csv", status=1).stdout
    _, zoe, _, cy, _ = rows((tmp_path / "upload.csv").read_text("utf-8"))
    assert (zoe[3], cy[3]) == ("15", "12.75")
    assert "&lt;img src=x&gt;" in cy[-1]
    assert "Mark:    15 of 15" in zoe[-1]
    assert "In the gradebook only: Bo Lee; Absent." in shown


def test_canvas_is_told_complete_or_not_only_when_the_teacher_says_so(judge, write, tmp_path):
    write("class/leebo_2_20_a.py", RIGHT), write("class/kimcy_3_30_a.py", doing("return board"))
    write("export.csv", CANVAS.replace("EX", "15.00"))
    options = *FILLING, "--column", "12"
    assert "Assumed to be marked in points" in judge(*options).stdout
    for points in "15.00", "0.00":
        write("export.csv", CANVAS.replace("EX", "").replace("15.00", points))
        assert "Assumed" not in judge(*options, "--marks-as", "complete").stdout
        written = rows((tmp_path / "up.csv").read_text("utf-8"))
        assert [row[4] for row in written[4:6]] == ["complete", "incomplete"]


def test_a_completion_that_canvas_exports_as_a_number_is_no_other_mark(fill):
    assert fill(CANVAS.replace("EX", "15.00"), "12", kind="complete").kept == []
    assert len(fill(CANVAS.replace("EX", "0.00"), "12", kind="complete").kept) == 1


def test_a_group_download_from_canvas_says_why_it_cannot_be_filled_in(fill):
    with pytest.raises(InputError, match="its gradebook does not say who is in which"):
        fill(CANVAS, "12", students=[StudentMark("teamred", id="2", score=1)])


def test_one_appeal_replaces_one_mark(judge, write, tmp_path):
    for name in "Bo Lee_2", "Cy Kim_3", "Cy Kim_9":
        write(f"class/{name}_assignsubmission_file/a.py", RIGHT)
    write("export.csv", MOODLE.replace(",,15.00", ",1,15.00").replace("Absent", "Cy Kim"))
    options = *FILLING, "--replace-marks-of"
    assert "did you mean id 3 or id 9?" in judge(*options, "Cy Kim", status=2).stderr
    for name, marks in ("Bo Lee", ["15", "1", "1"]), ("9", ["3.00", "1", "15"]):
        judge(*options, name, status=0)
        assert [row[3] for row in rows((tmp_path / "up.csv").read_text("utf-8"))[2:]] == marks


@pytest.mark.parametrize(
    ("status", "late", "score"),
    [
        ("Submitted for grading - 2 days 3 hours late", True, 16),
        ("Submitted for grading - 45 secs late - Graded", True, 16),
        ("Submitted for grading - Extension granted until: 2 March 2026", False, 20),
        ("Zur Bewertung abgegeben", False, 20),
        ("Zur Bewertung abgegeben - 2 Tage zu spät", None, 20),
    ],
)
def test_moodles_status_tells_who_was_late(judge, write, status, late, score):
    write("class/Bo Lee_2_assignsubmission_file/a.py", RIGHT)
    write("export.csv", MOODLE.replace("Submitted", status)), write("r.toml", "total=20\nlate=4")
    options = *FILLING, "--rubric", "r.toml"
    [bo] = judge.json(*options)["students"]
    assert (bo["late"], bo["score"]) == (late, score)
    assert ("Status could not be read" in judge(*options).stdout) is (late is None)
