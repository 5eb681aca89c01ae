"""A progress bar: on stderr, and only for a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

REDRAW_SECONDS = 0.08


@contextmanager
def progress_bar(label: str, *, counting: bool = False) -> Iterator[Callable[[float, float], None]]:
    """Gives a function of the work done and the whole. It draws only when called."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TaskProgressColumn,
        TimeElapsedColumn,
    )

    amount = MofNCompleteColumn() if counting else TaskProgressColumn()
    columns = (label, BarColumn(), amount, TimeElapsedColumn())
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True
    ) as bar:
        task = bar.add_task(label, total=None)
        drawn = 0.0

        def update(done: float, total: float) -> None:
            nonlocal drawn
            if monotonic() > drawn + REDRAW_SECONDS:
                drawn = monotonic()
                bar.update(task, completed=done, total=total, refresh=True)

        yield update
