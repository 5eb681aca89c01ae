"""Forgiving a call that is slow only once, as when a JIT compiles the code on first use."""

from minejudge.reading.source import Source
from minejudge.runner import protocol
from minejudge.runner.outcome import Outcome
from minejudge.runner.runner import Runner


class Patience:
    """Lets a slow call finish, and then asks for it again in a worker that has warmed up on it.

    If the second try is quick, the first counts as loading. After one real time-out, no call is
    forgiven any more. This is the runner's `Overtime`.
    """

    def __init__(self, source: Source, runner: Runner) -> None:
        self._source, self._runner = source, runner
        self._warm_up_calls = runner.loader.warm_up_calls
        self._endless: set[bytes] = set()  # The requests on which it is known to loop for ever.
        self._has_timed_out = False

    def with_(self, runner: Runner) -> "Patience":
        """Make the same allowance for another runner of this solution."""
        return Patience(self._source, runner)

    def extension(self, request: bytes) -> float:
        limit = self._runner.limits.seconds
        if not self._may_forgive(request, limit):
            return 0
        if self._is_in_an_endless_loop(request):
            self._endless.add(request)
            return 0
        return self._seconds_left() - limit

    def forgives(self, request: bytes, seconds: float) -> bool:
        if not self._may_forgive(request, seconds):
            return False
        self._warm_up_calls[request] = seconds
        return True

    def timed_out(self, request: bytes, outcome: Outcome) -> Outcome:
        self._has_timed_out = True
        self._warm_up_calls.clear()
        return outcome._replace(is_endless=request in self._endless)

    def _may_forgive(self, request: bytes, seconds: float) -> bool:
        is_a_first_try = request not in self._warm_up_calls
        return is_a_first_try and not self._has_timed_out and seconds <= self._seconds_left()

    def _seconds_left(self) -> float:
        return self._runner.limits.one_off_seconds - sum(self._warm_up_calls.values())

    def _is_in_an_endless_loop(self, request: bytes) -> bool:
        """Record the same call in a second worker, while the first is still running it."""
        from minejudge.explaining.recording.recorder import CallRecorder, is_stuck

        recorder = CallRecorder(self._source.language, self._source.code, self._runner)
        return is_stuck(recorder, protocol.position_in(request))
