"""Which of a student's files is the solution. It is never chosen by how well it does."""

import filecmp
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from minejudge.files import inputs, walking
from minejudge.kata.english import listed
from minejudge.kata.errors import InputError, NoVerdictError, as_no_verdict
from minejudge.languages import registry
from minejudge.languages.language import MAX_SOURCE_BYTES
from minejudge.marking.archive import Unpacker
from minejudge.marking.roster import Student, Upload
from minejudge.reading import formats
from minejudge.reading.discovery import DATA, is_in_tests, is_readable_format, is_test
from minejudge.reading.formats import NOTEBOOK
from minejudge.reading.source import Source
from minejudge.syntax import grammar
from minejudge.syntax.choosing import versions
from minejudge.syntax.outline import MENTION, Entry, entries_in
from minejudge.syntax.trees import text_of, walk

_SET_ASIDE = re.compile(
    r"(?:\b|_)(?:old|backup|bak|copy|draft|starter|template|stub)(?:\b|_)", re.I
)
_USUAL_NAMES = ("solution", "minesweeper", "main")


class Choice(NamedTuple):
    path: Path | None  # The copy in scratch space.
    file: str | None  # Its name in the download.
    why: str
    is_late: bool | None
    had_rivals: bool = False  # Other files held a solution too.
    is_for_the_teacher: bool = False  # There may be work here that this machine cannot grade.
    home: Path | None = None  # The folder with all of the student's files.
    # Another file held a different attempt, which this one did not replace.
    was_a_real_choice: bool = False
    guess: str = ""  # What the judge had to guess, in words.
    other_attempts: tuple[tuple[str, Path], ...] = ()  # Each as a name in the download and a copy.


class _Candidate(NamedTuple):
    """A file that may be the solution. The greatest is taken, and `_REASONS` words each field."""

    is_an_attempt: bool  # It has a written solution, or else the kata's symbols.
    is_solving: bool
    fits: bool
    is_written: bool
    is_current: bool
    order: int
    is_code: bool
    version: int
    has_the_usual_name: bool
    minus_depth: int
    path: Path


_REASONS = (
    "the only one that works on a Minesweeper board",
    "the only one that defines the solution",
    "the others do not take a board and a click",
    "the others are stubs",
    "the others are named as old ones or as tests",
    "the latest upload",
    "the others are documents",
    "the highest version by its name",
    "it has the usual name",
    "it is the least deep",
    "the last by name",
)


def stage_and_choose(student: Student, folder: Path) -> Choice:
    """Copy the student's files to `folder`, each under its own name, and take one."""
    uploads = _under_their_own_names(student.uploads)
    lateness = [upload.is_late for upload in uploads if upload.is_late is not None]
    is_late = any(lateness) if lateness else None
    try:
        with as_no_verdict():
            return _choose(uploads, folder, is_late)
    except NoVerdictError as error:
        return Choice(None, None, f"not unpacked: {error}", is_late, is_for_the_teacher=True)


def _under_their_own_names(uploads: list[Upload]) -> list[Upload]:
    """Give uploads distinct names. The latest keeps its name, and an earlier one gets a number."""
    named: dict[tuple[str, ...], Upload] = {}
    for number, upload in enumerate(sorted(uploads, key=lambda upload: -upload.order)):
        parts = upload.member.parts
        if parts in named and upload.member.open:
            path = PurePath(parts[0])
            parts = (f"{path.stem}~{number}{path.suffix}", *parts[1:])
        named.setdefault(parts, replace(upload, member=upload.member._replace(parts=parts)))
    return list(named.values())


def _choose(uploads: list[Upload], folder: Path, is_late: bool | None) -> Choice:
    unpacker = Unpacker()
    folder.mkdir()
    unpacker.unpack((upload.member for upload in uploads), folder)
    listing = walking.walk(folder)
    files = listing.files + [path for path in listing.set_aside if path.name[0] != "."]
    candidates = _candidates(files, folder, uploads)
    foreign = [path for path in files if _is_foreign_work(path)]
    if not candidates or (
        foreign and not (candidates[-1].is_solving or candidates[-1].is_an_attempt)
    ):
        return Choice(None, None, _why_nothing(files, foreign, unpacker.passed_over), is_late)

    best = candidates[-1]
    file = _name_in_the_download(best.path, folder, uploads)
    why = f"took {file}: {_reason(candidates, folder, uploads)}"
    had_rivals = sum(candidate.is_solving for candidate in candidates) > 1
    is_real = any(_is_a_real_rival(candidate, best) for candidate in candidates)
    choice = Choice(best.path, file, why, is_late, had_rivals, home=folder)
    others = tuple(
        (_name_in_the_download(other.path, folder, uploads), other.path)
        for other in reversed(candidates[:-1])
        if other.is_written
    )
    guess = _guess(best, file, is_alone=len(files) == 1)
    return choice._replace(was_a_real_choice=is_real, guess=guess, other_attempts=others)


def _name_in_the_download(path: Path, folder: Path, uploads: list[Upload]) -> str:
    upload = _upload_of(path, folder, uploads)
    return "/".join([upload.original, *path.relative_to(folder).parts[len(upload.member.parts) :]])


