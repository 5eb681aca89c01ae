"""Whose files are whose, by the names that each platform gives them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

from minejudge.files import inputs
from minejudge.files.walking import Skipped
from minejudge.kata.errors import InputError
from minejudge.languages import registry
from minejudge.languages.language import MAX_SOURCE_BYTES
from minejudge.marking.archive import ZIP_ERRORS, Member, as_plain_text
from minejudge.reading import formats
from minejudge.reading.discovery import is_readable_format, is_test
from minejudge.syntax.outline import entries_in

_CANVAS = re.compile(
    r"""(?: (?P<late_too>late_)? (?P<anonymous>anon_[0-9a-z]{5})
      | (?P<name>.+?) _ (?P<late>late_)? (?P<id>\d+) )
    _ (?: (?P<order>\d{1,18})_ | (?=(?:text|link)\.html) ) (?P<file>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_TYPED_IN = ("onlinetext.html", "text.html")  # What Moodle and Canvas make of a text box.
_RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")
_NOBODYS = re.compile(
    r"readme.*|licen[cs]e.*|setup|index|makefile|requirements|__\w+__", re.IGNORECASE
)


@dataclass(frozen=True)
class Upload:
    """One file or folder that a student handed in."""

    member: Member  # Under the name that the student gave it.
    original: str  # Its name in the download.
    order: int = 0  # A later upload has a higher one, where the platform tells.
    is_late: bool | None = None  # Only Canvas tells.


@dataclass
class Student:
    name: str
    id: str = ""
    uploads: list[Upload] = field(default_factory=list)
    is_loose: bool = False  # Known only by a file's name, which may be a helper's instead.


class Roster(NamedTuple):
    students: list[Student]  # In order of name.
    strays: list[Skipped]  # The files that belong to none of them.
    warnings: list[str]


def roster(members: Sequence[Member], is_zip: bool) -> Roster:
    members = _out_of_its_wrapper(members, is_zip)
    students: dict[tuple[str, str], Student] = {}
    strays, warnings, is_canvas = [], [], _is_from_canvas(members)
    if is_canvas and (name := _one_name_on_many_solutions(members)):
        is_canvas = False
        warnings.append(
            f"The files are named as Canvas would name those of one student, {name}, but several "
            "hold a solution. Each was taken as another student's. If they are all one student's, "
            "put them in a folder with that student's name."
        )
    for member in members:
        if member.parts and member.parts[0].startswith(".") and not member.problem:
            continue
        owner = _owner(member, is_canvas)
        if owner is None:
            reason = member.problem or "not named as a student's work is"
            strays.append(Skipped(Path(*member.parts), reason))
            continue
        key = owner.name, owner.id
        student = students.setdefault(key, Student(owner.name, owner.id, is_loose=owner.is_loose))
        student.uploads += owner.uploads
        student.is_loose &= owner.is_loose
    return Roster(_named_apart(_without_the_assignment(list(students.values()))), strays, warnings)


def as_one_student(name: str, members: Sequence[Member]) -> Student:
    return Student(name, uploads=[Upload(member, "/".join(member.parts)) for member in members])


def _out_of_its_wrapper(members: Sequence[Member], is_zip: bool) -> Sequence[Member]:
    """Remove a top folder that holds the whole class. One student's own folder is left as it is."""
    visible = [member for member in members if member.parts and not member.parts[0].startswith(".")]
    tops = {member.parts[0] for member in visible}
    inner = [member._replace(parts=member.parts[1:]) for member in visible if len(member.parts) > 1]
    if len(tops) != 1 or not inner or _is_a_platforms(*tops):
        return members
    return _out_of_its_wrapper(inner, is_zip) if _are_a_class(inner, is_zip) else members


def _are_a_class(inner: Sequence[Member], is_zip: bool) -> bool:
    folders = {member.parts[0] for member in inner if member.is_folder or len(member.parts) > 1}
    loose = [
        member
        for member in inner
        if len(member.parts) == 1 and registry.by_suffix(Path(*member.parts))
    ]
    return (
        any(_is_a_platforms(member.parts[0]) for member in inner)
        or (len(folders - {"src", "test", "tests"}) > 1 and len(loose) < len(folders))
        or (is_zip and len(loose) > 1)
    )


def _is_a_platforms(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _is_from_canvas(members: Sequence[Member]) -> bool:
    """Whether most names fit Canvas's pattern, and no two students share an id.

    This is decided for the whole download, as any one name with a date in it fits the pattern.
    """
    tops = {member.parts[0] for member in members if member.parts and _may_be_work(member)}
    found = [match for match in map(_CANVAS.fullmatch, tops) if match]
    people = {(match["name"], match["id"]) for match in found if match["id"]}
    return 2 * len(found) >= len(tops) and len({number for _, number in people}) == len(people)


def _one_name_on_many_solutions(members: Sequence[Member]) -> str | None:
    """Find the name that all files start with, if they are different people's solutions.

    Files such as `lab_4_70_ann.py` and `lab_4_71_bo.py` fit Canvas's pattern by chance.
    """
    named = [
        (found, member)
        for member in members
        if member.parts and (found := _CANVAS.fullmatch(member.parts[0]))
    ]
    names = {found["name"] for found, _ in named}
    if len(names) != 1:
        return None
    solving = {_RESUBMITTED.sub("", found["file"]) for found, member in named if _solves(member)}
    return names.pop() if len(solving) > 1 else None


def _solves(member: Member) -> bool:
    if member.open is None or member.size > MAX_SOURCE_BYTES:
        return False
    with suppress(InputError, *ZIP_ERRORS), member.open() as file:
        text = inputs.decode(file.read(MAX_SOURCE_BYTES))
        text, language = formats.opened(Path(member.parts[-1]), text)
        blocks = (block for block in language.blocks(text) if not block.is_import)
        return any(not entry.is_stub for entry in entries_in(blocks))
    return False


def _may_be_work(member: Member) -> bool:
    path = Path(member.parts[0])
    if member.is_folder or len(member.parts) > 1:
        return True
    is_known = (
        is_readable_format(path)
        or not path.suffix
        or path.suffix.lower() in formats.OPAQUE | formats.OTHER_LANGUAGES
    )
    return is_known and not _NOBODYS.fullmatch(path.stem) and not is_test(path)


def _without_the_assignment(students: list[Student]) -> list[Student]:
    """Remove the assignment from the names, as GitHub Classroom calls each one ASSIGNMENT-LOGIN."""
    words = zip(*(student.name.split("-")[:-1] for student in students), strict=False)
    prefix = "".join(
        f"{same[0]}-" for same in takewhile(lambda same_place: len(set(same_place)) == 1, words)
    )
    logins = [student.name.removeprefix(prefix) for student in students]
    are_repositories = len(students) > 1 and not any(
        student.id or student.is_loose for student in students
    )
    if are_repositories and all(re.search("[A-Za-z]", login) for login in logins):
        return [
            replace(student, name=login) for student, login in zip(students, logins, strict=True)
        ]
    return students


def _owner(member: Member, is_canvas: bool) -> Student | None:
    """Work out from its name whose upload a file is."""
    if not member.parts or member.parts[0] == "..":
        return None
    (top, *rest), original = member.parts, "/".join(member.parts)
    is_folder = member.is_folder or bool(rest)

    def upload(*parts: str, order: int = 0, is_late: bool | None = None) -> list[Upload]:
        renamed = member._replace(parts=tuple(filter(None, parts)))
        if renamed.parts[-1:] and renamed.parts[-1] in _TYPED_IN:
            renamed = as_plain_text(renamed)
        return [Upload(renamed, original, order, is_late)]

    if found := _MOODLE.fullmatch(top):
        return Student(found["name"], found["id"] or "", upload(found["file"], *rest))
    if is_canvas and (found := _CANVAS.fullmatch(top)):
        name, order = _RESUBMITTED.sub("", found["file"]), int(found["order"] or 0)
        uploads = upload(name, *rest, order=order, is_late=bool(found["late"] or found["late_too"]))
        return Student(found["anonymous"] or found["name"], found["id"] or "", uploads)
    if is_folder:
        return Student(top, uploads=upload(*rest))
    return (
        Student(PurePath(top).stem, uploads=upload(top), is_loose=True)
        if _may_be_work(member)
        else None
    )


def _named_apart(students: list[Student]) -> list[Student]:
    for student in students:
        student.name = unicodedata.normalize("NFC", student.name)
    uses = Counter(student.name.casefold() for student in students)
    for number, student in enumerate(students, 1):
        if uses[student.name.casefold()] > 1:
            student.name += f" ({student.id or number})"
    return sorted(students, key=lambda student: student.name.casefold())
