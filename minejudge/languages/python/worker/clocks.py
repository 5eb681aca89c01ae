"""Timing a piece of work by several clocks, for the judge to tell its time from the machine's.

Every clock is bound here before a solution loads, so replacing one in its module changes nothing.
"""

import gc
import signal
import sys
from contextlib import suppress
from os import times
from time import perf_counter, process_time, thread_time
from typing import Self

from minejudge.languages.python.worker.resources import has_children

if sys.platform != "win32":
    from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage


SIDE = 16
FILLS = 6  # The flood fills that one calibration times.
SAMPLE_SECONDS = 0.006
SETTLING_SECONDS = 0.001

_AROUND = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


class Meter:
    """Reads the slower clocks round the work. The caller reads the wall clock, closest to it."""

    def __init__(self) -> None:
        self._waited = _waited()
        self._blocks, self._children = _usage()
        self._process, self._thread = process_time(), thread_time()

    def report(self, wall: float, less: float = 0.0) -> bytes:
        """Make the `clocks` line. `less` is the time of work that was not the solution's."""
        thread, process = thread_time() - self._thread, process_time() - self._process
        blocks, children = _usage()
        waited = _waited() - self._waited
        cpu = process + children - self._children
        shared = cpu > 1.1 * thread + 1e-4 or has_children()
        wall, cpu = max(0, wall - less), max(0, cpu - less)
        return b"clocks %.9f %.9f %.9f %d %d\n" % (
            wall,
            cpu,
            waited,
            blocks != self._blocks,
            shared,
        )


def _waited() -> float:
    """Return how long this thread has waited for a core, or 0 if the system does not tell."""
    with suppress(OSError, IndexError), open("/proc/thread-self/schedstat", "rb", 0) as file:
        return int(file.read(100).split()[1]) / 1e9
    return 0.0


def _usage() -> tuple[float, float]:
    """Return a count that changes if the process blocks, and its finished children's CPU time."""
    if sys.platform == "win32":  # It cannot tell, so all work counts as having blocked.
        return perf_counter(), times().children_user
    children = getrusage(RUSAGE_CHILDREN)
    return getrusage(RUSAGE_SELF).ru_nvcsw, children.ru_utime + children.ru_stime


def _fill() -> None:
    grid = [[0] * SIDE for _ in range(SIDE)]
    grid[0][0] = 1
    stack = [(0, 0)]
    while stack:
        row, col = stack.pop()
        for dr, dc in _AROUND:
            r, c = row + dr, col + dc
            if 0 <= r < SIDE and 0 <= c < SIDE and not grid[r][c]:
                grid[r][c] = 1
                stack.append((r, c))


def calibrate() -> bytes:
    """Time a fixed piece of work, which shows how fast the machine is just now."""
    _fill()  # To warm the caches.
    meter = Meter()
    start = perf_counter()
    for _ in range(FILLS):
        _fill()
    return meter.report(perf_counter() - start)


class Sampler:
    """Calibrates in the middle of a long call, as a shared machine changes speed within one.

    A timer interrupts the call for one fill. The time that those take is not the solution's.
    """

    def __init__(self, is_safe: bool) -> None:
        self.seconds = 0.0
        self._samples: list[float] = []
        self._last = thread_time()
        self._is_on = is_safe and sys.platform != "win32"

    def __enter__(self) -> Self:
        try:
            if self._is_on:
                self._before = signal.signal(signal.SIGALRM, self._on_alarm)
                self._ring_in(SAMPLE_SECONDS)
        except ValueError:  # Only the main thread may.
            self._is_on = False
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_on:
            self._is_on = False
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, self._before)

    def _ring_in(self, seconds: float) -> None:
        self._due = perf_counter() + seconds
        if self._is_on:
            signal.setitimer(signal.ITIMER_REAL, seconds)

    def _on_alarm(self, *_: object) -> None:
        if thread_time() - self._last < SAMPLE_SECONDS / 2:  # The thread has hardly run.
            self._ring_in(SAMPLE_SECONDS)
        elif perf_counter() > self._due + SETTLING_SECONDS:  # The thread has only just resumed.
            self._ring_in(SETTLING_SECONDS)
        else:
            self._sample()
            self._ring_in(SAMPLE_SECONDS)

    def _sample(self) -> None:
        start = thread_time()
        was_collecting = gc.isenabled()
        gc.disable()  # The solution's garbage is for the solution to pay for.
        _fill()
        if was_collecting:
            gc.enable()
        self._last = thread_time()
        self._samples.append(self._last - start)
        self.seconds += self._last - start

    def report(self) -> bytes:
        if len(self._samples) < 2:
            return b""
        return b"paces %b\n" % b" ".join(b"%.7f" % (FILLS * sample) for sample in self._samples)
