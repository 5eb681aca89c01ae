"""Records one call onto the tape, in the form that docs/protocol.md gives.

Boards are watched, not wrapped, so a solution that works on a copy is followed too.
"""

import builtins
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from types import FrameType
from typing import Any

from minejudge.languages.python.worker.showing import members, shown
from minejudge.runner.wire import HEARTBEAT, MAX_STEPS, SKIPPED_STEPS, TAPE

MAX_BOARDS = 8
MAX_INDICES = 400_000  # One line can read the board any number of times.
_IS_A_GENERATOR = 0x20  # A flag of a code object.

Cells = list[list[Any]]


class Probe:
    def __init__(self, path: str, board: Cells) -> None:
        self._path, self._input = path, [row[:] for row in board]
        self._tape = os.open(TAPE, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        self._steps_left = int(os.environ[MAX_STEPS])
        self._skipped, self._to_skip = 0, int(os.environ[SKIPPED_STEPS])
        self._open: list[list[str]] = []  # While skipping: each open call, and its latest step.
        self._boards: dict[int, tuple[int, Any, Cells]] = {}  # Number, board, last contents.
        self._born = self._printed = self._calls = 0
        self._indices_left = MAX_INDICES
        self._generators: dict[FrameType, int] = {}  # Each one's number among the calls.
        self._last: dict[str, str] = {}
        self._said: list[str] = []
        self._watch(board)

    def record(self, call: Callable[[], Any]) -> Any:
        vars(builtins)["minejudge_index"] = self._on_index
        sys.settrace(self._on_event)
        try:
            return call()
        finally:
            sys.settrace(None)

    def _on_index(self, axis: str, grid: Any, site: int, value: Any) -> Any:
        is_wanted = self._indices_left and self._skipped == self._to_skip
        if is_wanted and type(value) is int and id(grid) in self._boards:
            self._indices_left -= 1
            self._said.append(f"{axis} {self._boards[id(grid)][0]} {site} {value}")
        return value

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        code = frame.f_code
        if code.co_filename != self._path or code.co_name.startswith("<"):
            return None
        if self._skipped < self._to_skip:
            self._skip(frame, event)
        elif event == "call" and frame in self._generators:
            self._note(f"resume {self._generators[frame]}", {})
        elif event == "call":
            if code.co_flags & _IS_A_GENERATOR:
                self._generators[frame] = self._calls
            self._calls += 1
            self._note(f"enter {code.co_name}", _arguments(frame))
        elif event == "line" and self._steps_left:
            self._steps_left -= 1
            self._note(f"step {frame.f_lineno}", _variables(frame))
        elif event == "line":
            self._note("cut", {})
            os._exit(0)
        elif event == "return":
            self._note("leave", {})
        return self._on_event

    def _skip(self, frame: FrameType, event: str) -> None:
        """Note only the writes. After the last step to skip, note the calls that are open."""
        for watched in self._boards.values():
            self._note_writes(*watched)
        if event == "call":
            self._open.append([self._entering(frame) if self._steps_left else ""])
        elif event == "return":
            self._open.pop()
        elif event == "line":
            self._skipped += 1
            self._open[-1][1:] = [f"step {frame.f_lineno}"]
            if self._skipped < HEARTBEAT or self._skipped % 25 == 0:  # Looking for boards is slow.
                for value in _variables(frame).values():
                    self._watch(value)
        if self._said or self._skipped % HEARTBEAT == 0:
            self._said.insert(0, f"skipped {self._skipped}")
        if self._skipped == self._to_skip and self._steps_left:
            self._said += [*chain(*self._open), "start"]
            self._calls = len(self._open)
        self._write()

    def _entering(self, frame: FrameType) -> str:
        given = _arguments(frame).items()
        texts = ((name, self._watch(value) or shown(value)) for name, value in given)
        arguments = "".join(f"\t{name}={text}" for name, text in texts if text)
        return f"enter {frame.f_code.co_name}{arguments}"

    def _write(self) -> None:
        if self._said:
            os.write(self._tape, "\n".join([*self._said, ""]).encode(errors="replace"))
            self._said.clear()

    def _note(self, event: str, variables: dict[str, Any]) -> None:
        for watched in self._boards.values():
            self._note_writes(*watched)
        with suppress(Exception):  # The solution may have replaced it.
            sys.stdout.flush()
        if (printed := os.fstat(2).st_size) != self._printed:
            self._printed = printed
            self._said.append(f"printed {printed}")
        for name, value in variables.items():
            if text := self._watch(value) or shown(value):
                event += f"\t{name}" if self._last.get(name) == text else f"\t{name}={text}"
                self._last[name] = text
        self._said.append(event)
        self._write()

    def _watch(self, value: Any) -> str | None:
        if id(value) not in self._boards:
            if not self._is_a_board(_rows(value)):
                return None
            if len(self._boards) == MAX_BOARDS:
                # Forget the oldest board other than the argument.
                del self._boards[list(self._boards)[1]]
            self._boards[id(value)] = self._born, value, [row[:] for row in self._input]
            self._said.append(f"board {self._born}")
            self._note_writes(*self._boards[id(value)])
            self._born += 1
        return f"#{self._boards[id(value)][0]}"

    def _is_a_board(self, rows: Any) -> bool:
        return (
            type(rows) is list
            and len(rows) == len(self._input)
            and all(type(row) in (list, str) and len(row) == len(self._input[0]) for row in rows)
            and any(issubclass(type(row[0]), str) for row in rows)
        )

    def _note_writes(self, number: int, board: Any, before: Cells) -> None:
        if (rows := _rows(board)) == before:
            return
        for r, (row, old) in enumerate(zip(rows, before, strict=False)):
            is_changed = type(row) in (list, str) and row != old
            for c, cell in enumerate(row[: len(old)] if is_changed else ()):
                if cell != old[c]:
                    old[c] = cell
                    is_a_symbol = isinstance(cell, str) and len(cell) == 1
                    text = ord(cell) if is_a_symbol else f"={shown(cell)}"
                    self._said.append(f"write {number} {r} {c} {text}")


def _rows(value: Any) -> Any:
    is_an_array_of_text = type(value).__name__ == "ndarray" and value.dtype.kind == "U"
    return value.tolist() if is_an_array_of_text else value


def _arguments(frame: FrameType) -> dict[str, Any]:
    code, values = frame.f_code, frame.f_locals
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return {name: values.get(name) for name in parameters if name != "self"}


def _variables(frame: FrameType) -> dict[str, Any]:
    """Collect a frame's locals, the members of `self`, and the globals that it mentions."""
    found = {name: value for name, value in frame.f_locals.items() if name.isidentifier()}
    found |= {f"self.{name}": value for name, value in members(found.pop("self", None)).items()}
    known = frame.f_globals
    return found | {name: known[name] for name in frame.f_code.co_names if name in known}
