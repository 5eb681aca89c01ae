"""Python, as the judge sees it."""

import json
import re
import sys
from pathlib import Path

from minejudge.kata.board import Position, area
from minejudge.languages.language import Code, Language, Purpose
from minejudge.languages.python.programs import SUFFIXES, worker
from minejudge.languages.python.repairs import PythonRepairs
from minejudge.languages.python.stub import stub
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Loaded
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode

SPELLED_OUT_CELLS = 16  # Larger boards are quoted as row strings.

_IMPORT = re.compile(r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+\(?([\w., \t]*)")
_DEFINES_ENTRY = re.compile(r"\bdef\s+(?:update_board|updateBoard)\b")


class Python(Language):
    name = "python"
    title = "Python"
    suffixes = SUFFIXES
    repairs = PythonRepairs()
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
        return worker("serve", code)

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
