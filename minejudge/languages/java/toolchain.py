"""The user's JDK."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from minejudge.kata.errors import NoVerdictError
from minejudge.languages.compilers import (
    Finished,
    compiled,
    find_program,
    first_line_of,
    home_of,
    once,
)
from minejudge.runner.limits import Limits
from minejudge.runner.program import Program

OLDEST = 17
# With these the JVM starts sooner, writes nothing outside its folder, and keeps stdout clear.
PLAIN_JVM = (
    *("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Djava.io.tmpdir=.", "-Duser.language=en"),
    *("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xshare:auto"),
)
QUICK_START = "-XX:TieredStopAtLevel=1"
CLASSES = ".classes"
ARCHIVE = ".javac.jsa"  # javac's own classes, ready loaded, with which it takes a third less time.


class Jdk(NamedTuple):
    javac: Path
    version: str

    @property
    def release(self) -> int:
        return int(self.version.removeprefix("JDK ").partition(".")[0])

    @property
    def java(self) -> Path:
        return self.javac.with_name(f"java{self.javac.suffix}")

    def compile(
        self,
        sources: dict[str, bytes],
        classes: dict[str, bytes],
        limits: Limits,
        is_many: bool = False,
    ) -> Finished:
        """Compile sources against `classes`. The products include those classes too.

        With `is_many`, javac reports the errors in every file, and does not stop at the first.
        """
        program = self.program(sources, classes, [f"-XX:SharedArchiveFile={ARCHIVE}"], is_many)
        return compiled(
            program, f"{CLASSES}/*.class", self.version, limits, lambda: _archive(limits)
        )

    def program(
        self,
        sources: dict[str, bytes],
        classes: dict[str, bytes],
        flags: list[str],
        is_many: bool = False,
    ) -> Program:
        """Make the javac command. `flags` are for its JVM."""
        jvm = [f"-J{flag}" for flag in (*PLAIN_JVM, QUICK_START, *flags)]
        options = ["-encoding", "UTF-8", "-proc:none", "-nowarn", "-XDstringConcat=inline"]
        options += ["-Xmaxerrs", "10000", "-XDshould-stop.ifError=FLOW"] if is_many else []
        names = sorted(sources)
        return Program(
            command=(str(self.javac), *jvm, *options, "-cp", CLASSES, "-d", CLASSES, *names),
            files=sources | classes,
            needs=(home_of(self.javac),),
            reserves_memory=True,
        )


@cache
def jdk() -> Jdk:
    javac = find_program("javac")
    if javac is None and (home := os.environ.get("JAVA_HOME")):
        javac = find_program(os.path.join(home, "bin", "javac"))
    version = _version(javac.resolve()) if javac else None
    if javac is None or version is None:
        raise NoVerdictError(f"Java needs a JDK: install OpenJDK {OLDEST} or newer")
    if int(version.partition(".")[0]) < OLDEST:
        raise NoVerdictError(f"this JDK is {version}: install OpenJDK {OLDEST} or newer")
    is_real = javac.resolve().stem == "javac"  # Not a version manager's stand-in.
    return Jdk(javac.resolve() if is_real else javac, f"JDK {version}")


def _version(javac: Path) -> str | None:
    """Find the JDK's version, from its `release` file if possible, as javac is slow to start."""
    release = home_of(javac) / "release"
    said = (
        release.read_text("latin-1")
        if release.is_file()
        else first_line_of([str(javac), "-version"])
    )
    found = re.search(r'(?:JAVA_VERSION="|javac )(\d[\d.]*)', said or "")
    return found[1] if found else None


@once
def driver(limits: Limits) -> dict[str, bytes]:
    done = jdk().compile(_own_sources(), {}, limits)
    if done.status:
        said = done.output.strip().partition("\n")[0]
        raise NoVerdictError(f"{jdk().version} cannot build the judge's Java: {said}")
    return done.products


def _own_sources() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.java"))}


@once
def _archive(limits: Limits) -> dict[str, bytes]:
    """Have javac save its loaded classes. A JVM that lacks or rejects the file goes on without."""
    program = jdk().program(_own_sources(), {}, [f"-XX:ArchiveClassesAtExit={ARCHIVE}"])
    with suppress(NoVerdictError):
        return compiled(program, ARCHIVE, jdk().version, limits).products
    return {}
