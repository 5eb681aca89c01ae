"""Forgiving a call that is slow only once, as when a JIT compiles the code on first use."""

from collections.abc import Callable

from minejudge.reading.source import Source
from minejudge.runner.outcome import Activity, Outcome
from minejudge.runner.runner import Runner
from minejudge.runner.system import system


class Patience:
    """Lets a slow call finish, and then asks for it again in a worker that has warmed up on it.

    If the second try is quick, the first counts as loading. A call that is busy with the solution's
    own code is not waited for, and after one real time-out no call is. This is the runner's
    `Overtime`.
    """

    def __init__(self, source: Source, runner: Runner) -> None:
        self._source, self._runner = source, runner
        self._warm_up_calls = runner.loader.warm_up_calls
        self._slow_by_itself: set[bytes] = set()  # Requests that ran out of time in its own code.
        self._has_run_out = False

    def with_(self, runner: Runner) -> "Patience":
        """Make the same allowance for another runner of this solution."""
        return Patience(self._source, runner)

    def run_out(self) -> None:
        """Wait for no call from now on, as the solution has failed anyway."""
        self._has_run_out = True

    def extension(self, request: bytes, look: Callable[[], Activity]) -> float:
        if self._has_run_out:
            return 0
        language, limit = self._source.language, self._runner.limits.seconds
        allowed = self._seconds_left()
        if not language.may_be_setting_up(self._source.code, look()):
            self._slow_by_itself.add(request)
            allowed = min(allowed, language.warm_up_seconds)
        return max(0, allowed - limit) if self._may_forgive(request, limit) else 0

    def forgives(self, request: bytes, seconds: float) -> bool:
        if not self._may_forgive(request, seconds):
            return False
        self._warm_up_calls[request] = seconds
        return True

    def timed_out(self, request: bytes, outcome: Outcome) -> Outcome:
        self.run_out()
        self._warm_up_calls.clear()
        is_beyond_doubt = request in self._slow_by_itself and not system.is_busy()
        return outcome._replace(is_beyond_doubt=is_beyond_doubt)

    def _may_forgive(self, request: bytes, seconds: float) -> bool:
        is_a_first_try = request not in self._warm_up_calls
        return is_a_first_try and not self._has_run_out and seconds <= self._seconds_left()

    def _seconds_left(self) -> float:
        return self._runner.limits.one_off_seconds - sum(self._warm_up_calls.values())
