"""Reading users' files: within a limit, and never waiting on a pipe that nobody writes to."""

import os
import stat
import sys
from pathlib import Path
from typing import BinaryIO

from minejudge.files.text import decode
from minejudge.kata.errors import InputError, blaming

MAX_BYTES = 16 * 2**20


def read_limited(stream: BinaryIO, limit: int = MAX_BYTES) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"larger than the limit of {limit // 2**20} MB")
    return data


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """Raises OSError or InputError, and leaves it to the caller to name the file."""
    with open(path, "rb", opener=_open_at_once) as stream:
        data = read_limited(stream, limit)
        if not data and stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
            raise InputError("is a named pipe (FIFO) that nothing writes to, not a file")
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    with blaming(path):
        return decode(read_bytes(path, limit))


def _open_at_once(path: str, flags: int) -> int:
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)  # Or a FIFO would wait here for a writer.
    os.set_blocking(descriptor, True)
    return descriptor
