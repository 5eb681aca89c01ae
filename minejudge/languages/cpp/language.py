"""C++, as the judge sees it."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from minejudge.files import inputs
from minejudge.kata.board import Position
from minejudge.kata.errors import InputError
from minejudge.languages.braces import BraceLanguage, Version
from minejudge.languages.compilers import home_of, search_paths
from minejudge.languages.cpp import building, toolchain
from minejudge.languages.cpp.building import Compilation, Sources, built_together, call_of
from minejudge.languages.cpp.messages import read_crash, warnings_in
from minejudge.languages.cpp.newer_features import with_lacks_marked
from minejudge.languages.instrumenting import Probes
from minejudge.languages.language import MAX_SOURCE_BYTES, Code, Purpose, Screener
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Loaded
from minejudge.runner.program import Program
from minejudge.syntax.grammar import NUMBERS
from minejudge.syntax.outline import CompileError, Entry, entries_in
from minejudge.syntax.trees import field, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node


NO_SANITIZERS = (
    "This compiler has no working sanitizers, so a read outside the board may go unnoticed."
)
SOURCES = (".cpp", ".cc", ".cxx", ".c++")


class CppProbes(Probes):
    tick = "minejudge::tick();"

    def enter(self, function: str, names: Sequence[str]) -> str:
        return f'minejudge::Frame minejudge_frame("{function}", {_arguments(names)});'

    def step(self, line: int, column: int, names: Sequence[str]) -> str:
        return f"minejudge::step({line}, {column}, {_arguments(names)});"

    def index(self, axis: str, grid: str, site: int) -> str:
        return f'minejudge::index("{axis}", &{grid}, {site}, '

    def can_record(self, function: "Node") -> bool:
        return {"constexpr", "consteval"}.isdisjoint(map(text_of, function.children[:-1]))

    def starts_unset(self, declaration: "Node", declarator: "Node") -> bool:
        kind = field(declaration, "type")
        is_a_container = kind and ("<" in text_of(kind) or text_of(kind).endswith("string"))
        return (
            declarator.type not in ("init_declarator", "function_declarator") and not is_a_container
        )

    def can_show(self, declaration: "Node", declarator: "Node", is_outside: bool) -> bool:
        """Whether a variable can be recorded. Variable-length arrays and some constants cannot."""
        nodes = list(walk(declarator.children[0] if field(declarator, "value") else declarator))
        sizes = [field(node, "size") for node in nodes if node.type == "array_declarator"]
        if any(size and size.type not in NUMBERS for size in sizes):
            return False
        words = {text_of(child) for child in declaration.children if not child.named_child_count}
        is_constant = bool(words & {"const", "constexpr"}) and not sizes
        is_a_function = any(node.type == "function_declarator" for node in nodes)
        return not (is_outside and (is_constant or is_a_function))


def _arguments(names: Sequence[str]) -> str:
    plain = ["".join(name.split()) for name in names]
    return ", ".join([f'"{" ".join(plain)}"', *plain])


class Cpp(BraceLanguage):
    name = "cpp"
    title = "C++"
    suffixes = (*SOURCES, ".hpp", ".h")
    products = (".exe",)
    labels = ("cpp", "c++", "cc", "cxx", "c")
    grammar = ("tree_sitter_cpp", "language")
    probes = CppProbes()
    cores_to_build = 1
    has_slow_checks = True
    warm_up_seconds = 0.0
    shared_state = "a global or a static variable"
    stub_code = """\
