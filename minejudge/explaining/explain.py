"""From what failed to what the user is told: the verdict, the smallest board and the mistake."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Literal, NamedTuple

from minejudge.explaining.diagnosis import checked_against, diagnose
from minejudge.explaining.recording.recorder import CannotFollowError, Follower
from minejudge.explaining.shrink import shrink
from minejudge.explaining.step_history import MOST_LEADS, Lead
from minejudge.explaining.story import tell
from minejudge.grading.failed_case import Cause, Miss, afresh, worst
from minejudge.kata.board import FACES, count
from minejudge.kata.mistakes import Mistake
from minejudge.kata.rules import why_not_standard
from minejudge.kata.sweep import MIDGAME_CELLS
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Source
from minejudge.results.model import Clue, Counterexample, SolutionResult
from minejudge.results.summary import excerpt
from minejudge.runner.outcome import Loaded, Outcome
from minejudge.runner.runner import Runner, read_plain

MOST_TOLD_CELLS = 400


REPLAYS = 3  # A leak must fail in just the same way this often, to be told from chance.
REPEATS = 16
REPEAT_SECONDS = 0.1


class Findings(NamedTuple):
    """What grading found."""

    misses: Sequence[Miss]
    may_search: bool  # Whether other boards may be run.
    cleared_cells: int = 0  # Every small board with at most this many cells passed.


def explain(
    result: SolutionResult, source: Source, runner: Runner, loaded: Loaded, findings: Findings
) -> SolutionResult:
    failure, smallest = _failure_and_smallest(runner, loaded, findings)
    shown = smallest or failure
    if not failure.case.extended and (why := why_not_standard(failure.case.position)):
        result = result.noting(f"The failing case is beyond LeetCode's limits: {why}.")
    result = replace(
        result,
        verdict=failure.verdict,
        message=shown.message,
        line=shown.outcome.line,
        failure=failure.failure(),
    )
    if loaded.needed_skip:
        line, reason = loaded.needed_skip
        message = f"{result.message}; it needs line {line}, which was skipped ({reason})"
        result = replace(result, message=message).citing(line)
    if smallest:
        found = _counterexample(smallest, source, loaded, findings.cleared_cells)
        result = replace(result, counterexample=found)
    has_a_board_to_go_by = smallest is not None or not failure.is_wrong
    may_diagnose = failure.is_leak or (findings.may_search and has_a_board_to_go_by)
    follower = Follower(source.language, source.code, runner)
    mistake = diagnose(runner, follower, shown) if may_diagnose else None
    if shown.cause is Cause.BOARD:
        result, mistake = _followed(result, mistake, source, follower, shown)
    if mistake:
        result = replace(result, diagnosis=mistake.words, mistake=mistake.kind.id)
    quoted = excerpt(result, source.code.text)
    return replace(result, source_line=source.line(result.line), excerpt=quoted)


def _followed(
    result: SolutionResult, mistake: Mistake | None, source: Source, follower: Follower, miss: Miss
) -> tuple[SolutionResult, Mistake | None]:
    story = None
    try:
        if miss.cells <= MOST_TOLD_CELLS:
            recording = follower.follow(miss.case.position, miss.outcome)
            story = tell(recording, follower.map, miss.case.expected)
    except CannotFollowError as error:
        result = result.noting(str(error))
    if story:
        line = result.line or story.line
        result = replace(result, story=story.words, line=line, clues=as_clues(story.leads, source))
        result = result.citing(story.line, story.related_line)
        mistake = checked_against(story, mistake)
    return replace(result, warnings=as_clues(follower.warnings, source)), mistake


def as_clues(leads: Sequence[Lead | tuple[int, str]], source: Source) -> tuple[Clue, ...]:
    """Add the text of its line to each of a story's leads, or a compiler's warnings."""
    return tuple(Clue(lead[0], lead[1], source.line(lead[0])) for lead in leads[:MOST_LEADS])


def _failure_and_smallest(
    runner: Runner, loaded: Loaded, findings: Findings
) -> tuple[Miss, Miss | None]:
    """The miss that decides the verdict, and the smallest standard board that fails by itself."""
    failure = worst(findings.misses)
    if not failure.is_wrong:
        return failure, None
    wrong = sorted((miss for miss in findings.misses if miss.is_wrong), key=_size)
    standard = next((miss for miss in wrong if not why_not_standard(miss.case.position)), None)
    confirmed = confirm(runner, loaded, standard or failure)
    if confirmed.cause is not Cause.BOARD:
        return confirmed, None
    if not standard or not confirmed.is_wrong:
        return failure, None
    if not findings.may_search or confirmed.cells <= findings.cleared_cells + 1:
        return failure, confirmed
    return failure, _shrunk(runner, confirmed)


def _size(miss: Miss) -> tuple[int, int]:
    return miss.cells, count(miss.case.position.board, "M" + FACES)


def _shrunk(runner: Runner, miss: Miss) -> Miss:
    smaller = shrink(runner, miss)
    confirmed = miss if smaller is miss else afresh(runner, smaller.case)
    return confirmed if confirmed and confirmed.is_wrong else miss


def _counterexample(miss: Miss, source: Source, loaded: Loaded, cleared: int) -> Counterexample:
    board, (row, col) = miss.case.position
    smallest: Literal["proven", "proven_fresh", "found"] = "found"
    if miss.cells <= cleared + 1:
        smallest = "proven" if miss.cells <= MIDGAME_CELLS + 1 else "proven_fresh"
    lists = json.dumps([list(cells) for cells in board], separators=(",", ":"))
    return Counterexample(
        **vars(miss.failure()),
        smallest=smallest,
        imports=loaded.imports,
        leetcode=f"{lists}\n[{row},{col}]",
        reproduction=source.language.reproduction(loaded, miss.case.position),
    )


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
