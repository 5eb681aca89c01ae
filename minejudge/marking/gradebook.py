"""The gradebook that Canvas or Moodle exported, and the same file with the marks filled in."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from minejudge.files import inputs
from minejudge.kata.errors import InputError, errors_about
from minejudge.marking.gradebook_layout import FEEDBACK_BEGINS, number_in, read
from minejudge.marking.matching import Person, called, match
from minejudge.marking.scoring import on_a_scale_of
from minejudge.results.model import StudentMark

FEEDBACK_ENDS = "End of minejudge's feedback."
_OF_A_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# What Excel saves "CSV" in, around the world. These serve only to recognise the download's names.
_CODE_PAGES = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("cp874", "cp932", "cp936", "cp949", "cp950", "mac_roman"),
)
KINDS = ("points", "complete")
NO_GROUPS_IN_CANVAS = (
    "Group work cannot be filled in: Canvas names its files after the group, and its gradebook "
    "does not say who is in which. Enter those marks from --csv."
)
_COMPLETION = ("incomplete", "complete")


class Filled(NamedTuple):
    data: bytes
    marks: int
    kept: list[str]  # Students who had another mark already, each with both marks.
    replaced: list[str]  # The same, where the new mark has taken its place.
    unmarked: list[str]
    only_in_the_gradebook: list[str]
    only_in_the_download: list[str]
    disagreeing: list[str]


class Gradebook:
    def __init__(
        self, path: Path, column: str | None, people: Sequence[Person], kind: str | None = None
    ) -> None:
        """Read an export and match its rows. Raises InputError if none can be filled in.

        `kind` is one of KINDS, if the teacher has said how Canvas shows the marks.
        """
        with errors_about(path):
            data = inputs.read_bytes(path).rstrip(b"\x1a")
            if data.startswith(_OF_A_WORKBOOK):
                raise InputError("is a workbook; save it as CSV")
            # A file in a code page is never decoded: its bytes go back just as they came.
            self.is_unicode = (
                b"\0" in data.rstrip(b"\0") or data.decode(errors="ignore").encode() == data
            )
            if self.is_unicode:  # Not `inputs.decode`, which would change the line ends in cells.
                text, code_page = data.decode(inputs.encoding_of(data)), None
            else:
                text = data.decode("ascii", "surrogateescape")
                code_page = _spelling(data, [column or "", *(person.name for person in people)])
            text = re.sub(r'\A"?sep=."?\s*\n', "\n", text.lstrip("\ufeff").rstrip("\x1a\0"))
            self._separator, self._lines, self.layout = read(text, column, code_page)
            self._matches = match(self.layout, people)
            if not self._matches.names:
                raise InputError(self._why_nobody_matches())
            self.is_complete_or_not = self._is_complete_or_not(kind)
        needs_a_bom = self.is_unicode and data.decode(errors="ignore") != text  # For Excel.
        self._opening = "\ufeff" if needs_a_bom else ""
        self._ending = "\r\n" if "\r" in text else "\n"

    def _is_complete_or_not(self, kind: str | None) -> bool:
        """Whether the assignment has no points. Canvas exports one like any other, as numbers."""
        layout = self.layout
        if kind == "complete" and layout.platform != "Canvas":
            raise InputError("is from Moodle, and `--marks-as complete` is only for Canvas")
        grades = (row.line.cell(layout.grade).casefold() for row in layout.rows.values())
        if kind == "complete" or (kind is None and any(grade in _COMPLETION for grade in grades)):
            return True
        if not layout.points:
            raise InputError(
                "the assignment is worth 0 points, so there is nothing to scale the marks to; "
                "if it is complete or incomplete, give --marks-as complete"
            )
        return False

    def lateness(self) -> dict[str, bool]:
        """Say who was late, where all of a student's or a group's rows tell the same."""
        told: dict[str, set[bool | None]] = defaultdict(set)
        for number, name in self._matches.names.items():
            told[name].add(self.layout.rows[number].is_late)
        return {name: True in said for name, said in told.items() if said in ({True}, {False})}

    def rows_of(self, name: str) -> set[str]:
        """Find the ids of the rows that a teacher means by a name from either side, or by an id."""
        if own := {number for number, theirs in self._matches.names.items() if theirs == name}:
            return own
        people = [Person(row.name, number) for number, row in self.layout.rows.items()]
        return {called(name, people).id or ""}

    def scaled(self, student: StudentMark) -> StudentMark:
        return on_a_scale_of(self.layout.points or student.out_of, student)

    def _why_nobody_matches(self) -> str:
        why = f"none of its {self.layout.platform} ids is in the download"
        if self._matches.disagreeing:
            why = f"its names are not the download's ({self._matches.disagreeing[0]})"
        why += "; use the same assignment's download, without anonymous grading"
        return f"{why}. {NO_GROUPS_IN_CANVAS}" if self.layout.platform == "Canvas" else why

    def filled(
        self,
        students: Sequence[StudentMark],
        feedback: Callable[[StudentMark], str],
        may_replace: Collection[str],
    ) -> Filled:
        """Fill in the marks. A different one is replaced only in the rows with those ids.

        `feedback` words a mark that is on the gradebook's scale, as HTML.
        """
        layout, by_name = self.layout, {mark.student: mark for mark in students}
        kept, replaced, unmarked, changed = list[str](), list[str](), [], {}
        for number, name in self._matches.names.items():
            student, row = self.scaled(by_name[name]), layout.rows[number]
            if student.score is None:
                unmarked.append(name)
                continue
            cells = [*row.line.cells, *[""] * (layout.width - len(row.line.cells))]
            old, new = row.line.cell(layout.grade), self._spelt(student.score, student.out_of)
            is_the_same = self._is_the_same(old, new)
            if old and not is_the_same:
                both = f"{row.name} (it had {old}, and the new mark is {new})"
                (replaced if number in may_replace else kept).append(both)
                if number not in may_replace:
                    continue
            cells[layout.grade] = cells[layout.grade] if is_the_same else new
            if layout.feedback is not None:
                ours = feedback(student)
                ours = (
                    ours if self.is_unicode else ours.encode("ascii", "xmlcharrefreplace").decode()
                )
                cells[layout.feedback] = _with_feedback(cells[layout.feedback], ours)
            changed[row.line.number] = cells
        matched = set(self._matches.names.values())
        return Filled(
            data=self._text(changed).encode(errors="surrogateescape"),
            marks=len(changed),
            kept=kept,
            replaced=replaced,
            unmarked=list(dict.fromkeys(unmarked)),
            only_in_the_gradebook=[
                row.name for number, row in layout.rows.items() if number not in self._matches.names
            ],
            only_in_the_download=[name for name in by_name if name not in matched],
            disagreeing=self._matches.disagreeing,
        )

    def _is_the_same(self, old: str, new: str) -> bool:
        number = number_in(old)
        if number is None:
            return old.casefold() == new
        if self.is_complete_or_not:
            return new == _COMPLETION[number > 0]
        return number == number_in(new)

    @property
    def _new_separator(self) -> str:
        """The separator to write: Moodle accepts only commas, and Canvas semicolons too."""
        return ";" if (self._separator, self.layout.platform) == (";", "Canvas") else ","

    def _spelt(self, mark: float, out_of: float) -> str:
        if self.is_complete_or_not:  # Canvas would take any mark above 0 as complete.
            return _COMPLETION[mark == out_of]
        text = f"{mark:.2f}".rstrip("0").rstrip(".")
        is_excels = self._separator != self._new_separator
        return text.replace(".", ",") if self.layout.has_decimal_commas and not is_excels else text

    def _text(self, changed: dict[int, list[str]]) -> str:
        text, sent = io.StringIO(), self.layout.sent
        writer = csv.writer(text, delimiter=self._new_separator, lineterminator=self._ending)
        is_reshaped = self._separator != self._new_separator or len(sent) < self.layout.width
        for line in self._lines:
            if line.number in changed or is_reshaped:
                cells = changed.get(line.number, line.cells)
                writer.writerow([cells[column] for column in sent if column < len(cells)])
            else:
                text.write(line.text)
        return self._opening + text.getvalue().lstrip("\r\n")


def _spelling(data: bytes, names: Sequence[str]) -> str:
    """Find the code page in which a file has the most words of these names."""
    words = {word for name in names for word in name.casefold().split() if not word.isascii()}

    def words_found(code_page: str) -> int:
        text = data.decode(code_page, "replace").casefold()
        letters = "".join(filter(str.isalnum, text))  # Canvas runs a name's words together.
        return sum(word in text or word in letters for word in words)

    return max(_CODE_PAGES, key=words_found)


def _with_feedback(comment: str, feedback: str) -> str:
    """Add feedback to a comment, keeping the teacher's words and replacing earlier feedback.

    Moodle's export drops tags and line ends, so plain words mark the two ends of the feedback.
    """
    before, found, rest = comment.partition(FEEDBACK_BEGINS)
    ending = FEEDBACK_ENDS if FEEDBACK_ENDS in rest else "</pre>"
    after = rest.rpartition(ending)[2].removeprefix("</pre>") if ending in rest else ""
    before = before.removesuffix("<pre>") if found else before
    return f"{before}<pre>{FEEDBACK_BEGINS}\n{feedback}{FEEDBACK_ENDS}</pre>{after}"
