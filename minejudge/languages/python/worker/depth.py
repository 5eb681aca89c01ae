"""The recursion limit: deep enough for any flood, and low enough to end an endless one quickly."""

import functools
import sys
from sys import setrecursionlimit
from typing import Any

DEFAULT = 1000  # Python's own.
FRAMES_PER_CELL = 3
LEAST = 10_000
MOST_ASKED = 50_000  # A solution may raise the limit, but endless recursion must stay RE, not MLE.


class Depth:
    def __init__(self) -> None:
        self._least = LEAST
        self._most_asked = MOST_ASKED
        self._asked = DEFAULT  # While it loaded.
        self._needed = DEFAULT  # By the present board.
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
        """It has failed for good. Later calls get only what their board could need."""
        self._least = self._most_asked = 0


def keep_caches_off_the_c_stack() -> None:
    """These Pythons end recursion through C early, whatever the limit. The cache that functools
    falls back on where it has no C makes no such call."""
    if (3, 12) <= sys.version_info < (3, 14):
        modules: dict[str, Any] = sys.modules
        accelerator, modules["_functools"] = modules["_functools"], None
        plain = {"__name__": "functools"}
        exec(functools.__loader__.get_code("functools"), plain)  # type: ignore[union-attr]
        modules["_functools"] = accelerator
        vars(functools)["_lru_cache_wrapper"] = plain["_lru_cache_wrapper"]
