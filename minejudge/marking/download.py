"""From a folder or a zip to each student's solution, in scratch space."""

import os
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from minejudge.files import cache
from minejudge.files.cache import hash_of
from minejudge.files.walking import Skipped
from minejudge.files.writing import real
from minejudge.kata.errors import InputError, errors_about
from minejudge.languages import registry
from minejudge.marking.archive import ZIP_ERRORS, Member, of_folder, of_zip
from minejudge.marking.choosing import Choice, defines_something, stage_and_choose
from minejudge.marking.roster import Roster, Student, as_one_student, roster
from minejudge.reading.discovery import holds_solution
from minejudge.reading.source import Solution, Source

UPLOAD_DIGITS = 8


class Submission(NamedTuple):
    student: str
    choice: Choice
    id: str = ""  # The student's id in Canvas or Moodle.
    upload: str = ""  # A short hash of the work.
    code: str = ""  # The text of the file that was chosen.


def submissions(
    download: Path, scratch: Path, is_one_student: bool, not_work: Sequence[Path]
) -> tuple[list[Submission], list[Skipped], list[str]]:
    """Find each student's solution, the files that are nobody's, and any warnings.

    `not_work` lists the teacher's own files in the download.
    """
    with _contents(download, not_work) as members:
        if is_one_student:
            students, strays, warnings = Roster([as_one_student(download.stem, members)], [], [])
        else:
            students, strays, warnings = roster(members, is_zip=not download.is_dir())
        # The folders go by number, so that no message to one student can name another.
        found = [
            Submission(student.name, stage_and_choose(student, scratch / str(number)), student.id)
            for number, student in enumerate(students)
        ]
    found = [_with_its_content(work, scratch / str(number)) for number, work in enumerate(found)]
    if not is_one_student:
        found = _without_loose_strays(students, found, scratch, strays)
    if not found:
        raise InputError(f"{download}: no student's work was found here; see docs/marking.md")
    return found, strays, warnings


def _with_its_content(work: Submission, folder: Path) -> Submission:
    """Hash the solution and its helpers or, where there is none, all that was handed in."""
    if work.choice.path is None:
        return work._replace(upload=hash_of(folder)[:UPLOAD_DIGITS])
    source = Source(Solution("", work.choice.path, home=work.choice.home))
    upload = cache.key(*source.snapshot().values())[:UPLOAD_DIGITS]
    return work._replace(upload=upload, code=source.text)


@contextmanager
def _contents(download: Path, not_work: Sequence[Path]) -> Iterator[list[Member]]:
    if os.path.isdir(download):
        top = real(download)
        own = [real(path).relative_to(top).parts for path in not_work if top in real(path).parents]
        members = of_folder(download)
        yield [member for member in members if all(member.parts[: len(o)] != o for o in own)]
        return
    with errors_about(download):
        size = download.stat().st_size
        if not download.is_file():
            raise InputError("is a pipe or a device, not a folder or a zip")
        if download.suffix.lower() != ".zip":
            archive, listed = None, [Member((download.name,), size, lambda: download.open("rb"))]
        else:
            try:
                archive = zipfile.ZipFile(download)
            except ZIP_ERRORS as error:
                raise InputError(f"cannot be unpacked ({error})") from None
            listed = list(of_zip(archive))
    try:
        yield listed
    finally:
        if archive:
            archive.close()


def _without_loose_strays(
    students: list[Student], found: list[Submission], scratch: Path, strays: list[Skipped]
) -> list[Submission]:
    """Drop the loose files that are helpers or notes, and so are not a student's submission."""
    loose = {number: student for number, student in enumerate(students) if student.is_loose}
    empty = _without_a_solution(loose, scratch)
    chosen = filter(None, (found[number].choice.path for number in loose))
    helpers = {name for path in chosen for name in _bring_helpers(path, empty)}
    kept = dict(enumerate(found))
    for number, student in loose.items():
        names = {upload.original for upload in student.uploads}
        is_no_work = names <= empty.keys() and (
            len(loose) < len(students) or all(_is_a_note(empty[name]) for name in names)
        )
        if names <= helpers or is_no_work:
            why = "a helper that a solution imports" if names <= helpers else "holds no solution"
            strays += [Skipped(Path(name), why) for name in names]
            del kept[number]
    return list(kept.values())


def _is_a_note(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".txt", "") and not defines_something(Source.at(path))


def _without_a_solution(students: dict[int, Student], scratch: Path) -> dict[str, Path]:
    copies = {
        upload.original: scratch / str(number) / upload.original
        for number, student in students.items()
        for upload in student.uploads
    }
    return {
        name: path for name, path in copies.items() if path.is_file() and not holds_solution(path)
    }


def _bring_helpers(solution: Path, available: dict[str, Path]) -> set[str]:
    brought: set[str] = set()
    files = [solution]
    for file in files:
        source = Source.at(file)
        for wanted in source.language.imported(file, source.text):
            is_new = wanted.parent == solution.parent and not wanted.exists()
            if is_new and wanted.name in available and registry.by_suffix(wanted):
                files.append(Path(shutil.copyfile(available[wanted.name], wanted)))
                brought.add(wanted.name)
    return brought
