"""Test cases, and the validation that makes one out of values from a user's file."""

import reprlib
from typing import NamedTuple

from minejudge.kata.board import (
    SYMBOLS,
    Cell,
    Grid,
    Position,
    differences,
    dimensions,
    shape,
)
from minejudge.kata.english import plural
from minejudge.kata.errors import InputError, errors_about
from minejudge.kata.rules import reveal, why_not_standard

MAX_CELLS = 1_000_000
GENERATED = "a generated board"  # The name of every case that the judge makes up.


class Case(NamedTuple):
    name: str
    position: Position
    expected: Grid
    extended: bool = False
    is_generated: bool = False


def solved(name: str, position: Position) -> Case:
    """Make a case whose expected board comes from the rules."""
    return Case(name, position, reveal(position))


def generated(position: Position, expected: Grid | None = None) -> Case:
    """Make a case for a board that the judge made up, and that has no name of its own."""
    return Case(GENERATED, position, expected or reveal(position), is_generated=True)


def in_its_suite(case: Case) -> Case:
    """Put a case in the extended suite if it is beyond LeetCode's limits."""
    return case._replace(extended=why_not_standard(case.position) is not None)


def make_case(name: str, board: object, click: object, expected: object = None) -> Case:
    """Validate untrusted values and make a case of them. Raises InputError."""
    with errors_about("board"):
        grid = to_grid(board)
    case = solved(name, Position(grid, _to_click(click, grid)))
    if expected is not None:
        with errors_about("expected"):
            _check_expected(to_grid(expected), case.expected)
    return case


def to_grid(value: object) -> Grid:
    """Validate an untrusted board, whose rows may be strings or lists. Raises InputError."""
    if not isinstance(value, list) or not value:
        raise InputError(f"must be a list of one or more rows, not {reprlib.repr(value)}")
    if sum(len(row) for row in value if isinstance(row, str | list)) > MAX_CELLS:
        raise InputError(f"has more than the limit of {MAX_CELLS:,} cells")
    grid = tuple(_to_row(row, r) for r, row in enumerate(value))
    for r, row in enumerate(grid):
        if len(row) != len(grid[0]):
            width = plural(len(row), "cell")
            raise InputError(f"is ragged: row {r} has {width} and row 0 has {len(grid[0])}")
    return grid


def _to_row(row: object, r: int) -> str:
    row = row.strip() if isinstance(row, str) else row
    if not isinstance(row, str | list) or not row:
        raise InputError(f"row {r} must be a string or list of cells, not {reprlib.repr(row)}")
    cells = [str(cell) if type(cell) is int else cell for cell in row]
    for c, cell in enumerate(cells):
        if not isinstance(cell, str) or len(cell) != 1 or cell not in SYMBOLS:
            symbol = reprlib.repr(cell)
            raise InputError(f"unknown symbol {symbol} at {[r, c]}; use E, M, B, X or 1-8")
    return "".join(cells)


def _to_click(value: object, board: Grid) -> Cell:
    if not isinstance(value, list) or [type(number) for number in value] != [int, int]:
        raise InputError(f"click must be two whole numbers, [row, col], not {reprlib.repr(value)}")
    (row, col), (rows, cols) = value, shape(board)
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(
            f"click {reprlib.repr(value)} is off the {dimensions(board)} board, "
            f"which runs from [0, 0] to {[rows - 1, cols - 1]}"
        )
    return row, col


def _check_expected(given: Grid, right: Grid) -> None:
    if shape(given) != shape(right):
        raise InputError(f"is {dimensions(given)}, but the board is {dimensions(right)}")
    if cell := next(differences(given, right), None):
        r, c = cell
        raise InputError(
            f"cell {[r, c]} is {given[r][c]!r}, but the rules give {right[r][c]!r}; "
            "correct it, or leave the expected board out"
        )
