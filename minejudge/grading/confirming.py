"""Running a failure again, to learn whether its board, an earlier call or chance caused it."""

from contextlib import closing
from itertools import takewhile

from minejudge.grading.failed_case import Cause, FailedCase, run_in_new_worker
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import Outcome
from minejudge.runner.runner import Runner, read_plain

REPLAYS = 3  # A leak must fail in just the same way this often, to be told from chance.
REPEATS = 16


def confirm(runner: Runner, failed_case: FailedCase) -> FailedCase:
    """Run a failed case again in a new worker, to see if the board, a leak or chance causes it."""
    if failed_case.cause is not Cause.BOARD:
        return failed_case
    again = run_in_new_worker(runner, failed_case.case)
    if again is None:
        return failed_case._replace(cause=_why_it_passed_alone(runner, failed_case))
    if _comes_and_goes(runner, again):
        return again._replace(cause=Cause.CHANCE)
    if runner.loaded.scratch_lines and _passes_without_scratch(runner, again):
        return again._replace(cause=Cause.SCRATCH_CALL)
    return again


def _why_it_passed_alone(runner: Runner, failed_case: FailedCase) -> Cause:
    """Tell leaked state from chance: a leak fails alike whenever the same calls are replayed."""
    requests, first = failed_case.calls_so_far, failed_case.outcome
    if len(requests) < 2:
        return Cause.CHANCE
    for seed in range(1, REPLAYS + 1):
        with runner.another(seed=seed) as other:  # With one seed, chance would repeat itself too.
            replayed = _last_outcome(other, requests)
            if (replayed.board, replayed.verdict) != (first.board, first.verdict):
                return Cause.CHANCE
            if run_in_new_worker(other, failed_case.case):
                return Cause.CHANCE
    return Cause.EARLIER_CALL


def _last_outcome(runner: Runner, requests: list[bytes]) -> Outcome:
    *_, last = runner.replies(requests)
    return last if isinstance(last, Outcome) else read_plain(last[-1], requests[-1])


def _comes_and_goes(runner: Runner, failed_case: FailedCase) -> bool:
    """Whether the board passes now and then, and not at the same turns in every worker."""
    if failed_case.outcome.stopped:  # Each repeat would need a new worker.
        return False
    passes = _passes_when_repeated(runner, failed_case)
    if not any(passes):
        return False
    with runner.another(seed=1) as reseeded:
        if run_in_new_worker(reseeded, failed_case.case) is None:
            return True
        others = _passes_when_repeated(reseeded, failed_case)
    return any(one != other for one, other in zip(passes, others, strict=False))


def _passes_when_repeated(runner: Runner, failed_case: FailedCase) -> list[bool]:
    """Say of each repeat whether it passed, for as long as they are quick."""
    with runner.hurried(), closing(runner.run([failed_case.case.position] * REPEATS)) as outcomes:
        quick = takewhile(lambda outcome: not outcome.is_cut_short, outcomes)
        return [outcome.against(failed_case.case.expected) is Verdict.AC for outcome in quick]


def _passes_without_scratch(runner: Runner, failed_case: FailedCase) -> bool:
    scratch = dict.fromkeys(runner.loaded.scratch_lines, "scratch code")
    with runner.another(skipping=scratch) as other:
        return run_in_new_worker(other, failed_case.case) is None
