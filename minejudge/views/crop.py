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
    """A window round the first difference or, where there is none to show, round the click."""
    wrong = list(differences(failure.expected, failure.actual or ()))
    centre, (height, width) = wrong[0] if wrong else failure.click, shape(failure.board)
    rows, cols = _window(centre[0], height, most_rows), _window(centre[1], width, most_cols)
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


def _window(centre: int, length: int, most: int) -> range:
    start = max(0, min(centre - most // 2, length - most))
    return range(start, min(start + most, length))
