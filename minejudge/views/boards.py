"""A failing board as text: input, expected and actual side by side."""

from rich.text import Text

from minejudge.results.model import Failure
from minejudge.views.crop import Panel, crop

SHOWN_ROWS, SHOWN_COLS = 12, 11  # Three such boards fit 80 columns.


def boards(failure: Failure, most_rows: int = SHOWN_ROWS) -> Text:
    rows, cols, panels, caption = crop(failure, most_rows, SHOWN_COLS)
    width = max(2 * len(cols), 9) + 3
    margin = max(4, len(str(rows[-1])))
    indent = " " * (margin + 2)

    def cells(panel: Panel, r: int) -> Text:
        mark, style = (">", "bold cyan") if panel is panels[0] else ("*", "bold red")
        row = panel.board[r] if r < len(panel.board) else ""
        text = Text()
        for c, symbol in zip(cols, row[cols.start :], strict=False):
            symbol = symbol if symbol.isprintable() else "?"
            if (r, c) in panel.marked:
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
    lines.append(Text(f"{indent}{', '.join(legend)}. {caption}", "dim"))
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)
