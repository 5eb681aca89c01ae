"""Records one call onto the tape, in the form that docs/protocol.md gives.

Boards are watched, not wrapped, so a solution that works on a copy is followed too.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from operator import length_hint
from types import FrameType
from typing import Any

from minejudge.runner.wire import MAX_STEPS, TAPE

MAX_BOARDS = 8
MAX_ITEMS = 40
LONGEST_VALUE = 600

_BRACKETS: dict[Any, str] = {list: "[]", deque: "[]", tuple: "()"}
_BRACKETS |= dict.fromkeys((set, frozenset, dict), "{}")
_LIBRARIES = ("builtins", "functools", "itertools", "threading", "typing")

Cells = list[list[Any]]


class Probe:
    def __init__(self, path: str, board: Cells) -> None:
        self._path, self._input = path, [row[:] for row in board]
        self._tape = os.open(TAPE, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        self._steps_left = int(os.environ[MAX_STEPS])
        self._boards: dict[int, tuple[int, Any, Cells]] = {}  # Number, board, last contents.
        self._born = self._printed = 0
        self._last: dict[str, str] = {}
        self._said: list[str] = []
        self._watch(board)

    def record(self, call: Callable[[], Any]) -> Any:
        sys.settrace(self._on_event)
        try:
            return call()
        finally:
            sys.settrace(None)

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        code = frame.f_code
        if code.co_filename != self._path or code.co_name.startswith("<"):
            return None
        if event == "call":
            parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            given = {name: frame.f_locals.get(name) for name in parameters if name != "self"}
            self._note(f"enter {code.co_name}", given)
        elif event == "line" and self._steps_left:
            self._steps_left -= 1
            self._note(f"step {frame.f_lineno}", _variables(frame))
        elif event == "line":
            self._note("cut", {})
            os._exit(0)
        elif event == "return":
            self._note("leave", {})
        return self._on_event

    def _note(self, event: str, variables: dict[str, Any]) -> None:
        for watched in self._boards.values():
            self._note_writes(*watched)
        with suppress(Exception):  # The solution may have replaced it.
            sys.stdout.flush()
        if (printed := os.fstat(2).st_size) != self._printed:
            self._printed = printed
            self._said.append(f"printed {printed}")
        for name, value in variables.items():
            if text := self._watch(value) or _shown(value):
                event += f"\t{name}" if self._last.get(name) == text else f"\t{name}={text}"
                self._last[name] = text
        os.write(self._tape, "\n".join([*self._said, event, ""]).encode(errors="replace"))
        self._said.clear()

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
            and any(isinstance(row[0], str) for row in rows)
        )

    def _note_writes(self, number: int, board: Any, before: Cells) -> None:
        if (rows := _rows(board)) == before:
            return
        for r, (row, old) in enumerate(zip(rows, before, strict=False)):
            for c, cell in enumerate(row[: len(old)] if type(row) in (list, str) else ()):
                if cell != old[c]:
                    old[c] = cell
                    is_a_symbol = isinstance(cell, str) and len(cell) == 1
                    text = ord(cell) if is_a_symbol else f"={_shown(cell)}"
                    self._said.append(f"write {number} {r} {c} {text}")


def _rows(value: Any) -> Any:
    is_an_array_of_text = type(value).__name__ == "ndarray" and value.dtype.kind == "U"
    return value.tolist() if is_an_array_of_text else value


def _variables(frame: FrameType) -> dict[str, Any]:
    """Collect a frame's locals, the members of `self`, and the globals that it mentions."""
    found = {name: value for name, value in frame.f_locals.items() if name.isidentifier()}
    members = getattr(found.pop("self", None), "__dict__", {})
    found |= {f"self.{name}": value for name, value in members.items()}
    known = frame.f_globals
    return found | {name: known[name] for name in frame.f_code.co_names if name in known}


def _shown(value: Any) -> str:
    """Format a value for the tape. A value with no data, such as a function, gives no text."""
    try:
        return " ".join(_short(value)[:LONGEST_VALUE].split())
    except Exception:  # Its `__repr__` is the solution's code.
        return ""


def _short(value: Any) -> str:
    kind: Any = type(value)
    if value is None or kind in (int, bool, float, complex, range):
        return repr(value)
    if kind in (str, bytes, bytearray):
        return repr(value[:LONGEST_VALUE])
    if kind.__module__ == "queue":
        return _short(value.queue)
    for base, brackets in _BRACKETS.items():
        if isinstance(value, base):
            items = _first_items(value)
            if base is dict:
                pairs = zip(items, _first_items(value.values()), strict=False)
                items = [f"{key}: {item}" for key, item in pairs]
            more = [f"... {len(value)} in all"] if len(value) > MAX_ITEMS else []
            return brackets[0] + ", ".join(items + more) + brackets[1]
    if callable(value) or kind.__module__ in _LIBRARIES:
        return ""
    return _short(vars(value)) if kind.__repr__ is object.__repr__ else repr(value)


def _first_items(items: Iterable[Any]) -> list[str]:
    """Format only the items that can be shown, so that a large value does not slow every step."""
    texts, room = [], LONGEST_VALUE
    for item in islice(items, MAX_ITEMS):
        texts.append(_short(item) if length_hint(item) > MAX_ITEMS else repr(item))
        if (room := room - len(texts[-1])) < 0:
            break
    return texts
