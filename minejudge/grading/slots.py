"""Sharing the machine's cores among the solutions that are being graded."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class WorkerSlots:
    """Limits how many workers run at once, and lets one run alone to retry a time-out."""

    def __init__(self, jobs: int | None = None) -> None:
        """By default there is one slot for each core."""
        self.jobs = jobs or usable_cores()
        self._free = threading.Semaphore(self.jobs)
        self._queue = threading.Lock()  # Held by whoever is next to get a slot, or all of them.

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Hold one slot. `alone` is for use inside this one."""
        with self._queue:
            self._free.acquire()
        try:
            yield
        finally:
            self._free.release()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Wait until every other worker has finished or is waiting too."""
        self._free.release()
        with self._queue:
            for _ in range(self.jobs):
                self._free.acquire()
            try:
                yield
            finally:
                for _ in range(self.jobs - 1):
                    self._free.release()


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