def _candidates(files: list[Path], folder: Path, uploads: list[Upload]) -> list[_Candidate]:
    """Rank the files, the best last. One such as `a.py.bak` counts only if nothing is better."""
    ranked = sorted(filter(None, (_candidate(path, folder, uploads) for path in files)))
    if any(candidate.is_an_attempt and is_readable_format(candidate.path) for candidate in ranked):
        return [one for one in ranked if is_readable_format(one.path) or not one.path.suffix]
    return ranked


def _guess(best: _Candidate, file: str, is_alone: bool) -> str:
    if not is_readable_format(best.path):
        language = Source.at(best.path).language.title
        return f"the name {file} does not tell its language, so it was read as {language}"
    if not (best.is_solving or is_alone):
        return f"no file has a written updateBoard or update_board, so {file} was taken"
    return ""


def _is_a_real_rival(other: _Candidate, best: _Candidate) -> bool:
    is_replaced = other.path.stem.startswith(f"{best.path.stem}~")
    is_work = other.is_solving and other.fits and other.is_written and not is_replaced
    return is_work and not filecmp.cmp(other.path, best.path, shallow=False)


def _upload_of(path: Path, folder: Path, uploads: list[Upload]) -> Upload:
    parts = path.relative_to(folder).parts
    files = (upload for upload in uploads if upload.member.open)
    return next(
        upload for upload in files if parts[: len(upload.member.parts)] == upload.member.parts
    )


def _candidate(path: Path, folder: Path, uploads: list[Upload]) -> _Candidate | None:
    relative = path.relative_to(folder)
    if not _may_hold_code(relative, path):
        return None
    source = Source.at(path)
    entries = _entries_of(source)
    is_solving, is_written = bool(entries), not all(entry.is_outline for entry in entries)
    is_code = bool(registry.by_suffix(path)) or path.suffix.lower() == NOTEBOOK
    # A beginner may call the solution test.py.
    if (is_test(path) and not is_solving) or not (is_code or is_written):
        return None
    is_an_attempt = is_written or (not is_solving and _has_the_katas_symbols(source))
    if not is_an_attempt and _is_another_problems(source):
        return None
    version = re.search(r"(?:[-_ (]|v)(\d{1,2})\)?$", path.stem)
    return _Candidate(
        is_an_attempt=is_an_attempt,
        is_solving=is_solving,
        fits=any(entry.fits for entry in entries),
        order=_upload_of(path, folder, uploads).order,
        is_written=is_written,
        is_current=not (_SET_ASIDE.search(relative.as_posix()) or is_test(path)),
        is_code=is_code or not path.suffix,
        version=int(version[1]) if version else 0,
        has_the_usual_name=path.stem.lower() in _USUAL_NAMES,
        minus_depth=-len(relative.parts),
        path=path,
    )


def _entries_of(source: Source) -> list[Entry]:
    """List a file's definitions of the solution or, unless it is a test, its imports of one."""
    if source.entries or is_test(source.path):
        return source.entries
    return versions(entries_in(source.language.blocks(source.text)))


def _is_another_problems(source: Source) -> bool:
    return not MENTION.search(source.text) and defines_something(source)


def _may_hold_code(relative: Path, path: Path) -> bool:
    """Whether a file is in a format that is read, or has no such name but names the solution."""
    if path.stem in ("setup", "__init__") or is_in_tests(relative):
        return False
    if is_readable_format(path):
        return True
    if formats.why_not_read(path) or path.suffix.lower() in DATA or not path.is_file():
        return False
    with suppress(InputError):
        return bool(MENTION.search(inputs.read_text(path, MAX_SOURCE_BYTES)))
    return False


def defines_something(source: Source) -> bool:
    """Whether a file holds code that parses, and is more than notes or imports."""
    blocks = source.language.blocks(source.text)
    return any(block.binds and not (block.error or block.is_import) for block in blocks)


def _has_the_katas_symbols(source: Source) -> bool:
    nodes = walk(source.language.parse(source.text))
    texts = {text_of(node)[1:-1] for node in nodes if node.type in grammar.TEXTS}
    return len(texts.intersection("MEBX")) >= 2


def _reason(candidates: list[_Candidate], folder: Path, uploads: list[Upload]) -> str:
    best = candidates[-1]
    if len(candidates) == 1:
        return "the only solution"
    second = candidates[-2]
    at = next(at for at, (one, other) in enumerate(zip(best, second, strict=True)) if one != other)
    if best.is_solving and not second.is_solving:
        return _REASONS[1]
    other = second.path.relative_to(folder).as_posix()
    if "~" in other:  # It was renamed to make room.
        other = _upload_of(second.path, folder, uploads).original
    return f"{_REASONS[at]} (not {other})"


def _is_foreign_work(path: Path) -> bool:
    language = formats.OTHER_LANGUAGES.get(path.suffix.lower())
    return language is not None and path.stem.lower() not in ("readme", "index")


def _why_nothing(files: list[Path], foreign: list[Path], passed_over: list[str]) -> str:
    unread = foreign or [path for path in files if formats.why_not_read(path)]
    if unread:
        return f"{unread[0].name}: {formats.why_not_read(unread[0])}"
    if passed_over:
        return passed_over[0]
    if not files:
        return "nothing was submitted"
    names = [path.name for path in files]
    some = names if len(names) < 4 else [*names[:3], "more"]
    return f"no solution was submitted, only {listed(some)}"
