"""What a solution may use, and the clock that its time is read on."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from minejudge.kata.verdict import Verdict

MB = 2**20
MOST_PROCESSES = 64

LONGEST_STEP = 0.6  # Whoever waits reads the clock far more often, so a longer step is a pause.


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0  # For one call.
    memory_mb: int = 1024  # Resident, child processes included.
    output_mb: int = 16  # Printed by one call.
    kept_bytes: int = 2000  # Of that.
    steps: int = 6000  # In one recording.
    recording_seconds: float = 5.0  # The steps bound a recording, unless one line never ends.
    load_seconds: float = 10.0  # For its own top-level code.
    start_seconds: float = 60.0  # For its runtime before that, which is not the solution's doing.
    patience: float = 10.0  # The most that a one-off cost, such as a JIT's, may take.
    # With any of these, reading is guarded too: a program can read what it needs, less these.
    secrets: tuple[Path, ...] = ()
    cancel: threading.Event = field(default_factory=threading.Event)  # Once set, all work ends.

    @property
    def one_off_seconds(self) -> float:
        """How long a call may go on, in case its cost is paid only once, as a JIT's is."""
        return max(self.seconds, min(self.patience, 10 * self.seconds))

    def exceeded(self, verdict: Verdict) -> str:
        return {
            Verdict.TLE: f"ran past the time limit of {self.seconds:g} s",
            Verdict.MLE: f"used more than the memory limit of {self.memory_mb} MB",
            Verdict.OLE: f"printed more than the output limit of {self.output_mb} MB",
        }[verdict]


class Stopwatch:
    """It stands still while the judge does, as after Ctrl-Z or with a laptop's lid shut; and
    while other programs keep the solution off the processor."""

    def __init__(self) -> None:
        self._last = monotonic()
        self._seconds = 0.0
        self.paused = 0.0  # The seconds that were left out for the first reason,
        self.crowded_out = 0.0  # and for the second.

    def read(self) -> float:
        now = monotonic()
        step, self._last = now - self._last, now
        if step > LONGEST_STEP:
            self.paused += step
        else:
            self._seconds += step
        return self._seconds - self.crowded_out
