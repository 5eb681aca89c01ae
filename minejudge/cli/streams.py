"""Standard streams that are closed or full. The work is done and its files written anyway."""

import io
import os
import sys
from typing import Any, TextIO, cast

from minejudge.kata.errors import cause_of


class Forgiving:
    """A text stream that remembers its first error, and from then on writes to nowhere."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            self._give_up(error)
            return len(text)

    def write_bytes(self, data: bytes) -> None:
        """Past the stream's own encoding and line ends, which on Windows would spoil a file."""
        try:
            self._stream.flush()
            self._stream.buffer.write(data)
        except OSError as error:
            self._give_up(error)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self.error = self.error or error
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def prepare() -> None:
    # In this order, each closed descriptor is taken again, so that no file can land on it.
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115
    for name in "stdout", "stderr":
        stream = getattr(sys, name)
        forgiving = Forgiving(stream or open(os.devnull, "w"))  # noqa: SIM115
        if stream is None:
            forgiving.error = OSError("it is closed")
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, forgiving)


def write_bytes(data: bytes) -> None:
    cast(Forgiving, sys.stdout).write_bytes(data)


def output_error() -> OSError | None:
    sys.stdout.flush()
    return cast(Forgiving, sys.stdout).error if hasattr(sys.stdout, "error") else None


def finish(status: int) -> int:
    """A reader that has seen enough, as `head` does, is no error. Lost output is."""
    error = output_error()
    if error is None or isinstance(error, BrokenPipeError):
        return status
    print(f"Not all of the output was written: standard output: {cause_of(error)}", file=sys.stderr)
    return 2
