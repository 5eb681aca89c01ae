"""Answer checking: reduce what a solution returned to plain rows, and say how it is wrong.

No method of the returned objects takes part in the comparison, so none can claim to be equal.
"""

import sys
from collections.abc import Sequence
from itertools import product
from typing import Any

from minejudge.kata.english import plural
from minejudge.languages.python.loading.entries import Callee
from minejudge.languages.python.worker.streams import line
from minejudge.runner.wire import encode_board

MAX_MISTYPED = 2500

_PLAIN = b"EMXB12345678/"
_length, _with_commas = list.__len__, ",".join


class MalformedError(Exception):
    """The answer is not a board of the right shape. `rows` holds as much as could be made out."""

    def __init__(
        self, message: str, rows: Sequence[str] = (), mistyped: Sequence[tuple[int, int]] = ()
    ) -> None:
        super().__init__(message)
        self.rows, self.mistyped = rows, mistyped

    def reply(self, entry: Callee) -> bytes:
        partial = b"partial %b\n" % encode_board(list(self.rows)) if self.rows else b""
        cells = " ".join(f"{r} {c}" for r, c in self.mistyped[:MAX_MISTYPED])
        return partial + line("mistyped", cells) + line("malformed", self)


class ReturnedNoneError(MalformedError):
    def reply(self, entry: Callee) -> bytes:
        advice = "" if entry.ends_with_a_value() else ": end with `return board`"
        return line("malformed", f"{self}{advice}")


def to_reply(answer: Any, widths: list[int]) -> bytes:
    """Make the line that gives the judge this answer. Raises MalformedError."""
    try:  # The usual answer, checked at the speed of C.
        if type(answer) is list and [*map(_length, answer)] == widths:
            text = ",/,".join(map(_with_commas, answer)).encode()
            # Symbols and commas alternate only if each cell is one character.
            symbols = text[::2]
            if len(text) == 2 * len(widths) * (widths[0] + 1) - 3 and not symbols.strip(_PLAIN):
                return b"board " + symbols + b"\n"
    except (TypeError, UnicodeError):
        pass
    return b"board %b\n" % encode_board(_inspect(answer, len(widths), widths[0]))


def settled(answer: Any) -> Any:
    """Copy an answer whose rows are a subclass of list, so that any lazy work is done now."""
    if type(answer) is not list or set(map(type, answer)) <= {list, tuple}:
        return answer
    if not all(isinstance(row, list) for row in answer):
        return answer
    return [list(row) for row in answer]


def _inspect(answer: Any, rows: int, cols: int) -> list[str]:
    """Read an unusual answer cell by cell, or raise MalformedError to say what is wrong with it."""
    if answer is None:
        raise ReturnedNoneError("returned None instead of the board")
    lines = _items(answer)
    if lines is None:
        raise MalformedError(f"returned a value of type {_kind(answer)} instead of a list of rows")
    if lines and all(isinstance(line, str) for line in lines):
        if len(lines) == rows and all(str.__len__(line) == cols for line in lines):
            message = 'returned row strings; each row must be a list of cells, like ["B", "1"]'
            raise MalformedError(
                message, [*map(str.__str__, lines)], [*product(range(rows), range(cols))]
            )
        raise MalformedError(f"returned the wrong shape: a flat list of strings, not {rows}x{cols}")
    if len(lines) != rows:
        raise MalformedError(f"returned the wrong shape: {plural(len(lines), 'row')}, not {rows}")
    return _symbols([_cells(row, r, cols) for r, row in enumerate(lines)])


def _cells(row: Any, r: int, cols: int) -> Sequence[Any]:
    cells = _items(row)
    if cells is None:
        raise MalformedError(f"returned row {r} of type {_kind(row)} instead of a list")
    if len(cells) != cols:
        width = plural(len(cells), "cell")
        raise MalformedError(f"returned the wrong shape: row {r} has {width}, not {cols}")
    return cells


def _symbols(table: list[Sequence[Any]]) -> list[str]:
    rows, cols = len(table), len(table[0])
    found = ["".join(map(_symbol, cells)) for cells in table]
    no_symbols = [
        (r, c) for r, c in product(range(rows), range(cols)) if not _is_a_symbol(table[r][c])
    ]
    if no_symbols:
        r, c = no_symbols[0]
        no_strings = [(r, c) for r, c in no_symbols if not isinstance(table[r][c], str)]
        raise MalformedError(_bad_cell(table[r][c], [r, c]), found, no_strings)
    return found


def _is_a_symbol(cell: Any) -> bool:
    return isinstance(cell, str) and str.__len__(cell) == 1


def _items(value: Any) -> list[Any] | None:
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.ndarray):
        value = numpy.ndarray.tolist(value)
    if issubclass(type(value), list):
        return list(list.__iter__(value))
    return list(tuple.__iter__(value)) if issubclass(type(value), tuple) else None


def _symbol(cell: Any) -> str:
    if _is_a_symbol(cell):
        return str.__str__(cell)
    return str(int(cell)) if _is_digit(cell) else "?"


def _is_digit(cell: Any) -> bool:
    return _kind(cell).startswith(("int", "uint")) and 0 <= cell <= 9


def _bad_cell(cell: Any, at: list[int]) -> str:
    if _is_digit(cell):
        return f'returned the int {cell} at {at}; digits must be strings, like "1"'
    if isinstance(cell, str):
        return f"returned {str.__str__(cell)[:20]!r} at {at}; each cell must be one character"
    return f"returned a value of type {_kind(cell)} at {at}; each cell must be a string"


def _kind(value: Any) -> str:
    return type(value).__name__
