"""The user's C++ compiler, and what it can do."""

import os
import shlex
import sys
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

from minejudge.languages.compilers import compiled, find_program, first_line_of, home_of
from minejudge.languages.language import MissingToolchainError
from minejudge.runner.limits import Limits
from minejudge.runner.program import Program
from minejudge.runner.tool import Finished, run_tool

STANDARDS = ("-std=c++2b", "-std=c++2a", "-std=c++17")  # C++23, as on LeetCode, if it can.
SANITIZED = (
    *("-O0", "-g1", "-fno-omit-frame-pointer", "-D_GLIBCXX_ASSERTIONS"),
    *("-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
)
CHECKED = ("-O1", "-D_GLIBCXX_ASSERTIONS")  # All that is left where there are no sanitizers.
FAST = ("-O2",)
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": (
        "log_path=.crash:detect_leaks=0:handle_segv=0:handle_sigbus=0:use_sigaltstack=0:"
        "quarantine_size_mb=8:detect_stack_use_after_return=0:malloc_context_size=0"
    ),
    "UBSAN_OPTIONS": "log_path=.crash",
}
_DRIVER = Path(__file__).with_name("driver.cpp")
_lock = threading.Lock()  # So that solutions graded side by side build the driver once.


class Compiler(NamedTuple):
    command: tuple[str, ...]
    version: str

    def compile(self, flags: list[str], files: dict[str, bytes], limits: Limits) -> Finished:
        """The product is called `built`."""
        program = Program(
            command=(*self.command, "-w", "-pthread", *flags, "-o", "built"),
            environment={"LC_ALL": "C", "CCACHE_DISABLE": "1"},
            files=files,
            needs=(home_of(Path(self.command[0])),),
        )
        return compiled(program, "built", self.version, limits)


class Driver(NamedTuple):
    flags: tuple[str, ...]  # What it was compiled with, and so must the solution be.
    code: bytes
    is_sanitized: bool


@cache
def compiler() -> Compiler:
    if sys.platform == "win32":
        raise MissingToolchainError("C++ needs Linux or macOS; on Windows, run the judge in WSL")
    chosen = shlex.split(os.environ.get("CXX", ""))
    for name, *arguments in [chosen] if chosen else [["g++"], ["clang++"]]:
        path = find_program(name)
        if path and (version := first_line_of([str(path), *arguments, "--version"])):
            return Compiler((str(path), *arguments), version)
    if chosen:
        raise MissingToolchainError(f"CXX ({chosen[0]}) cannot be run: install g++ or clang++")
    raise MissingToolchainError("C++ needs a compiler: install g++ or clang++, or name one in CXX")


def driver(is_for_timing: bool) -> Driver:
    with _lock:
        return _driver(is_for_timing)


@cache
def _driver(is_for_timing: bool) -> Driver:
    is_sanitized = not is_for_timing and _has_sanitizers()
    flags = FAST if is_for_timing else SANITIZED if is_sanitized else CHECKED
    own = ["-O2", "-DSANITIZED"] if is_sanitized else ["-O2"]
    files = {path.name: path.read_bytes() for path in [_DRIVER, *_DRIVER.parent.glob("*.h")]}
    for standard in STANDARDS:
        command = [standard, *flags, *own, "-c", _DRIVER.name]
        done = compiler().compile(command, files, Limits())
        if done.status == 0:
            return Driver((standard, *flags), done.products["built"], is_sanitized)
    said = done.output.strip().partition("\n")[0]
    raise MissingToolchainError(f"{compiler().version} cannot build the judge's C++17: {said}")


def _has_sanitizers() -> bool:
    """Their library may be missing, or unable to start on this kernel."""
    source = {"probe.cpp": b"int main() {}"}
    done = compiler().compile([*SANITIZED, "probe.cpp"], source, Limits())
    if done.status:
        return False
    probe = Program(("./built",), SANITIZER_OPTIONS, files=done.products, reserves_memory=True)
    return run_tool(probe, "nothing", Limits()).status == 0
