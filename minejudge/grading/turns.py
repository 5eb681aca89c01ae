"""Solutions are graded side by side, but a time-out only stands if it also happens alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._seats = threading.Semaphore(jobs)
        self._door = threading.Lock()  # Held while someone gathers all the seats.

    @contextmanager
    def shared(self) -> Iterator[None]:
        with self._door:
            self._seats.acquire()
        try:
            yield
        finally:
            self._seats.release()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """From inside `shared`: wait until all the others have finished or are waiting too."""
        self._seats.release()
        with self._door:
            for _ in range(self._jobs):
                self._seats.acquire()
            try:
                yield
            finally:
                for _ in range(self._jobs - 1):
                    self._seats.release()
