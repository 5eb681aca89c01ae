"""What the languages with braces do alike."""

import marshal
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from minejudge.files import cache, documents, reading
from minejudge.kata.board import Position
from minejudge.languages.language import MAX_SOURCE_BYTES, Code, Language
from minejudge.languages.rules_in_brief import RULES
from minejudge.runner.limits import Limits
from minejudge.runner.program import Program
from minejudge.runner.tool import Finished, run_tool


class BraceLanguage(Language):
    signature: str  # A pattern for the solution's definition in this language, and in no other.
    stub_code: str

    def defines_solution(self, text: str) -> bool:
        if "oard" not in text:
            return False
        from minejudge.languages.braces.entries import entries_in

        return self.is_written_in(text) or bool(entries_in(text))

    def is_written_in(self, text: str) -> bool:
        return bool(re.search(self.signature, text))

    def is_whole(self, text: str) -> bool:
        return not documents.has_fence(re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", text))

    def stub(self, leetcode: bool) -> str:
        comment = "".join(f"// {line}".rstrip() + "\n" for line in RULES.splitlines())
        return f"{comment}\n{self.stub_code}"

    def helper_texts(self, code: Code) -> dict[str, str]:
        """By their paths from the solution's folder."""
        folder = code.path.parent
        inside = [path for path in self.helpers(code) if ".." not in path.relative_to(folder).parts]
        return {
            path.relative_to(folder).as_posix(): reading.read_text(path, MAX_SOURCE_BYTES)
            for path in inside
        }


def compiled(compiler: Program, products: str, version: str, limits: Limits) -> Finished:
    """What a compiler makes of its files, from the cache if it has seen just these before."""
    files = [part for name, content in sorted(compiler.files.items()) for part in (name, content)]
    key = cache.key(version, repr(bool(limits.secrets)), *compiler.command, *files)

    def make() -> bytes:
        finished = run_tool(compiler, products, limits)
        if finished.status:  # That may be this machine's doing, so it is not kept.
            raise _FailedError(finished)
        return marshal.dumps(finished.products)

    try:
        return Finished(0, "", marshal.loads(cache.cached(f"build-{key}", make)))
    except _FailedError as failure:
        return failure.finished


class _FailedError(Exception):
    def __init__(self, finished: Finished) -> None:
        self.finished = finished


def first_line_of(command: Sequence[str]) -> str | None:
    """What a tool says of itself, or None if it cannot be run."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    said = (done.stdout or done.stderr).decode(errors="replace").strip()
    return said.partition("\n")[0] if done.returncode == 0 else None


def find_program(name: str) -> Path | None:
    found = shutil.which(name)
    return Path(found).absolute() if found else None


def home_of(program: Path) -> Path:
    """The folder that a toolchain is installed in: the one above its `bin`."""
    return program.resolve().parent.parent


def rows_as(position: Position, spell: Callable[[str], str]) -> str:
    return ", ".join(map(spell, position.board))
