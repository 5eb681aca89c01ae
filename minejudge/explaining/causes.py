"""Whether a failure is its board's own doing, an earlier call's, or chance."""

from contextlib import closing

from minejudge.explaining.miss import Cause, Miss, afresh
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import Loaded, Outcome
from minejudge.runner.runner import Runner, read_plain

REPLAYS = 3  # A leak must fail in just the same way this often, to be told from chance.
REPEATS = 16
REPEAT_SECONDS = 0.1


def confirm(runner: Runner, loaded: Loaded, miss: Miss) -> Miss:
    """The same failure in a new worker, or this one with its true cause."""
    if miss.cause is not Cause.BOARD:
        return miss
    again = afresh(runner, miss.case)
    if again is None:
        return miss._replace(cause=why_it_passed_alone(runner, miss))
    if _comes_and_goes(runner, again):
        return again._replace(cause=Cause.CHANCE)
    if loaded.scratch_lines and _passes_without_scratch(runner, loaded, again):
        return again._replace(cause=Cause.SCRATCH_CALL)
    return again


def why_it_passed_alone(runner: Runner, miss: Miss, replays: int = REPLAYS) -> Cause:
    """Leaked state does the same whenever the same calls are made. Chance does not."""
    if miss.transcript is None or miss.transcript.length < 2:
        return Cause.CHANCE
    requests = miss.transcript.requests[: miss.transcript.length]
    for seed in range(1, replays + 1):
        with runner.another(seed) as other:  # Or a failure that hangs on chance would repeat too.
            replayed = _last_outcome(other, requests)
            if (replayed.board, replayed.verdict) != (miss.outcome.board, miss.outcome.verdict):
                return Cause.CHANCE
            if afresh(other, miss.case):
                return Cause.CHANCE
    return Cause.EARLIER_CALL


def _last_outcome(runner: Runner, requests: list[bytes]) -> Outcome:
    *_, last = runner.replies(requests)
    return last if isinstance(last, Outcome) else read_plain(last[-1], requests[-1])


def _comes_and_goes(runner: Runner, miss: Miss) -> bool:
    """Whether the board passes now and then, and not at the same turns in every worker."""
    if miss.outcome.stopped:  # Each repeat would need a new worker.
        return False
    passes = _passes_when_repeated(runner, miss)
    if not any(passes):
        return False
    with runner.another(seed=1) as reseeded:
        if afresh(reseeded, miss.case) is None:
            return True
        others = _passes_when_repeated(reseeded, miss)
    return any(one != other for one, other in zip(passes, others, strict=False))


def _passes_when_repeated(runner: Runner, miss: Miss) -> list[bool]:
    passes = []
    deadline = runner.stopwatch.read() + REPEAT_SECONDS
    with closing(runner.run([miss.case.position] * REPEATS)) as outcomes:
        for outcome in outcomes:
            passes.append(outcome.against(miss.case.expected) is Verdict.AC)
            if runner.stopwatch.read() > deadline:
                break
    return passes


def _passes_without_scratch(runner: Runner, loaded: Loaded, miss: Miss) -> bool:
    with runner.another(skipping=dict.fromkeys(loaded.scratch_lines, "scratch code")) as other:
        return afresh(other, miss.case) is None
