"""One sandboxed process: starting it, talking to it, and watching its time and memory."""

import os
import queue
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import IO

from minejudge.kata.errors import NoVerdictError, as_no_verdict, errors_about
from minejudge.kata.verdict import Verdict
from minejudge.runner.limits import MAX_PROCESSES, MB, Limits, Stopwatch
from minejudge.runner.outcome import Activity, CancelledError, Fault, Outcome, StoppedError
from minejudge.runner.program import STACKS_FILE, ProcessExit, Program
from minejudge.runner.protocol import excerpt
from minejudge.runner.sandbox import guards, launch
from minejudge.runner.system import system
from minejudge.runner.wire import TAPE, unescape

POLL_SECONDS = 0.025
GATHER_SECONDS = 0.002  # A pause that lets small replies pile up, as waking for each is slow.
_CHUNK = 2**16
MAX_CORE_WAIT_SECONDS = 60.0  # The longest wait for a free core, during one reply.
LEAST_FREE_BYTES = 2**18
LONGEST_TAPE = 32 * MB
STACK_SAMPLES = 3

TOO_MANY_PROCESSES = Outcome(
    verdict=Verdict.RE,
    message=f"had more than {MAX_PROCESSES} processes at once, so the process guard stopped it",
)
KILLED = Outcome(verdict=Verdict.RE, message="was killed (signal 9)", fault=Fault.KILLED)
GARBLED = Outcome(verdict=Verdict.RE, message="wrote to the channel that carries its answers")


# Given a way to look at a program that is out of time, it returns how many more seconds to wait.
Extension = Callable[[Callable[[], Activity]], float]


class Pipes:
    """Sends and receives lines on threads of its own, so that the judge never blocks on a pipe."""

    def __init__(self, to_process: IO[bytes], from_process: IO[bytes]) -> None:
        self.longest_line = 2**22  # A longer line is delivered as an empty one.
        self.is_streaming = False  # Whether many replies are on their way.
        self._closed = False
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._inbox: queue.Queue[list[bytes] | None] = queue.Queue(maxsize=256)
        threading.Thread(target=self._write, args=[to_process], daemon=True).start()
        threading.Thread(target=self._read, args=[from_process], daemon=True).start()

    def send(self, lines: Sequence[bytes]) -> None:
        self._outbox.put(b"\n".join(lines) + b"\n")

    def receive(self) -> list[bytes] | None:
        """Return the lines that arrive within a moment, or None once the other end has closed."""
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


