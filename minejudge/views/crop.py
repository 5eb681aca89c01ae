"""Which part of a failing board to show."""

from typing import NamedTuple

from minejudge.kata.board import Cell, Grid, differences, dimensions, shape
from minejudge.results.model import Failure


class Panel(NamedTuple):
    title: str
    board: Grid
    marked: set[Cell]


class Crop(NamedTuple):
    rows: range
    cols: range
    panels: list[Panel]  # The input, marked at the click; then answers, marked where they differ.
    caption: str


def crop(failure: Failure, most_rows: int, most_cols: int) -> Crop:
    """A window round the first difference. It holds the click too, if that and any one fit."""
    wrong = list(differences(failure.expected, failure.actual or ()))
    (height, width), (row, col) = shape(failure.board), failure.click
    near = ((r, c) for r, c in wrong if abs(r - row) < most_rows and abs(c - col) < most_cols)
    r, c = next(near, wrong[0] if wrong else failure.click)
    is_near = abs(r - row) < most_rows and abs(c - col) < most_cols
    if not is_near:
        row, col = r, c
    rows, cols = _window(r, row, height, most_rows), _window(c, col, width, most_cols)
    panels = [
        Panel("input", failure.board, {failure.click}),
        Panel("expected", failure.expected, set(wrong)),
    ]
    if failure.actual:
        panels.append(Panel("actual", failure.actual, set(wrong)))
    caption = ""
    if (len(rows), len(cols)) != (height, width):
        window = f"rows {rows[0]}-{rows[-1]}, columns {cols[0]}-{cols[-1]}"
        caption = f"Showing {window} of {dimensions(failure.board)}."
    return Crop(rows, cols, panels, caption)


def _window(one: int, other: int, length: int, most: int) -> range:
    spare = most - abs(one - other)
    start = max(0, min(min(one, other) - spare // 2, length - most))
    return range(start, min(start + most, length))
