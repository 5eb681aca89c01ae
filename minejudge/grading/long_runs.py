"""Running thousands of cases in one worker until one fails, within the total time limit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil

from minejudge.grading.case_runner import CaseRunner, EncodedCases, Tally, has_a_failure
from minejudge.kata.errors import NoVerdictError
from minejudge.runner.outcome import Fault
from minejudge.runner.runner import Asking

Progress = Callable[[float, float], None]  # It is told the work that is done, and the whole.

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
    """The time that one grade may take."""

    limit: float
    progress: Progress = no_progress
    spent: float = 0.0
    still_needed: float = 0.0  # An estimate, if a run was given up early.

    @property
    def left(self) -> float:
        return self.limit - self.spent

    def is_used_up(self, tally: Tally, small_cases_left: int = 0) -> bool:
        """Whether to stop a run. The pace of small cases, the quickest, shows a hopeless one."""
        self.still_needed = tally.seconds / tally.run * small_cases_left
        left = self.left - tally.seconds
        has_tried = tally.seconds > SHARE_BEFORE_GIVING_UP * self.limit
        return left <= 0 or (has_tried and self.still_needed > HOPELESS * left)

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
    how: Asking,
    are_small: bool = True,
) -> Tally:
    """Run cases in order. The tally is incomplete if one fails, or if the budget runs out."""
    runner, total = case_runner.runner, len(encoded.requests)
    earlier_calls = runner.answered[:] if runner.is_running else []

    def is_over(tally: Tally) -> bool:
        budget.progress(tally.run * are_small, total)
        return has_a_failure(tally) or budget.is_used_up(tally, (total - tally.run) * are_small)

    tally = case_runner.ask(encoded, is_over, how=how)
    if not tally.failed_cases and tally.run < total and runner.drop_checks():
        budget.spent = 0  # The time that the checks took is not the solution's.
        rest = encoded.part(tally.run, total)
        unchecked = run_until_a_failure(case_runner, rest, budget, how, are_small)
        return replace(unchecked, passed=tally.passed + unchecked.passed)
    is_settled = all(
        failed.is_wrong and not failed.outcome.stopped for failed in tally.failed_cases
    )
    if is_settled or how is Asking.SINGLY:
        budget.spent += tally.seconds
        return tally
    # In a batch, a crash or a broken limit may be put down to the wrong board. So a new worker
    # gets all the same calls again, one by one.
    runner.close()
    list(runner.replies(earlier_calls))
    singly = run_until_a_failure(case_runner, encoded, budget, Asking.SINGLY, are_small)
    has_crashed_once = tally.failed_cases[0].outcome.fault not in (None, Fault.KILLED)
    return tally if has_crashed_once and not singly.failed_cases else singly
