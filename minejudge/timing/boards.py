"""A board to be timed on, with the variants of it that the calls get."""

import hashlib
import threading
from concurrent.futures import Future, wait
from functools import cache, cached_property

from minejudge.kata.board import count_opened
from minejudge.kata.families import FAMILIES
from minejudge.kata.rules import reveal
from minejudge.kata.variants import Variant, variants
from minejudge.runner.outcome import CancelledError

BoardKey = tuple[str, int]  # A family and a size.


class TimedBoard:
    def __init__(self, family: str, size: int) -> None:
        self.family, self.size = family, size
        self.position = FAMILIES[family](size)
        self.expected = reveal(self.position)
        self._endless = variants(self.position, self.expected)
        self._lock = threading.Lock()
        self._variants = [next(self._endless)]

    @classmethod
    def unless_cancelled(cls, family: str, size: int, cancel: threading.Event) -> "TimedBoard":
        """Make a board on a thread that can be abandoned, as a huge one takes most of a minute."""
        made: Future[TimedBoard] = Future()

        def make() -> None:
            try:
                made.set_result(cls(family, size))
            except Exception as error:
                made.set_exception(error)

        threading.Thread(target=make, daemon=True).start()
        while not cancel.is_set():
            if wait([made], timeout=0.05).done:
                return made.result()
        raise CancelledError

    def variant(self, number: int) -> Variant:
        with self._lock:
            while len(self._variants) <= number:
                self._variants.append(next(self._endless))
        return self._variants[number]

    @property
    def key(self) -> tuple[str, int]:
        return self.family, self.size

    @property
    def label(self) -> str:
        return f"{self.family} {self.size}x{self.size}"

    @cached_property
    def revealed(self) -> int:
        return count_opened(self.position.board, self.expected)

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(repr(tuple(self.position)).encode()).hexdigest()[:16]


@cache
def probe_board(family: str, size: int) -> TimedBoard:
    """Return a small board, which is made only once for all the solutions."""
    return TimedBoard(family, size)
