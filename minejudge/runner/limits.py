"""What a solution may use, and the clock that its time is read on."""

import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic

from minejudge.kata.verdict import Verdict

MB = 2**20
MAX_PROCESSES = 64
LARGE_BOARD_MEMORY_MB = 4096
MAX_RECORDED_CELLS = 2500  # A call on a larger board is not followed line by line.

# A longer gap between two readings of the stopwatch means that the judge was paused.
LONGEST_STEP = 0.6


class _CancelWithin(threading.Event):
    """Cancels one piece of work. It also counts as set once the whole run is cancelled."""

    def __init__(self, whole: threading.Event) -> None:
        super().__init__()
        self._whole = whole

    def is_set(self) -> bool:
        return super().is_set() or self._whole.is_set()


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0  # For one call.
    memory_mb: int = 1024  # Resident, child processes included.
    output_mb: int = 16  # Printed by one call.
    kept_bytes: int = 2000  # How much of the printed output is kept.
    steps: int = 6000  # The length of one recording.
    skipped_steps: int = 0  # The steps that run before a recording begins.
    recording_seconds: float = 5.0  # The steps bound a recording, unless one line never ends.
    load_seconds: float = 10.0  # For the solution's top-level code.
    start_seconds: float = 60.0  # For the runtime to start, before any of the solution runs.
    patience: float = 10.0  # The longest that a one-off cost, such as a JIT's, may take.
    # Paths that the program may not read. With any, it gets only the files and the environment
    # variables that it needs.
    secrets: tuple[Path, ...] = ()
    cancel: threading.Event = field(default_factory=threading.Event)  # Once set, all work ends.

    @property
    def one_off_seconds(self) -> float:
        """How long a call may go on, in case its cost is paid only once, as a JIT's is."""
        return max(self.seconds, min(self.patience, 10 * self.seconds))

    def for_a_side_job(self) -> "Limits":
        """Copy the limits for work that may be cancelled without ending the rest."""
        return replace(self, cancel=_CancelWithin(self.cancel))

    def exceeded(self, verdict: Verdict) -> str:
        return {
            Verdict.TLE: f"ran past the time limit of {self.seconds:g} s",
            Verdict.MLE: f"used more than the memory limit of {self.memory_mb} MB",
            Verdict.OLE: f"printed more than the output limit of {self.output_mb} MB",
        }[verdict]


def limits_for(size: int, seconds: float | None = None, memory_mb: int | None = None) -> Limits:
    """Choose the limits for large boards: by default 5 s, and 10 s more for each million cells."""
    return Limits(
        seconds=seconds or round(5 + size**2 / 100_000),
        memory_mb=memory_mb or LARGE_BOARD_MEMORY_MB,
    )


class Stopwatch:
    """The clock for time limits. It leaves out time that the solution could not use.

    It stands still while the judge is paused, as after Ctrl-Z or with a laptop's lid shut, and
    while other programs keep the solution off the processor.
    """

    def __init__(self) -> None:
        self._last = monotonic()
        self._seconds = 0.0
        self.paused = 0.0  # Seconds left out because the judge was paused.
        self.core_wait = 0.0  # Seconds left out because no core was free.

    def read(self) -> float:
        now = monotonic()
        step, self._last = now - self._last, now
        if step > LONGEST_STEP:
            self.paused += step
        else:
            self._seconds += step
        return self._seconds - self.core_wait
