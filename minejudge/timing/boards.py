"""The boards to be timed on, with the variants of each that the calls get."""

import hashlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, wait
from functools import cache, cached_property
from itertools import count
from math import isqrt
from pathlib import Path
from typing import NamedTuple

from minejudge.kata.board import Position, area, count_opened, dimensions, shape
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError
from minejudge.kata.families import FAMILIES, HEADLINE, MAX_SIZE, title
from minejudge.kata.rules import reveal, why_not_standard
from minejudge.kata.variants import Variant, variants
from minejudge.runner.outcome import CancelledError

# A family and a size. A board of the user's own is a family, with its longer side as its size.
BoardKey = tuple[str, int]
MAX_OWN_BOARDS = 50


class Boards(NamedTuple):
    """The boards that were asked for with --family, --size and --board."""

    families: Sequence[str] = ()
    sizes: Sequence[int] = ()
    own: Mapping[BoardKey, Position] = {}

    def keys(self, usual_families: Iterable[str], usual_sizes: Iterable[int]) -> list[BoardKey]:
        families, sizes = self.families or usual_families, sorted({*(self.sizes or usual_sizes)})
        return list(self.own or dict.fromkeys((name, size) for size in sizes for name in families))

    def side(self, keys: Iterable[BoardKey]) -> int:
        """Return the side of a square as large as the largest of these, which sets the limits."""
        return max(isqrt(area(self.own[key].board)) if self.own else key[1] for key in keys)


def own_boards(files: Iterable[tuple[Path, Sequence[Case]]]) -> dict[BoardKey, Position]:
    """Name the boards from the user's files. Raises InputError for one that cannot be timed."""
    boards: dict[BoardKey, Position] = {}
    for path, cases in files:
        for number, (_, position, *_) in enumerate(cases, 1):
            if len(boards) == MAX_OWN_BOARDS:
                raise InputError(f"{path}: no more than {MAX_OWN_BOARDS} boards are timed at once")
            if why := why_not_standard(position, longest_side=MAX_SIZE):
                raise InputError(f"{path}: case {number}: cannot be timed, as {why}")
            name = f"{path.name} {dimensions(position.board)}"
            names = (name + f" #{n}" * (n > 1) for n in count(1))
            keys = ((name, max(shape(position.board))) for name in names)
            boards[next(key for key in keys if key not in boards)] = position
    return boards


class TimedBoard:
    def __init__(self, family: str, size: int, own: Position | None = None) -> None:
        self.family, self.size = family, size
        self.position = own or FAMILIES[family](size)
        self.expected = reveal(self.position)
        self._endless = variants(self.position, self.expected)
        self._lock = threading.Lock()
        self._variants = [next(self._endless)]

    @classmethod
    def unless_cancelled(
        cls, key: BoardKey, own: Mapping[BoardKey, Position], cancel: threading.Event
    ) -> "TimedBoard":
        """Make a board on a thread that can be abandoned, as a huge one takes most of a minute."""
        if key in HEADLINE:
            return kept_board(*key)
        made: Future[TimedBoard] = Future()

        def make() -> None:
            try:
                made.set_result(cls(*key, own.get(key)))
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
        return title(*self.key)

    @cached_property
    def revealed(self) -> int:
        return count_opened(self.position.board, self.expected)

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(repr(tuple(self.position)).encode()).hexdigest()[:16]


@cache
def kept_board(family: str, size: int) -> TimedBoard:
    """Return a board of up to the headline size, which is made only once."""
    return TimedBoard(family, size)
