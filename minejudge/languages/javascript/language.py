"""JavaScript and TypeScript, as the judge sees them."""

import json
import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from minejudge.kata.board import Position
from minejudge.languages.braces.family import BraceLanguage, home_of
from minejudge.languages.javascript.toolchain import Node, node
from minejudge.languages.language import Code, Purpose
from minejudge.languages.neighbours import neighbours
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Loaded, StoppedError
from minejudge.runner.program import Program
from minejudge.runner.runner import Runner

if TYPE_CHECKING:
    from minejudge.languages.braces.entries import Entry

_HERE = Path(__file__).parent


class JavaScript(BraceLanguage):
    name = "javascript"
    title = "JavaScript"
    suffixes: tuple[str, ...] = (".js", ".mjs", ".cjs")
    labels: tuple[str, ...] = ("javascript", "js", "node")
    has_jit = True
    has_types = False
    shared_state = "a variable outside the function"
    signature = r"\b(?:function|var|let|const)\s+update_?[bB]oard\b|updateBoard\(\w+, ?\w+\) ?\{"
    stub_code = """\
/**
 * @param {string[][]} board
 * @param {number[]} click
 * @return {string[][]}
 */
var updateBoard = function (board, click) {
    // Write it here.
};
"""

    @property
    def _node(self) -> Node:
        return node(for_typescript=self.has_types)

    def toolchain(self) -> str:
        return self._node.version

    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        from dataclasses import replace

        from minejudge.languages.braces.salvage import salvage
        from minejudge.languages.javascript import scripts

        built = salvage(code, partial(self._tried, code, limits))
        loaded = Loaded(scripts.call(built.entry), notes=built.notes, left_out=built.left_out)
        return replace(built.product, described=loaded)

    def _tried(self, code: Code, limits: Limits, text: str, entry: "Entry") -> Program:
        """There is no compiler to ask, so a worker loads it, and top-level code runs too."""
        from minejudge.languages.braces.salvage import CompileError, Complaint
        from minejudge.languages.javascript import scripts

        copies, links = neighbours(code, self.suffixes)
        arguments = [str(_HERE / "driver.cjs"), str(limits.memory_mb)]
        program = Program(
            command=(str(self._node.path), "--no-warnings", *arguments),
            settings={
                "path": str(code.path),
                "source": scripts.as_script(text, entry),
                "name": entry.name,
                "types": "yes" if self.has_types else "",
            },
            copies=copies,
            links=links,
            needs=(home_of(self._node.path), _HERE, code.path.parent),
            reserves_memory=True,
        )
        with Runner(lambda: program, limits) as runner:
            try:
                runner.load()
            except StoppedError as stop:
                if stop.outcome.line is None:
                    raise
                is_past_the_end = stop.outcome.line > text.count("\n") + 1
                line = None if is_past_the_end else stop.outcome.line
                raise CompileError([Complaint(line, stop.outcome.message)]) from None
        return program

    def reproduction(self, loaded: Loaded, position: Position) -> str:
        board = f"{json.dumps(position.board)}.map((row) => [...row])"
        return f"console.log({loaded.call}({board}, {list(position.click)}));"

    def imported(self, path: Path, text: str) -> list[Path]:
        names = re.findall(r"""(?:require\(|from)\s*["']\./([^"'\n]+)["']""", text)
        return [path.parent / (name + end) for name in names for end in ("", ".js", ".ts")]


class TypeScript(JavaScript):
    name = "typescript"
    title = "TypeScript"
    suffixes = (".ts", ".mts", ".cts")
    labels = ("typescript", "ts")
    has_types = True
    signature = r"update_?[bB]oard[\s=]*(?:function\s*)?\(\s*\w+\s*:\s*(?:Array<|\w+\[\]\[)"
    stub_code = """\
function updateBoard(board: string[][], click: number[]): string[][] {
    // Write it here.
}
"""
