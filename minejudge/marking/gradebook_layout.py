"""Reading a gradebook that Canvas or Moodle exported: where its students and their marks are."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from minejudge.files import inputs
from minejudge.kata.english import listed
from minejudge.kata.errors import InputError

_ASSIGNMENT = re.compile(r"(.*?) *\((\d+)\)", re.DOTALL)
_PARTICIPANT = re.compile(r"(\D+?)\s*(\d+)")
_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,2}|[.,]\d{4,9})?")  # 1,000 could be read two ways.
MAX_TITLE_LINES = 10
_SEPARATORS = ",;\t"
FEEDBACK_BEGINS = "Feedback from minejudge"
_NOT_LATE = ("extension granted", "assignment is overdue")  # In Moodle. The last is for no work.
_CANVAS_IDENTITY = (
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id", "integration id"),
    *("root account", "section"),
)


class Line(NamedTuple):
    number: int
    cells: list[str]  # In a file that is not Unicode, these hold its bytes undecoded.
    text: str  # The line exactly as the file has it.
    readable: list[str]  # The cells, for comparing and showing.

    def cell(self, column: int) -> str:
        return "".join(self.readable[column : column + 1]).strip()

    @property
    def headings(self) -> list[str]:
        """The cells without case, and with plain brackets for full-width ones."""
        return [unicodedata.normalize("NFKC", cell).strip().casefold() for cell in self.readable]


class Row(NamedTuple):
    """One student in a gradebook."""

    name: str
    line: Line
    groups: Sequence[str] = ()  # The cells that may name the student's group.
    anonymous_name: str = ""  # What Moodle calls the student's folder under anonymous marking.
    is_late: bool | None = None  # None where the gradebook does not tell.


class Layout(NamedTuple):
    """Where a platform's gradebook keeps its students and their marks."""

    platform: str
    rows: dict[str, Row]  # By id.
    width: int
    grade: int  # This and `feedback` are columns.
    feedback: int | None
    points: float
    has_decimal_commas: bool
    sent: Sequence[int]  # The columns that go back to the platform.


