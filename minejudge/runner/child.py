"""The judge's end of one worker process: its pipes, and the watch on what it uses."""

import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from minejudge.kata.verdict import Verdict
from minejudge.runner.limits import MB, Limits
from minejudge.runner.system import system
from minejudge.runner.worker.capture import KEPT_BYTES, excerpt

POLL_SECONDS = 0.025
_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from minejudge.runner.worker.serve import main; del sys.path[0]; main()"
)
_GARBLED = "wrote to the channel that carries its answers"


class CancelledError(Exception):
    """The run is being abandoned."""


class StoppedError(Exception):
    """The worker broke a limit or died, and cannot answer any more."""

    def __init__(self, verdict: Verdict, message: str, output: str = "") -> None:
        super().__init__(message)
        self.verdict, self.message, self.output = verdict, message, output


class Child:
    """Threads move the bytes, because pipes cannot be polled everywhere and a write may block."""

    def __init__(self, limits: Limits, cancel: threading.Event) -> None:
        self.limits, self._cancel = limits, cancel
        self.worker: int | None = None  # The worker's pid; the process started may be its keeper.
        self.longest_reply = MB
        self._scratch = tempfile.mkdtemp(prefix="minejudge-")
        self._output = Path(self._scratch, ".output").open("a+b", buffering=0)  # noqa: SIM115
        package = Path(__file__).parents[2]
        arguments = [package, os.getpid(), limits.memory_mb * MB, limits.output_mb * MB]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            bufsize=0,
            cwd=self._scratch,
            env=os.environ | _environment(self._scratch),
            start_new_session=True,
        )
        self._closed = False
        self._breach: Verdict | None = None
        self._next_check = 0.0
        self._replies: deque[object] = deque()
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._inbox: queue.Queue[list[bytes] | None] = queue.Queue(maxsize=256)
        for pump, pipe in (self._write, self._process.stdin), (self._read, self._process.stdout):
            threading.Thread(target=pump, args=[pipe], daemon=True).start()

    def send(self, request: dict[str, object]) -> None:
        self._outbox.put(json.dumps(request, check_circular=False).encode() + b"\n")

    def receive(self, seconds: float) -> dict[str, Any]:
        """The next reply, or StoppedError."""
        if not self._replies:
            self._wait(time.monotonic() + seconds)
        reply = self._replies.popleft()
        if not isinstance(reply, dict):
            raise self.garbled()
        return reply

    def garbled(self) -> StoppedError:
        return self._stopped(Verdict.RE, _GARBLED)

    def _wait(self, deadline: float) -> None:
        while not self._replies:
            try:
                lines = self._inbox.get(timeout=POLL_SECONDS)
            except queue.Empty:
                lines = []
            if lines is None:
                raise self._died()
            self._replies.extend(_parse(lines))
            if time.monotonic() >= self._next_check:
                self._check_usage()
            if not lines and time.monotonic() > deadline and self._inbox.empty():
                raise self._stopped(self._breach or Verdict.TLE)

    def _check_usage(self) -> None:
        if self._cancel.is_set():
            raise CancelledError
        self._next_check = time.monotonic() + POLL_SECONDS
        family = {self.worker or self._process.pid, *system.descendants(self._process.pid)}
        if sum(map(system.resident, family)) > self.limits.memory_mb * MB:
            self._stop_for(Verdict.MLE)
        elif not self._replies and self._printed() > self.limits.output_mb * MB:
            self._stop_for(Verdict.OLE)

    def _printed(self) -> int:
        return os.fstat(self._output.fileno()).st_size

    def _stop_for(self, verdict: Verdict) -> None:
        """The worker may be calls ahead: its replies stand, and the verdict follows the last."""
        self._breach = self._breach or verdict
        self._kill()

    def _died(self) -> StoppedError:
        if self._breach:
            return self._stopped(self._breach)
        try:
            status = self._process.wait(timeout=1)
        except subprocess.TimeoutExpired:
            return self._stopped(Verdict.RE, "closed the channel that carries its answers")
        if status >= 0:
            return self._stopped(Verdict.RE, f"exited with status {status} without returning")
        return self._stopped(Verdict.RE, f"crashed: {signal.strsignal(-status)} (signal {-status})")

    def _stopped(self, verdict: Verdict, message: str = "") -> StoppedError:
        self._kill()
        self._output.seek(0)
        output = excerpt(self._output.read(KEPT_BYTES), self._printed())
        self.close()
        return StoppedError(verdict, message or self.limits.exceeded(verdict), output)

    def _kill(self) -> None:
        if self._process.poll() is None:
            system.stop(self._process.pid, self.worker)
            self._process.wait()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._kill()
            self._outbox.put(b"")
            self._output.close()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := memoryview(self._outbox.get()):
                while data:
                    data = data[pipe.write(data) :]

    def _read(self, pipe: IO[bytes]) -> None:
        partial = bytearray()
        with pipe:
            while not self._closed and (chunk := pipe.read(2**16)):
                partial += chunk
                if b"\n" in chunk or len(partial) > self.longest_reply:
                    *lines, rest = bytes(partial).split(b"\n")
                    self._deliver(lines or [b""])
                    partial = bytearray(rest if lines else b"")
                    time.sleep(0.0005)  # Let replies gather: waking for each costs more than it.
        self._deliver(None)

    def _deliver(self, lines: list[bytes] | None) -> None:
        while not self._closed:
            with suppress(queue.Full):
                return self._inbox.put(lines, timeout=POLL_SECONDS)
        return None


def _parse(lines: list[bytes]) -> list[object]:
    """The value of each line, or None for one that is not JSON. All at once is much quicker."""
    try:
        values: list[object] = json.loads(b"[" + b",".join(lines) + b"]")
    except (ValueError, RecursionError):
        values = []
    if len(values) == len(lines):
        return values
    return [None] if len(lines) == 1 else [value for line in lines for value in _parse([line])]


def _environment(scratch: str) -> dict[str, str]:
    return {
        "PYTHONHASHSEED": "0",  # The order of a set must not change a verdict between runs.
        "OPENBLAS_NUM_THREADS": "1",  # Its thread pool hangs under a memory rlimit.
        "PYTHONBREAKPOINT": "0",
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch),
    }
