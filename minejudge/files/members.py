"""The contents of a folder or a zip, listed alike. Nothing is read until it is asked for."""

import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from minejudge.files.inputs import decode
from minejudge.files.walking import TOOL_FOLDERS, belongs_to_a_tool
from minejudge.kata.errors import InputError, cause_of

MOST_MEMBERS = 200_000
_HAS_UTF8_NAME, _IS_ENCRYPTED = 0x800, 0x1
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


class Member(NamedTuple):
    parts: tuple[str, ...]  # Its path.
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None  # None for a folder, or for one with a problem.
    problem: str | None = None
    is_fatal: bool = False  # Whether the problem spoils whatever it came with.
    is_folder: bool = False


def of_folder(top: Path) -> Iterator[Member]:
    waiting: list[tuple[str, ...]] = [()]
    while waiting:
        parts = waiting.pop()
        try:
            entries = sorted(os.scandir(top.joinpath(*parts)), key=lambda entry: entry.name)
        except OSError as error:
            problem = f"cannot be read ({cause_of(error)})"
            yield Member(parts, problem=problem, is_fatal=True, is_folder=True)
            continue
        for entry in entries:
            own = (*parts, entry.name)
            if entry.is_dir(follow_symlinks=False):
                if not belongs_to_a_tool(Path(entry.path)):
                    waiting.append(own)
                    yield Member(own, is_folder=True)
            elif entry.is_file(follow_symlinks=False):
                yield Member(own, entry.stat().st_size, partial(_open, entry.path))
            else:
                what = "a link, which is not followed" if entry.is_symlink() else "no regular file"
                yield Member(own, problem=f"is {what}", is_folder=os.path.isdir(entry.path))


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")


def of_zip(archive: zipfile.ZipFile) -> Iterator[Member]:
    if len(archive.infolist()) > MOST_MEMBERS:
        raise InputError(f"holds more than the limit of {MOST_MEMBERS:,} files")
    for info in archive.infolist():
        name = _name_of(info).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        problem = None
        if name.startswith("/") or ".." in parts or name[1:3] == ":/":
            problem = "is a name that points outside the archive"
        elif not parts or any(_is_a_tools(part) for part in parts[: None if info.is_dir() else -1]):
            continue
        elif stat.S_ISLNK(info.external_attr >> 16):
            problem = "is a link"
        elif info.flag_bits & _IS_ENCRYPTED:
            problem = "needs a password"
        if problem:
            yield Member(parts, problem=problem, is_fatal=True)
        elif info.is_dir():
            yield Member(parts, is_folder=True)
        else:
            yield Member(parts, info.file_size, partial(archive.open, info))


def _name_of(info: zipfile.ZipInfo) -> str:
    is_known = info.flag_bits & _HAS_UTF8_NAME or info.filename.isascii()
    name = info.filename if is_known else decode(info.filename.encode("cp437", "replace"))
    return unicodedata.normalize("NFC", name)


def _is_a_tools(folder: str) -> bool:
    return folder.startswith(".") or folder in (*TOOL_FOLDERS, "venv")
