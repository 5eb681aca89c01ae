"""Finding a toolchain, and running its compiler."""

import marshal
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple, TypeVar

from minejudge.files import cache
from minejudge.kata.errors import NoVerdictError
from minejudge.runner.child import Child
from minejudge.runner.limits import Limits, Stopwatch
from minejudge.runner.outcome import StoppedError
from minejudge.runner.program import Program
from minejudge.syntax.outline import Diagnostic, ErrorKind

SECONDS = 60.0
MEMORY_MB = 2048
KEPT_BYTES = 2**16  # How much of a compiler's output is kept.


T = TypeVar("T")

_SEARCH_PATHS = ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "SDKROOT")
_NOT_THE_CODES_DOING = re.compile(  # It ignores code and strings that the compiler quotes.
    r'(?mi)^[^"|\n]*(?:no space left|quota exceeded|input/output error|too many open files'
    r"|cannot allocate memory|out of memory|java.lang.OutOfMemory|memory exhausted"
    r"|insufficient memory|signal terminated|terminated with signal|due to signal"
    r"|internal compiler error|exception has occurred in the compiler|error while writing).*"
)
_ABOUT_THE_CODE = re.compile(
    r"(?m):\d+: (?:fatal )?error: |(?i:undefined|multiple def|duplicate symbol)"
)
_BLAMES_A_VERSION = re.compile(
    r"(?m)^version(\d+)\S*: +(?:(?:fatal )?error|required from|note: in instantiation)"
    r"|undefined reference to .version(\d+)"
)
_NAME_CLASH = re.compile(r"redefin|redecl|conflicting|duplicate class|already")


class UnexplainedFailureError(NoVerdictError):
    """A compiler failed without blaming the code or the machine, as when a library is missing."""


def diagnostic_from(line: int | None, words: str) -> Diagnostic:
    """Classify one error, in the words of g++, clang++, javac or Node."""
    kind = ErrorKind.NAME_CLASH if _NAME_CLASH.search(words) else ErrorKind.INVALID_CODE
    return Diagnostic(line, words, kind)


class Finished(NamedTuple):
    status: int
    output: str
    products: dict[str, bytes]  # The files that it made, by their relative paths.


def run_tool(program: Program, products: str, limits: Limits, seconds: float = SECONDS) -> Finished:
    """Run a tool in the sandbox, and collect the files whose paths match `products`.

    Raises NoVerdictError unless the tool ends by itself.
    """
    own = replace(limits, seconds=seconds, memory_mb=MEMORY_MB)
    stopwatch = Stopwatch()
    said, kept = b"", max(KEPT_BYTES, limits.kept_bytes)
    with closing(Child(program, own, stopwatch)) as child:
        try:
            while stopwatch.read() < seconds:
                said = (said + b"\n".join(child.receive(seconds)) + b"\n")[:kept]
            raise NoVerdictError(f"the compiler did not finish within {seconds:g} s")
        except StoppedError as stop:
            if child.status is None or child.status < 0:
                raise NoVerdictError(f"the compiler was stopped: it {stop}") from None
        made = {
            path.relative_to(child.folder).as_posix(): path.read_bytes()
            for path in child.folder.rglob("*")
            if path.is_file() and fnmatch(path.relative_to(child.folder).as_posix(), products)
        }
        output = said.decode(errors="replace") + child.printed(kept)
        return Finished(child.status, output, made)


def compiled(
    compiler: Program,
    products: str,
    version: str,
    limits: Limits,
    aids: Callable[[], dict[str, bytes]] = dict,
) -> Finished:
    """Run a compiler, or take its products from the cache if it has had the same files before.

    `aids` gives files that only make it quicker. A failure is returned only if it is about the
    code. Any other raises NoVerdictError.
    """
    files = [part for name, content in sorted(compiler.files.items()) for part in (name, content)]
    surroundings = repr((version, bool(limits.secrets), _stamps(search_paths())))
    name = "built-" + cache.key(surroundings, *compiler.command, *files)
    if stored := cache.load(name):
        said, made, stamps = marshal.loads(stored)
        if _stamps(stamps) == stamps:
            return Finished(0, said, made)
    finished = run_tool(replace(compiler, files={**compiler.files, **aids()}), products, limits)
    if finished.status == 0:
        lists = [
            finished.products.pop(path) for path in list(finished.products) if path[-2:] == ".d"
        ]
        stamps = _stamps(_files_listed(lists))
        cache.store(name, marshal.dumps((finished.output, finished.products, stamps)))
    elif trouble := _NOT_THE_CODES_DOING.search(finished.output):
        raise NoVerdictError(f"the compiler failed: {trouble[0].strip()[:200]}")
    elif not _ABOUT_THE_CODE.search(finished.output):
        said = finished.output.strip().partition("\n")[0] or f"status {finished.status}"
        raise UnexplainedFailureError(f"the compiler failed: {said[:200]}")
    return finished


def search_paths() -> list[str]:
    """List the folders that the environment adds to a C++ compiler's search."""
    return [path for name in _SEARCH_PATHS for path in os.environ.get(name, "").split(os.pathsep)]


class CannotShareABuildError(Exception):
    """Copies of the code do not compile side by side, and no single copy is to blame."""


def without_the_refused(
    numbers: Iterable[int], compile_: Callable[[list[int]], Finished]
) -> tuple[dict[int, str], dict[str, bytes]]:
    """Build many versions at once, dropping those that the compiler blames until the rest
    compile.

    Each version must be in a file or namespace called `versionN`. Returns the ticket of each
    version that is left, and the products.
    """
    left = sorted(numbers)
    while left:
        done = compile_(left)
        if done.status == 0:
            return {number: str(number) for number in left}, done.products
        blamed = {int("".join(groups)) for groups in _BLAMES_A_VERSION.findall(done.output)}
        if blamed.isdisjoint(left):
            raise CannotShareABuildError
        left = [number for number in left if number not in blamed]
    return {}, {}


def _files_listed(makefiles: list[bytes]) -> list[str]:
    """List the headers that a compiler says it read from outside its scratch folder."""
    words = re.findall(r"(?:\\ |\S)+", os.fsdecode(b" ".join(makefiles)))
    return [word.replace("\\ ", " ") for word in words if os.path.isabs(word)]


def _stamps(paths: Iterable[str]) -> dict[str, tuple[int, int]]:
    """Return each file's size and time of change, by which a cached build is known to be stale."""
    stamps = {}
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            stamps[path] = status.st_size, status.st_ctime_ns
    return stamps


def once(make: Callable[[Limits], T]) -> Callable[[Limits], T]:
    """Cache what a function makes, so that solutions graded side by side build a driver only
    once.
    """
    lock, made = threading.Lock(), list[T]()

    def get(limits: Limits) -> T:
        with lock:
            if not made:
                made.append(make(Limits(cancel=limits.cancel)))
        return made[0]

    return get


def first_line_of(command: Sequence[str]) -> str | None:
    """Run a command such as `g++ --version`. Return its first line, or None if it fails."""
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
    """Return the folder that a toolchain is installed in: the one above its `bin`."""
    return program.resolve().parent.parent
