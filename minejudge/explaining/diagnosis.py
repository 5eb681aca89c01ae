"""The help for one failing call: the likely mistake, and the warnings that bear on it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from minejudge.explaining.behaviours import mistake_tests
from minejudge.explaining.evidence import Evidence
from minejudge.explaining.facts import Fact, FactFinder
from minejudge.explaining.recording.code_map import CodeMap, cells_in
from minejudge.explaining.recording.recorder import CallRecorder, CannotRecordError
from minejudge.explaining.recording.tape import Recording
from minejudge.explaining.step_history import MAX_LEADS, FailureKind, Lead, Story
from minejudge.explaining.traps import Trap, traps_in
from minejudge.grading.failed_case import FailedCase
from minejudge.kata.board import Cell, Position, area
from minejudge.kata.cases import Case, generated
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.kata.rules import why_not_standard
from minejudge.kata.verdict import Verdict
from minejudge.results.model import Clue, SolutionResult
from minejudge.runner.outcome import Fault, LineTimes
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner
from minejudge.syntax import grammar
from minejudge.syntax.trees import ancestors

_ABOUT_THE_COUNT = {
    MistakeKind.COUNT_4_WAYS,
    MistakeKind.BOTH_4_WAYS,
    MistakeKind.COUNT_ALWAYS_ZERO,
    MistakeKind.COUNT_STOPS_AT_ONE,
    MistakeKind.COUNTS_EVERY_NEIGHBOUR,
    MistakeKind.COUNT_SWAPPED,
    MistakeKind.DIRECTION_MISSING,
    MistakeKind.DIRECTION_DOUBLED,
    MistakeKind.DIRECTION_MISTYPED,
}
# A fact of these kinds is the whole fault, and no model of the behaviour could add to it.
_NEED_NO_MODEL = {
    *(MistakeKind.ZERO_FOR_BLANK, MistakeKind.WRONG_BLANK, MistakeKind.DIGIT_AS_CODE),
    *(MistakeKind.DIGIT_NOT_TEXT, MistakeKind.NOT_A_SYMBOL, MistakeKind.MINE_NOT_MARKED),
    *(MistakeKind.NEGATIVE_INDEX_WRAPS, MistakeKind.COUNT_NOT_WRITTEN, MistakeKind.NO_FLOOD),
}
_BY_THE_STORY = {
    FailureKind.WRITTEN_TO_A_COPY: MistakeKind.BOARD_BY_VALUE,
    FailureKind.OVERWRITTEN: MistakeKind.DIGIT_OVERWRITTEN,
}
# A sound flood takes about the same number of steps for each cell on all of these empty boards.
GROWING_SIDES = (3, 4, 5)
CLICK_SECONDS = 0.5  # For recording a second click on the failing board.
EXPLOSIVE_GROWTH = 2.5  # Of the steps for each cell, from the smallest board to the largest.


class Diagnosis(NamedTuple):
    mistake: Mistake | None = None
    leads: Sequence[Lead] = ()  # The lines to show: the story's, with that of the mistake.
    trap_line: int | None = None  # If the mistake is a trap, which has a warning too.


def with_help(
    result: SolutionResult,
    recorder: CallRecorder,
    failed_case: FailedCase,
    recording: Recording | None = None,
    story: Story | None = None,
    may_search: bool = True,
) -> SolutionResult:
    """Add to a result the story of its failing call, the warnings and the likely mistake.

    With `may_search`, the solution may be run on other boards.
    """
    source = recorder.source
    traps = _traps_that_ran(recording, recorder.map) if recording else []
    mistake, leads, trap_line = _diagnose(
        recorder, failed_case, recording, story, traps, may_search
    )
    if mistake:
        result = replace(result, diagnosis=mistake.words, mistake=mistake.kind.id)
    if story:
        result = replace(result, story=story.words, line=result.line or story.line)
        result = result.citing(story.line, story.related_line)
    if recording:
        warnings = tuple(
            Clue(line, words, source.line(line), is_the_diagnosis=line == trap_line)
            for line, words in _warnings(recording, recorder, traps)[:MAX_LEADS]
        )
        has_no_flood = not source.helpers and not recorder.map.has_a_flood
        result = replace(result, warnings=warnings, has_no_flood=has_no_flood)
    clues = tuple(Clue(lead.line, lead.did, source.line(lead.line)) for lead in leads[:MAX_LEADS])
    return replace(result, clues=clues).citing(*(lead.line for lead in leads[MAX_LEADS:]))


def _diagnose(
    recorder: CallRecorder,
    failed_case: FailedCase,
    recording: Recording | None,
    story: Story | None,
    traps: Sequence[Trap],
    may_search: bool,
) -> Diagnosis:
    """Name the first fault, from the surest evidence that there is."""
    leads = story.leads if story else ()
    if failed_case.is_leak:
        return Diagnosis(MistakeKind.STATE_LEAKS.described(variable=recorder.language.shared_state))
    if failed_case.outcome.mistake:
        return Diagnosis(failed_case.outcome.mistake, leads)
    if traps:
        trap = traps[0]
        others = (lead for lead in leads[:1] if lead.line != trap.line)
        return Diagnosis(trap.hint, [Lead(trap.line, ""), *others], trap.line)
    if story and story.failure_kind in _BY_THE_STORY:
        return Diagnosis(_BY_THE_STORY[story.failure_kind].described(), leads)
    fact = _first_fact(recorder, failed_case, recording, story) if recording and story else None
    if fact and fact.mistake.kind in _NEED_NO_MODEL:
        return Diagnosis(fact.hint, _with_its_line(fact, leads))
    mistake = _from_its_behaviour(recorder, failed_case) if may_search else None
    is_counted_right = story and story.failure_kind is FailureKind.COUNTED_RIGHT
    if mistake and not (is_counted_right and mistake.kind in _ABOUT_THE_COUNT):
        return Diagnosis(mistake, leads)
    return Diagnosis(fact.hint, _with_its_line(fact, leads)) if fact else Diagnosis(None, leads)


def _with_its_line(fact: Fact, leads: Sequence[Lead]) -> list[Lead]:
    """Add a fact's line to a story's leads. Where code is missing, no other line is to blame."""
    if fact.mistake.kind in (MistakeKind.NO_FLOOD, MistakeKind.COUNT_NOT_WRITTEN):
        return [fact.lead]
    if fact.line in [lead.line for lead in leads]:
        return list(leads)
    return [*leads[:2], fact.lead, *leads[2:]] if fact.is_about_a_read else [*leads, fact.lead]


def _traps_that_ran(recording: Recording, code: CodeMap) -> list[Trap]:
    """List the traps whose lines ran, in the order in which they first did."""
    first_runs = {code.statement(step): step.number for step in reversed(recording.steps)}
    statements, found = set(code.statements), []
    for trap in traps_in(code.root):
        statement = next(
            (node for node in (trap.node, *ancestors(trap.node)) if node in statements), None
        )
        if statement in first_runs:
            found.append((first_runs[statement], trap))
    return [trap for _, trap in sorted(found, key=lambda pair: pair[0])]


def _warnings(
    recording: Recording, recorder: CallRecorder, traps: Sequence[Trap]
) -> list[tuple[int, str]]:
    """List the traps and the compiler's warnings, for the lines that ran. Each line gets one."""
    code = recorder.map
    ran = {code.statement(step) for step in recording.steps}
    lines = {node.start_point.row + 1 for statement in ran for node in code.head(statement)}
    for function in filter(None, map(grammar.function_of, ran)):  # For a missing `return`.
        lines |= {function.start_point.row + 1, function.end_point.row + 1}
    found = {trap.line: trap.mistake.words for trap in reversed(traps)}
    for line, words in recorder.warnings:
        if line in lines:
            found.setdefault(line, f"the compiler says: {words}")
    return sorted(found.items())