class Child:
    """A program that runs under a supervisor, in a scratch folder of its own."""

    def __init__(self, program: Program, limits: Limits, stopwatch: Stopwatch) -> None:
        self._program, self.limits = program, limits
        self._stopwatch, self._born = stopwatch, monotonic()
        self._times: dict[int, tuple[float, float]] = {}
        self._core_wait = 0.0
        with errors_about("cannot set up the sandbox"), as_no_verdict():
            self.folder = launch.make_scratch(program)
            self._output = (self.folder / ".output").open("a+b", buffering=0)
            self._tape = (self.folder / TAPE).open("a+b")
            self._supervisor = subprocess.Popen(
                launch.command(program, limits),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._output,
                bufsize=0,
                cwd=self.folder,
                env=launch.environment(program, limits, self.folder),
                start_new_session=True,
            )
        assert self._supervisor.stdin and self._supervisor.stdout
        self.pipes = Pipes(self._supervisor.stdin, self._supervisor.stdout)
        self.worker: int | None = None  # The program's pid, once the supervisor has told it.
        self.status: int | None = None  # Its exit status, if it ended by itself.
        self.tape = b""  # The recording that it left, which `close` reads. It survives a crash.
        self._tape_bytes = 0
        self._breach: Outcome | None = None
        self._next_check = 0.0
        self._peak = 0

    def receive(self, deadline: float, extension: Extension | None = None) -> list[bytes]:
        """Wait for at least one line. Raises StoppedError if the program dies or breaks a
        limit.

        `deadline` is a time on the stopwatch. When it passes, `extension` says how many more
        seconds to wait.
        """
        core_wait, start, ran = self._core_wait, self._stopwatch.read(), self._seconds_run()
        while True:
            lines = self.pipes.receive()
            if lines is None:
                raise self._died()
            if lines and self.worker is None:
                self._read_greeting(lines.pop(0))
            if monotonic() >= self._next_check:
                self._next_check = monotonic() + POLL_SECONDS
                self._check_usage(is_mid_call=not lines)
            now = self._stopwatch.read()
            if lines:
                return lines
            if self._core_wait - core_wait > MAX_CORE_WAIT_SECONDS:
                raise NoVerdictError("this machine is too busy to run it; try again later")
            if self._tape_has_grown():  # A slow machine must get as far as a fast one.
                latest = start + self.limits.recording_seconds
                deadline = max(deadline, min(now + self.limits.seconds, latest))
            if now > deadline and extension:
                is_computing = self._seconds_run() - ran > (now - start) / 2
                deadline += extension(partial(self._activity, is_computing))
                extension = None
            elif now > deadline and not self.pipes.has_more():
                raise self.stop(self._breach or over_limit(Verdict.TLE, self.limits))

    def now(self) -> float:
        return self._stopwatch.read()

    def _tape_has_grown(self) -> bool:
        """Whether the call is being recorded, and has taken a step since this was last asked."""
        before, self._tape_bytes = self._tape_bytes, os.fstat(self._tape.fileno()).st_size
        return self._tape_bytes > before

    def _seconds_run(self) -> float:
        return sum(seconds for seconds, _ in self._times.values())

    def _activity(self, is_computing: bool) -> Activity:
        """Sample the program's call stack, if its runtime offers that."""
        path = self.folder / STACKS_FILE
        if self.worker is None or not path.is_file():
            return Activity(is_computing, "")
        for _ in range(STACK_SAMPLES):
            system.ask_for_its_stack(self.worker)
            time.sleep(POLL_SECONDS)
        with path.open("rb") as file:
            return Activity(is_computing, file.read(_CHUNK).decode(errors="replace"))

    def _read_greeting(self, line: bytes) -> None:
        """Read the supervisor's first line. It is trusted, as the program has not started yet."""
        word, _, rest = line.partition(b" ")
        if word != b"started":
            raise NoVerdictError(f"cannot set up the sandbox: {unescape(rest)}")
        self.worker = int(rest)

    def _check_usage(self, is_mid_call: bool) -> None:
        if self.limits.cancel.is_set():
            raise CancelledError
        family = system.descendants(self._supervisor.pid)
        self._allow_for_a_busy_machine(family)
        resident = sum(map(system.resident, family))
        self._peak = max(self._peak, resident)
        if len(family) > MAX_PROCESSES:
            self._kill_for(TOO_MANY_PROCESSES)
        elif resident > self.limits.memory_mb * MB:
            if system.resident_together(family) > self.limits.memory_mb * MB:
                self._kill_for(over_limit(Verdict.MLE, self.limits))
        elif is_mid_call and self._printed_bytes() > self.limits.output_mb * MB:
            self._kill_for(over_limit(Verdict.OLE, self.limits))

    def _allow_for_a_busy_machine(self, family: list[int]) -> None:
        """Take the time that the program waited for a core off the stopwatch.

        Waiting behind its own threads still counts, as one of them was running meanwhile.
        """
        for pid in family:
            self._times |= system.thread_times(pid)
        ran = self._seconds_run()
        waited = sum(seconds for _, seconds in self._times.values())
        more = max(0, min(waited, monotonic() - self._born - ran) - self._core_wait)
        self._core_wait += more
        self._stopwatch.core_wait += more

    def blame_a_full_disk(self) -> None:
        """Raise NoVerdictError if the disk is full, which can make a program fail in any way."""
        if shutil.disk_usage(self.folder).free < LEAST_FREE_BYTES:
            raise NoVerdictError(f"the disk that holds {self.folder.parent} is full")

    def _kill_for(self, breach: Outcome) -> None:
        """Kill the program for a broken limit. The replies that it has already sent still count."""
        self._breach = self._breach or breach
        self._kill()

    def _died(self) -> StoppedError:
        """Work out why the program has ended."""
        if self._breach:
            return self.stop(self._breach)
        try:
            self.status = self._supervisor.wait(timeout=1)
        except subprocess.TimeoutExpired:
            message = "closed the channel that carries its answers"
            return self.stop(Outcome(verdict=Verdict.RE, message=message))
        self.blame_a_full_disk()
        if self.worker is None:
            cause = self.printed().strip().rpartition("\n")[2] or f"status {self.status}"
            raise NoVerdictError(f"cannot set up the sandbox: {cause}")
        if self._printed_bytes() > self.limits.output_mb * MB:
            return self.stop(over_limit(Verdict.OLE, self.limits))
        if self.status == -getattr(signal, "SIGKILL", 9):
            return self.stop(KILLED)
        ending = ProcessExit(
            self.status, launch.crash_report(self.folder), self.printed(2**16), self._peak
        )
        crash = self._program.read_crash(ending)
        if crash.fault is Fault.MEMORY:
            return self.stop(over_limit(Verdict.MLE, self.limits))
        outcome = Outcome(
            verdict=Verdict.RE,
            message=crash.message or ending_in_words(self.status),
            fault=crash.fault,
            line=crash.line,
            traceback=crash.traceback,
        )
        return self.stop(outcome)

    def stop(self, outcome: Outcome) -> StoppedError:
        """End the program, and return an error that includes what its last call printed."""
        self._kill()
        output = excerpt(self.printed(), self._printed_bytes(), self.limits.kept_bytes)
        return StoppedError(outcome._replace(output=output))

    def printed(self, most: int | None = None) -> str:
        self._output.seek(0)
        return self._output.read(most or self.limits.kept_bytes).decode(errors="replace")

    def _printed_bytes(self) -> int:
        return os.fstat(self._output.fileno()).st_size

    def _kill(self) -> None:
        if self._supervisor.poll() is None:
            system.stop(self._supervisor.pid, self.worker)
            self._supervisor.wait()

    def close(self) -> None:
        self._kill()
        self.pipes.close()
        self._output.close()
        with self._tape:
            self._tape.seek(0)
            self.tape = self._tape.read(LONGEST_TAPE)
        shutil.rmtree(self.folder, ignore_errors=True)


def over_limit(verdict: Verdict, limits: Limits, call: Outcome | None = None) -> Outcome:
    """Make the outcome of a broken limit, keeping what else is known of the call."""
    message = limits.exceeded(verdict)
    return (call or Outcome())._replace(board=None, verdict=verdict, message=message)


def ending_in_words(status: int) -> str:
    if status >= 0:
        return f"exited with status {status} without returning"
    words = f"crashed: {signal.strsignal(-status)} (signal {-status})"
    if -status == getattr(signal, "SIGXFSZ", None):
        return f"{words}; {guards.WORDS['size']}"
    return words
