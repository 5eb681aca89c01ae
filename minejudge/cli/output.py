"""Where a command's output goes: files, standard output and the progress bar."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, TextIO, cast

from minejudge.files import writing
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError, cause_of
from minejudge.results import store

if TYPE_CHECKING:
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
        write(path, store.to_json(result))


def say_saved(workspace: Workspace, path: Path, out: "Terminal") -> None:
    out.say(f"Saved {shown(path)}. See it as a page: {workspace.program} report", "dim")


@contextmanager
def progress_bar(label: str, *, counting: bool = False) -> Iterator[Callable[[float, float], None]]:
    """Provide a function that redraws a progress bar, from the work done and the whole."""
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

    def __getattr__(self, name: str) -> Any:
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
