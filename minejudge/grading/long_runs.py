"""Running thousands of cases until one fails, however slow the solution is.

A quick solution gets them all in one worker. A slow one gets them in chunks, on every free core.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import ceil, inf

from minejudge.grading.case_runner import CaseRunner, EncodedCases, Tally, has_a_failure
from minejudge.kata.errors import NoVerdictError
from minejudge.runner.outcome import Fault

Progress = Callable[[float, float], None]  # It is told the work that is done, and the whole.

ONE_WORKER_SECONDS = 2.0  # A run that ends sooner gains nothing from starting more workers.
FIRST_CHUNK = 10  # Cases. Later chunks are sized to take CHUNK_SECONDS.
CHUNK_SECONDS = 0.5
LOOK_SECONDS = 0.1
# A run is given up early once it has used this share of the limit, and would need this many times
# the time that is left.
SHARE_BEFORE_GIVING_UP = 0.05
HOPELESS = 2


def no_progress(done: float, total: float) -> None:
    """A `Progress` for work that nobody is watching."""


class TooSlowError(NoVerdictError):
    """A solution has failed no case, but cannot finish them all within the total time limit."""


@dataclass
class TimeBudget:
    """The time that one grade may take, added up over all its workers."""

    limit: float
    progress: Progress = no_progress
    spent: float = 0.0
    still_needed: float = 0.0  # An estimate, if a run was given up early.

    @property
    def left(self) -> float:
        return self.limit - self.spent

    def exceeded(self) -> TooSlowError:
        enough = 100 * ceil(2 * (self.spent + self.still_needed) / 100)
        return TooSlowError(
            f"it has failed no board so far, but is too slow to finish them all in {self.limit:g} "
            f"s. To allow more: --total-time-limit {enough}"
        )


def run_until_a_failure(
    case_runner: CaseRunner,
    encoded: EncodedCases,
    budget: TimeBudget,
    small_from: int = 0,
    batched: bool = True,
) -> Tally:
    """Run cases in order. The tally is incomplete if one fails, or if the budget runs out.

    The cases from number `small_from` on are small, so their pace shows the least time needed.
    For `batched`, see the runner.
    """
    alone = CaseRunner(case_runner.runner, batched=True) if batched else case_runner
    first = alone.ask(encoded, min(ONE_WORKER_SECONDS, budget.left), until=has_a_failure)
    budget.spent += first.seconds
    if not first.failed_cases:
        return _SharedRun(encoded, budget, small_from, first.passed).run(case_runner)
    [failed_case] = first.failed_cases
    if not batched or (failed_case.is_wrong and not failed_case.outcome.stopped):
        return first
    # In a batch, a crash or a broken limit may be put down to the wrong board.
    case_runner.runner.close()
    singly = run_until_a_failure(case_runner, encoded, budget, small_from, batched=False)
    has_crashed_once = failed_case.outcome.fault not in (None, Fault.KILLED)
    return first if has_crashed_once and not singly.failed_cases else singly


class _SharedRun:
    """Hands out chunks of the cases, in order, to a worker on each free core."""

    def __init__(
        self, encoded: EncodedCases, budget: TimeBudget, small_from: int, passed: int
    ) -> None:
        self._encoded, self._budget, self._small_from = encoded, budget, small_from
        self._total = len(encoded.requests)
        self._handed_out = self._done = passed
        self._tallies = {0: Tally(passed)} if passed else {}  # By the number of their first case.
        self._least_pace = inf  # Seconds for one small case.
        self._is_over = False
        self._lock = threading.Lock()

    def run(self, case_runner: CaseRunner) -> Tally:
        slots = case_runner.slots
        assert slots
        if self._has_work():
            with slots.lent(), ThreadPoolExecutor(slots.jobs) as pool:
                runners = [case_runner.another() for _ in range(slots.jobs)]
                futures = [pool.submit(self._work, runner) for runner in runners]
                try:
                    while wait(futures, LOOK_SECONDS).not_done:
                        self._budget.progress(self._done, self._total)
                except KeyboardInterrupt:
                    case_runner.runner.limits.cancel.set()
                    raise
                finally:
                    self._is_over = True
            for future in futures:
                future.result()
        return self._in_order()

    def _work(self, case_runner: CaseRunner) -> None:
        assert case_runner.slots
        size, has_loaded = FIRST_CHUNK, False
        with case_runner.slots.shared(), case_runner.runner:
            try:
                while chunk := self._take(size):
                    part = self._encoded.part(chunk.start, chunk.stop)
                    tally = case_runner.ask(part, self._budget.left, until=has_a_failure)
                    pace = max(tally.seconds, 1e-6) / tally.run
                    shows_the_pace = has_loaded and chunk.start >= self._small_from
                    self._record(chunk, tally, pace if shows_the_pace else inf)
                    size, has_loaded = min(4 * size, ceil(CHUNK_SECONDS / pace)), True
            finally:
                self._is_over = True

    def _has_work(self) -> bool:
        return self._handed_out < self._total and self._budget.left > 0 and not self._is_over

    def _take(self, size: int) -> range:
        with self._lock:
            start = self._handed_out
            if self._has_work():
                self._handed_out = min(self._total, start + size)
            return range(start, self._handed_out)

    def _record(self, chunk: range, tally: Tally, pace: float) -> None:
        budget = self._budget
        with self._lock:
            self._tallies[chunk.start] = tally
            self._done += tally.run
            budget.spent += tally.seconds
            self._is_over |= bool(tally.failed_cases)
            self._least_pace = min(self._least_pace, pace)
            if self._least_pace < inf:
                budget.still_needed = self._least_pace * (self._total - self._done)
                may_give_up = budget.spent > SHARE_BEFORE_GIVING_UP * budget.limit
                self._is_over |= may_give_up and budget.still_needed > HOPELESS * budget.left

    def _in_order(self) -> Tally:
        """Combine the chunks: the cases that passed in a row, and the first one that failed."""
        whole = Tally()
        for start, tally in sorted(self._tallies.items()):
            if start == whole.passed:
                whole.passed += tally.passed
            if tally.failed_cases:
                whole.add(tally.failed_cases[0])
                break
        return whole
