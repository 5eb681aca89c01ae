"""The worker's line to the judge, moved out of the solution's way."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from minejudge.runner.wire import escape


class Channel:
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
        """At once, so that if the next call hangs, the judge knows which one it is."""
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