class Solution {
public:
    vector<vector<char>> updateBoard(vector<vector<char>>& board, vector<int>& click) {
        // Write it here.
    }
};
"""

    def toolchain(self) -> str:
        return toolchain.compiler().version

    def surroundings(self) -> list[str]:
        return [*toolchain.compiler().command, *search_paths()]

    def compile(self, code: Code, entry: Entry, purpose: Purpose, limits: Limits) -> Program:
        for_purpose = (
            toolchain.timing_driver if purpose is Purpose.TIMING else toolchain.grading_driver
        )
        driver, call = for_purpose(limits), call_of(entry)
        build = Compilation(self._sources(code), call, is_recorded=purpose is Purpose.RECORDING)
        try:
            done = build.finished(self.blocks(code.text), driver, limits)
        except CompileError as error:
            root, macros = self.parse(code.text), toolchain.feature_macros(limits)
            marked = with_lacks_marked(error.diagnostics, root, macros, self.toolchain())
            raise CompileError(*marked) from None
        lacks_sanitizers = purpose is Purpose.GRADING and not driver.is_sanitized
        return replace(
            self._program(code, done.products),
            warnings=warnings_in(done.output),
            described=Loaded(
                call=call,
                imports="#include <bits/stdc++.h>\nusing namespace std;",
                notes=(NO_SANITIZERS,) if lacks_sanitizers else (),
            ),
        )

    def screen(self, code: Code, versions: Mapping[int, Version], limits: Limits) -> Screener:
        sources, root = self._sources(code), self.parse(code.text)
        tickets, products = built_together(sources, root, versions, limits)
        return Screener(self._program(code, products), tickets)

    def _sources(self, code: Code) -> Sources:
        included, helpers = super().helpers(code), self.helpers(code)
        linked = [path for path in helpers if path.suffix in SOURCES and path not in included]
        return Sources.of(code, helpers, linked)

    def _program(self, code: Code, products: dict[str, bytes]) -> Program:
        return Program(
            command=(".build/built",),
            environment=toolchain.SANITIZER_OPTIONS,
            files={f".build/{name}": content for name, content in products.items()},
            neighbours=self.neighbours(code),
            needs=(home_of(Path(toolchain.compiler().command[0])), code.folder),
            reserves_memory=True,
            read_crash=read_crash,
        )

    def reproduction(self, loaded: Loaded, position: Position) -> str:
        rows = ", ".join(f'"{row}"' for row in position.board)
        return (
            "int main() {\n"
            "  vector<vector<char>> board;\n"
            f"  for (string row : {{{rows}}}) board.emplace_back(row.begin(), row.end());\n"
            f"  vector<int> click = {{{position.click[0]}, {position.click[1]}}};\n"
            f"  for (auto& row : {loaded.call}(board, click))\n"
            "    cout << string(row.begin(), row.end()) << endl;\n"
            "}"
        )

    def _includes(self, text: str) -> list[str]:
        nodes = walk(self.parse(text)) if "include" in text else ()
        return [text_of(field(node, "path")) for node in nodes if node.type == "preproc_include"]

    def libraries(self, text: str) -> list[str]:
        names = [name[1:-1] for name in self._includes(text) if name[:1] == "<"]
        return [name for name in names if not building.is_standard(name)]

    def imported(self, path: Path, text: str) -> list[Path]:
        names = self._includes(text)
        return [path.parent / name[1:-1] for name in names if name[:1] == '"' and name[1:2] != "/"]

    def helpers(self, code: Code) -> dict[Path, str]:
        """Find the included files, and the sources beside them that define what those only
        declare.
        """
        texts = super().helpers(code)
        wanted = self._undefined([code.text, *texts.values()])
        for folder in dict.fromkeys(path.parent for path in (code.path, *texts) if wanted):
            for name in sorted(os.listdir(folder)):
                if (path := folder / name) not in (code.path, *texts) and name.endswith(SOURCES):
                    texts |= self._if_it_defines(wanted, code._replace(path=path))
        return texts

    def _undefined(self, texts: list[str]) -> set[str]:
        """List the functions and variables that these texts declare, but do not define."""
        declared = set()
        for node in walk(*map(self.parse, texts)):
            if node.type in ("declaration", "field_declaration"):
                parts = list(walk(*node.children_by_field_name("declarator")))
                is_a_prototype = any(part.type == "function_declarator" for part in parts[:3])
                if is_a_prototype or text_of(node.children[0]) == "extern":
                    declared.update([text_of(p) for p in parts if "identifier" in p.type][:1])
        return declared.difference(*(block.binds for text in texts for block in self.blocks(text)))

    def _if_it_defines(self, names: set[str], other: Code) -> dict[Path, str]:
        with suppress(InputError):
            text = inputs.read_text(other.path, MAX_SOURCE_BYTES)
            blocks = self.blocks(text) if any(name in text for name in names) else ()
            if any(block.binds & names for block in blocks) and not entries_in(blocks):
                return {other.path: text} | super().helpers(other._replace(text=text))
        return {}
