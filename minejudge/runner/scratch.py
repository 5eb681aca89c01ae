"""The folder that a program runs in, and the only one that it may write to."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from minejudge.runner.program import CRASH_FILE, Program

_LONGEST_CRASH_REPORT = 2**16


def make(program: Program) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="minejudge-"))
    for name, content in program.files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o700)
    # A neighbour that cannot be brought along is missed only by a solution that opens it.
    for path in program.copies:
        with suppress(OSError):
            if not (folder / path.name).exists():
                shutil.copyfile(path, folder / path.name)
    for path in program.links:
        with suppress(OSError):
            os.symlink(path, folder / path.name)
    return folder


def crash_report(folder: Path) -> str:
    for path in sorted(folder.glob(f"{CRASH_FILE}*")):
        if path.is_file() and not path.is_symlink():
            with suppress(OSError), path.open("rb") as file:
                return file.read(_LONGEST_CRASH_REPORT).decode(errors="replace")
    return ""


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
