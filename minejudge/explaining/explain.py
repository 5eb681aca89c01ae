"""Explaining a failed grade: what went wrong first, the likely mistake, and the warnings."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

from minejudge.explaining.cures import Cured
from minejudge.explaining.likely_mistake import likely_mistake, without_a_recording
from minejudge.explaining.no_answer import NoAnswer
from minejudge.explaining.recording.recorder import (
    BROKEN_LIMITS,
    CallRecorder,
    CannotRecordError,
)
from minejudge.explaining.recording.tape import Recording
from minejudge.explaining.step_history import MAX_CLUES, FirstFault
from minejudge.explaining.wrong_cells import WrongCells
from minejudge.grading.failed_case import Cause, FailedCase
from minejudge.grading.failures import GradedRun
from minejudge.grading.plan import GradingPlan
from minejudge.kata.board import Cell, Grid, Position
from minejudge.kata.mistakes import Mistake
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.results.grade import Grade
from minejudge.results.solution import Clue, Explanation, SolutionResult
from minejudge.results.summary import excerpt
from minejudge.runner.limits import MAX_RECORDED_CELLS
from minejudge.runner.outcome import Fault
from minejudge.runner.runner import Runner
from minejudge.syntax import grammar


def explain(run: GradedRun, build: Build, runner: Runner, plan: GradingPlan) -> Explanation:
    """Explain the failure that a grade shows."""
    grade, call, explanation = run.grade, run.call, Explanation()
    if call and call.cause is Cause.BOARD:
        may_run_more = plan.may_run_other_boards and (grade.counterexample or not call.is_wrong)
        with runner.another(plan.roomy_limits) if grade.size else nullcontext(runner) as own:
            explanation = _of_a_call(CallRecorder(build, own), call, plan if may_run_more else None)
    elif cured := without_a_recording(run, build, plan):
        explanation = _naming(cured, explanation)
    elif run.mistake:
        explanation = Explanation(run.mistake.kind.id, run.mistake.words)
    return quoting_the_code(explanation, grade, build)


def quoting_the_code(explanation: Explanation, grade: Grade, build: Build) -> Explanation:
    def quoted(clues: Sequence[Clue]) -> tuple[Clue, ...]:
        return tuple(replace(clue, source_line=build.line(clue.line)) for clue in clues)

    result = SolutionResult(build.source.file(), grade, explanation)
    return replace(
        explanation,
        source_line="" if grade.verdict is Verdict.CE else build.line(result.line),
        clues=quoted(explanation.clues),
        warnings=quoted(explanation.warnings),
        excerpt=excerpt(result.cited_lines, build.code.text),
    )


def _of_a_call(recorder: CallRecorder, call: FailedCase, plan: GradingPlan | None) -> Explanation:
    recording, fault, notes = None, None, list[str]()
    try:
        if call.cells <= MAX_RECORDED_CELLS:
            recording = recorder.record_a_failure(call.case, call.outcome)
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
    if recording.is_cut and not recording.focus:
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
    explanation = _naming(
        likely_mistake(recorder, call, recording, fault, plan), _with_the_clues(fault)
    )
    if recording is None:
        return explanation
    has_no_flood = not recorder.build.source.helpers and not recorder.map.has_a_flood
    cured = {clue.line for clue in explanation.warnings}
    compilers = (clue for clue in _warnings(recording, recorder) if clue.line not in cured)
    warnings = (*explanation.warnings, *compilers)
    return replace(explanation, warnings=warnings, has_no_flood=has_no_flood)


def _naming(found: Cured | Mistake | None, explanation: Explanation) -> Explanation:
    """Add the likely mistake. Beside the line of a cure, only what went wrong is of interest."""
    if isinstance(found, Cured):
        words = f"on line {found.line}, {found.mistake.words}"
        story = [clue for clue in explanation.clues if clue.is_the_story]
        clues = (
            story
            if [found.line] == [clue.line for clue in story]
            else [Clue(found.line, ""), *story]
        )
        warning = Clue(found.line, found.mistake.words, is_the_diagnosis=True)
        explanation = replace(explanation, clues=tuple(clues), warnings=(warning,))
        found = found.mistake._replace(words=words)
    if found is None:
        return explanation
    return replace(explanation, mistake=found.kind.id, diagnosis=found.words)


def _with_the_clues(fault: FirstFault | None) -> Explanation:
    """Choose the lines to show."""
    if fault is None:
        return Explanation()
    first, *others = fault.clues
    story, line = f"line {first.line} {first.did}", first.line
    clues = [replace(first, is_the_story=True), *others]
    if fault.is_a_gap and others:
        clues, line = others, others[0].line
    return Explanation(
        story=story, line=line, clues=tuple(clues[:MAX_CLUES]), related_lines=(first.line,)
    )


def _warnings(recording: Recording, recorder: CallRecorder) -> tuple[Clue, ...]:
    """List the compiler's warnings for the lines that ran. Each line gets one."""
    code = recorder.map
    ran = {code.statement(step) for step in recording.steps}
    lines = {node.start_point.row + 1 for statement in ran for node in code.head(statement)}
    for function in filter(None, map(grammar.function_of, ran)):  # For a missing `return`.
        lines |= {function.start_point.row + 1, function.end_point.row + 1}
    found = {line: words for line, words in reversed(list(recorder.warnings)) if line in lines}
    return tuple(
        Clue(line, f"the compiler says: {found[line]}") for line in sorted(found)[:MAX_CLUES]
    )
