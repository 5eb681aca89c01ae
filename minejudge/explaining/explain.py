"""From the failed cases to what the user is told: the verdict, the smallest board, the mistake."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Literal, NamedTuple

from minejudge.explaining.diagnosis import with_help
from minejudge.explaining.recording.recorder import MAX_CHARACTERS, CallRecorder, CannotRecordError
from minejudge.explaining.shrink import shrink
from minejudge.explaining.story import tell
from minejudge.explaining.traps import strings_for_characters
from minejudge.grading.failed_case import Cause, FailedCase, run_in_new_worker, worst
from minejudge.kata.board import FACES, count
from minejudge.kata.rules import STANDARD_SIDE, why_not_standard
from minejudge.kata.sweep import MIDGAME_CELLS
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Source
from minejudge.results.model import Counterexample, SolutionResult
from minejudge.results.summary import excerpt
from minejudge.runner.outcome import Loaded, Outcome
from minejudge.runner.runner import Runner, read_plain

MAX_STORY_CELLS = 400  # A larger board gets no story.


REPLAYS = 3  # A leak must fail in just the same way this often, to be told from chance.
REPEATS = 16
REPEAT_SECONDS = 0.1


class GradingFailures(NamedTuple):
    """The cases that grading found to fail."""

    failed_cases: Sequence[FailedCase]
    may_search: bool  # Whether other boards may be run.
    cleared_cells: int = 0  # Every small board with at most this many cells passed.
    longest_side: int = STANDARD_SIDE  # Of a board that counts as legal, and may be shrunk.


def explain(
    result: SolutionResult,
    source: Source,
    runner: Runner,
    failures: GradingFailures,
    announce: Callable[[SolutionResult], None] = lambda result: None,
) -> SolutionResult:
    """Add to a result its verdict, smallest failing board, likely mistake and story.

    `announce` is given the result as soon as it has the verdict and the board.
    """
    loaded = runner.loaded
    failure, smallest = _failure_and_smallest(runner, loaded, failures)
    shown = smallest or failure
    if why := why_not_standard(shown.case.position):
        result = result.noting(f"This board is beyond the kata: {why}.")
    result = replace(
        result,
        verdict=shown.verdict,
        message=shown.message,
        line=shown.outcome.line,
        failure=failure.failure(),
    )
    if loaded.needed_skip:
        line, reason = loaded.needed_skip
        message = f"{result.message}; it needs line {line}, which was skipped ({reason})"
        result = replace(result, message=message).citing(line)
    if smallest:
        found = _counterexample(smallest, source, loaded, failures.cleared_cells)
        result = replace(result, counterexample=found)
    announce(result)
    may_search = failures.may_search and (smallest is not None or not failure.is_wrong)
    result = _recorded_and_diagnosed(result, CallRecorder(source, runner), shown, may_search)
    quoted = excerpt(result, source.code.text)
    return replace(result, source_line=source.line(result.line), excerpt=quoted)


def _recorded_and_diagnosed(
    result: SolutionResult, recorder: CallRecorder, failed_case: FailedCase, may_search: bool
) -> SolutionResult:
    """Record the failing call if it is small and repeatable, and add the hints to the result."""
    recording, story = None, None
    try:
        if failed_case.cause is Cause.BOARD and failed_case.cells <= MAX_STORY_CELLS:
            recording = recorder.record(failed_case.case.position, failed_case.outcome)
            story = tell(recording, recorder.map, failed_case.case.expected)
    except CannotRecordError as error:
        result, recording = result.noting(str(error)), error.other_call
    return with_help(result, recorder, failed_case, recording, story, may_search)


def _failure_and_smallest(
    runner: Runner, loaded: Loaded, failures: GradingFailures
) -> tuple[FailedCase, FailedCase | None]:
    """Return a failed case to name, and the smallest board that fails by itself.

    Among wrong answers and errors, the smallest board decides the verdict. The case that is named
    has the same verdict.
    """
    failed_cases, longest = failures.failed_cases, max(failures.longest_side, STANDARD_SIDE)
    failure = worst(failed_cases)
    if not failure.is_wrong:
        return failure, None
    legal = [
        failed_case
        for failed_case in failed_cases
        if failed_case.is_wrong and not why_not_standard(failed_case.case.position, longest)
    ]
    smallest = confirm(runner, loaded, min(legal, key=_size, default=failure))
    if smallest.cause is not Cause.BOARD:
        return smallest, None
    if not legal or not smallest.is_wrong:
        return failure, None
    if failures.may_search and smallest.cells > failures.cleared_cells + 1:
        smallest = _shrunk(runner, smallest)
    alike = [failed_case for failed_case in failed_cases if failed_case.verdict is smallest.verdict]
    return worst(alike or [smallest]), smallest


def _size(failed_case: FailedCase) -> tuple[int, int]:
    return failed_case.cells, count(failed_case.case.position.board, "M" + FACES)


def _shrunk(runner: Runner, failed_case: FailedCase) -> FailedCase:
    smaller = shrink(runner, failed_case)
    confirmed = failed_case if smaller is failed_case else run_in_new_worker(runner, smaller.case)
    return confirmed if confirmed and confirmed.verdict is failed_case.verdict else failed_case


def _counterexample(
    failed_case: FailedCase, source: Source, loaded: Loaded, cleared: int
) -> Counterexample:
    board, (row, col) = failed_case.case.position
    smallest: Literal["proven", "proven_fresh", "found"] = "found"
    if failed_case.cells <= cleared + 1:
        smallest = "proven" if failed_case.cells <= MIDGAME_CELLS + 1 else "proven_fresh"
    lists = json.dumps([list(cells) for cells in board], separators=(",", ":"))
    return Counterexample(
        **vars(failed_case.failure()),
        smallest=smallest,
        imports=loaded.imports,
        leetcode=f"{lists}\n[{row},{col}]",
        reproduction=source.language.reproduction(loaded, failed_case.case.position),
    )


def confirm(runner: Runner, loaded: Loaded, failed_case: FailedCase) -> FailedCase:
    """Run a failed case again in a new worker, to see if the board, a leak or chance causes it."""
    if failed_case.cause is not Cause.BOARD:
        return failed_case
    again = run_in_new_worker(runner, failed_case.case)
    if again is None:
        return failed_case._replace(cause=why_it_passed_alone(runner, failed_case))
    if _comes_and_goes(runner, again):
        return again._replace(cause=Cause.CHANCE)
    if loaded.scratch_lines and _passes_without_scratch(runner, loaded, again):
        return again._replace(cause=Cause.SCRATCH_CALL)
    return again


def why_it_passed_alone(runner: Runner, failed_case: FailedCase, replays: int = REPLAYS) -> Cause:
    """Tell leaked state from chance: a leak fails alike whenever the same calls are replayed."""
    if failed_case.transcript is None or failed_case.transcript.length < 2:
        return Cause.CHANCE
    requests = failed_case.transcript.requests[: failed_case.transcript.length]
    for seed in range(1, replays + 1):
        with runner.another(seed) as other:  # With one seed, a random failure would repeat too.
            replayed = _last_outcome(other, requests)
            if (replayed.board, replayed.verdict) != (
                failed_case.outcome.board,
                failed_case.outcome.verdict,
            ):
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
    passes = []
    deadline = runner.stopwatch.read() + REPEAT_SECONDS
    with closing(runner.run([failed_case.case.position] * REPEATS)) as outcomes:
        for outcome in outcomes:
            passes.append(outcome.against(failed_case.case.expected) is Verdict.AC)
            if runner.stopwatch.read() > deadline:
                break
    return passes


def _passes_without_scratch(runner: Runner, loaded: Loaded, failed_case: FailedCase) -> bool:
    with runner.another(skipping=dict.fromkeys(loaded.scratch_lines, "scratch code")) as other:
        return run_in_new_worker(other, failed_case.case) is None


def with_a_hint_for_the_compile_error(result: SolutionResult, source: Source) -> SolutionResult:
    """Name a trap that is on a line which the compiler has refused."""
    if not result.line or len(source.code.text) > MAX_CHARACTERS:
        return result
    for trap in strings_for_characters(source.language.parse(source.code.text)):
        if trap.line in result.cited_lines:
            return replace(result, diagnosis=trap.hint.words, mistake=trap.mistake.kind.id)
    return result
