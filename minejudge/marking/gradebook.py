"""The gradebook that Canvas or Moodle exported, and the same file with the marks filled in."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from minejudge.files import inputs
from minejudge.kata.errors import InputError, blaming
from minejudge.marking.platforms import Layout, Line, layout_of, number_in
from minejudge.results.model import StudentMark

_SEPARATORS = ",;\t"
_OF_A_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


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
        with blaming(path):
            data = inputs.read_bytes(path)
            if data.startswith(_OF_A_WORKBOOK):
                raise InputError("is a workbook; save it as CSV")
            # Not `inputs.decode`, which would change the line ends within cells.
            text = data.decode(inputs.encoding_of(data)).lstrip("\ufeff").rstrip("\x1a\0")
            text = re.sub(r'\A"?sep=."?\s*\n', "\n", text)
            self._separator, self._lines, self._layout = _read(text, column)
        is_plain_utf8 = data.decode(errors="ignore") == text
        self._opening = "" if is_plain_utf8 else "\ufeff"  # Or Excel would misread it next time.
        self._ending = "\r\n" if "\r" in text else "\n"

    def filled(
        self,
        students: Sequence[StudentMark],
        comment: Callable[[StudentMark], str],
        may_replace: bool,
    ) -> Filled:
        layout, by_id = self._layout, {each.id: each for each in students if each.id}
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
                differing.append(f"{student.student} (it had {old}, and ours is {new:g})")
                if not may_replace:
                    continue
            count += 1
            cells[layout.grade] = cells[layout.grade] if number_in(old) == new else self._spelt(new)
            if layout.feedback is not None:
                cells[layout.feedback] = _with_comment(cells[layout.feedback], comment(student))
            changed[line.number] = cells
        strangers = [
            each.student
            for each in students
            if each.id not in layout.people or by_id[each.id] is not each
        ]
        absent = [name for number, (name, _) in layout.people.items() if number not in by_id]
        return Filled(self._text(changed), count, differing, unmarked, absent, strangers)

    @property
    def _new_separator(self) -> str:
        """Moodle takes commas alone, and Canvas semicolons too."""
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
    """With the separator under which it is one platform's file."""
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
    """What the teacher wrote stays. An earlier comment of ours does not."""
    opening = ours.partition("\n")[0]
    before, found, rest = old.partition(opening)
    return before + ours + (rest.partition("</pre>")[2] if found else "")
