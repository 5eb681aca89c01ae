"""Writing files without ever losing one."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from minejudge.kata.errors import InputError, errors_about

_PREFIX = "minejudge-work-"
_LOCK = ".in-use"
# A program that deletes a folder once its input closes, as it does when the judge is killed.
_JANITOR = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that readers see all of the old text or all of the new."""
    with errors_about(path):
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            path.write_bytes(_encode(content))
            return
        target = real(path)
        with _draft(target, content) as draft:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)


def create(path: Path, content: str | bytes) -> bool:
    """Write a new file in one step. Where the name is taken, change nothing and return False."""
    with errors_about(path), _draft(path, content) as draft:
        try:
            try:
                os.link(draft, path)
            except OSError:  # The name is taken, or this file system has no hard links.
                path.touch(exist_ok=False)
                draft.replace(path)
        except FileExistsError:
            return False
    return True


def refuse_unless_writable(folder: Path) -> None:
    """Raise InputError if files cannot be put into a folder, which need not exist yet."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{folder}: cannot be written")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other judges out while a file is read, changed and written back."""
    from filelock import FileLock

    target = real(path)
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    with errors_about(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def real(path: Path) -> Path:
    """Follow all links in a path. Unlike `Path.resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))


@contextmanager
def _draft(path: Path, content: str | bytes) -> Iterator[Path]:
    """Write content to a temporary file beside `path`, to be moved into place."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(_encode(content))
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _encode(content: str | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    return content.encode("utf-8", "backslashreplace")


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Provide a folder that is deleted afterwards, even if the judge is killed."""
    from filelock import FileLock

    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError), FileLock(lock, timeout=0):  # Succeeds only if it was abandoned.
            shutil.rmtree(lock.parent, ignore_errors=True)
    top = Path(tempfile.mkdtemp(prefix=_PREFIX))
    command = [sys.executable, "-I", "-S", "-c", _JANITOR, str(top)]
    with (
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ),
        FileLock(top / _LOCK),
    ):
        (top / "files").mkdir()
        yield top / "files"
