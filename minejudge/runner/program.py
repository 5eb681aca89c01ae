"""All that the runner knows of a solution: how to start it."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from minejudge.runner.outcome import Activity, CancelledError, Fault, Loaded

CRASH_FILE = ".crash"  # A runtime writes its crash report to this file, perhaps with a suffix.
STACKS_FILE = ".stacks"  # A runtime that can do so adds its call stack here, when signalled.


class ProcessExit(NamedTuple):
    """What is known of a program that ended by itself."""

    status: int  # Its exit status, or minus the signal that ended it.
    report: str  # What its runtime wrote to the crash file.
    printed: str  # The start of what it printed.
    peak: int  # The most resident memory that it was seen to hold.


class Crash(NamedTuple):
    """The cause of a crash, as the program's language explains it."""

    fault: Fault = Fault.OTHER
    message: str = ""
    line: int | None = None
    traceback: str = ""


@dataclass(frozen=True)
class Program:
    """A command with all that it needs. It is built once, and started as often as needed."""

    command: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)  # Sent to it before it loads.
    files: Mapping[str, bytes] = field(default_factory=dict)  # Written to the scratch folder.
    # Files from beside the solution: True to copy one, False to link it.
    neighbours: Mapping[Path, bool] = field(default_factory=dict)
    needs: tuple[Path, ...] = ()  # What it must be able to read, besides the system's folders.
    reserves_memory: bool = False  # It maps far more than it uses, so no rlimit may be set.
    described: Loaded = field(default_factory=Loaded)  # What is known from the build alone.
    # The compiler's warnings by line, in a build for recording.
    warnings: tuple[tuple[int, str], ...] = ()
    read_crash: Callable[[ProcessExit], Crash] = lambda ending: Crash()
    # Whether a top-level line only tries the solution out, and may be skipped if it is too slow.
    is_a_trial: Callable[[int], bool] = lambda line: False
    # Whether a call that has reached the time limit may be paying a one-off cost.
    may_be_setting_up: Callable[[Activity], bool] = lambda activity: False
    warm_up_seconds: float = 0.0  # The most that its runtime may add to a call by being cold.
    unchecked: "LazyProgram | None" = None  # For a build with slow checks: the one without them.


class LazyProgram:
    """A program that is built once: when it is first needed, or in the background before that."""

    def __init__(self, build: Callable[[], Program]) -> None:
        self._build, self._lock = cache(build), threading.Lock()

    def __call__(self) -> Program:
        with self._lock:
            return self._build()

    def build_after(self, seconds: float) -> threading.Timer:
        """Start building in the background, unless the timer is cancelled first."""

        def build() -> None:
            with suppress(Exception, CancelledError):  # Whoever needs the program will meet it.
                self()

        timer = threading.Timer(seconds, build)
        timer.daemon = True
        timer.start()
        return timer
