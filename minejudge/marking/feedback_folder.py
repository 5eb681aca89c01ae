"""The folder of feedback texts. A text that the teacher has edited is never replaced.

Each text ends with a checksum of itself as it was written. So the file alone tells whether it has
been edited, and whether it is about today's grade.
"""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from minejudge.files import cache, inputs, writing
from minejudge.kata.errors import InputError
from minejudge.views.words import one_line

OPENING = "Feedback for "
_CHECKSUM = re.compile(r"^\(checksum ([0-9a-f]{12})\)$", re.MULTILINE)
_OURS = re.compile(f"^{OPENING}|{_CHECKSUM.pattern}", re.MULTILINE)
_A_DEVICE_ON_WINDOWS = re.compile(
    r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]|con(?:in|out)\$) *(?:\.|$)"
)


class Written(NamedTuple):
    edited: list[str]  # Files that the teacher has edited, and that still fit the work.
    outdated: dict[str, str]  # Edited files that no longer fit it, each with its new text's file.
    stale: list[str]  # Feedback from another run, for nobody in this one.


class FeedbackFolder:
    def __init__(self, folder: Path, students: Sequence[str]) -> None:
        """Raise InputError if a student's file name is taken by something that is not feedback."""
        self.path, self._names = folder, _file_names(students)
        # Release 1.0.0 kept its texts' checksums in the cache.
        entry = cache.load(f"feedback-{cache.key(str(writing.real(folder)))}")
        self._cached: dict[str, str] = json.loads(entry or "{}")
        writing.refuse_unless_writable(folder)
        for path in (folder / name for name in self._names.values()):
            if path.exists() and path.name not in self._cached and not _is_feedback(path):
                raise InputError(
                    f"{path}: exists, and is not feedback that minejudge wrote; "
                    "choose another folder"
                )

    def write(self, texts: Mapping[str, str]) -> Written:
        """Write each student's text, beside their file if the teacher has edited that."""
        written, current = Written([], {}, []), set(self._names.values())
        for student, name in self._names.items():
            text = f"{OPENING}{one_line(student)}\n\n{texts[student].rstrip()}\n"
            if self._may_replace(name, text):
                self._write(name, text)
            elif self._as_written(name) == _checksum(text):
                written.edited.append(name)
            else:
                besides = (
                    f"{name[:-4]}.new{number if number > 1 else ''}.txt" for number in count(1)
                )
                free = (other for other in besides if other not in current)
                beside = next(other for other in free if self._may_replace(other, text))
                self._write(beside, text)
                current.add(beside)
                written.outdated[name] = beside
        others = (path for path in sorted(self.path.glob("*.txt")) if path.name not in current)
        written.stale.extend(path.name for path in others if _is_feedback(path))
        return written

    def _may_replace(self, name: str, text: str) -> bool:
        if not (self.path / name).exists():
            return True
        now = _checksum(_CHECKSUM.sub("", self._text(name)).rstrip("\n") + "\n")
        return now in (self._as_written(name), _checksum(text))

    def _as_written(self, name: str) -> str:
        """Return the checksum that a file's text had before any edit, if that is known."""
        found = _CHECKSUM.search(self._text(name))
        return found[1] if found else self._cached.get(name, "")[:12]

    def _text(self, name: str) -> str:
        with suppress(InputError):
            return inputs.read_text(self.path / name)
        return ""

    def _write(self, name: str, text: str) -> None:
        writing.write(self.path / name, f"{text}\n(checksum {_checksum(text)})\n")


def _checksum(text: str) -> str:
    return cache.key(text)[:12]


def _is_feedback(path: Path) -> bool:
    with suppress(InputError):
        return path.is_file() and bool(_OURS.search(inputs.read_text(path)))
    return False


def _file_names(students: Sequence[str]) -> dict[str, str]:
    """Give each student a file name of their own that every system allows."""
    names, taken = {}, set()
    for student in students:
        stem = re.sub(r'[\\/:*?"<>|\0-\x1f]', "_", student).strip(". ")[:60] or "student"
        stem = f"_{stem}" if _A_DEVICE_ON_WINDOWS.match(stem) else stem
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        names[student] = f"{stem}.txt"
    return names
