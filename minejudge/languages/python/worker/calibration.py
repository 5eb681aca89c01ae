"""A fixed piece of work, much like a solution's: its time tells how fast the machine is now.

Reports are compared through it, so a change here must raise TIMING_METHOD.
"""

import gc
import signal
import sys
from time import perf_counter, thread_time
from typing import Self

from minejudge.languages.python.worker.meter import Meter

SIDE = 16
FILLS = 6  # In one calibration.
SAMPLE_SECONDS = 0.006
SETTLING_SECONDS = 0.001

_AROUND = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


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
        if thread_time() - self._last < SAMPLE_SECONDS / 2:  # It has been asleep, or crowded out.
            self._ring_in(SAMPLE_SECONDS)
        elif perf_counter() > self._due + SETTLING_SECONDS:  # It is just back, on cold caches.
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
        return b"paces %b\n" % b" ".join(b"%.7f" % (FILLS * each) for each in self._samples)
