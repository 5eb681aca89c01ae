"""Running a compiler: in the sandbox and under limits, as it reads what a user wrote."""

from contextlib import closing
from dataclasses import replace
from fnmatch import fnmatch
from typing import NamedTuple

from minejudge.kata.errors import NoVerdictError
from minejudge.runner.child import Child
from minejudge.runner.limits import Limits, Stopwatch
from minejudge.runner.outcome import StoppedError
from minejudge.runner.program import Program

SECONDS = 60.0
MEMORY_MB = 2048
KEPT_BYTES = 2**16  # Of what it says.


class Finished(NamedTuple):
    status: int
    output: str
    products: dict[str, bytes]  # By their paths from the scratch folder.


def run_tool(program: Program, products: str, limits: Limits, seconds: float = SECONDS) -> Finished:
    """`products` is a pattern of paths. Raises NoVerdictError unless the tool ends by itself."""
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
