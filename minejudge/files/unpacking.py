"""Copying members into scratch space, zips within them too, within limits."""

import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from minejudge.files import members
from minejudge.files.members import ZIP_ERRORS, Member
from minejudge.kata.errors import InputError, blaming

MOST_BYTES = 50 * 2**20
MOST_FILES = 2000
MOST_NESTED_ZIPS = 3
MOST_FOLDERS_DEEP = 30


class Unpacker:
    """For one person's files: the limits hold for all that it unpacks. Raises InputError."""

    def __init__(self) -> None:
        self.passed_over: list[str] = []
        self._bytes = self._files = 0

    def unpack(self, contents: Iterable[Member], folder: Path, nesting: int = 0) -> None:
        """A zip becomes a folder of the same name."""
        files = [member for member in contents if self._admit(member)]
        for member in files:
            with blaming("/".join(member.parts)):
                self._copy(member, folder.joinpath(*member.parts), nesting)

    def _admit(self, member: Member) -> bool:
        name = "/".join(member.parts)
        if member.problem and member.is_fatal:
            raise InputError(f"{name or 'the folder'} {member.problem}")
        if member.problem:
            self.passed_over.append(f"{name} {member.problem}")
        self._files += 1
        self._bytes += member.size  # A zip gives no more than the size that it declares.
        if self._files > MOST_FILES:
            raise InputError(f"more than the limit of {MOST_FILES:,} files")
        if self._bytes > MOST_BYTES:
            raise InputError(f"larger than the limit of {MOST_BYTES // 2**20} MB, once unpacked")
        if len(member.parts) > MOST_FOLDERS_DEEP:
            raise InputError(f"folders nested deeper than the limit of {MOST_FOLDERS_DEEP}")
        return member.open is not None and not member.parts[-1].startswith("._")

    def _copy(self, member: Member, target: Path, nesting: int) -> None:
        assert member.open
        is_zip = target.suffix.lower() == ".zip"
        if is_zip and nesting >= MOST_NESTED_ZIPS:
            raise InputError(f"zips nested deeper than the limit of {MOST_NESTED_ZIPS}")
        packed = target.with_name(f".{target.name}") if is_zip else target
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with member.open() as source, packed.open("wb") as copy:
                shutil.copyfileobj(source, copy, 2**16)
            if is_zip:
                with zipfile.ZipFile(packed) as archive:
                    self.unpack(members.of_zip(archive), target, nesting + 1)
                packed.unlink()
        except ZIP_ERRORS as error:
            raise InputError(f"cannot be unpacked ({error})") from None
