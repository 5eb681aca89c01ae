"""Java, as the judge sees it."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from minejudge.files import reading
from minejudge.kata.board import Position
from minejudge.kata.errors import InputError
from minejudge.languages.braces.family import BraceLanguage, home_of, rows_as
from minejudge.languages.java import toolchain
from minejudge.languages.language import MAX_SOURCE_BYTES, Code, Purpose
from minejudge.languages.neighbours import neighbours
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Fault, Loaded
from minejudge.runner.program import Crash, Death, Program

JVM_MB = 64  # About what the JVM holds besides the heap.
OUT_OF_MEMORY_STATUS = 211  # The driver's exit status, where too little is left to say so.


class Java(BraceLanguage):
    name = "java"
    title = "Java"
    suffixes = (".java",)
    labels = ("java",)
    has_jit = True
    shared_state = "a static field"
    signature = r"char\s*\[\s*\]\s*\[\s*\]\s*update_?[bB]oard\s*\("
    stub_code = """\
class Solution {
    public char[][] updateBoard(char[][] board, int[] click) {
        // Write it here.
    }
}
"""

    def toolchain(self) -> str:
        return toolchain.jdk().version

    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        from minejudge.languages.braces.salvage import salvage
        from minejudge.languages.java import compiling

        built = salvage(code, partial(compiling.compile, self.helper_texts(code), limits))
        owners = built.entry.owners or ["Solution"]
        heap = max(16, limits.memory_mb - JVM_MB)
        flags = [*toolchain.PLAIN_JVM, f"-Xmx{heap}m", "-XX:-OmitStackTraceInFastThrow"]
        if purpose is Purpose.GRADING:
            flags += [toolchain.QUICK_START, f"-Xms{min(heap, 32)}m"]
        else:
            flags.append(f"-Xms{min(heap, 256)}m")
        driver = ["-cp", toolchain.CLASSES, "minejudge.Driver", "$".join(owners), built.entry.name]
        copies, links = neighbours(code, self.suffixes)
        return Program(
            command=(str(toolchain.jdk().java), *flags, *driver),
            files=built.product,
            copies=copies,
            links=links,
            needs=(home_of(toolchain.jdk().java), code.path.parent),
            reserves_memory=True,
            read_crash=_read_crash,
            described=Loaded(
                call=f"new {'.'.join(owners)}().{built.entry.name}",
                imports=compiling.IMPORTS,
                notes=built.notes,
                left_out=built.left_out,
            ),
        )

    def reproduction(self, loaded: Loaded, position: Position) -> str:
        rows = rows_as(position, lambda row: f'"{row}".toCharArray()')
        return (
            f"char[][] board = {{{rows}}};\n"
            f"int[] click = {{{position.click[0]}, {position.click[1]}}};\n"
            f"for (char[] row : {loaded.call}(board, click))\n"
            "  System.out.println(row);"
        )

    def imported(self, path: Path, text: str) -> list[Path]:
        """Java needs no import for a class beside it, so this goes by the names that it uses."""
        declared = set(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", text))
        used = sorted(set(re.findall(r"\b[A-Z]\w*", text)) - declared)
        beside = (path.with_name(f"{name}.java") for name in used)
        return [each for each in beside if each != path and self._is_a_helper(each)]

    def _is_a_helper(self, path: Path) -> bool:
        with suppress(InputError):
            if os.path.isfile(path):
                return "updateBoard" not in reading.read_text(path, MAX_SOURCE_BYTES)
        return False


def _read_crash(death: Death) -> Crash:
    return Crash(Fault.MEMORY if death.status == OUT_OF_MEMORY_STATUS else Fault.OTHER)
