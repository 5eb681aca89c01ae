"""Where the ids and the marks are, in what Canvas and Moodle export."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from minejudge.kata.english import listed
from minejudge.kata.errors import InputError

_ASSIGNMENT = re.compile(r"(.*?) *\((\d+)\)", re.DOTALL)
_PARTICIPANT = re.compile(r"\D+?\s*(\d+)")
_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,2}|[.,]\d{4,9})?")  # 1,000 could be read two ways.
MOST_TITLE_LINES = 10


class Line(NamedTuple):
    number: int
    cells: list[str]
    text: str  # As the file has it.

    def cell(self, column: int) -> str:
        return "".join(self.cells[column : column + 1]).strip()


class Layout(NamedTuple):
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
    filled = [each for each in lines if any(map(str.strip, each.cells))]
    for at, header in enumerate(filled[:MOST_TITLE_LINES]):
        names, rows = [each.strip().casefold() for each in header.cells], filled[at + 1 :]
        if names[:2] == ["student", "id"] or names[:3] == ["lastname", "firstname", "id"]:
            return _canvas(header, rows, names.index("id"), column)
        if len(names) > 3 and rows and _PARTICIPANT.fullmatch(rows[0].cell(0)):
            return _moodle(header, rows, column)
    return None


def _canvas(header: Line, rows: list[Line], id_column: int, column: str | None) -> Layout:
    choices = [at for at in range(len(header.cells)) if _ASSIGNMENT.fullmatch(header.cell(at))]
    grade = _chosen(header, choices, column)
    heads = [each for each in rows[:3] if not each.cell(id_column) and each.cell(0)]
    if not heads:
        raise InputError(f"line {header.number + 1}: the row `Points Possible` is missing")
    people = [
        (
            re.sub(r"[.,]0+$", "", each.cell(id_column)),
            " ".join(map(each.cell, range(id_column))),
            each,
        )
        for each in rows
        if each not in heads[:1] and each.cell(id_column)
    ]
    return _layout("Canvas", header, people, grade, None, heads[0], grade)


def _moodle(header: Line, rows: list[Line], column: str | None) -> Layout:
    """Its headings are in the site's language, but its columns are always in one order."""
    names, width = [each.strip().casefold() for each in header.cells], len(header.cells)
    people = [
        (found[1], each.cell(1), each)
        for each in rows
        if (found := _PARTICIPANT.fullmatch(each.cell(0)))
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
    has_commas = any("," in each and number_in(each) is not None for each in numbers)
    return Layout(platform, by_id, len(header.cells), grade, feedback, points, has_commas)
