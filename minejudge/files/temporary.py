"""A temporary folder that goes even if the judge is killed, as it may hold students' work."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "minejudge-work-"
_LOCK = ".in-use"
# Its input ends when the judge does, however that comes about.
_JANITOR = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def folder() -> Iterator[Path]:
    from filelock import FileLock

    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError), FileLock(lock, timeout=0):  # Its janitor was killed too.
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
