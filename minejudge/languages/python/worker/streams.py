"""The worker's channel to the judge, and the capture of what a solution prints."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from minejudge.kata.mistakes import Mistake
from minejudge.runner.wire import KEPT_BYTES, escape

EAGER_WRITES = 400


class Channel:
    """The original stdin and stdout, moved to where the solution will not disturb them."""

    def __init__(self) -> None:
        self._requests = open(os.dup(0), encoding="utf-8", newline="\n")  # noqa: SIM115
        self._replies = os.dup(1)
        self._is_fork = False
        self._held: list[bytes] | None = None
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._note_fork)

    def _note_fork(self) -> None:
        self._is_fork = True

    def __iter__(self) -> Iterator[str]:
        return iter(self._requests)

    def send(self, data: bytes) -> None:
        """Send at once, so that if the next call hangs, the judge knows which one it is."""
        if self._is_fork:  # The solution forked, and both halves returned.
            os._exit(0)
        if self._held is not None:
            self._held.append(data)
            return
        while (sent := os.write(self._replies, data)) < len(data):
            data = data[sent:]

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Keep the replies back, so that the judge does not wake and disturb the next call."""
        self._held = []
        yield
        self.release()

    def release(self) -> None:
        held, self._held = self._held, None
        if held:
            self.send(b"".join(held))


def line(word: str, text: object) -> bytes:
    return b"%b %b\n" % (word.encode(), escape(str(text)))


def mistake_line(mistake: Mistake | None) -> bytes:
    return line("mistake", f"{mistake.kind.id} {mistake.words}") if mistake else b""


class Capture:
    """Collects prints in a file. A call's first prints are not buffered, so they survive a kill."""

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
        """Make the `printed` line for the output since the last time, if there was any."""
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
