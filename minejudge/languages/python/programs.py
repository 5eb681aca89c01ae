"""How a Python worker is started."""

import os
import sys
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from minejudge.languages.language import Code
from minejudge.languages.neighbours import neighbours
from minejudge.languages.python.crashes import read_crash
from minejudge.runner.program import Program

SUFFIXES = (".py", ".py3", ".pyw")

_PACKAGE = Path(__file__).parents[2]
_WORKER_FOLDERS = (  # All that it and its keeper import from.
    *("", "files", "kata", "languages", "runner", "runner/sandbox", "runner/system"),
    *("languages/python", "languages/python/loading", "languages/python/worker"),
)
# The package is found by its own path: the folder above it may be closed to the worker, and must
# not be on the solution's search path.
_START = (
    "import sys; sys.modules['minejudge'] = package = type(sys)('minejudge'); "
    "package.__path__ = [sys.argv.pop(1)]; "
    "from minejudge.languages.python.worker.{module} import main; main()"
)


def worker(module: str, code: Code) -> Program:
    """`module` is the one in `worker/` whose `main` runs."""
    _compile_the_worker()
    copies, links = neighbours(code, SUFFIXES)
    environment = worker_environment()
    search_path = environment.get("PYTHONPATH", "").split(os.pathsep)
    homes = [sys.prefix, sys.base_prefix, str(_PACKAGE), str(code.path.parent), *search_path]
    homes += [folder for folder in sys.path if "-packages" in folder]
    return Program(
        command=worker_command(module),
        environment=environment,
        settings={"path": str(code.path), "source": code.text, "pick": code.pick or ""},
        copies=copies,
        links=links,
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
