"""Reading users' files however they were saved, and writing files without ever losing one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from minejudge.kata.text import decode

MAX_BYTES = 16 * 2**20


class InputError(Exception):
    """Bad usage or a bad file. The message names the file, the place and the cause."""


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put the name of a file or case in front of whatever goes wrong inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except OSError as error:
        raise InputError(f"{place}: {(error.strerror or str(error)).lower()}") from None


def read_limited(stream: BinaryIO, limit: int = MAX_BYTES) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"larger than the limit of {limit // 2**20} MB")
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    with blaming(path), path.open("rb") as stream:
        return decode(read_limited(stream, limit))


def walk(folder: Path, suffix: str) -> Iterator[Path]:
    """The files under a folder, passing over environments and names that start with _ or a dot."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _passed_over(Path(parent, name)))
        for name in sorted(names):
            if name.lower().endswith(suffix) and name[0] not in "_.":
                yield Path(parent, name)


def _passed_over(folder: Path) -> bool:
    marks = ("pyvenv.cfg", "conda-meta")
    return (
        folder.name[0] in "_."
        or folder.name in ("site-packages", "node_modules")
        or any(os.path.exists(folder / mark) for mark in marks)
    )


def write(path: Path, text: str) -> None:
    """Replace a file in one step, so that readers see all of the old text or all of the new."""
    with blaming(path):
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            path.write_bytes(_encode(text))
            return
        target = path.resolve()
        with _draft(target, text) as draft:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)


def create(path: Path, text: str) -> bool:
    """Write a new file in one step. Where the name is taken, change nothing and return False."""
    with blaming(path), _draft(path, text) as draft:
        try:
            try:
                os.link(draft, path)
            except OSError:  # Taken, or no hard links here: claim the name first, then fill it.
                path.touch(exist_ok=False)
                draft.replace(path)
        except FileExistsError:
            return False
    return True


@contextmanager
def _draft(path: Path, text: str) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(_encode(text))
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")
