"""Running a compiler: in the sandbox and under limits, as it reads what a user wrote."""

import threading
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from minejudge.runner.child import Child
from minejudge.runner.limits import Limits, Stopwatch
from minejudge.runner.outcome import StoppedError, cannot_load
from minejudge.runner.program import Program

SECONDS = 60.0
MEMORY_MB = 2048
KEPT_BYTES = 2**16  # Of what it says.


class Finished(NamedTuple):
    status: int
    output: str
    products: dict[str, bytes]  # By their paths from the scratch folder.


def run_tool(program: Program, products: str, limits: Limits) -> Finished:
    """`products` is a glob. Of `limits`, only the secrets apply: a compiler has its own."""
    own = replace(limits, seconds=SECONDS, memory_mb=MEMORY_MB)
    stopwatch = Stopwatch()
    said = b""
    with closing(Child(program, own, threading.Event(), stopwatch)) as child:
        try:
            while stopwatch.read() < SECONDS:
                said = (said + b"\n".join(child.receive(SECONDS)) + b"\n")[:KEPT_BYTES]
            raise cannot_load(f"the compiler did not finish within {SECONDS:g} s")
        except StoppedError as stop:
            if child.status is None:
                raise cannot_load(f"the compiler was stopped: it {stop}") from None
        made = {
            path.relative_to(child.folder).as_posix(): path.read_bytes()
            for path in child.folder.glob(products)
            if path.is_file()
        }
        output = said.decode(errors="replace") + child.printed(KEPT_BYTES)
        return Finished(child.status, output, made)
