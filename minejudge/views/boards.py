"""A failing board as text: input, expected and actual side by side."""

from typing import NamedTuple

from rich.text import Text

from minejudge.kata.board import Cell, Grid, differences, dimensions, shape
from minejudge.results.grade import Failure

SHOWN_ROWS, SHOWN_COLS = 12, 11  # Three such boards fit 80 columns.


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
    """Choose a window round the first difference, with the click in it too if both fit."""
    wrong = sorted({*differences(failure.expected, failure.actual or ()), *failure.mistyped})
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


def boards(failure: Failure, most_rows: int = SHOWN_ROWS) -> Text:
    rows, cols, panels, caption = crop(failure, most_rows, SHOWN_COLS)
    width = max(2 * len(cols), 9) + 3
    margin = max(4, len(str(rows[-1])))
    indent = " " * (margin + 2)
    mistyped, actual = set(failure.mistyped), panels[-1] if failure.actual else None

    def cells(panel: Panel, r: int) -> Text:
        mark, style = (">", "bold cyan") if panel is panels[0] else ("*", "bold red")
        row = panel.board[r] if r < len(panel.board) else ""
        text = Text()
        for c, symbol in zip(cols, row[cols.start :], strict=False):
            symbol = symbol if symbol.isprintable() else "?"
            if panel is actual and (r, c) in mistyped:
                text.append(f"#{symbol}", style)
            elif (r, c) in panel.marked:
                text.append(mark + symbol, style)
            else:
                text.append(f" {symbol}")
        text.pad_right(width - len(text))
        return text

    lines = [Text(indent + "".join(panel.title.ljust(width) for panel in panels), "dim")]
    for r in rows:
        number = (f"{r:{margin}} ", "dim")
        lines.append(Text.assemble(number, *(cells(panel, r) for panel in panels)))
    row, col = failure.click
    legend = ["> click" if row in rows and col in cols else f"The click is at [{row}, {col}]"]
    if panels[1].marked:
        legend.append("* differs")
    if mistyped:
        legend.append("# has the wrong type")
    lines.append(Text(f"{indent}{', '.join(legend)}. {caption}", "dim"))
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)
