"""Timing a piece of work by several clocks, for the judge to tell its time from the machine's.

Every clock is bound here before a solution loads, so replacing one in its module changes nothing.
"""

import sys
from contextlib import suppress
from os import times
from time import perf_counter, process_time, thread_time

from minejudge.languages.python.worker.resources import has_children

if sys.platform != "win32":
    from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage


class Meter:
    """Reads the slower clocks round the work. The caller reads the wall clock, closest to it."""

    def __init__(self) -> None:
        self._waited = _waited()
        self._blocks, self._children = _usage()
        self._process, self._thread = process_time(), thread_time()

    def report(self, wall: float, less: float = 0.0) -> bytes:
        """`less` is the time of work that was not the solution's."""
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
    """How long this thread has stood in the run queue, where the system tells."""
    with suppress(OSError, IndexError), open("/proc/thread-self/schedstat", "rb", 0) as file:
        return int(file.read(100).split()[1]) / 1e9
    return 0.0


def _usage() -> tuple[float, float]:
    """A count that changes if the process blocks, and the CPU time of its finished children."""
    if sys.platform == "win32":  # It cannot tell, so all work counts as having blocked.
        return perf_counter(), times().children_user
    children = getrusage(RUSAGE_CHILDREN)
    return getrusage(RUSAGE_SELF).ru_nvcsw, children.ru_utime + children.ru_stime
