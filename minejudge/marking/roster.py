"""Whose files are whose, by the names that each platform gives them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path, PurePath

from minejudge.files.walking import Skipped
from minejudge.languages import registry
from minejudge.marking.archive import Member, as_plain_text
from minejudge.reading import formats
from minejudge.reading.discovery import is_readable_format, is_test

_CANVAS = re.compile(
    r"""(?: (?P<late_too>late_)? (?P<anonymous>anon_[0-9a-z]{5})
      | (?P<name>.+?) _ (?P<late>late_)? (?P<id>\d+) )
    _ (?: (?P<order>\d{1,18})_ | (?=(?:text|link)\.html) ) (?P<file>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_TYPED_IN = ("onlinetext.html", "text.html")  # What Moodle and Canvas make of a text box.
_RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")
_NOBODYS = re.compile(r"readme.*|licen[cs]e.*|setup|index|requirements|__\w+__", re.IGNORECASE)


@dataclass(frozen=True)
class Upload:
    """One file or folder that a student handed in."""

    member: Member  # Under the name that the student gave it.
    original: str  # As the download has it.
    order: int = 0  # A later upload has a higher one, where the platform tells.
    is_late: bool | None = None  # Only Canvas tells.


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
    strays, is_canvas = [], _is_from_canvas(members)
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
    return _named_apart(_without_the_assignment(list(students.values()))), strays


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


def _is_from_canvas(members: Sequence[Member]) -> bool:
    """Decided once, as any name with a date in it looks like one of Canvas's. There, most names
    fit, and no two students share a number."""
    tops = {each.parts[0] for each in members if each.parts and _may_be_work(each)}
    found = [each for each in map(_CANVAS.fullmatch, tops) if each]
    people = {(each["name"], each["id"]) for each in found if each["id"]}
    return 2 * len(found) >= len(tops) and len({number for _, number in people}) == len(people)


def _may_be_work(member: Member) -> bool:
    path = Path(member.parts[0])
    if member.is_folder or len(member.parts) > 1:
        return True
    is_known = (
        is_readable_format(path) or path.suffix.lower() in formats.OPAQUE | formats.OTHER_LANGUAGES
    )
    return is_known and not _NOBODYS.fullmatch(path.stem) and not is_test(path)


def _without_the_assignment(students: list[Student]) -> list[Student]:
    """GitHub Classroom calls each repository ASSIGNMENT-LOGIN."""
    words = zip(*(each.name.split("-")[:-1] for each in students), strict=False)
    prefix = "".join(f"{same[0]}-" for same in takewhile(lambda each: len(set(each)) == 1, words))
    logins = [each.name.removeprefix(prefix) for each in students]
    are_repositories = len(students) > 1 and not any(each.id or each.is_loose for each in students)
    if are_repositories and all(re.search("[A-Za-z]", login) for login in logins):
        return [replace(each, name=login) for each, login in zip(students, logins, strict=True)]
    return students


def _owner(member: Member, is_canvas: bool) -> Student | None:
    """A student with this one upload."""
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