def _first_fact(
    recorder: CallRecorder, failed_case: FailedCase, recording: Recording, story: Story
) -> Fact | None:
    """Find the first fault, unless the board is one that the kata's rules do not cover."""
    if why_not_standard(recording.position):
        return None

    def record_a_click(cell: Cell) -> Recording | None:
        with suppress(CannotRecordError):
            return recorder.record(
                Position(recording.position.board, cell), None, seconds=CLICK_SECONDS
            )
        return None

    return FactFinder(
        recording, recorder.map, failed_case.case.expected, story, record_a_click
    ).first_fault()


def _from_its_behaviour(recorder: CallRecorder, failed_case: FailedCase) -> Mistake | None:
    if failed_case.verdict in (Verdict.TLE, Verdict.MLE):
        return _why_the_flood_explodes(recorder) if failed_case.cells > 9 else None
    if failed_case.is_wrong and failed_case.outcome.fault is not Fault.STACK:
        evidence = Evidence(recorder.runner, failed_case)
        if evidence.is_enough():
            return next((mistake for mistake, fits in mistake_tests() if fits(evidence)), None)
    return None


def _empty(rows: int, cols: int) -> Case:
    return generated(Position(("E" * cols,) * rows, (0, 0)))


def _why_the_flood_explodes(recorder: CallRecorder) -> Mistake | None:
    """Recognise a flood that is right on small boards, but queues each cell ever more often."""
    cases = [_empty(side, side) for side in GROWING_SIDES]
    try:
        with recorder.probed() as probed, ThreadPoolExecutor(1) as pool:
            counting = pool.submit(_explodes, probed, cases)
            recording = recorder.record(cases[0].position, None)
            if not counting.result():
                return None
    except CannotRecordError:
        return None
    values = {text for step in recording.steps for text in step.values.values()}
    with_repeats = [text for text in values if len(set(cells_in(text))) < len(cells_in(text))]
    if any(text.startswith("{") for text in with_repeats):  # A recording shows a set in braces.
        return MistakeKind.SET_OF_ARRAYS.described()
    has_a_queue = with_repeats or recorder.map.worklists
    return MistakeKind.MARKS_TOO_LATE.described() if has_a_queue else None


def _explodes(probed: Runner, cases: list[Case]) -> bool:
    """Whether the answers are right, but the steps for each cell grow with the board."""
    steps_per_cell = []
    for case in cases:
        outcome = probed.call(case.position, Mode.COUNT)
        runs = outcome.measured(LineTimes)
        if outcome.against(case.expected) is not Verdict.AC or runs is None:
            return False
        steps_per_cell.append(sum(runs.seconds.values()) / area(case.expected))
    return steps_per_cell[-1] >= EXPLOSIVE_GROWTH * steps_per_cell[0] > 0