def number_in(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def layout_of(lines: Sequence[Line], column: str | None) -> Layout | None:
    filled = [line for line in lines if any(map(str.strip, line.cells))]
    for at, header in enumerate(filled[:MAX_TITLE_LINES]):
        names, rows = header.headings, filled[at + 1 :]
        if names[:2] == ["student", "id"] or names[:3] == ["lastname", "firstname", "id"]:
            return _canvas(header, rows, names.index("id"), column)
        if len(names) > 3 and rows and _PARTICIPANT.fullmatch(rows[0].cell(0)):
            return _moodle(header, rows, column)
    return None


def _canvas(header: Line, rows: list[Line], id_column: int, column: str | None) -> Layout:
    choices = [at for at in range(len(header.cells)) if _ASSIGNMENT.fullmatch(header.cell(at))]
    grade = _chosen(header, choices, column)
    heads = [line for line in rows[:3] if not line.cell(id_column) and line.cell(0)]
    if not heads:
        raise InputError(f"line {header.number + 1}: the row `Points Possible` is missing")
    people = [
        (
            re.sub(r"[.,]0+$", "", line.cell(id_column)),
            Row(" ".join(map(line.cell, range(id_column))), line),
        )
        for line in rows
        if line not in heads[:1] and line.cell(id_column)
    ]
    # Canvas offers to undo any newer mark in a column that it is sent, so it gets no others.
    identity = [at for at, name in enumerate(header.headings) if name in _CANVAS_IDENTITY]
    layout = _layout("Canvas", header, people, grade, heads[0], grade)
    return layout._replace(sent=sorted([*identity, grade]))


def _moodle(header: Line, rows: list[Line], column: str | None) -> Layout:
    """Find a Moodle worksheet's columns by their order, as the headings may be in any language."""
    names, width = header.headings, len(header.cells)
    participants = [
        (found, line) for line in rows if (found := _PARTICIPANT.fullmatch(line.cell(0)))
    ]
    lines = [line for _, line in participants]
    alike = [
        at for at in range(2, width) if len({number_in(line.cell(at)) for line in lines} - {0}) == 1
    ]
    maxima = [at for at in alike if number_in(rows[0].cell(at))]
    if "maximum grade" in names:
        maxima = [names.index("maximum grade")]
    if not maxima:
        raise InputError(
            f"line {header.number}: there is no `Maximum Grade`: it must be marked in points"
        )
    grade = names.index("grade") if "grade" in names else maxima[-1] - 1
    group_columns = [names.index("group")] if "group" in names else range(2, grade)
    people = [
        (found[2], _participant(line, found[1], names, group_columns))
        for found, line in participants
    ]
    grade = _chosen(header, range(width), column) if column else grade
    layout = _layout("Moodle", header, people, grade, rows[0], maxima[-1])
    return layout._replace(feedback=_feedback_column(names, lines, maxima[-1]))


def _participant(line: Line, title: str, headings: list[str], groups: Iterable[int]) -> Row:
    status = line.cell(headings.index("status")) if "status" in headings else ""
    return Row(line.cell(1), line, list(map(line.cell, groups)), title, _is_late(status))


def _is_late(status: str) -> bool | None:
    """Read a status such as `Submitted for grading - 2 days 3 hours late - Graded`.

    In another language, only one without a number can be read: it cannot say how late.
    """
    parts = status.casefold().split(" - ")
    if any(re.fullmatch(r"\d.* late", part) for part in parts):
        return True
    dated = [part for part in parts if re.search(r"\d", part)]
    return False if status and all(part.startswith(_NOT_LATE) for part in dated) else None


def _feedback_column(names: list[str], lines: list[Line], maximum: int) -> int | None:
    """Find the column of comments. If there is one it is the last, after two columns of dates."""
    if "feedback comments" in names:
        return names.index("feedback comments")
    last = len(names) - 1
    if "grade" in names or not names[last] or last <= maximum + 2:
        return None
    follows_a_date = names[last - 1].endswith(")") and not names[last].endswith(")")
    comments = [line.cell(last) for line in lines]  # A date is never empty: at least it is `-`.
    is_no_date = any(not comment or FEEDBACK_BEGINS in comment for comment in comments)
    return last if follows_a_date or (is_no_date and not names[last].endswith(")")) else None


def _chosen(header: Line, choices: Sequence[int], column: str | None) -> int:
    def spellings(at: int) -> list[str]:
        name = header.cell(at).casefold()
        return [name, *(found.groups() if (found := _ASSIGNMENT.fullmatch(name)) else ())]

    found = [at for at in choices if column is None or column.strip().casefold() in spellings(at)]
    if len(found) == 1:
        return found[0]
    if not choices:
        raise InputError(
            f"line {header.number}: no column is an assignment's, such as `Lab 1 (4512)`"
        )
    names = listed([repr(header.cell(at)) for at in found or choices])
    cause = "there are several assignments" if found else f"no column is called {column!r}"
    raise InputError(f"line {header.number}: {cause}; choose with --column from {names}")


def _layout(
    platform: str,
    header: Line,
    people: list[tuple[str, Row]],
    grade: int,
    points_row: Line,
    points_column: int,
) -> Layout:
    points = number_in(text := points_row.cell(points_column))
    if points is None:
        raise InputError(
            f"line {points_row.number}: {text!r} is not a number of points to scale the marks to"
        )
    by_id: dict[str, Row] = {}
    width = len(header.cells)
    for number, row in people:
        place = f"line {row.line.number}"
        if any(map(str.strip, row.line.cells[width:])):
            raise InputError(f"{place}: has more cells than the headings")
        if not number.isdecimal():
            raise InputError(f"{place}: {number!r} is not an id; a spreadsheet may have changed it")
        if by_id.setdefault(number, row) is not row:
            raise InputError(f"{place}: the id {number} is on line {by_id[number].line.number} too")
    numbers = [text, *(row.line.cell(grade) for _, row in people), *points_row.cells]
    has_commas = any("," in number and number_in(number) is not None for number in numbers)
    return Layout(platform, by_id, width, grade, None, points, has_commas, range(width))


def read(text: str, column: str | None, code_page: str | None) -> tuple[str, list[Line], Layout]:
    """Parse a gradebook with the first separator that makes it one platform's file.

    If the text holds undecoded bytes, `code_page` says how to read them.
    """
    csv.field_size_limit(inputs.MAX_BYTES)
    problem = None
    for separator in _SEPARATORS:
        try:
            lines = _lines(text, separator, code_page)
        except InputError as error:
            problem = problem or (error if separator in text.lstrip().partition("\n")[0] else None)
            continue
        if layout := layout_of(lines, column):
            return separator, lines, layout
    raise problem or InputError(
        "is neither a gradebook from Canvas, whose first line starts `Student,ID`, nor a grading "
        "worksheet from Moodle, whose rows start `Participant` and a number"
    )


def _lines(text: str, separator: str, code_page: str | None) -> list[Line]:
    raw = io.StringIO(text, newline="").readlines()
    reader, lines, done = csv.reader(raw, delimiter=separator, strict=True), [], 0
    try:
        for cells in reader:
            readable = [_decoded(cell, code_page) for cell in cells] if code_page else cells
            lines.append(Line(done + 1, cells, "".join(raw[done : reader.line_num]), readable))
            done = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {done + 1}: its quotation marks do not match ({error})") from None
    return lines


def _decoded(cell: str, code_page: str) -> str:
    return cell.encode("ascii", "surrogateescape").decode(code_page, "replace")
