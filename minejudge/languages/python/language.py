"""Python, as the judge sees it."""

import json
import os
import re
import sys
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

from minejudge.kata.board import Position, area
from minejudge.languages.language import Code, Language, Purpose
from minejudge.languages.neighbours import neighbours
from minejudge.languages.python.crashes import read_crash
from minejudge.languages.python.stub import stub
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Loaded
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode

SPELLED_OUT_CELLS = 16  # Larger boards are quoted as row strings.

_PACKAGE = Path(__file__).parents[2]
_WORKER_FOLDERS = (  # All that it and its keeper import from.
    *("", "files", "kata", "languages", "runner", "runner/sandbox", "runner/system"),
    *("languages/python", "languages/python/loading", "languages/python/worker"),
)
_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from minejudge.languages.python.worker.{module} import main; del sys.path[0]; main()"
)
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+\(?([\w., \t]*)")
_DEFINES_ENTRY = re.compile(r"\bdef\s+(?:update_board|updateBoard)\b")


class Python(Language):
    name = "python"
    title = "Python"
    suffixes = (".py", ".py3", ".pyw")
    labels = ("python", "python3", "python2", "py", "py3", "pycon", "ipython", "ipython3")
    modes = frozenset({Mode.MEMORY, Mode.TRACE, Mode.SHALLOW, Mode.STORY, Mode.PROFILE})
    shared_state = "a global, a class attribute or a default argument"

    def defines_solution(self, text: str) -> bool:
        return bool(_DEFINES_ENTRY.search(text))

    def stands_alone(self, path: Path) -> bool:
        return path.suffix.lower() in self.suffixes

    def is_whole(self, text: str) -> bool:
        import ast
        import warnings

        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        return True

    def toolchain(self) -> str:
        implementation = sys.implementation.name.replace("cpython", "CPython")
        return f"{implementation} {sys.version.split()[0]}"

    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        _compile_the_worker()
        copies, links = neighbours(code, self.suffixes)
        environment = worker_environment()
        search_path = environment.get("PYTHONPATH", "").split(os.pathsep)
        homes = [sys.prefix, sys.base_prefix, str(_PACKAGE), str(code.path.parent), *search_path]
        homes += [folder for folder in sys.path if "-packages" in folder]
        return Program(
            command=worker_command("serve"),
            environment=environment,
            settings={"path": str(code.path), "source": code.text, "pick": code.pick or ""},
            copies=copies,
            links=links,
            needs=tuple(Path(home) for home in homes if home),
            read_crash=lambda death: read_crash(death, code),
        )

    def stub(self, leetcode: bool) -> str:
        return stub(leetcode)

    def reproduction(self, loaded: Loaded, position: Position) -> str:
        board, click = position
        if area(board) <= SPELLED_OUT_CELLS:
            argument = json.dumps([list(row) for row in board], separators=(",", ":"))
        else:
            argument = f"[list(row) for row in {json.dumps(board)}]"
        return f"print({loaded.call}({argument}, {list(click)}))"

    def imported(self, path: Path, text: str) -> list[Path]:
        paths = []
        for package, names in _IMPORT.findall(text):
            members = [name.split()[0] for name in names.split(",") if name.strip()]
            for module in [package, *(f"{package}.{member}" for member in members)]:
                parts = [part for part in module.split(".") if part]
                if parts and (parts[0] not in sys.stdlib_module_names or package.startswith(".")):
                    paths.append(path.parent.joinpath(*parts[:-1], f"{parts[-1]}.py"))
                    paths.append(path.parent.joinpath(*parts, "__init__.py"))
        return paths


def worker_command(module: str) -> tuple[str, ...]:
    return (sys.executable, "-P", "-B", "-c", _START.format(module=module), str(_PACKAGE.parent))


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
