"""Reading users' files: within a limit, and never waiting on a pipe that nobody writes to."""

import os
import stat
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from minejudge.kata.errors import InputError, errors_about

MAX_BYTES = 16 * 2**20
_USUAL_BYTES = 2**18

# Given every code page to choose from, the library takes a short Western file for Korean. So it
# chooses among these, and the one that a coding line names. Latin-1 can read any bytes at all.
ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb2312", "cp1252", "latin_1")
# The library's tolerance for odd text. Code looks odd, but must still be decoded.
ANY_MESS = 1000.0


def read_limited(stream: BinaryIO, limit: int = MAX_BYTES) -> bytes:
    data = stream.read(min(limit + 1, _USUAL_BYTES))  # Room is set aside for all that is asked for.
    if len(data) == _USUAL_BYTES:
        data += stream.read(limit + 1 - len(data))
    if len(data) > limit:
        raise InputError(f"larger than the limit of {limit // 2**20} MB")
    return data


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """Read a file. Raises OSError or InputError, and leaves it to the caller to name the file."""
    with open(path, "rb", opener=_open_at_once) as stream:
        data = read_limited(stream, limit)
        if not data and stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
            raise InputError("is a named pipe (FIFO) that nothing writes to, not a file")
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    with errors_about(path):
        return decode(read_bytes(path, limit))


def _open_at_once(path: str, flags: int) -> int:
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)  # Opening a FIFO must not wait for a writer.
    os.set_blocking(descriptor, True)
    return descriptor


def encoding_of(data: bytes, among: Sequence[str] = ENCODINGS) -> str:
    """Guess the encoding of a file's bytes."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(data) or "utf_8"
    readings = from_bytes(
        data, cp_isolation=[*among, declared], threshold=ANY_MESS, preemptive_behaviour=False
    )
    # The likeliest comes first, but valid UTF-8 is UTF-8. Only UTF-16 has a NUL in every line.
    surest = ["utf_8", declared] if data.count(0) <= data.count(b"\n") // 2 else []
    best = min(
        readings, key=lambda reading: [name not in reading.could_be_from_charset for name in surest]
    )
    return next((name for name in surest if name in best.could_be_from_charset), best.encoding)


def decode(data: bytes) -> str:
    """Decode a file's bytes, with plain line ends and no byte-order or end-of-file mark."""
    text = data.decode(encoding_of(data))
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
