"""Following one call line by line: which line wrote each cell, and which lines never ran.

Boards are watched, not wrapped, so a solution that works on a copy is followed too.
"""

import ast
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from minejudge.languages.python.loading.loader import Module
from minejudge.languages.python.worker.channel import line

MOST_WORK = 400_000  # Cells looked at, over all steps. This keeps a story to about 0.1 s.
MOST_STEPS = 12_000
MOST_BOARDS = 6
MOST_VALUES = 3

_MAY_END_A_LOOP = (ast.Call, ast.Break, ast.Return, ast.Raise, ast.Subscript, ast.Attribute)

Snapshot = list[list[Any]]


class TooLongError(BaseException):
    """Not an Exception, so that the solution's own handlers let it through."""


class Narrator:
    def __init__(self, module: Module, rows: int, cols: int) -> None:
        self._path, self._rows, self._cols = module.path, rows, cols
        self._trees = [each.tree for each in module.statements]
        self._entry = module.entry.definition
        self._steps_left = min(MOST_STEPS, MOST_WORK // (rows * cols))
        self._boards: dict[int, tuple[Snapshot, Snapshot]] = {}  # Each, and how it last looked.
        self._writes: dict[tuple[int, int, int], tuple[Any, int, dict[str, Any]]] = {}
        self._runs: Counter[int] = Counter()
        self._current: tuple[int, dict[str, Any]] = (0, {})  # A line, and the values that it saw.
        self._returned_from = 0
        self._open: list[tuple[int, dict[str, Any]]] = []  # Each frame, when the steps ran out.

    def follow(self, call: Callable[[], Any], details: list[bytes]) -> Any:
        answer = None
        sys.settrace(self._on_event)
        try:
            answer = call()
        except TooLongError:
            details += self._loop_report()
        else:
            sys.settrace(None)
            details += self._report(answer)
        finally:
            sys.settrace(None)
        return answer

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        if frame.f_code.co_filename != self._path:
            return None
        self._note_writes()
        values = dict(frame.f_locals)
        for each in values.values():
            self._watch(each)
        if event == "line":
            self._runs[frame.f_lineno] += 1
            self._current = frame.f_lineno, values
            self._steps_left -= 1
            if self._steps_left < 0:
                self._open = [(each.f_lineno, dict(each.f_locals)) for each in self._stack(frame)]
                raise TooLongError
        elif event == "return":
            self._returned_from = frame.f_lineno
            if caller := next(self._stack(frame.f_back), None):
                self._current = caller.f_lineno, dict(caller.f_locals)
        return self._on_event

    def _stack(self, frame: FrameType | None) -> Iterator[FrameType]:
        while frame:
            if frame.f_code.co_filename == self._path:
                yield frame
            frame = frame.f_back

    def _watch(self, value: Any) -> None:
        is_new = type(value) is list and id(value) not in self._boards
        if is_new and len(self._boards) < MOST_BOARDS and self._is_a_board(value):
            self._boards[id(value)] = value, [row[:] for row in value]

    def _is_a_board(self, value: list[Any]) -> bool:
        return len(value) == self._rows and all(
            type(row) is list and len(row) == self._cols and type(row[0]) is str for row in value
        )

    def _note_writes(self) -> None:
        for key, (board, before) in self._boards.items():
            if board == before:
                continue
            for r, (row, old) in enumerate(zip(board, before, strict=False)):
                for c, cell in enumerate(row[: self._cols] if type(row) is list else ()):
                    if cell != old[c]:
                        self._writes[key, r, c] = cell, *self._current
                        old[c] = cell

    def _report(self, answer: Any) -> list[bytes]:
        said = [line("never-ran", " ".join(map(str, self._never_ran())))]
        if answer is None and self._entry:
            ends = [each for each in ast.walk(self._entry) if isinstance(each, ast.Return)]
            is_explicit = any(_spans(each, self._returned_from) for each in ends)
            said.append(line("returned", f"{self._returned_from} {int(is_explicit)}"))
        if id(answer) in self._boards:
            said.append(b"followed\n")
        for (key, r, c), (_, number, values) in self._writes.items():
            if key == id(answer):
                said.append(line("last-write", f"{r} {c} {number} {self._why(number, values)}"))
        return said

    def _nodes(self) -> Iterator[ast.AST]:
        return (node for tree in self._trees for node in ast.walk(tree))

    def _never_ran(self) -> list[int]:
        """The statements that were passed over, in the functions that the call could reach."""
        functions = [node for node in self._nodes() if isinstance(node, ast.FunctionDef)]
        entered = [each for each in functions if any(_spans(each, n) for n in self._runs)]
        nodes = [node for function in entered for node in ast.walk(function)]
        named = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
        nodes += [node for each in functions if each.name in named for node in ast.walk(each)]
        silent = (ast.FunctionDef, ast.Global, ast.Nonlocal, ast.Pass, ast.Try, ast.Return)
        lines = set()
        for node in nodes:
            is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            is_code = (
                isinstance(node, ast.stmt) and not isinstance(node, silent) and not is_docstring
            )
            if is_code and not any(_spans(node, number) for number in self._runs):
                lines.add(getattr(node, "lineno", 0))
        return sorted(lines)

    def _why(self, number: int, values: dict[str, Any]) -> str:
        """The plain values in what the line assigns, and in the last test on the way to it."""
        parts: list[ast.expr] = []
        for node in self._nodes():
            if isinstance(node, ast.Assign) and _spans(node, number):
                parts.append(node.value)
        functions = [
            n for n in self._nodes() if isinstance(n, ast.FunctionDef) and _spans(n, number)
        ]
        tests = [
            node
            for node in (ast.walk(functions[-1]) if functions else [])
            if isinstance(node, ast.If) and node.lineno <= number and node.lineno in self._runs
        ]
        if tests:
            parts.append(max(tests, key=lambda node: node.lineno).test)
        nodes = [node for part in parts for node in ast.walk(part)]
        indices = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
        in_an_index = {node for index in indices for node in ast.walk(index)}
        names = [
            node.id for node in nodes if isinstance(node, ast.Name) and node not in in_an_index
        ]
        plain = [
            name for name in dict.fromkeys(names) if type(values.get(name)) in (int, bool, str)
        ]
        return ", ".join(f"{name} = {values[name]!r:.20}" for name in plain[:MOST_VALUES])

    def _loop_report(self) -> list[bytes]:
        """Of the loops that were under way, the outermost `while`; or else the busiest."""
        loops = [
            node
            for node in self._nodes()
            if isinstance(node, ast.While | ast.For)
            and any(_spans(node, number) for number, _ in self._open)
        ]
        if not loops:
            return []
        loop = max(loops, key=lambda node: (self._is_spinning(node), self._runs[node.lineno]))
        stuck = b"stuck\n" if self._is_spinning(loop) and self._is_no_one_off(loop) else b""
        return [line("looping", f"{loop.lineno} {self._runs[loop.lineno]}"), stuck]

    def _is_no_one_off(self, loop: ast.While | ast.For) -> bool:
        """A cost that is paid once cannot hang on the board, and must get something done."""
        nodes = list(ast.walk(loop))
        used = {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes}
        values = next(values for number, values in self._open if _spans(loop, number))
        values |= getattr(values.get("self"), "__dict__", {})
        uses_the_board = any(id(values[name]) in self._boards for name in used & values.keys())
        tested = {getattr(node, "id", None) for node in ast.walk(getattr(loop, "test", loop))}
        changed = {
            node.id
            for node in nodes
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }
        may_end = tested & changed or any(isinstance(node, _MAY_END_A_LOOP) for node in nodes)
        return uses_the_board or not may_end

    def _is_spinning(self, loop: ast.While | ast.For) -> bool:
        return isinstance(loop, ast.While) and self._runs[loop.lineno] > 4 * self._rows * self._cols


def _spans(node: Any, number: int) -> bool:
    return bool(node.lineno <= number <= node.end_lineno)
