"""The worker that tries out repairs: thousands of versions of a file, each on a few small boards.

Lines are counted instead of seconds, so that an endless loop is cheap and every run is the same.
"""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import FrameType
from typing import Any

from minejudge.languages.python.loading import loader
from minejudge.languages.python.loading.ready_names import ready_names
from minejudge.languages.python.worker.answer import to_reply
from minejudge.languages.python.worker.streams import Channel
from minejudge.runner.wire import unescape
from minejudge.syntax.outline import NAMES

LINES_PER_CELL = 500
SPARE_LINES = 1000
LOADING_LINES = 200_000
SPARE_FRAMES = 60

Solve = Callable[[list[list[str]], list[int]], Any]


class _TooLongError(BaseException):
    """Ends a version that has run too many lines.

    Raising it also ends the tracing. If the version catches it, deleting it starts the tracing
    again.
    """

    def __init__(self, trace_again: Callable[[], None]) -> None:
        self._trace_again = trace_again

    def __del__(self) -> None:
        self._trace_again()


def main() -> None:
    channel, settings = Channel(), {}
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.stdout = sys.stderr = open(1, "w", encoding="utf-8")  # noqa: SIM115
    sys.breakpointhook = lambda *_, **__: None
    vars(sys)["setrecursionlimit"], set_depth = lambda limit: None, sys.setrecursionlimit
    for request in channel:
        verb, _, rest = request[:-1].partition(" ")
        if verb == "set":
            name, _, value = rest.partition(" ")
            settings[name] = unescape(value.encode())
        elif verb == "load":
            screen = _Screen(settings, set_depth)
            channel.send(b"ready\n")
        elif verb == "try":
            numbers, _, source = rest.partition(" ")
            passed = screen.passed(unescape(source.encode()), map(int, numbers.split(",")))
            channel.send(b"passed %d\ndone\n" % passed)


class _Screen:
    def __init__(self, settings: dict[str, str], set_depth: Callable[[int], None]) -> None:
        self._path, self._pick = settings["path"], settings["pick"] or None
        self._set_depth = set_depth
        with open(".boards", encoding="ascii") as file:
            self._boards = [line.split() for line in file]
        self._is_counting = False
        self._lines_left = 0
        self._ready = ready_names(settings["source"])
        self._entry: tuple[str, str | None] | None = None  # Known if a plain `exec` will do.
        self._fixed_cost = 0  # Lines that the file runs whatever the board.
        with suppress(BaseException):
            self._study(settings["source"])

    def _study(self, source: str) -> None:
        """Load the unedited file once, to learn the quickest safe way to load its versions."""
        module = loader.load(self._path, source, self._pick, {})
        compile(source, self._path, "exec", dont_inherit=True)
        if not module.notes and not module.scratch_lines and not self._pick:
            is_real = module.entry.name in NAMES or f"class {module.entry.name}" in source
            self._entry = (module.entry.name, module.entry.method) if is_real else None
        self._within(LOADING_LINES, lambda: module.entry.bind()([["M"]], [0, 0]))
        self._fixed_cost = LOADING_LINES - self._lines_left

    def passed(self, source: str, numbers: Iterable[int]) -> int:
        count = 0
        with suppress(BaseException):  # A version may do anything.
            self._set_depth(1000)
            solve = self._load(source)
            for number in numbers:
                if not self._solves(solve, number):
                    break
                count += 1
        self._set_depth(1000)
        return count

    def _load(self, source: str) -> Solve:
        if self._entry is None:
            load = lambda: loader.load(self._path, source, self._pick, {})  # noqa: E731
            solve: Solve = self._within(LOADING_LINES, load).entry.bind()
            return solve
        namespace = {**self._ready, "__name__": loader.MODULE, "__package__": loader.MODULE}
        code = compile(source, self._path, "exec", dont_inherit=True)
        self._within(LOADING_LINES, lambda: exec(code, namespace))
        name, method = self._entry
        found: Any = namespace[name]
        return (lambda board, click: getattr(found(), method)(board, click)) if method else found

    def _solves(self, solve: Solve, number: int) -> bool:
        row, col, board, expected = self._boards[number]
        rows = board.split("/")
        self._set_depth(SPARE_FRAMES + 3 * len(board))
        lines = SPARE_LINES + 3 * self._fixed_cost + LINES_PER_CELL * len(board)
        answer = self._within(lines, lambda: solve([*map(list, rows)], [int(row), int(col)]))
        return to_reply(answer, [len(rows[0])] * len(rows)) == f"board {expected}\n".encode()

    def _within(self, lines: int, work: Callable[[], Any]) -> Any:
        self._lines_left, self._is_counting = lines, True
        sys.settrace(self._on_call)
        try:
            return work()
        finally:
            self._is_counting = False
            sys.settrace(None)

    def _trace_again(self) -> None:
        if self._is_counting:
            sys.settrace(self._on_call)
            frame: FrameType | None = sys._getframe()
            while frame:
                frame.f_trace = self._on_call(frame, "call", None)
                frame = frame.f_back

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        return self._on_line if frame.f_code.co_filename == self._path else None

    def _on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        self._lines_left -= 1
        if self._lines_left < 0:
            raise _TooLongError(self._trace_again)
        return self._on_line
