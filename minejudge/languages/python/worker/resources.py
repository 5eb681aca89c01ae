"""The worker's stack and recursion limit, and its own measurements of memory and leftovers."""

import _thread
import functools
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from sys import setrecursionlimit
from typing import Any

from minejudge.runner.system import system
from minejudge.runner.system.portable import PEAK_RESET_VARIABLE

if sys.platform != "win32":
    import resource

STACK_BYTES = 255 * 2**20  # Windows refuses 256 MiB.
TRACING_SECONDS = 0.5
MAX_LEFTOVERS = 16  # With more threads or processes left running, the worker retires.


DEFAULT = 1000  # Python's own recursion limit.
FRAMES_PER_CELL = 3
LEAST = 10_000
MAX_ASKED = 50_000  # A solution may raise the limit, but endless recursion must stay RE, not MLE.


def with_deep_stack(work: Callable[[], None]) -> None:
    """Run `work` with a large stack, on the main thread if possible, for signals to work."""
    if sys.platform == "linux" and system.grows_main_stack:
        _, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if hard == resource.RLIM_INFINITY or hard >= STACK_BYTES:
            resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, hard))
            work()
            return
    import threading

    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def peak() -> int:
    """Return the most memory that this process has held, or 0 where only polling can tell."""
    if sys.platform == "win32" or not system.can_fork:  # The peak would include the judge's.
        return 0
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def has_children() -> bool:
    if sys.platform != "linux":
        return False
    with suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return False


class Leftovers:
    """The threads and processes that calls have left running."""

    def __init__(self) -> None:
        self._most_threads = _thread._count() + MAX_LEFTOVERS

    def report(self) -> bytes:
        processes = len(system.descendants(os.getpid())) if has_children() else 0
        if processes <= MAX_LEFTOVERS and _thread._count() <= self._most_threads:
            return b""
        return b"leftovers %d\nprocesses %d\n" % (processes + _thread._count(), processes + 1)


def resident_added(call: Callable[[], Any]) -> tuple[Any, int | None]:
    """Make a call, and return its answer and, on Linux, the rise in resident memory."""
    reset = os.environ.get(PEAK_RESET_VARIABLE)
    if not reset:
        return call(), None
    import ctypes

    from minejudge.runner.system.linux import kilobytes

    with suppress(AttributeError):  # Freed memory that glibc still holds would hide the rise.
        ctypes.CDLL(None).malloc_trim(0)
    os.write(int(reset), b"5")
    before = kilobytes("/proc/self/status", "VmHWM")
    answer = call()
    return answer, max(0, kilobytes("/proc/self/status", "VmHWM") - before)


def allocated(call: Callable[[], Any]) -> tuple[Any, int | None]:
    """Make a call, and return its answer and the most memory that Python held for it."""
    import threading
    import tracemalloc

    # Tracing walks the whole stack for each allocation, which in a deep recursion takes minutes.
    giving_up = threading.Timer(TRACING_SECONDS, tracemalloc.stop)
    giving_up.start()
    tracemalloc.start()
    try:
        answer = call()
        return answer, tracemalloc.get_traced_memory()[1] if tracemalloc.is_tracing() else None
    finally:
        giving_up.cancel()
        tracemalloc.stop()


class Depth:
    """Sets the recursion limit: enough for the board, yet too low to fill the memory."""

    def __init__(self) -> None:
        self._least = LEAST
        self._most_asked = MAX_ASKED
        self._asked = DEFAULT  # The limit that the solution set while it loaded.
        self._needed = DEFAULT  # The limit that the present board may need.
        vars(sys)["setrecursionlimit"] = self._ask

    def _ask(self, limit: int) -> None:
        setrecursionlimit(min(limit, max(self._needed, self._most_asked)))

    def note_what_was_asked(self) -> None:
        self._asked = sys.getrecursionlimit()
        self._least = max(LEAST, self._asked)

    @property
    def could_need(self) -> int:
        """The frames that a right answer may take on this board; none after an overflow."""
        return self._needed - DEFAULT if self._least else 0

    def allow_for(self, cells: int) -> None:
        self._needed = needed = FRAMES_PER_CELL * cells + DEFAULT
        setrecursionlimit(needed if needed > self._least else self._least)

    def allow_no_more_than_python_does(self) -> None:
        self._needed = DEFAULT
        setrecursionlimit(self._asked)

    def note_overflow(self) -> None:
        """Allow later calls only the depth that their board could need, as the solution has
        failed.
        """
        self._least = self._most_asked = 0


def keep_caches_off_the_c_stack() -> None:
    """Make functools use its cache that is written in Python, on versions that need it.

    Python 3.12 and 3.13 end recursion through C early, whatever the limit is.
    """
    if (3, 12) <= sys.version_info < (3, 14):
        modules: dict[str, Any] = sys.modules
        accelerator, modules["_functools"] = modules["_functools"], None
        plain = {"__name__": "functools"}
        exec(functools.__loader__.get_code("functools"), plain)  # type: ignore[union-attr]
        modules["_functools"] = accelerator
        vars(functools)["_lru_cache_wrapper"] = plain["_lru_cache_wrapper"]
