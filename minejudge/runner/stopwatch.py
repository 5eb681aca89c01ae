"""A clock that stands still while the judge does: after Ctrl-Z, or with a laptop's lid shut."""

from time import monotonic

LONGEST_STEP = 0.6  # Whoever waits reads the clock far more often, so a longer step is a pause.


class Stopwatch:
    def __init__(self) -> None:
        self._last = monotonic()
        self._seconds = 0.0
        self.paused = 0.0  # The seconds that were left out.

    def read(self) -> float:
        now = monotonic()
        step, self._last = now - self._last, now
        if step > LONGEST_STEP:
            self.paused += step
        else:
            self._seconds += step
        return self._seconds
