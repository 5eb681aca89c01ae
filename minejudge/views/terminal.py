"""The terminal. Everything goes through `Text`, so nothing that a user wrote is read as markup."""

import io
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from math import ceil, inf

from rich.console import Console
from rich.table import Table
from rich.text import Text

from minejudge.views.words import one_line, safe


class Terminal:
    def __init__(self, *, quiet: bool = False) -> None:
        self.is_quiet, self.is_a_terminal = quiet, sys.stdout.isatty()
        width = None if self.is_a_terminal else 10_000  # In a pipe, lines stay whole for grep.
        self.console = Console(highlight=False, quiet=quiet, width=width)

    def say(self, text: str = "", style: str = "", indent: int = 0, hang: int = 0) -> None:
        """Print prose, wrapped to the terminal's width."""
        for line in safe(text).split("\n"):
            first, rest = " " * indent, " " * (indent + hang)
            wrapper = textwrap.TextWrapper(
                self.console.width, first, rest, break_on_hyphens=False, break_long_words=False
            )
            self.show(Text(wrapper.fill(line) if self.is_a_terminal else first + line, style))

    def verbatim(self, text: str, style: str = "", indent: int = 0) -> None:
        """Print code or output without wrapping it, so that it can be copied."""
        self.show(Text(textwrap.indent(safe(text), " " * indent), style))

    def clipped(self, line: str, style: str = "") -> None:
        """Print one line of code, cut off at the terminal's edge."""
        text = Text(safe(line), style)
        text.truncate(self.console.width, overflow="ellipsis")
        self.show(text)

    def flush(self) -> None:
        sys.stdout.flush()

    @property
    def height(self) -> float:
        """The rows that can be seen at once, above the prompt. A pipe has no limit."""
        return self.console.height - 1 if self.is_a_terminal else inf

    def rows_taken_by(self, show: Callable[[], None]) -> int:
        """Measure what a function would print here, without printing it."""
        with self.console.capture() as captured:
            show()
        lines = captured.get().splitlines()
        return sum(ceil(Text.from_ansi(line).cell_len / self.console.width) or 1 for line in lines)

    def show(self, text: Text) -> None:
        self.console.print(text, soft_wrap=True)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
        """Print a table. A heading that starts with `>` has its column aligned right."""
        table = Table(box=None, pad_edge=False, header_style="dim")
        for heading in headings:
            title = Text(heading.removeprefix(">"))
            table.add_column(
                title, justify="right" if heading[:1] == ">" else "left", overflow="fold"
            )
        for row in rows:
            table.add_row(
                *(Text(one_line(cell)) if isinstance(cell, str) else cell for cell in row)
            )
        for segments in self.console.render_lines(table, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self.show(line)


class TextTerminal(Terminal):
    """Collects what is shown as plain text, for a message of some other tool's."""

    def __init__(self) -> None:
        self._file = io.StringIO()
        self.is_quiet = self.is_a_terminal = False
        self.console = Console(file=self._file, highlight=False, color_system=None, width=10_000)

    @property
    def text(self) -> str:
        return self._file.getvalue().rstrip()
