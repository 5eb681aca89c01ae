"""The contents of a folder or a zip, listed alike. Nothing is read until it is asked for."""

import io
import os
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html.parser import HTMLParser
from pathlib import Path
from typing import IO, NamedTuple

from minejudge.files.inputs import decode, encoding_of
from minejudge.files.walking import TOOL_FOLDERS, walk
from minejudge.kata.errors import InputError, errors_about

MAX_MEMBERS = 200_000
# A zip made on Windows has its names in one of these, and does not say which.
CODE_PAGES = ["utf_8", "cp850", "cp866", "cp932", "cp949", "cp950", "gbk"]
_HAS_UTF8_NAME, _IS_ENCRYPTED = 0x800, 0x1
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


MAX_BYTES = 50 * 2**20
MAX_FILES = 2000
MAX_NESTED_ZIPS = 3
MAX_FOLDERS_DEEP = 30


class Member(NamedTuple):
    parts: tuple[str, ...]  # Its path.
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None  # None for a folder, or for one with a problem.
    problem: str | None = None
    is_fatal: bool = False  # Whether the problem spoils whatever it came with.
    is_folder: bool = False


def of_folder(top: Path) -> Iterator[Member]:
    listing = walk(top)
    unopened = dict(listing.unopened)
    for path in sorted({*listing.files, *listing.set_aside, *listing.folders, *unopened}):
        parts, is_folder = path.relative_to(top).parts, os.path.isdir(path)
        if parts and os.path.islink(path):
            yield Member(parts, problem="is a link, which is not followed", is_folder=is_folder)
        elif is_folder:
            yield Member(
                parts, problem=unopened.get(path), is_fatal=path in unopened, is_folder=True
            )
        elif os.path.isfile(path):
            yield Member(parts, path.stat().st_size, partial(_open, path))
        else:
            yield Member(parts, problem="is not a regular file")


def _open(path: Path) -> IO[bytes]:
    return open(path, "rb")


def of_zip(archive: zipfile.ZipFile) -> Iterator[Member]:
    if len(archive.infolist()) > MAX_MEMBERS:
        raise InputError(f"holds more than the limit of {MAX_MEMBERS:,} files")
    for info, name in zip(archive.infolist(), _names_in(archive), strict=True):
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


def _names_in(archive: zipfile.ZipFile) -> list[str]:
    """Decode a zip's file names in one code page. A wrong guess misspells a name, but loses
    none.
    """
    unmarked = {
        info: info.orig_filename.encode("cp437")
        for info in archive.infolist()
        if not info.flag_bits & _HAS_UTF8_NAME
    }
    foreign = {
        part for name in unmarked.values() for part in name.split(b"/") if not part.isascii()
    }
    encoding = encoding_of(b" ".join(sorted(foreign)), CODE_PAGES)
    names = (
        unmarked[info].decode(encoding) if info in unmarked else info.filename
        for info in archive.infolist()
    )
    return [
        unicodedata.normalize("NFC", name).replace("\\", "/").replace("\0", "") for name in names
    ]


def as_plain_text(page: Member) -> Member:
    """Turn a web page that holds pasted code into the text that a browser would show."""

    def open_as_text() -> IO[bytes]:
        assert page.open
        with page.open() as stream:
            reader = _PageText()
            reader.feed(decode(stream.read()))
        return io.BytesIO(reader.text.getvalue().replace("\u00a0", " ").encode())

    name = Path(page.parts[-1]).with_suffix(".txt").name
    return page._replace(parts=(*page.parts[:-1], name), open=open_as_text) if page.open else page


class _PageText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = io.StringIO()

    def handle_data(self, data: str) -> None:
        self.text.write(data)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.text.write("\n" if tag in ("br", "pre") else "")

    def handle_endtag(self, tag: str) -> None:
        self.text.write("\n" if tag in ("p", "div", "pre", "li", "title", "h1", "h2", "h3") else "")


def _is_a_tools(folder: str) -> bool:
    return folder.startswith(".") or folder in (*TOOL_FOLDERS, "venv")


class Unpacker:
    """Unpacks one student's files. The limits hold for all of them together. Raises InputError."""

    def __init__(self) -> None:
        self.passed_over: list[str] = []
        self._bytes = self._files = 0

    def unpack(self, contents: Iterable[Member], folder: Path, nesting: int = 0) -> None:
        """Copy files into a folder. A zip among them becomes a folder of the same name."""
        files = [member for member in contents if self._admit(member)]
        for member in files:
            with errors_about("/".join(member.parts)):
                self._copy(member, folder.joinpath(*member.parts), nesting)

    def _admit(self, member: Member) -> bool:
        name = "/".join(member.parts)
        if member.problem and member.is_fatal:
            raise InputError(f"{name or 'the folder'} {member.problem}")
        if member.problem:
            self.passed_over.append(f"{name} {member.problem}")
        self._files += 1
        self._bytes += member.size  # A zip gives no more than the size that it declares.
        if self._files > MAX_FILES:
            raise InputError(f"more than the limit of {MAX_FILES:,} files")
        if self._bytes > MAX_BYTES:
            raise InputError(f"larger than the limit of {MAX_BYTES // 2**20} MB, once unpacked")
        if len(member.parts) > MAX_FOLDERS_DEEP:
            raise InputError(f"folders nested deeper than the limit of {MAX_FOLDERS_DEEP}")
        return member.open is not None and not member.parts[-1].startswith("._")

    def _copy(self, member: Member, target: Path, nesting: int) -> None:
        assert member.open
        is_zip = target.suffix.lower() == ".zip"
        if is_zip and nesting >= MAX_NESTED_ZIPS:
            raise InputError(f"zips nested deeper than the limit of {MAX_NESTED_ZIPS}")
        packed = target.with_name(f".{target.name}") if is_zip else target
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with member.open() as source, packed.open("wb") as copy:
                shutil.copyfileobj(source, copy, 2**16)
            if is_zip:
                with zipfile.ZipFile(packed) as archive:
                    self.unpack(of_zip(archive), target, nesting + 1)
                packed.unlink()
        except ZIP_ERRORS as error:
            raise InputError(f"cannot be unpacked ({error})") from None
