"""The gradebook that Canvas or Moodle exported, and the same file with the marks filled in."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from minejudge.files import inputs
from minejudge.kata.english import listed
from minejudge.kata.errors import InputError, errors_about
from minejudge.results.model import StudentMark

_ASSIGNMENT = re.compile(r"(.*?) *\((\d+)\)", re.DOTALL)
_PARTICIPANT = re.compile(r"\D+?\s*(\d+)")
_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,2}|[.,]\d{4,9})?")  # 1,000 could be read two ways.
MAX_TITLE_LINES = 10


_SEPARATORS = ",;\t"
_OF_A_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Line(NamedTuple):
    number: int
    cells: list[str]
    text: str  # The line exactly as the file has it.

    def cell(self, column: int) -> str:
        return "".join(self.cells[column : column + 1]).strip()


class Layout(NamedTuple):
    """Where a platform's gradebook keeps its students and their marks."""

    platform: str
    people: dict[str, tuple[str, Line]]  # By id: a name and a row.
    width: int
    grade: int  # This and `feedback` are columns.
    feedback: int | None
    points: float
    has_decimal_commas: bool


def number_in(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def layout_of(lines: Sequence[Line], column: str | None) -> Layout | None:
    filled = [line for line in lines if any(map(str.strip, line.cells))]
    for at, header in enumerate(filled[:MAX_TITLE_LINES]):
        names, rows = [cell.strip().casefold() for cell in header.cells], filled[at + 1 :]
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
            " ".join(map(line.cell, range(id_column))),
            line,
        )
        for line in rows
        if line not in heads[:1] and line.cell(id_column)
    ]
    return _layout("Canvas", header, people, grade, None, heads[0], grade)


def _moodle(header: Line, rows: list[Line], column: str | None) -> Layout:
    """Find a Moodle worksheet's columns by their order, as the headings may be in any language."""
    names, width = [cell.strip().casefold() for cell in header.cells], len(header.cells)
    people = [
        (found[1], line.cell(1), line)
        for line in rows
        if (found := _PARTICIPANT.fullmatch(line.cell(0)))
    ]
    alike = [
        at
        for at in range(2, width)
        if len({number_in(row.cell(at)) for _, _, row in people} - {0}) == 1
    ]
    maxima = [at for at in alike if number_in(rows[0].cell(at))]
    if "maximum grade" in names:
        maxima = [names.index("maximum grade")]
    if not maxima:
        raise InputError(
            f"line {header.number}: there is no `Maximum Grade`: it must be marked in points"
        )
    grade = names.index("grade") if "grade" in names else maxima[-1] - 1
    grade = _chosen(header, range(width), column) if column else grade
    dates = [at for at, name in enumerate(names) if name.endswith(")")]
    is_last = bool(dates) and dates[-1] == width - 2 and bool(names[-1])
    feedback = names.index("feedback comments") if "feedback comments" in names else None
    if is_last and "grade" not in names:
        feedback = width - 1
    return _layout("Moodle", header, people, grade, feedback, rows[0], maxima[-1])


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
    people: list[tuple[str, str, Line]],
    grade: int,
    feedback: int | None,
    points_row: Line,
    points_column: int,
) -> Layout:
    points = number_in(text := points_row.cell(points_column))
    if not points:
        raise InputError(
            f"line {points_row.number}: {text!r} is not a number of points to scale the marks to"
        )
    by_id: dict[str, tuple[str, Line]] = {}
    for number, name, row in people:
        if any(map(str.strip, row.cells[len(header.cells) :])):
            raise InputError(f"line {row.number}: has more cells than the headings")
        if not number.isdecimal():
            raise InputError(
                f"line {row.number}: {number!r} is not an id; a spreadsheet may have changed it"
            )
        if by_id.setdefault(number, (name, row))[1] is not row:
            raise InputError(
                f"line {row.number}: the id {number} is on line {by_id[number][1].number} too"
            )
    numbers = [text, *(row.cell(grade) for _, _, row in people), *points_row.cells]
    has_commas = any("," in number and number_in(number) is not None for number in numbers)
    return Layout(platform, by_id, len(header.cells), grade, feedback, points, has_commas)


class Filled(NamedTuple):
    text: str
    marks: int
    differing: list[str]  # Students who had another mark already, each with both marks.
    unmarked: list[str]
    only_in_the_gradebook: list[str]
    only_in_the_download: list[str]


