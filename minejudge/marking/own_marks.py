"""The teacher's own marks. Each belongs to the upload that it was first used on.

That upload is noted in a file beside the rubric, so it stays with the marks themselves.
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from minejudge.files import inputs, writing
from minejudge.kata.errors import InputError
from minejudge.marking.matching import Person, called
from minejudge.marking.review import Urgency
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import MarkSheet, tidy
from minejudge.results import store
from minejudge.results.model import StudentMark, TeachersMark


def notes_beside(rubric: Path) -> Path:
    return rubric.with_name(f"{rubric.stem}.uploads.json")


class OwnMarks:
    def __init__(self, rubric: Rubric, is_noted: bool) -> None:
        """Raise InputError if the notes are damaged, as a mark might go to other work."""
        self._given, self._noted = rubric.marks, dict[str, TeachersMark]()
        self._path = notes_beside(rubric.file.path) if rubric.file and is_noted else None
        if self._path and self._given and os.path.exists(self._path):
            text = inputs.read_text(self._path)
            try:
                self._noted = msgspec.json.decode(text, type=dict[str, TeachersMark])
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(
                    f"{self._path}: is not minejudge's note of which upload each of your marks "
                    f"was for ({error}); mend it, or move it away"
                ) from None

    def applied(
        self, students: Sequence[StudentMark], past: Iterable[StudentMark]
    ) -> list[StudentMark]:
        """Give each student their own mark. `past`, newest first, fills gaps in the notes."""
        people, keys = [Person(one.student, one.id) for one in students], dict[str, str]()
        for name in self._given:
            with suppress(InputError):  # For Gradescope, the rest of the class is not here.
                keys[called(name, people).name] = name
        unnoted = {
            student.id or student.student: keys[student.student]
            for student in students
            if student.student in keys and keys[student.student] not in self._noted
        }
        for earlier in past if unnoted else ():
            if earlier.teachers_mark and (key := unnoted.get(earlier.id or earlier.student)):
                self._noted.setdefault(key, earlier.teachers_mark)
        return [
            self._applied(student, keys[student.student]) if student.student in keys else student
            for student in students
        ]

    def _applied(self, student: StudentMark, key: str) -> StudentMark:
        given, before = self._given[key], self._noted.get(key)
        first_used_on = before.upload if before and before.mark == given.mark else student.upload
        upload = given.upload or first_used_on
        given = replace(
            given, mark=tidy(given.mark), upload=upload, is_used=upload == student.upload
        )
        self._noted[key] = given
        if not given.is_used:
            why = (
                f"your mark of {given.mark} was for an earlier upload, and is not used; to keep "
                f'it, write {{ mark = {given.mark}, upload = "{student.upload}" }}'
            )
            review = why, *student.review
            return replace(student, teachers_mark=given, review=review, urgency=Urgency.SHOWN.value)
        sheet = MarkSheet(student.parts)
        sheet.move_to(given.mark, "teacher")
        marked = replace(student, score=sheet.score, parts=sheet.parts, teachers_mark=given)
        return replace(marked, review=(), urgency=0)  # The teacher has read this work.

    def save(self) -> list[str]:
        """Write the notes, and return a warning if they cannot be written."""
        try:
            if self._path and self._given:
                writing.write(self._path, store.to_json(self._noted))
        except InputError as error:
            return [f"{error}. Only the saved reports know which upload each of your marks is for."]
        return []
