"""How long a call is waited for. Whatever the limit, a solution is never charged for loading.

A cost that is paid once in each worker counts as loading, as when a JIT compiles the code or a
table is built on first use.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Activity
from minejudge.runner.program import Program
from minejudge.runner.system import system

BRIEF_SHARE = 0.05  # Of the time limit: what a call gets in a hurry, apart from loading.
SLOWER_AGAIN = 2  # The same work may take this many times as long when it is repeated.


@dataclass
class Patience:
    """What a runner has learnt about a solution's slow calls."""

    # Requests that ran past the limit the first time only, with their seconds. A new worker
    # answers them as it loads.
    warm_up_calls: dict[bytes, float] = field(default_factory=dict)
    slowest: float = 0.0  # The seconds of the slowest call that has ended within the limit.
    has_timed_out: bool = False  # A call has run past the full limit.
    is_hurried: bool = False
    _busy_with: bytes = b""  # The last request that reached the limit in the solution's own code.

    @property
    def loading_seconds(self) -> float:
        """The time to allow for a one-off cost within the limit, which any slow call may be."""
        return SLOWER_AGAIN * self.slowest

    def seconds(self, limits: Limits, slowest_in_this_worker: float) -> float:
        """Return the time limit for the next call.

        In a hurry, each worker is allowed one slow call. After a time-out every call is, as one
        that is cut short may then count as failed.
        """
        if not self.is_hurried:
            return limits.seconds
        brief = BRIEF_SHARE * limits.seconds
        may_be_slow = self.has_timed_out or slowest_in_this_worker <= brief
        return min(limits.seconds, brief + self.loading_seconds * may_be_slow)

    def extension(
        self, request: bytes, program: Program, limits: Limits, look: Callable[[], Activity]
    ) -> float:
        """Return how many more seconds to wait for a call that has just reached the limit."""
        if self.has_timed_out or self.is_hurried:
            return 0
        allowed = self._seconds_left(limits)
        if not program.may_be_setting_up(look()):
            self._busy_with = request
            allowed = min(allowed, program.warm_up_seconds)
        return 0 if request in self.warm_up_calls else max(0, allowed - limits.seconds)

    def forgives(self, request: bytes, seconds: float, limits: Limits) -> bool:
        """Whether to make a late call again, in a new worker that has warmed up on it."""
        is_due = request not in self.warm_up_calls and not (self.has_timed_out or self.is_hurried)
        if is_due and seconds <= self._seconds_left(limits):
            self.warm_up_calls[request] = seconds
            return True
        return False

    def note_time_out(self, request: bytes) -> bool:
        """Return whether it is beyond doubt: the solution's own work, on a quiet machine."""
        self.has_timed_out = True
        self.warm_up_calls.pop(request, None)
        return request == self._busy_with and not system.is_busy()

    def _seconds_left(self, limits: Limits) -> float:
        return limits.one_off_seconds - sum(self.warm_up_calls.values())
