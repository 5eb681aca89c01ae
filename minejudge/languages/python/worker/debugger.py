"""One call under pdb, in the user's own terminal."""

import json
import pdb
import sys
import traceback
from typing import Any

from minejudge.languages.python.loading.loader import Module, load
from minejudge.languages.python.worker import resources
from minejudge.languages.python.worker.resources import Depth


class Debugger(pdb.Pdb):
    def __init__(self, given: list[list[str]], expected: list[str], click: list[int]) -> None:
        super().__init__(skip=["minejudge.*", "threading"])
        self._given, self._expected, self._click = given, expected, click

    def do_board(self, name: str) -> None:
        """board [NAME]
        Draw the board as it is now, or the one called NAME, beside the expected one."""
        visible = {**self.curframe.f_globals, **self.curframe.f_locals} if self.curframe else {}
        try:
            self.draw(eval(name, visible) if name else visible.get("board", self._given))
        except Exception as error:
            self.error(f"cannot draw that: {error}")

    def draw(self, board: Any) -> None:
        width = max(2 * len(self._expected[0]), 8) + 3
        lines = [f"     {'now':{width}}expected"]
        for r, (row, right) in enumerate(zip(board, self._expected, strict=True)):
            marks = ["*" if cell != due else " " for cell, due in zip(row, right, strict=True)]
            now = "".join(f"{mark}{cell}" for mark, cell in zip(marks, row, strict=True))
            lines.append(f"{r:3} {now:{width}} {' '.join(right)}")
        self.message("\n".join([*lines, f"     click {self._click}, * differs"]))


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        orders = json.load(file)
    resources.with_deep_stack(lambda: _debug(orders))


def _debug(orders: dict[str, Any]) -> None:
    board = [list(row) for row in orders["board"]]
    debugger = Debugger(board, orders["expected"], orders["click"])
    depth = Depth()
    module = _load_quietly(orders)
    depth.allow_for(len(board) * len(board[0]))
    sys.breakpointhook = lambda *_, **__: debugger.set_trace(sys._getframe(1))
    solve = module.entry.bind()
    try:
        if module.breakpoints:
            answer = solve(board, list(orders["click"]))
        else:
            answer = _from_the_first_line(debugger, module, board, list(orders["click"]))
    except (pdb.bdb.BdbQuit, KeyboardInterrupt):  # type: ignore[attr-defined]
        return
    except Exception as error:
        sys.settrace(None)
        print("".join(traceback.format_exception_only(error)), end="")
        print("This is where it was raised. Look round, then q quits.")
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
        return
    sys.settrace(None)
    if not debugger.quitting or module.breakpoints or answer is not None:
        _show_answer(debugger, answer)


def _load_quietly(orders: dict[str, Any]) -> Module:
    """Load the file as grading does: its top-level code gets no input and no debugger."""
    keyboard, sys.stdin = sys.stdin, None
    sys.breakpointhook = lambda *_, **__: None
    try:
        return load(orders["path"], orders["source"], orders["pick"], {})
    finally:
        sys.stdin = keyboard


def _from_the_first_line(debugger: Debugger, module: Module, board: Any, click: list[int]) -> Any:
    entry = module.entry
    function = getattr(entry.value(), entry.method) if entry.method else entry.value
    debugger.reset()
    sys.settrace(debugger.trace_dispatch)
    return function(board, click)


def _show_answer(debugger: Debugger, answer: Any) -> None:
    print("It returned:")
    try:
        debugger.draw(answer)
    except (TypeError, ValueError):
        print(f"{answer!r:.500}")
