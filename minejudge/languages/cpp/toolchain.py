"""The user's C++ compiler, and what it can do."""

import os
import re
import shlex
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from minejudge.kata.errors import NoVerdictError
from minejudge.languages.compilers import (
    Finished,
    UnexplainedFailureError,
    compiled,
    find_program,
    first_line_of,
    home_of,
    once,
    run_tool,
)
from minejudge.runner.limits import Limits
from minejudge.runner.program import Program

# Each flag, with the first releases of g++ and clang++ that know it.
STANDARDS = {"-std=c++2b": (11, 13), "-std=c++2a": (8, 6), "-std=c++17": (0, 0)}
FIRST_WITH_A_VERSION_HEADER = (9, 9)
SANITIZED = (
    "-O0",
    "-g1",
    "-fno-omit-frame-pointer",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
)
UNSANITIZED = ("-O1",)

# The driver needs no checks for undefined behaviour, which triple the time to build it.
SANITIZED_DRIVER = ("-O1", "-fno-sanitize=undefined", "-DSANITIZED")
FAST = ("-O2",)
WARNINGS = ("-Og", "-Wall", "-Wextra")  # At -O0 the compiler misses uninitialised variables.
LIBRARY_CHECKS = {  # What makes the library check an index: by libc++'s release, or else GCC's.
    180000: "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG",
    15000: "-D_LIBCPP_ENABLE_ASSERTIONS=1",
    1: "-D_LIBCPP_DEBUG=0",
    0: "-D_GLIBCXX_ASSERTIONS",
}
PROBE_SECONDS = 2.0
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": (
        "log_path=.crash:detect_leaks=0:handle_segv=0:handle_sigbus=0:use_sigaltstack=0:"
        "quarantine_size_mb=8:detect_stack_use_after_return=0:malloc_context_size=0:"
        "allow_addr2line=1"
    ),
    "UBSAN_OPTIONS": "log_path=.crash:allow_addr2line=1",
}
_DRIVER = Path(__file__).with_name("driver.cpp")


class Compiler(NamedTuple):
    command: tuple[str, ...]
    version: str

    def compile(self, flags: list[str], files: dict[str, bytes], limits: Limits) -> Finished:
        """Compile to a file called `built`. On macOS, its line numbers go into a folder beside
        it.
        """
        program = Program(
            command=(*self.command, "-pthread", "-MD", *flags, "-o", "built"),
            environment={"LC_ALL": "C", "CCACHE_DISABLE": "1"},
            files=files,
            needs=(home_of(Path(self.command[0])),),
        )
        return compiled(program, "built*", self.version, limits)


class Driver(NamedTuple):
    flags: tuple[str, ...]  # The flags that it was compiled with, which the solution must share.
    code: bytes
    is_sanitized: bool


@cache
def compiler() -> Compiler:
    if sys.platform == "win32":
        raise NoVerdictError("C++ needs Linux or macOS; on Windows, run the judge in WSL")
    chosen = shlex.split(os.environ.get("CXX", ""))
    for name, *arguments in [chosen] if chosen else [["g++"], ["clang++"]]:
        path = find_program(name)
        if path and (version := first_line_of([str(path), *arguments, "--version"])):
            return Compiler((str(path), *arguments), version)
    if chosen:
        raise NoVerdictError(f"CXX ({chosen[0]}) cannot be run: install g++ or clang++")
    raise NoVerdictError("C++ needs a compiler: install g++ or clang++, or name one in CXX")


@once
def macros(limits: Limits) -> dict[str, int]:
    """Return the numeric macros that the compiler and its library define, such as their
    versions.
    """
    return _macros(["-include", "utility"], limits)


@once
def feature_macros(limits: Limits) -> dict[str, int]:
    """Return the macros by which the compiler and its library announce each feature."""
    has_a_list = is_at_least(FIRST_WITH_A_VERSION_HEADER, limits)
    return _macros([_standard(limits), "-include", "version" if has_a_list else "utility"], limits)


def _macros(flags: list[str], limits: Limits) -> dict[str, int]:
    done = compiler().compile([*flags, "-E", "-dM", "probe.cpp"], {"probe.cpp": b""}, limits)
    if done.status:
        raise _cannot_build(done)
    defined = re.findall(rb"#define (\w+) (\d+)L?\n", done.products["built"])
    return {name.decode(): int(value) for name, value in defined}


@once
def timing_driver(limits: Limits) -> Driver:
    return _driver(FAST, limits)


@once
def grading_driver(limits: Limits) -> Driver:
    sanitizers = SANITIZED if _has_sanitizers(limits) else UNSANITIZED
    return _driver((*sanitizers, _library_checks(limits)), limits)


def screening_flags(limits: Limits) -> list[str]:
    """Choose flags for a quick build that names every error, and leaves no variable zero by
    luck.
    """
    is_clang = "__clang_major__" in macros(limits)
    flags = [_standard(limits), "-O0", "-w", _library_checks(limits)]
    if is_clang:
        flags += ["-ferror-limit=0", "-fno-spell-checking"]
    else:  # Stop g++ from searching every version for a name to suggest.
        flags += ["-fno-diagnostics-show-caret", "--param=cxx-max-namespaces-for-diagnostic-help=1"]
    return flags + ["-ftrivial-auto-var-init=pattern"] * is_at_least((12, 8), limits)


def _library_checks(limits: Limits) -> str:
    release = macros(limits).get("_LIBCPP_VERSION", 0)
    return next(flag for oldest, flag in LIBRARY_CHECKS.items() if release >= oldest)


def _driver(flags: tuple[str, ...], limits: Limits) -> Driver:
    is_sanitized = SANITIZED[-1] in flags
    own = SANITIZED_DRIVER if is_sanitized else FAST
    files = {path.name: path.read_bytes() for path in [_DRIVER, *_DRIVER.parent.glob("*.h")]}
    done = compiler().compile([_standard(limits), *flags, *own, "-c", _DRIVER.name], files, limits)
    if done.status:
        raise _cannot_build(done)
    return Driver((_standard(limits), *flags), done.products["built"], is_sanitized)


def _standard(limits: Limits) -> str:
    """Choose the flag for C++23, as on LeetCode, or for the newest standard that the compiler
    has.
    """
    return next(flag for flag, first in STANDARDS.items() if is_at_least(first, limits))


def is_at_least(releases: tuple[int, int], limits: Limits) -> bool:
    """Whether the compiler is this new. `releases` holds a version of g++ and one of clang++."""
    known, (gcc, clang) = macros(limits), releases
    if "__clang_major__" in known:
        return known["__clang_major__"] >= clang
    return known.get("__GNUC__", 0) >= gcc


def _cannot_build(done: Finished) -> NoVerdictError:
    said = done.output.strip().partition("\n")[0]
    return NoVerdictError(f"{compiler().version} cannot build the judge's C++17: {said}")


def _has_sanitizers(limits: Limits) -> bool:
    """Whether the sanitizers work. Their library may be missing, crash or, on macOS, hang."""
    try:
        done = compiler().compile(
            [*SANITIZED, "probe.cpp"], {"probe.cpp": b"int main() {}"}, limits
        )
    except UnexplainedFailureError:
        return False
    probe = Program(("./built",), SANITIZER_OPTIONS, files=done.products, reserves_memory=True)
    with suppress(NoVerdictError):
        return done.status == 0 and run_tool(probe, "", limits, PROBE_SECONDS).status == 0
    return False
