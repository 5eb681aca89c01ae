"""Answer checking: reduce what a solution returned to plain rows, and say how it is wrong.

No method of the returned objects takes part in the comparison, so none can claim to be equal.
"""

import sys
from typing import Any

from minejudge.kata.board import HIDDEN, Grid, differences, plural, same_shape


class MalformedError(Exception):
    """The answer is no board of the right shape. `rows` is as much of one as could be made out."""

    def __init__(self, message: str, rows: list[str] | None = None) -> None:
        super().__init__(message)
        self.rows = rows


def to_rows(answer: Any, rows: int, cols: int) -> list[str]:
    """The row strings of an answer, or MalformedError."""
    if type(answer) is list:  # The usual answer, checked at the speed of C.
        try:
            if list(map(list.__len__, answer)) == [cols] * rows:
                text = "\0".join(map("\0".join, answer))
                symbols = text[::2]  # They alternate with the NULs only if each is one character.
                if len(text) == 2 * rows * cols - 1 and "\0" not in symbols:
                    return [symbols[at : at + cols] for at in range(0, rows * cols, cols)]
        except TypeError:
            pass
    return _inspect(answer, rows, cols)


def _inspect(answer: Any, rows: int, cols: int) -> list[str]:
    if answer is None:
        raise MalformedError("returned None instead of the board: end with `return board`")
    lines = _items(answer)
    if lines is None:
        raise MalformedError(f"returned a value of type {_kind(answer)} instead of a list of rows")
    if lines and all(isinstance(line, str) for line in lines):
        if len(lines) == rows and all(str.__len__(line) == cols for line in lines):
            message = 'returned row strings; each row must be a list of cells, like ["B", "1"]'
            raise MalformedError(message, [str.__str__(line) for line in lines])
        raise MalformedError(f"returned the wrong shape: a flat list of strings, not {rows}x{cols}")
    if len(lines) != rows:
        raise MalformedError(f"returned the wrong shape: {plural(len(lines), 'row')}, not {rows}")
    table = []
    for r, line in enumerate(lines):
        cells = _items(line)
        if cells is None:
            raise MalformedError(f"returned row {r} of type {_kind(line)} instead of a list")
        if len(cells) != cols:
            width = plural(len(cells), "cell")
            raise MalformedError(f"returned the wrong shape: row {r} has {width}, not {cols}")
        table.append(cells)
    found = ["".join(map(_symbol, cells)) for cells in table]
    for r, cells in enumerate(table):
        for c, cell in enumerate(cells):
            if not isinstance(cell, str) or str.__len__(cell) != 1:
                raise MalformedError(_bad_cell(cell, [r, c]), found)
    return found


def _items(value: Any) -> list[Any] | None:
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.ndarray):
        value = numpy.ndarray.tolist(value)
    if issubclass(type(value), list):
        return list(list.__iter__(value))
    return list(tuple.__iter__(value)) if issubclass(type(value), tuple) else None


def _symbol(cell: Any) -> str:
    text = str.__str__(cell) if isinstance(cell, str) else str(cell) if _is_digit(cell) else ""
    return text if len(text) == 1 else "?"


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


def describe_difference(expected: Grid, actual: Grid) -> str:
    """One sentence on how a well-formed answer differs from the right one."""
    if not same_shape(expected, actual):
        return "returned the wrong shape"
    cells = list(differences(expected, actual))
    r, c = cells[0]
    first = f"cell {[r, c]} is {actual[r][c]!r} and should be {expected[r][c]!r}"
    if len(cells) == 1:
        return first
    if all(actual[r][c] == "E" for r, c in cells):
        return f"{len(cells):,} cells stay hidden that should open: {first}"
    if all(expected[r][c] in HIDDEN for r, c in cells):
        return f"{len(cells):,} cells open that should stay hidden: {first}"
    return f"{len(cells):,} cells differ: {first}"
