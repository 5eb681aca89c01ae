"""Finding a toolchain, and running its compiler."""

import marshal
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from minejudge.files import cache
from minejudge.runner.limits import Limits
from minejudge.runner.program import Program
from minejudge.runner.tool import Finished, run_tool


def compiled(compiler: Program, products: str, version: str, limits: Limits) -> Finished:
    """What a compiler makes of its files, from the cache if it has seen just these before."""
    files = [part for name, content in sorted(compiler.files.items()) for part in (name, content)]
    name = "build-" + cache.key(version, repr(bool(limits.secrets)), *compiler.command, *files)
    if stored := cache.load(name):
        return Finished(0, "", marshal.loads(stored))
    finished = run_tool(compiler, products, limits)
    if finished.status == 0:  # A failure may be this machine's doing, so it is not kept.
        cache.store(name, marshal.dumps(finished.products))
    return finished


def first_line_of(command: Sequence[str]) -> str | None:
    """What a tool says of itself, or None if it cannot be run."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    said = (done.stdout or done.stderr).decode(errors="replace").strip()
    return said.partition("\n")[0] if done.returncode == 0 else None


def find_program(name: str) -> Path | None:
    found = shutil.which(name)
    return Path(found).absolute() if found else None


def home_of(program: Path) -> Path:
    """The folder that a toolchain is installed in: the one above its `bin`."""
    return program.resolve().parent.parent
