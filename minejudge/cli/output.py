"""Where a command's result goes."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from minejudge.cli import streams
from minejudge.files import writing
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError
from minejudge.results import store

if TYPE_CHECKING:
    from minejudge.views.terminal import Terminal

STDOUT = Path("-")


def terminal(*outputs: Path | None) -> "Terminal":
    """Where words for people go: nowhere, if stdout is wanted for a file."""
    from minejudge.views.terminal import Terminal

    return Terminal(quiet=STDOUT in outputs)


def refuse_to_overwrite(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    taken = {writing.real(path): "is read by this run" for path in inputs}
    for path in outputs:
        if path and path != STDOUT and not path.is_char_device():
            if why := taken.get(writing.real(path)):
                raise InputError(f"{path}: {why}, and would be overwritten; choose another name")
            taken[writing.real(path)] = "is named for two outputs"


def write(path: Path, text: str) -> None:
    if path == STDOUT:
        streams.write_bytes(text.encode(errors="backslashreplace"))
    else:
        writing.write(path, text)


def write_json(path: Path | None, result: object) -> None:
    if path:
        write(path, store.to_json(result))


def say_saved(workspace: Workspace, path: Path, out: "Terminal") -> None:
    out.say(f"Saved {shown(path)}. See it as a page: {workspace.program} report", "dim")
