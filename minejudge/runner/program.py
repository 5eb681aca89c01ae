"""All that the runner knows of a solution: how to start it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from minejudge.runner.outcome import Fault, Loaded

CRASH_FILE = ".crash"  # In the scratch folder. A runtime may add to the name.


class Death(NamedTuple):
    """What is known of a program that ended by itself."""

    status: int  # Its exit status, or minus the signal that ended it.
    report: str  # What its runtime wrote to the crash file,
    printed: str  # and the start of what it printed.
    peak: int  # The most resident memory that it was seen to hold.


class Crash(NamedTuple):
    """A death, as the program's language reads it."""

    fault: Fault = Fault.OTHER
    message: str = ""
    line: int | None = None
    traceback: str = ""


@dataclass(frozen=True)
class Program:
    """Built once, and started as often as needed, each time in a new scratch folder."""

    command: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)  # Sent to it before it loads.
    files: Mapping[str, bytes] = field(default_factory=dict)  # Written to the scratch folder.
    neighbours: Mapping[Path, bool] = field(default_factory=dict)  # To copy there, or else link.
    needs: tuple[Path, ...] = ()  # What it must be able to read, besides the system's folders.
    reserves_memory: bool = False  # It maps far more than it uses, so no rlimit may be set.
    described: Loaded = field(default_factory=Loaded)  # What is known before it says a word.
    warnings: tuple[tuple[int, str], ...] = ()  # The compiler's, by line, in a build for recording.
    read_crash: Callable[[Death], Crash] = lambda death: Crash()
