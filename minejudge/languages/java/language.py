"""Java, as the judge sees it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from minejudge.kata.board import Position
from minejudge.languages.braces import BraceLanguage, Version
from minejudge.languages.compilers import Finished, diagnostic_from, home_of, without_the_refused
from minejudge.languages.instrumenting import Probes
from minejudge.languages.java import toolchain
from minejudge.languages.java.newer_features import LEETCODES, new_symbol, new_syntax
from minejudge.languages.language import Code, Purpose, Screener
from minejudge.runner.limits import MB, Limits
from minejudge.runner.outcome import Fault, Loaded
from minejudge.runner.program import Crash, ProcessExit, Program
from minejudge.syntax.outline import CompileError, Diagnostic, Entry, ErrorKind, entries_in
from minejudge.syntax.trees import Splice, field, spliced_in_place, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

PACKAGES = (
    *("java.util", "java.util.function", "java.util.stream", "java.util.concurrent"),
    *("java.util.concurrent.atomic", "java.util.regex", "java.io", "java.math"),
)
IMPORTS = " ".join(f"import {package}.*;" for package in PACKAGES)

_ERROR = re.compile(
    r"(?m)^(.*\.java):(\d+): error: (.*)(?:\n.*\n.*\^\n +symbol: +(.*)(?:\n +location: +(.*))?)?"
)


JVM_MB = 64  # About what the JVM holds besides the heap.
OUT_OF_MEMORY_STATUS = 211  # The driver's exit status when it has too little memory left to reply.
NO_CLASS = "Its methods have no class round them, so they were put in one."

_PACKAGE = re.compile(r"[a-z][\w.]*")
_DOTTED = ("scoped_identifier", "scoped_type_identifier", "field_access")


class JavaFile(NamedTuple):
    file: str  # javac wants a file named after its public class.
    text: str


def package_of(root: "Node") -> str:
    declarations = (node for node in root.children if node.type == "package_declaration")
    return next((text_of(node.named_children[-1]) for node in declarations), "")


def prepared(text: str, root: "Node", package: str, needs_a_class: bool = False) -> JavaFile:
    """Put the code in `package`, add LeetCode's imports, and leave only one class public."""
    headers = [node for node in root.children if node.type == "package_declaration"]
    changes = [Splice(node.start_byte, node.end_byte, "") for node in headers]
    members = [child for child in root.named_children if field(child, "body", "declarator")]
    if needs_a_class and members:
        changes.append(Splice(members[0].start_byte, members[0].start_byte, "class Solution { "))
    public = [
        (text_of(field(member, "name")), word)
        for member in ([] if needs_a_class else members)
        for word in member.children[0].children
        if word.type == "public"
    ]
    changes += [Splice(word.start_byte, word.end_byte, "") for _, word in public[1:]]
    opening = (f"package {package}; " if package else "") + f"{IMPORTS} import javafx.util.*; "
    closing = "\n}" if needs_a_class and members else ""
    name = public[0][0] if public else "UsersCode"
    return JavaFile(f"{name}.java", opening + spliced_in_place(text, changes) + closing)


def diagnostics(output: str, own: str, helpers: dict[str, Path], root: "Node") -> list[Diagnostic]:
    """Read javac's errors. `own` names the solution's file, and `root` is its syntax tree."""
    found, jdk = [], toolchain.jdk()
    last_line = root.start_point.row + text_of(root).rstrip().count("\n") + 1
    syntax = new_syntax(root)
    for file, number, words, symbol, location in _ERROR.findall(output):
        words, file = f"{words}: {symbol}" if symbol else words, file.replace("\\", "/")
        line = min(int(number), last_line) if file == own else None
        feature, version = syntax.get(line or 0) or (new_symbol(symbol, location), LEETCODES)
        if feature and jdk.release < version:
            words = (
                f"it uses {feature}, which Java {version} has and {jdk.version} lacks: "
                f"install OpenJDK {version} or newer"
            )
            found.append(Diagnostic(line, words, ErrorKind.LACKING))
        elif file == own:
            found.append(diagnostic_from(line, words))
        elif file in helpers:
            words = f"in {helpers[file].name}, line {number}: {words}"
            found.append(Diagnostic(None, words, ErrorKind.IN_A_HELPER))
    return found or [Diagnostic(None, output.strip().partition("\n")[0] or "the compiler failed")]


