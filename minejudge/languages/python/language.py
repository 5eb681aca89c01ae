"""Python, as the judge sees it."""

import ast
import json
import os
import re
import signal
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import TYPE_CHECKING

from minejudge.kata.board import Position, area
from minejudge.languages.language import RULES, CleanUp, Code, Language, Purpose, Screener
from minejudge.languages.python import blocks
from minejudge.languages.python.loading import python2
from minejudge.languages.python.newer_features import GRAMMAR
from minejudge.results.grade import Failure
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Activity, Fault, Loaded
from minejudge.runner.program import Crash, ProcessExit, Program
from minejudge.runner.protocol import Mode
from minejudge.syntax.outline import Block, CompileError, Diagnostic, ErrorKind, damage
from minejudge.syntax.trees import ancestors, spliced_in_place, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

SPELLED_OUT_CELLS = 16  # Larger boards are quoted as row strings.

_FUNCTION = """\
def update_board(board: list[list[str]], click: list[int]) -> list[list[str]]:
    raise NotImplementedError  # Replace this line.
"""
_CLASS = """\
class Solution:
    def updateBoard(self, board: list[list[str]], click: list[int]) -> list[list[str]]:
        raise NotImplementedError  # Replace this line.
"""


_PACKAGE = Path(__file__).parents[2]
_WORKER_FOLDERS = (  # The worker and its supervisor import only from these.
    *("", "kata", "languages", "runner", "runner/sandbox", "runner/system", "syntax"),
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
# Polling sees at least this much memory in use before a stack overflows.
_FULL_STACK_BYTES = 100 * 2**20


def _with_spaces_for_tabs(text: str) -> str:
    """Expand tabs to 8 spaces as Python 2 did, or to 4 as editors do, whichever parses better."""
    return min(map(text.expandtabs, (8, 4)), key=lambda expanded: damage(blocks.blocks(expanded)))


class Python(Language):
    name = "python"
    title = "Python"
    suffixes = (".py", ".py3", ".pyw")
    products = (".pyc",)
    picks_as_it_loads = True
    clean_ups = (
        CleanUp("Read with Python 2's syntax.", python2.in_todays_syntax, is_local=True),
        CleanUp("Read with spaces for its tabs.", _with_spaces_for_tabs, is_local=True),
        CleanUp("Read without its stray indentation.", blocks.unindented),
    )
    labels = ("python", "python3", "python2", "py", "py3", "pycon", "ipython", "ipython3")
    modes = frozenset({Mode.MEMORY, Mode.ALLOCATIONS, Mode.TRACE, Mode.SHALLOW, Mode.PROFILE})
    grammar = GRAMMAR
    shared_state = "a global, a class attribute or a default argument"

    def toolchain(self) -> str:
        implementation = sys.implementation.name.replace("cpython", "CPython")
        return f"{implementation} {sys.version.split()[0]}"

    def blocks(self, text: str) -> Sequence[Block]:
        return blocks.blocks(text)

    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        if _does_not_parse(code.text):
            broken = [block for block in self.blocks(code.text) if block.error]
            if broken:  # With no broken block, it is a late `from __future__`, which is allowed.
                raise CompileError(*map(_diagnostic, broken))
        if purpose is Purpose.RECORDING:  # Steps are traced as they run, but indices need probes.
            from minejudge.languages.instrumenting import index_probes

            probes = index_probes(self.parse(code.text), _index_probe, _is_interpreted)
            code = code._replace(text=spliced_in_place(code.text, probes))
        return worker("serve", code, self.neighbours(code))

    def stub(self, leetcode: bool) -> str:
        return f'"""{RULES}"""\n\n\n{_CLASS if leetcode else _FUNCTION}'

    def reproduction(self, loaded: Loaded, position: Position) -> str:
        board, click = position
        if area(board) <= SPELLED_OUT_CELLS:
            argument = json.dumps([list(row) for row in board], separators=(",", ":"))
        else:
            argument = f"[list(row) for row in {json.dumps(board)}]"
        return f"print({loaded.call}({argument}, {list(click)}))"

    def libraries(self, text: str) -> list[str]:
        return [name.partition(".")[0] for name in self._modules(text) if name[0] != "."]

    def surroundings(self) -> list[str]:
        folders = [folder for folder in sys.path if "-packages" in folder and os.path.isdir(folder)]
        return sorted(name for folder in folders for name in os.listdir(folder) if "-info" in name)

    def may_be_setting_up(self, code: Code, activity: Activity) -> bool:
        """A library such as numba may be compiling. A wait for a lock, though, is a deadlock."""
        files = [Path(name) for name in re.findall(r'File "(.*)", line', activity.stacks)]
        if not files:
            return not activity.is_computing or bool(self.libraries(code.text))
        if any(map(_is_in_a_library, files)):
            return True
        return not activity.is_computing and files[0].name != "threading.py"

    def _modules(self, text: str) -> list[str]:
        modules = []
        for node in (node for tree in blocks.trees(text) for node in ast.walk(tree)):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                package = "." * node.level + (node.module or "")
                modules += [package, *(f"{package}.{alias.name}" for alias in node.names)]
        return [name for name in modules if name.partition(".")[0] not in sys.stdlib_module_names]

    def imported(self, path: Path, text: str) -> list[Path]:
        own = self._modules(text)
        places = [path.parent.joinpath(*name.split(".")) for name in own if name.strip(".")]
        return [file for path in places for file in (path.with_suffix(".py"), path / "__init__.py")]

    def screener(self, code: Code, versions: Sequence[str], limits: Limits) -> Screener:
        tickets = dict(enumerate(versions))
        if _does_not_parse(code.text):  # Otherwise nearly all do, and the worker finds the rest.
            tickets = {
                number: text for number, text in tickets.items() if not _does_not_parse(text)
            }
        return Screener(worker("screening", code, self.neighbours(code)), tickets)

    def debugger(self, code: Code, failure: Failure, scratch: Path) -> list[str]:
        """Make the command that runs a failing call under pdb."""
        orders = scratch / "orders.json"
        position = {"board": failure.board, "click": failure.click, "expected": failure.expected}
        solution = {"path": str(code.path), "source": code.text, "pick": code.pick}
        orders.write_text(json.dumps(solution | position), "utf-8")
        return [*worker_command("debugger"), str(orders)]


def _does_not_parse(text: str) -> bool:
    return isinstance(blocks.parse(text), SyntaxError)


def _index_probe(axis: str, grid: str, site: int) -> str:
    return f"minejudge_index({axis!r}, {grid}, {site}, "


def _is_interpreted(function: "Node") -> bool:
    """Whether a function is run by Python, and not compiled by a decorator such as numba's."""
    decorated = (node for node in ancestors(function) if node.type == "decorated_definition")
    return not any("jit" in text_of(part) for node in decorated for part in node.children[:-1])


def _is_in_a_library(file: Path) -> bool:
    """Whether a file on a call stack is part of an installed library, or is importing one."""
    is_installed = any(part.endswith("-packages") for part in file.parts)
    is_ours = "minejudge" in file.parts[-5:]
    return (is_installed and not is_ours) or file.name.startswith("<frozen importlib")


def _diagnostic(block: Block) -> Diagnostic:
    assert block.error
    for entry in block.entries:
        if entry.is_stub:
            words = f"no solution yet: {entry.name} has no body"
            return Diagnostic(block.error.line, words, ErrorKind.NO_SOLUTION)
    return block.error


def worker(module: str, code: Code, neighbours: dict[Path, bool]) -> Program:
    """Make the program that runs `main` in one of the modules of `worker/`."""
    _compile_the_worker()
    environment = worker_environment()
    search_path = environment.get("PYTHONPATH", "").split(os.pathsep)
    homes = [sys.prefix, sys.base_prefix, str(_PACKAGE), str(code.folder), *search_path]
    homes += [folder for folder in sys.path if "-packages" in folder]
    return Program(
        command=worker_command(module),
        environment=environment,
        settings={
            "path": str(code.path),
            "source": code.text,
            "pick": code.pick or "",
            "can-be-picked": "yes" if code.can_be_picked else "",
        },
        neighbours=neighbours,
        needs=tuple(Path(home) for home in homes if home),
        read_crash=lambda ending: read_crash(ending, code),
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
    """Store the worker's bytecode. The sandbox stops it from doing so, which slows every start."""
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


def read_crash(ending: ProcessExit, code: Code) -> Crash:
    name = re.escape(code.path.name)
    innermost = re.search(rf'File "(?:.*[/\\])?{name}", line (\d+)', ending.report)
    line = int(innermost[1]) if innermost else None
    is_deep = "\n  ...\n" in ending.report  # The report gives up after a hundred frames.
    ran_off_the_stack = (
        -ending.status in _BAD_ACCESS and is_deep and ending.peak > _FULL_STACK_BYTES
    )
    if ran_off_the_stack or ending.status == _WINDOWS_STACK_OVERFLOW:
        return Crash(Fault.STACK, "crashed: its recursion overflowed the stack", line)
    return Crash(line=line)
