"""The folder of feedback texts. A text that the teacher has edited is never replaced."""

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
        # The cache notes a hash of each text as it was written. Without it, all count as edited.
        self._entry = f"feedback-{cache.key(str(writing.real(folder)))}"
        self._hashes: dict[str, str] = json.loads(cache.load(self._entry) or "{}")
        writing.refuse_unless_writable(folder)
        for path in (folder / name for name in self._names.values()):
            if path.exists() and path.name not in self._hashes and not _is_feedback(path):
                raise InputError(
                    f"{path}: exists, and is not feedback that minejudge wrote; "
                    "choose another folder"
                )

    def write(self, texts: Mapping[str, str]) -> Written:
        """Write each student's text, beside their file if the teacher has edited that."""
        written, current = Written([], {}, []), set(self._names.values())
        for student, name in self._names.items():
            text = f"{OPENING}{one_line(student)}\n\n{texts[student]}"
            if self._may_replace(name, text):
                self._write(name, text)
            elif self._hashes.get(name) == cache.key(text):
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
        cache.store(self._entry, json.dumps(self._hashes).encode())
        others = (path for path in sorted(self.path.glob("*.txt")) if path.name not in current)
        written.stale.extend(path.name for path in others if _is_feedback(path))
        return written

    def _may_replace(self, name: str, text: str) -> bool:
        if not (path := self.path / name).exists():
            return True
        return cache.key(path.read_bytes()) in (self._hashes.get(name), cache.key(text))

    def _write(self, name: str, text: str) -> None:
        writing.write(self.path / name, text)
        self._hashes[name] = cache.key(text)


def _is_feedback(path: Path) -> bool:
    with suppress(InputError):
        return path.is_file() and f"\n{OPENING}" in f"\n{inputs.read_text(path)}"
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