class JavaProbes(Probes):
    tick = "minejudge.Screen.tick();"
    leave = "} finally { minejudge.Probe.leave(); }"

    def enter(self, function: str, names: Sequence[str]) -> str:
        return f'minejudge.Probe.enter("{function}", {self._arguments(names)}); try {{'

    def step(self, line: int, column: int, names: Sequence[str]) -> str:
        return f"minejudge.Probe.step({line}, {column}, {self._arguments(names)});"

    def index(self, axis: str, grid: str, site: int) -> str:
        return f'minejudge.Probe.index("{axis}", {grid}, {site}, '

    def can_record(self, function: "Node") -> bool:
        return function.type != "constructor_declaration"  # Nothing may come before `super()`.

    def starts_unset(self, declaration: "Node", declarator: "Node") -> bool:
        return not field(declarator, "value")

    def _arguments(self, names: Sequence[str]) -> str:
        plain = ["".join(name.split()) for name in names]
        return f'"{" ".join(plain)}", new java.lang.Object[] {{{", ".join(plain)}}}'


class Java(BraceLanguage):
    name = "java"
    title = "Java"
    suffixes = (".java",)
    products = (".class",)
    labels = ("java",)
    grammar = ("tree_sitter_java", "language")
    probes = JavaProbes()
    cores_to_build = 2
    has_jit = True
    hides_its_threads = True
    shared_state = "a static field"
    stub_code = """\
class Solution {
    public char[][] updateBoard(char[][] board, int[] click) {
        // Write it here.
    }
}
"""

    def toolchain(self) -> str:
        return toolchain.jdk().version

    def compile(self, code: Code, entry: Entry, purpose: Purpose, limits: Limits) -> Program:
        root, owners = self.parse(code.text), entry.owners or ("Solution",)
        package = package_of(root)
        own = prepared(code.text, root, package, needs_a_class=not entry.is_method)
        heap = max(16, limits.memory_mb - JVM_MB)
        flags = [f"-Xmx{heap}m", "-XX:-OmitStackTraceInFastThrow"]
        if purpose is not Purpose.TIMING:
            flags += [toolchain.QUICK_START, f"-Xms{min(heap, 32)}m"]
        else:
            flags.append(f"-Xms{min(heap, 256)}m")
        flags += ["minejudge.Driver", _class_of(entry, package), entry.name, own.file]
        return replace(
            self._program(code, flags, self._classes(code, own, package, limits)),
            described=Loaded(
                call=f"new {'.'.join(owners)}().{entry.name}",
                imports=IMPORTS,
                notes=() if entry.is_method else (NO_CLASS,),
            ),
        )

    def screen(self, code: Code, versions: Mapping[int, Version], limits: Limits) -> Screener:
        """Compile many versions together, each in a package of its own."""
        helpers, limits = self.helpers(code), replace(limits, kept_bytes=8 * MB)
        files = {}
        for number, (text, entry) in versions.items():
            package = f"version{number}"
            own = prepared(text, self.parse(text), package, not entry.is_method)
            files[number] = self._files(code, own, helpers, package, f"{package}/")[0]

        def compile_(numbers: list[int]) -> Finished:
            sources = {name: text for number in numbers for name, text in files[number].items()}
            return toolchain.jdk().compile(sources, toolchain.driver(limits), limits, is_many=True)

        kept, classes = without_the_refused(versions, compile_)
        entries = {number: versions[number].entry for number in kept}
        tickets = {n: f"{_class_of(e, f'version{n}')} {e.name}" for n, e in entries.items()}
        flags = ["-Xmx128m", toolchain.QUICK_START, "minejudge.Screen"]
        return Screener(self._program(code, flags, classes), tickets)

    def _program(self, code: Code, arguments: list[str], classes: dict[str, bytes]) -> Program:
        java = toolchain.jdk().java
        return Program(
            command=(str(java), *toolchain.PLAIN_JVM, "-cp", toolchain.CLASSES, *arguments),
            files=classes,
            neighbours=self.neighbours(code),
            needs=(home_of(java), code.folder),
            reserves_memory=True,
            read_crash=_read_crash,
        )

    def _files(
        self, code: Code, own: JavaFile, helpers: dict[Path, str], package: str, folder: str = ""
    ) -> tuple[dict[str, bytes], dict[str, Path]]:
        """Return the sources to compile by file name, and the helper that each name stands for."""
        texts, paths = {folder + own.file: own.text}, {}
        for number, (path, text) in enumerate(helpers.items()):
            root, is_beside = self.parse(text), path.parent == code.path.parent
            file, text = prepared(text, root, package if is_beside else package_of(root))
            name = f"{folder * is_beside}{number}/{file.replace('UsersCode', path.stem)}"
            texts[name], paths[name] = text, path
        return {name: text.encode(errors="replace") for name, text in texts.items()}, paths

    def _classes(self, code: Code, own: JavaFile, package: str, limits: Limits) -> dict[str, bytes]:
        sources, helpers = self._files(code, own, self.helpers(code), package)
        done = toolchain.jdk().compile(sources, toolchain.driver(limits), limits)
        if done.status:
            raise CompileError(*diagnostics(done.output, own.file, helpers, self.parse(code.text)))
        return done.products

    def reproduction(self, loaded: Loaded, position: Position) -> str:
        rows = ", ".join(f'"{row}".toCharArray()' for row in position.board)
        return (
            f"char[][] board = {{{rows}}};\n"
            f"int[] click = {{{position.click[0]}, {position.click[1]}}};\n"
            f"for (char[] row : {loaded.call}(board, click))\n"
            "  System.out.println(row);"
        )

    def imported(self, path: Path, text: str) -> list[Path]:
        """List a file for each class that the code names, as one beside it needs no import."""
        root = self.parse(text)
        nodes = list(walk(root))
        own = {text_of(field(node, "name")) for node in nodes if node.type.endswith("_declaration")}
        names = {text_of(node) for node in nodes if node.type.endswith("identifier")} - own
        used = sorted(name for name in names if name[:1].isupper() and name.isidentifier())
        dotted = {text_of(node) for node in nodes if node.type in _DOTTED}
        packages = sorted(filter(_PACKAGE.fullmatch, dotted | names))
        package = package_of(root)
        top = path.parent.joinpath(*[".."] * len(package.split("."))) if package else path.parent
        places = [file / name.replace(".", "/") for file in (top, path.parent) for name in packages]
        folders = dict.fromkeys([path.parent, *filter(os.path.isdir, places)])
        return [folder / f"{name}.java" for folder in folders for name in used]

    def libraries(self, text: str) -> list[str]:
        imports = (
            child for child in self.parse(text).children if child.type == "import_declaration"
        )
        names = [text_of(node.named_children[0]) for node in imports if node.named_children]
        return [name for name in names if not name.startswith(("java.", "javax.", "javafx.util"))]

    def helpers(self, code: Code) -> dict[Path, str]:
        """Find no helpers for a file that only calls a solution, or it would count as a second
        one.
        """
        return super().helpers(code) if entries_in(self.blocks(code.text)) else {}


def _class_of(entry: Entry, package: str) -> str:
    return f"{package}.{'$'.join(entry.owners or ['Solution'])}".lstrip(".")


def _read_crash(ending: ProcessExit) -> Crash:
    return Crash(Fault.MEMORY if ending.status == OUT_OF_MEMORY_STATUS else Fault.OTHER)