class Gradebook:
    def __init__(self, path: Path, column: str | None) -> None:
        self._path = path
        with errors_about(path):
            data = inputs.read_bytes(path)
            if data.startswith(_OF_A_WORKBOOK):
                raise InputError("is a workbook; save it as CSV")
            # Not `inputs.decode`, which would change the line ends within cells.
            text = data.decode(inputs.encoding_of(data)).lstrip("\ufeff").rstrip("\x1a\0")
            text = re.sub(r'\A"?sep=."?\s*\n', "\n", text)
            self._separator, self._lines, self._layout = _read(text, column)
        is_plain_utf8 = data.decode(errors="ignore") == text
        self._opening = "" if is_plain_utf8 else "\ufeff"  # Excel needs a BOM to read UTF-8.
        self._ending = "\r\n" if "\r" in text else "\n"

    def filled(
        self,
        students: Sequence[StudentMark],
        comment: Callable[[StudentMark], str],
        may_replace: bool,
    ) -> Filled:
        layout, by_id = self._layout, {mark.id: mark for mark in students if mark.id}
        if layout.people.keys().isdisjoint(by_id):
            raise InputError(
                f"{self._path}: none of its {layout.platform} ids is in the download, so nothing "
                "was filled in; use the same assignment's download, without anonymous grading"
            )
        count, differing, unmarked, changed = 0, [], [], {}
        for number, (_, line) in layout.people.items():
            if (student := by_id.get(number)) is None:
                continue
            if student.score is None:
                unmarked.append(student.student)
                continue
            cells = [*line.cells, *[""] * (layout.width - len(line.cells))]
            old = cells[layout.grade].strip()
            new = round(student.score / student.out_of * layout.points, 2)
            if old and number_in(old) != new:
                differing.append(f"{student.student} (it had {old}, and the new mark is {new:g})")
                if not may_replace:
                    continue
            count += 1
            cells[layout.grade] = cells[layout.grade] if number_in(old) == new else self._spelt(new)
            if layout.feedback is not None:
                cells[layout.feedback] = _with_comment(cells[layout.feedback], comment(student))
            changed[line.number] = cells
        strangers = [
            mark.student
            for mark in students
            if mark.id not in layout.people or by_id[mark.id] is not mark
        ]
        absent = [name for number, (name, _) in layout.people.items() if number not in by_id]
        return Filled(self._text(changed), count, differing, unmarked, absent, strangers)

    @property
    def _new_separator(self) -> str:
        """The separator to write: Moodle accepts only commas, and Canvas semicolons too."""
        return ";" if (self._separator, self._layout.platform) == (";", "Canvas") else ","

    def _spelt(self, mark: float) -> str:
        text = f"{mark:.2f}".rstrip("0").rstrip(".")
        is_excels = self._separator != self._new_separator
        return text.replace(".", ",") if self._layout.has_decimal_commas and not is_excels else text

    def _text(self, changed: dict[int, list[str]]) -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._new_separator, lineterminator=self._ending)
        for line in self._lines:
            if line.number in changed or self._separator != self._new_separator:
                writer.writerow(changed.get(line.number, line.cells))
            else:
                text.write(line.text)
        return self._opening + text.getvalue().lstrip("\r\n")


def _read(text: str, column: str | None) -> tuple[str, list[Line], Layout]:
    """Parse a gradebook with the first separator that makes it one platform's file."""
    csv.field_size_limit(inputs.MAX_BYTES)
    problem = None
    for separator in _SEPARATORS:
        try:
            lines = _lines(text, separator)
        except InputError as error:
            problem = problem or (error if separator in text.lstrip().partition("\n")[0] else None)
            continue
        if layout := layout_of(lines, column):
            return separator, lines, layout
    raise problem or InputError(
        "is neither a gradebook from Canvas, whose first line starts `Student,ID`, nor a grading "
        "worksheet from Moodle, whose rows start `Participant` and a number"
    )


def _lines(text: str, separator: str) -> list[Line]:
    raw = io.StringIO(text, newline="").readlines()
    reader, lines, done = csv.reader(raw, delimiter=separator, strict=True), [], 0
    try:
        for cells in reader:
            lines.append(Line(done + 1, cells, "".join(raw[done : reader.line_num])))
            done = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {done + 1}: its quotation marks do not match ({error})") from None
    return lines


def _with_comment(old: str, ours: str) -> str:
    """Add feedback to a comment, keeping the teacher's words and replacing earlier feedback."""
    opening = ours.partition("\n")[0]
    before, found, rest = old.partition(opening)
    return before + ours + (rest.partition("</pre>")[2] if found else "")
