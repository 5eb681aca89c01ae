"""Lines to and from a process. Threads move them, because not every system can poll a pipe."""

import queue
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

POLL_SECONDS = 0.025
GATHER_SECONDS = 0.002  # Waking for each of many small replies would cost more than making it.
_CHUNK = 2**16


class Pipes:
    def __init__(self, to_process: IO[bytes], from_process: IO[bytes]) -> None:
        self.longest_line = 2**22  # A longer one arrives cut off, as an empty line.
        self.is_streaming = False  # Whether many replies are on their way.
        self._closed = False
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._inbox: queue.Queue[list[bytes] | None] = queue.Queue(maxsize=256)
        threading.Thread(target=self._write, args=[to_process], daemon=True).start()
        threading.Thread(target=self._read, args=[from_process], daemon=True).start()

    def send(self, lines: Sequence[bytes]) -> None:
        self._outbox.put(b"\n".join(lines) + b"\n")

    def receive(self) -> list[bytes] | None:
        """The lines that come within a moment, if any; or None once the other end has closed."""
        try:
            return self._inbox.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return []

    def has_more(self) -> bool:
        return not self._inbox.empty()

    def close(self) -> None:
        self._closed = True
        self._outbox.put(b"")

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := memoryview(self._outbox.get()):
                while data:
                    data = data[pipe.write(data) :]

    def _read(self, pipe: IO[bytes]) -> None:
        unfinished = bytearray()
        with pipe:
            while not self._closed and (chunk := pipe.read(_CHUNK)):
                unfinished += chunk
                if b"\n" in chunk:
                    *lines, rest = bytes(unfinished).split(b"\n")
                    unfinished = bytearray(rest)
                    self._deliver(lines)
                    if self.is_streaming and len(chunk) < _CHUNK // 2:
                        time.sleep(GATHER_SECONDS)
                elif len(unfinished) > self.longest_line:
                    unfinished.clear()
                    self._deliver([b""])
        self._deliver(None)

    def _deliver(self, lines: list[bytes] | None) -> None:
        while not self._closed:
            with suppress(queue.Full):
                self._inbox.put(lines, timeout=POLL_SECONDS)
                return
