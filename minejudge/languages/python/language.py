"""Python, as the judge sees it."""

import ast
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from minejudge.kata.board import Position, area
from minejudge.languages.language import RULES, Code, Language, Purpose, Rescue, Screener
from minejudge.languages.outline import Block, CompileError, Complaint, damage
from minejudge.languages.python import blocks
from minejudge.languages.python.loading import python2
from minejudge.languages.python.programs import worker, worker_command
from minejudge.results.model import Failure
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Loaded
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode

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


def _with_spaces_for_tabs(text: str) -> str:
    """Python 2 took a tab for 8 spaces, and many editors show it as 4."""
    return min(map(text.expandtabs, (8, 4)), key=lambda each: damage(blocks.blocks(each)))


class Python(Language):
    name = "python"
    title = "Python"
    suffixes = (".py", ".py3", ".pyw")
    products = (".pyc",)
    picks_as_it_loads = True
    records_as_built = True
    rescues = (
        Rescue("Read with Python 2's syntax.", python2.in_todays_syntax, is_local=True),
        Rescue("Read with spaces for its tabs.", _with_spaces_for_tabs, is_local=True),
        Rescue("Read without its stray indentation.", blocks.unindented),
    )
    labels = ("python", "python3", "python2", "py", "py3", "pycon", "ipython", "ipython3")
    modes = frozenset({Mode.MEMORY, Mode.TRACE, Mode.SHALLOW, Mode.PROFILE})
    grammar = ("tree_sitter_python", "language")
    shared_state = "a global, a class attribute or a default argument"

    def toolchain(self) -> str:
        implementation = sys.implementation.name.replace("cpython", "CPython")
        return f"{implementation} {sys.version.split()[0]}"

    def blocks(self, text: str) -> Sequence[Block]:
        return blocks.blocks(text)

    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        if _does_not_parse(code.text):
            broken = [each for each in self.blocks(code.text) if each.error]
            if broken:  # Or else it is a misplaced `from __future__`, which the worker allows.
                raise CompileError(*map(_complaint, broken))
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

    def _modules(self, text: str) -> list[str]:
        modules = []
        for node in (node for tree in blocks.trees(text) for node in ast.walk(tree)):
            if isinstance(node, ast.Import):
                modules += [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                package = "." * node.level + (node.module or "")
                modules += [package, *(f"{package}.{each.name}" for each in node.names)]
        return [name for name in modules if name.partition(".")[0] not in sys.stdlib_module_names]

    def imported(self, path: Path, text: str) -> list[Path]:
        own = self._modules(text)
        places = [path.parent.joinpath(*name.split(".")) for name in own if name.strip(".")]
        return [file for each in places for file in (each.with_suffix(".py"), each / "__init__.py")]

    def screener(self, code: Code, versions: Sequence[str], limits: Limits) -> Screener:
        tickets = dict(enumerate(versions))
        if _does_not_parse(code.text):  # Otherwise nearly all do, and the worker finds the rest.
            tickets = {
                number: text for number, text in tickets.items() if not _does_not_parse(text)
            }
        return Screener(worker("screening", code, self.neighbours(code)), tickets)

    def debugger(self, code: Code, failure: Failure, scratch: Path) -> list[str]:
        orders = scratch / "orders.json"
        position = {"board": failure.board, "click": failure.click, "expected": failure.expected}
        solution = {"path": str(code.path), "source": code.text, "pick": code.pick}
        orders.write_text(json.dumps(solution | position), "utf-8")
        return [*worker_command("debugger"), str(orders)]


def _does_not_parse(text: str) -> bool:
    return isinstance(blocks.parse(text), SyntaxError)


def _complaint(block: Block) -> Complaint:
    assert block.error
    stubs = [entry.name for entry in block.entries if entry.is_stub]
    return (
        block.error._replace(words=f"no solution yet: {stubs[0]} has no body")
        if stubs
        else block.error
    )
