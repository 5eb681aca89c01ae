"""Where a command's output goes: files, standard output and the progress bar."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Self, TextIO, cast

from minejudge.files import writing
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError, cause_of

if TYPE_CHECKING:
    import rich.progress

    from minejudge.views.terminal import Terminal

STDOUT = Path("-")


REDRAW_SECONDS = 0.08


def terminal(*outputs: Path | None) -> "Terminal":
    """Return the terminal for messages. It is silent if one of the outputs is standard output."""
    from minejudge.views.terminal import Terminal

    return Terminal(quiet=STDOUT in outputs)


def refuse_to_overwrite(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Raise InputError if an output is also an input, or is named twice."""
    taken = {writing.real(path): "is read by this run" for path in inputs}
    for path in outputs:
        if path and path != STDOUT and not path.is_char_device():
            if why := taken.get(writing.real(path)):
                raise InputError(f"{path}: {why}, and would be overwritten; choose another name")
            taken[writing.real(path)] = "is named for two outputs"


def write(path: Path, content: str | bytes) -> None:
    if path != STDOUT:
        writing.write(path, content)
    elif isinstance(content, str):
        write_bytes(content.encode(errors="backslashreplace"))
    else:
        write_bytes(content)


def write_json(path: Path | None, result: object) -> None:
    if path:
        from minejudge.results.store import to_json  # Slow to import, and `--help` needs none.

        write(path, to_json(result))


def say_saved(workspace: Workspace, path: Path, out: "Terminal") -> None:
    out.say(f"Saved {shown(path)}. See it as a page: {workspace.program} report", "dim")


class ProgressBar:
    """A bar on standard error, if that is a terminal. Call it with the work done and the whole."""

    def __init__(self, label: str, *, counting: bool = False, after: float = 0) -> None:
        """Work that ends within `after` seconds gets no bar."""
        self._make = partial(_rich_bar, label, counting) if sys.stderr.isatty() else None
        self._display = self._make() if self._make and not after else None
        self._drawn = monotonic() + after if after else 0.0

    def __enter__(self) -> Self:
        if self._display:
            self._display.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()

    def __call__(self, done: float, total: float) -> None:
        if self._make and monotonic() > self._drawn + REDRAW_SECONDS:
            self._drawn = monotonic()
            if self._display is None:
                self._display = self._make()
                self._display.start()
            [task] = self._display.task_ids
            self._display.update(task, completed=done, total=total, refresh=True)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Take the bar off the screen while something is printed."""
        self.__exit__()
        yield
        self.__enter__()


def _rich_bar(label: str, counting: bool) -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    amount = progress.MofNCompleteColumn() if counting else progress.TaskProgressColumn()
    columns = (label, progress.BarColumn(), amount, progress.TimeElapsedColumn())
    bar = progress.Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True
    )
    bar.add_task(label, total=None)
    return bar


class ErrorTolerantStream:
    """A text stream that remembers its first error, and then discards all that is written."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            self._give_up(error)
            return len(text)

    def write_bytes(self, data: bytes) -> None:
        """Write bytes as they are, without the encoding and line ends that Windows would apply."""
        try:
            self._stream.flush()
            self._stream.buffer.write(data)
        except OSError as error:
            self._give_up(error)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self.error = self.error or error
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


def prepare() -> None:
    """Wrap the standard streams, so that a closed or full one does not stop the work."""
    # Reopen closed descriptors in order, so that no other file can be given their numbers.
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115
    for name in "stdout", "stderr":
        stream = getattr(sys, name)
        forgiving = ErrorTolerantStream(stream or open(os.devnull, "w"))  # noqa: SIM115
        if stream is None:
            forgiving.error = OSError("it is closed")
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, forgiving)


def write_bytes(data: bytes) -> None:
    cast(ErrorTolerantStream, sys.stdout).write_bytes(data)


def output_error() -> OSError | None:
    sys.stdout.flush()
    return cast(ErrorTolerantStream, sys.stdout).error if hasattr(sys.stdout, "error") else None


def finish(status: int) -> int:
    """Return the exit status: 2 if output was lost, unless its reader just quit, as `head` does."""
    error = output_error()
    if error is None or isinstance(error, BrokenPipeError):
        return status
    print(f"Not all of the output was written: standard output: {cause_of(error)}", file=sys.stderr)
    return 2
