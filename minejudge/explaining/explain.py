"""Explaining a failed grade: what went wrong first, the likely mistake, and the warnings."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

from minejudge.explaining.behaviours import mistake_tests
from minejudge.explaining.explosions import why_the_flood_explodes
from minejudge.explaining.no_answer import NoAnswer
from minejudge.explaining.recording.code_map import CodeMap
from minejudge.explaining.recording.recorder import (
    BROKEN_LIMITS,
    MAX_CHARACTERS,
    CallRecorder,
    CannotRecordError,
)
from minejudge.explaining.recording.tape import Recording
from minejudge.explaining.small_boards import Behaviour
from minejudge.explaining.step_history import MAX_CLUES, FirstFault
from minejudge.explaining.traps import Trap, strings_for_characters, traps_in
from minejudge.explaining.wrong_cells import WrongCells
from minejudge.grading.failed_case import Cause, FailedCase
from minejudge.grading.failures import GradedRun
from minejudge.grading.plan import GradingPlan
from minejudge.kata.board import Cell, Grid, Position
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.kata.rules import why_not_standard
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.results.grade import Grade
from minejudge.results.solution import Clue, Explanation, SolutionResult
from minejudge.results.summary import excerpt
from minejudge.runner.outcome import Fault
from minejudge.runner.runner import Runner
from minejudge.syntax import grammar
from minejudge.syntax.trees import ancestors

MAX_STORY_CELLS = 400  # A larger board gets no story.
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
# Where a recording shows one of these, no model of the solution's answers could add to it.
_NEED_NO_MODEL = {
    *(MistakeKind.ZERO_FOR_BLANK, MistakeKind.WRONG_BLANK, MistakeKind.DIGIT_AS_CODE),
    *(MistakeKind.DIGIT_NOT_TEXT, MistakeKind.NOT_A_SYMBOL, MistakeKind.MINE_NOT_MARKED),
    *(MistakeKind.NEGATIVE_INDEX_WRAPS, MistakeKind.COUNT_NOT_WRITTEN, MistakeKind.NO_FLOOD),
    *(MistakeKind.BOARD_BY_VALUE, MistakeKind.DIGIT_OVERWRITTEN),
}


def explain(run: GradedRun, build: Build, runner: Runner, plan: GradingPlan) -> Explanation:
    """Explain the failure that a grade shows."""
    grade, call, explanation = run.grade, run.call, Explanation()
    if call and call.cause is Cause.BOARD:
        may_run_more = plan.may_run_other_boards and (grade.counterexample or not call.is_wrong)
        with runner.another(plan.roomy_limits) if grade.size else nullcontext(runner) as own:
            explanation = _of_a_call(CallRecorder(build, own), call, plan if may_run_more else None)
    elif mistake := run.mistake or _trap_that_does_not_compile(grade, build):
        explanation = Explanation(mistake.kind.id, mistake.words)
    return quoting_the_code(explanation, grade, build)


def quoting_the_code(explanation: Explanation, grade: Grade, build: Build) -> Explanation:
    result = SolutionResult(build.source.file(), grade, explanation)
    return replace(
        explanation,
        source_line="" if grade.verdict is Verdict.CE else build.line(result.line),
        clues=tuple(replace(clue, source_line=build.line(clue.line)) for clue in explanation.clues),
        excerpt=excerpt(result.cited_lines, build.code.text),
    )


def _trap_that_does_not_compile(grade: Grade, build: Build) -> Mistake | None:
    if grade.verdict is not Verdict.CE or not grade.line or len(build.code.text) > MAX_CHARACTERS:
        return None
    traps = strings_for_characters(build.language.parse(build.code.text))
    return next((t.hint for t in traps if t.line in (grade.line, *grade.related_lines)), None)


def _of_a_call(recorder: CallRecorder, call: FailedCase, plan: GradingPlan | None) -> Explanation:
    recording, fault, notes = None, None, list[str]()
    try:
        if call.cells <= MAX_STORY_CELLS:
            recording = recorder.record(call.case.position, call.outcome)
            fault = first_fault(recorder, recording, call.case.expected)
    except CannotRecordError as error:
        recording, notes = error.other_call, [str(error)]
    return replace(explanation_of(recorder, call, recording, fault, plan), notes=tuple(notes))


def first_fault(recorder: CallRecorder, recording: Recording, expected: Grid) -> FirstFault | None:
    """Search the recording of a failing call for what went wrong first."""

    def record_a_click(cell: Cell) -> Recording | None:
        with suppress(CannotRecordError):
            return recorder.record(Position(recording.position.board, cell), None)
        return None

    no_answer, outcome = NoAnswer(recording, recorder.map), recording.outcome
    if outcome.verdict in BROKEN_LIMITS:
        return no_answer.endless_loop()
    if outcome.fault is Fault.STACK:
        return no_answer.endless_recursion()
    if recording.is_cut:
        return None
    if outcome.fault or outcome.stopped:
        return no_answer.crash()
    if outcome.board is None:
        return no_answer.no_board()
    return WrongCells(recording, recorder.map, expected, record_a_click).first()


def explanation_of(
    recorder: CallRecorder,
    call: FailedCase,
    recording: Recording | None = None,
    fault: FirstFault | None = None,
    plan: GradingPlan | None = None,
) -> Explanation:
    """Put together what is known of a failing call. With a `plan`, other boards may be run."""
    traps = _traps_that_ran(recording, recorder.map) if recording else []
    trap = traps[0] if traps and not call.outcome.mistake else None
    mistake = call.outcome.mistake or (trap.hint if trap else _shown(recorder, call, fault, plan))
    explanation = _with_the_clues(fault, trap)
    if mistake:
        explanation = replace(explanation, mistake=mistake.kind.id, diagnosis=mistake.words)
    if recording is None:
        return explanation
    warnings = tuple(
        Clue(line, words, recorder.build.line(line), is_the_diagnosis=line == (trap and trap.line))
        for line, words in _warnings(recording, recorder, traps)[:MAX_CLUES]
    )
    has_no_flood = not recorder.build.source.helpers and not recorder.map.has_a_flood
    return replace(explanation, warnings=warnings, has_no_flood=has_no_flood)


def _with_the_clues(fault: FirstFault | None, trap: Trap | None) -> Explanation:
    """Choose the lines to show. Beside a trap, only what went wrong is of interest."""
    on_the_trap = (Clue(trap.line, ""),) if trap else ()
    if fault is None:
        return Explanation(clues=on_the_trap)
    first, *others = fault.clues
    story, line = f"line {first.line} {first.did}", first.line
    clues = [replace(first, is_the_story=True), *others]
    if fault.is_a_gap and others:
        clues, line = others, others[0].line
    if trap:
        clues = [*on_the_trap, *(clue for clue in clues[:1] if clue.line != trap.line)]
    return Explanation(
        story=story, line=line, clues=tuple(clues[:MAX_CLUES]), related_lines=(first.line,)
    )


def _shown(
    recorder: CallRecorder, call: FailedCase, fault: FirstFault | None, plan: GradingPlan | None
) -> Mistake | None:
    """Name the mistake that the recording shows, unless the answers on other boards show more."""
    recorded = fault.mistake if fault and not why_not_standard(call.case.position) else None
    if plan is None or (recorded and recorded.kind in _NEED_NO_MODEL):
        return recorded
    modelled = _from_other_boards(recorder, call, plan)
    is_refuted = modelled and fault and fault.is_counted_right and modelled.kind in _ABOUT_THE_COUNT
    return recorded if is_refuted else modelled or recorded


def _from_other_boards(
    recorder: CallRecorder, call: FailedCase, plan: GradingPlan
) -> Mistake | None:
    if call.verdict in (Verdict.TLE, Verdict.MLE):
        return why_the_flood_explodes(recorder) if call.cells > 9 else None
    if call.is_wrong and call.outcome.fault is not Fault.STACK:
        behaviour = Behaviour(recorder.runner, call.case, plan.is_for_a_mark)
        if behaviour.is_enough():
            return next((mistake for mistake, fits in mistake_tests() if fits(behaviour)), None)
    return None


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
