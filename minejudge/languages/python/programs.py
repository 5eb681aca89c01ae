"""How a Python worker is started."""

import os
import re
import signal
import sys
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from minejudge.languages.language import Code
from minejudge.runner.outcome import Fault
from minejudge.runner.program import Crash, Death, Program

_PACKAGE = Path(__file__).parents[2]
_WORKER_FOLDERS = (  # All that it and its keeper import from.
    *("", "kata", "languages", "runner", "runner/sandbox", "runner/system"),
    *("languages/python", "languages/python/loading", "languages/python/worker"),
)
# The package is found by its own path: the folder above it may be closed to the worker, and must
# not be on the solution's search path.
_START = (
    "import sys; sys.modules['minejudge'] = package = type(sys)('minejudge'); "
    "package.__path__ = [sys.argv.pop(1)]; "
    "from minejudge.languages.python.worker.{module} import main; main()"
)

# A thread that runs off its stack gets SIGBUS on macOS. Windows has a status for it.
_BAD_ACCESS = {signal.SIGSEGV, getattr(signal, "SIGBUS", signal.SIGSEGV)}
_WINDOWS_STACK_OVERFLOW = 0xC00000FD
_FULL_STACK_BYTES = 100 * 2**20  # The least that polling sees of a stack that is filling up.


def worker(module: str, code: Code, neighbours: dict[Path, bool]) -> Program:
    """`module` is the one in `worker/` whose `main` runs."""
    _compile_the_worker()
    environment = worker_environment()
    search_path = environment.get("PYTHONPATH", "").split(os.pathsep)
    homes = [sys.prefix, sys.base_prefix, str(_PACKAGE), str(code.folder), *search_path]
    homes += [folder for folder in sys.path if "-packages" in folder]
    return Program(
        command=worker_command(module),
        environment=environment,
        settings={"path": str(code.path), "source": code.text, "pick": code.pick or ""},
        neighbours=neighbours,
        needs=tuple(Path(home) for home in homes if home),
        read_crash=lambda death: read_crash(death, code),
    )


def worker_command(module: str) -> tuple[str, ...]:
    return (sys.executable, "-P", "-B", "-c", _START.format(module=module), str(_PACKAGE))


def worker_environment() -> dict[str, str]:
    environment = {
        "PYTHONHASHSEED": "0",  # The order of a set must not change a verdict between runs.
        "OPENBLAS_NUM_THREADS": "1",  # Its thread pool hangs under a memory rlimit.
    }
    if search_path := os.environ.get("PYTHONPATH"):  # The worker runs in another folder.
        folders = map(os.path.abspath, search_path.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(folders)
    return environment


@cache
def _compile_the_worker() -> None:
    """The sandbox would not let it store its own bytecode, and each start would pay for that."""
    for folder in _WORKER_FOLDERS:
        for entry in os.scandir(_PACKAGE / folder):
            if entry.name.endswith(".py") and not _is_compiled(entry):
                import compileall

                if not compileall.compile_file(entry.path, force=True, quiet=2):
                    return  # The package is read-only.


def _is_compiled(source: os.DirEntry[str]) -> bool:
    try:
        return os.stat(cache_from_source(source.path)).st_mtime >= source.stat().st_mtime
    except OSError:
        return False


def read_crash(death: Death, code: Code) -> Crash:
    name = re.escape(code.path.name)
    innermost = re.search(rf'File "(?:.*[/\\])?{name}", line (\d+)', death.report)
    line = int(innermost[1]) if innermost else None
    is_deep = "\n  ...\n" in death.report  # The report gives up after a hundred frames.
    ran_off_the_stack = -death.status in _BAD_ACCESS and is_deep and death.peak > _FULL_STACK_BYTES
    if ran_off_the_stack or death.status == _WINDOWS_STACK_OVERFLOW:
        return Crash(Fault.STACK, "crashed: its recursion overflowed the stack", line)
    return Crash(line=line)
