"""What a solution prints, kept apart for each call.

Descriptors 1 and 2 both lead to one file that the judge can see, so raw writes and child
processes are caught too, and the judge can still read it after a crash.
"""

import io
import os
import sys
from typing import Any

from minejudge.runner.wire import KEPT_BYTES, escape

EAGER_WRITES = 400


class Capture:
    """The first lines of a call go out at once, to survive a kill; the rest are buffered."""

    def __init__(self) -> None:
        self._file = os.dup(2)
        self._reset()

    def _reset(self) -> None:
        os.dup2(self._file, 1)
        os.dup2(self._file, 2)
        raw = _Counting(self._file, "w", closefd=False)
        self._stream = io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)
        sys.stdout = sys.stderr = self._stream

    def collect(self) -> bytes:
        """The line for the judge on what was printed since the last time, if anything was."""
        try:
            if sys.stdout is not self._stream or self._stream.closed:
                sys.stdout.flush()
        except (AttributeError, ValueError, OSError):  # The solution closed or replaced it.
            self._reset()
        size = os.lseek(self._file, 0, os.SEEK_END)
        if not size:
            return b""
        os.lseek(self._file, 0, os.SEEK_SET)
        head = os.read(self._file, min(size, int(os.environ[KEPT_BYTES])))
        os.ftruncate(self._file, 0)
        os.lseek(self._file, 0, os.SEEK_SET)  # Windows does not pass on the mode that appends.
        self._reset()
        return b"printed %d %b\n" % (size, escape(head.decode(errors="replace")))


class _Counting(io.FileIO):
    writes = 0

    def write(self, data: Any) -> int:
        self.writes += 1
        if self.writes == EAGER_WRITES and getattr(sys.stdout, "buffer", None) is self:
            buffered = open(self.fileno(), "w", -1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
            sys.stdout = sys.stderr = buffered
        return super().write(data)
