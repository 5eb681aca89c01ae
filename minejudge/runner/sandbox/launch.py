"""The judge's part in setting up the sandbox: what the keeper is told."""

import os
import sys
from pathlib import Path

from minejudge.runner.limits import MB, Limits
from minejudge.runner.program import Program
from minejudge.runner.sandbox import guards
from minejudge.runner.system import system

_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from minejudge.runner.sandbox.{keeper} import main; main()"
)
_PACKAGE_HOME = str(Path(__file__).parents[3])


def command(program: Program, limits: Limits) -> list[str]:
    orders = [f"judge={os.getpid()}", f"file-bytes={16 * limits.output_mb * MB}"]
    if not program.reserves_memory:
        # A loose backstop, as libraries reserve more than they use. The judge polls the true use.
        orders.append(f"data-bytes={2 * limits.memory_mb * MB + 2**31}")
    orders += [f"secret={os.path.realpath(path)}" for path in limits.secrets]
    if limits.secrets:
        orders += [f"need={os.path.realpath(path)}" for path in program.needs]
    if system.can_fork:
        start = ["-S", "-c", _START.format(keeper="keeper")]  # No site: it starts twice as fast.
    else:
        start = ["-c", _START.format(keeper="plain_keeper")]
    return [sys.executable, "-I", *start, _PACKAGE_HOME, *orders, "--", *program.command]


def environment(program: Program, limits: Limits, scratch: Path) -> dict[str, str]:
    in_force = guards.available()
    if limits.secrets and "files" in in_force:
        in_force.append("reading")
    return {
        **os.environ,
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP", "XDG_CACHE_HOME"), str(scratch)),
        guards.VARIABLE: " ".join(in_force),
        **program.environment,
    }
