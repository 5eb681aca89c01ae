"""Whose files are whose, by the names that each platform gives them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from minejudge.files.members import Member
from minejudge.files.walking import Skipped
from minejudge.languages import registry
from minejudge.reading import formats
from minejudge.reading.discovery import is_readable_format, is_test

_CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>late_)?(?P<id>\d+)_(?:(?P<order>\d{1,18})_|(?=(?:text|link)\.html))(?P<file>.+)",
    re.IGNORECASE,
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")
_NOBODYS = re.compile(r"readme.*|licen[cs]e.*|setup|index|requirements|__\w+__", re.IGNORECASE)


@dataclass(frozen=True)
class Upload:
    """One file or folder that a student handed in."""

    member: Member  # Under the name that the student gave it.
    original: str  # As the download has it.
    order: int = 0  # A later upload has a higher one, where the platform tells.
    is_late: bool = False


@dataclass
class Student:
    name: str
    id: str = ""
    uploads: list[Upload] = field(default_factory=list)
    is_loose: bool = False  # Known only by a file's name, which may be a helper's instead.


def roster(members: Sequence[Member], is_zip: bool) -> tuple[list[Student], list[Skipped]]:
    """The students in order of name, and what belongs to none."""
    members = _out_of_its_wrapper(members, is_zip)
    students: dict[tuple[str, str], Student] = {}
    strays = []
    for member in members:
        if member.parts and member.parts[0].startswith(".") and not member.problem:
            continue
        owner = _owner(member)
        if owner is None:
            reason = member.problem or "not named as a student's work is"
            strays.append(Skipped(Path(*member.parts), reason))
            continue
        key = ("", owner.id) if owner.id else (owner.name, "")
        student = students.setdefault(key, Student(owner.name, owner.id, is_loose=owner.is_loose))
        student.uploads += owner.uploads
        student.is_loose &= owner.is_loose
    return _named_apart(list(students.values())), strays


def as_one_student(name: str, members: Sequence[Member]) -> Student:
    return Student(name, uploads=[Upload(member, "/".join(member.parts)) for member in members])


def _out_of_its_wrapper(members: Sequence[Member], is_zip: bool) -> Sequence[Member]:
    """A download is often one folder that holds the class. One student's folder does not."""
    visible = [each for each in members if each.parts and not each.parts[0].startswith(".")]
    tops = {each.parts[0] for each in visible}
    inner = [each._replace(parts=each.parts[1:]) for each in visible if len(each.parts) > 1]
    if len(tops) != 1 or not inner or _is_a_platforms(*tops):
        return members
    folders = {each.parts[0] for each in inner if each.is_folder or len(each.parts) > 1}
    loose = [
        each for each in inner if len(each.parts) == 1 and registry.by_suffix(Path(*each.parts))
    ]
    holds_the_class = (
        any(_is_a_platforms(each.parts[0]) for each in inner)
        or (len(folders - {"src", "test", "tests"}) > 1 and len(loose) < len(folders))
        or (is_zip and len(loose) > 1)
    )
    return _out_of_its_wrapper(inner, is_zip) if holds_the_class else members


def _is_a_platforms(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _owner(member: Member) -> Student | None:
    """A student with this one upload."""
    if not member.parts or member.parts[0] == "..":
        return None
    (top, *rest), original = member.parts, "/".join(member.parts)
    is_folder = member.is_folder or bool(rest)

    def upload(*parts: str, order: int = 0, is_late: bool = False) -> list[Upload]:
        renamed = member._replace(parts=tuple(filter(None, parts)))
        return [Upload(renamed, original, order, is_late)]

    if found := _MOODLE.fullmatch(top):
        return Student(found["name"], found["id"], upload(found["file"], *rest))
    if found := _CANVAS.fullmatch(top):
        name, order = _RESUBMITTED.sub("", found["file"]), int(found["order"] or 0)
        uploads = upload(name, *rest, order=order, is_late=bool(found["late"]))
        return Student(found["name"], found["id"], uploads)
    if is_folder:
        return Student(top, uploads=upload(*rest))
    path = PurePath(top)
    is_work = is_readable_format(Path(top)) or path.suffix.lower() in formats.OPAQUE
    is_work |= path.suffix.lower() in formats.OTHER_LANGUAGES
    if not is_work or _NOBODYS.fullmatch(path.stem) or is_test(Path(top)):
        return None
    return Student(path.stem, uploads=upload(top), is_loose=True)


def _named_apart(students: list[Student]) -> list[Student]:
    for student in students:
        student.name = unicodedata.normalize("NFC", student.name)
    uses = Counter(student.name.casefold() for student in students)
    for number, student in enumerate(students, 1):
        if uses[student.name.casefold()] > 1:
            student.name += f" ({student.id or number})"
    return sorted(students, key=lambda student: student.name.casefold())
