import csv
import io

import pytest
from helpers import RIGHT, doing

from minejudge.kata.errors import InputError
from minejudge.marking.gradebook import Gradebook
from minejudge.results.model import StudentMark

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
STUDENTS = [
    StudentMark("zoe", id="1", score=85),
    StudentMark("bo", id="2", score=100),
    StudentMark("cy", id="3"),
    StudentMark("new", id="4", score=0),
]


def rows(text, separator=","):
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
    def fill(content, column=None, may_replace=False):
        book = Gradebook(write("export.csv", content), column)
        return book.filled(STUDENTS, lambda mark: f"<pre>Ours\n{mark.student}</pre>", may_replace)

    return fill


def test_only_the_marks_change_and_everyone_else_is_listed(fill):
    filled = fill(CANVAS, "minesweeper")
    assert filled.text == CANVAS.replace('"A; B",4.50,,', "A; B,4.50,12.75,")
    assert filled[1:] == (
        1,
        ["bo (it had EX, and the new mark is 15)"],
        ["cy"],
        ["Student, Test"],
        ["new"],
    )
    assert rows(fill(CANVAS, "12", may_replace=True).text)[4][5] == "15"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_file_that_excel_saved_comes_back_as_its_platform_reads_it(fill, encoding):
    canvas = rows(fill(as_excel_saves_it(CANVAS, encoding), "Minesweeper (12)").text, ";")
    assert canvas[3] == ["Müller, Zoë", "1", "007", "A; B", "4,50", "12,75", "90,00"]
    moodle = rows(fill(as_excel_saves_it(MOODLE, encoding)).text)
    assert moodle[1][:4] == ["Participant 1", "Zoë Müller", "Submitted", "12.75"]


@pytest.mark.parametrize(
    "text", [MOODLE, GERMAN + MOODLE[MOODLE.index("\n") :].replace("Participant ", "Teilnehmer/in")]
)
def test_moodle_gets_feedback_in_any_language_and_the_teachers_own_stays(fill, text):
    once = fill(text, may_replace=True).text
    assert [(row[3], row[-1]) for row in rows(once)[1:]] == [
        ("12.75", "<pre>Ours\nzoe</pre>"),
        ("15", "Good<pre>Ours\nbo</pre>"),
        ("", ""),
        ("", ""),
    ]
    assert (fill(once).text, fill(once).differing) == (once, [])
    assert rows(fill(text).text)[2] == rows(text)[2]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (
            CANVAS,
            None,
            "line 1: there are several assignments; choose with --column from 'Quiz (11)' and 'Minesweeper (12)'",
        ),
        (CANVAS, "Lab", "no column is called 'Lab'"),
        (CANVAS.replace("15.00", "0"), "12", "line 3: '0' is not a number of points"),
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
    assert (zoe[3], cy[3]) == ("15", "0")
    assert "&lt;img src=x&gt;" in cy[-1]
    assert "In the gradebook only: Bo Lee; Absent." in shown
