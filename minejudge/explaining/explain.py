"""Explaining a failed grade: what went wrong first, the likely mistake, and the warnings."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

from minejudge.editing.candidates import TooLargeError, editable, traps
from minejudge.editing.edits import bounds, structure
from minejudge.editing.traps import (
    Check,
    assignments_as_tests,
    misplaced_brackets,
    strings_for_characters,
)
from minejudge.explaining.behaviours import mistake_tests
from minejudge.explaining.cures import Cured, borne_out
from minejudge.explaining.explosions import why_the_flood_explodes
from minejudge.explaining.no_answer import NoAnswer
from minejudge.explaining.recording.recorder import (
    BROKEN_LIMITS,
    MAX_CHARACTERS,
    CallRecorder,
    CannotRecordError,
)
from minejudge.explaining.recording.tape import Recording
from minejudge.explaining.small_boards import Behaviour
from minejudge.explaining.step_history import MAX_CLUES, FirstFault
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
from minejudge.syntax.trees import walk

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
    *(MistakeKind.BOARD_BY_VALUE, MistakeKind.DIGIT_OVERWRITTEN, MistakeKind.MINE_FALLS_THROUGH),
}
# A recording shows these where a bounds check is wrong, and then the check is the cause.
_MAY_BE_A_BOUNDS_CHECK = {
    *(MistakeKind.INDEX_PAST_END, MistakeKind.MINE_NOT_LOOKED_AT, MistakeKind.CLICK_NOT_WRITTEN)
}


def explain(run: GradedRun, build: Build, runner: Runner, plan: GradingPlan) -> Explanation:
    """Explain the failure that a grade shows."""
    grade, call, explanation = run.grade, run.call, Explanation()
    if call and call.cause is Cause.BOARD:
        may_run_more = plan.may_run_other_boards and (grade.counterexample or not call.is_wrong)
        with runner.another(plan.roomy_limits) if grade.size else nullcontext(runner) as own:
            explanation = _of_a_call(CallRecorder(build, own), call, plan if may_run_more else None)
    elif cured := _without_a_recording(run, build, plan):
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


def _without_a_recording(run: GradedRun, build: Build, plan: GradingPlan) -> Cured | None:
    """Name the mistake in a file that does not compile, or that fails only after other calls."""
    if run.call and run.call.is_leak and plan.may_run_other_boards:
        return borne_out([structure.count_resets], build, run.call, plan)
    if run.grade.verdict is Verdict.CE and not run.mistake:
        return _trap_on(
            build,
            (run.grade.line, *run.grade.related_lines),
            misplaced_brackets,
            strings_for_characters,
        )
    return None


def _trap_on(build: Build, lines: Sequence[int | None], *checks: Check) -> Cured | None:
    """Find a trap on a line where the compiler or the run has shown the harm that it does."""
    if not any(lines) or len(build.code.text) > MAX_CHARACTERS:
        return None
    nodes = list(walk(build.language.parse(build.code.text)))
    found = (trap for check in checks for trap in check(nodes))
    return next((Cured(trap.mistake, trap.line) for trap in found if trap.line in lines), None)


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
    explanation = _naming(_mistake(recorder, call, recording, fault, plan), _with_the_clues(fault))
    if recording is None:
        return explanation
    has_no_flood = not recorder.build.source.helpers and not recorder.map.has_a_flood
    warnings = {
        clue.line: clue for clue in (*_warnings(recording, recorder), *explanation.warnings)
    }
    return replace(explanation, warnings=tuple(warnings.values()), has_no_flood=has_no_flood)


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


def _mistake(
    recorder: CallRecorder,
    call: FailedCase,
    recording: Recording | None,
    fault: FirstFault | None,
    plan: GradingPlan | None,
) -> Cured | Mistake | None:
    """Name the mistake that has the best evidence: an error, a cure, a model or the recording."""
    build, suspects = recorder.build, [traps, *structure.KINDS]
    if not _may_swap_the_click(call, recording):
        suspects.remove(structure.click_swaps)
    steps = recording.steps if recording else ()
    laying_mines = [step.line for step in steps for write in step.writes if write.text == "M"]
    if (
        found := call.outcome.mistake
        or _trap_on(build, [call.outcome.line], misplaced_brackets)
        or _trap_on(build, laying_mines, assignments_as_tests)
        or borne_out(suspects, build, call, plan)
    ):
        return found
    recorded = fault.mistake if fault and not why_not_standard(call.case.position) else None
    if recorded and recorded.kind in _NEED_NO_MODEL:
        return recorded
    modelled = _from_other_boards(recorder, call, plan) if plan else None
    is_refuted = modelled and fault and fault.is_counted_right and modelled.kind in _ABOUT_THE_COUNT
    if modelled and not is_refuted:
        return modelled
    if recorded and recorded.kind not in _MAY_BE_A_BOUNDS_CHECK:
        return recorded
    if recorded and recorded.kind is MistakeKind.INDEX_PAST_END and _has_a_limit(build):
        recorded = None
    return borne_out(bounds.KINDS, build, call, plan) or recorded


def _may_swap_the_click(call: FailedCase, recording: Recording | None) -> bool:
    """Whether a call may have taken the click's column for its row, and so started elsewhere."""
    (row, col), accesses = call.case.position.click, recording.accesses if recording else ()
    cells = [(access.row, access.col) for access in accesses if access.col is not None]
    return row != col and cells[:1] != [(row, col)]


def _has_a_limit(build: Build) -> bool:
    """Whether the code may compare an index with a limit, so that it needs no advice to do so."""
    with suppress(TooLargeError):
        checks = bounds.checks_in(editable(build.code.text, build.language))
        return any("0" not in texts for texts in checks)
    return True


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
