"""Choosing the mistake to name, on evidence from a run: an error, a cure, a model or a clue."""

from collections.abc import Sequence
from contextlib import suppress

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
from minejudge.explaining.recording.recorder import (
    MAX_CHARACTERS,
    CallRecorder,
)
from minejudge.explaining.recording.tape import Recording
from minejudge.explaining.small_boards import Behaviour
from minejudge.explaining.step_history import FirstFault
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.failures import GradedRun
from minejudge.grading.plan import GradingPlan
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.kata.rules import why_not_standard
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.runner.outcome import Fault
from minejudge.syntax.trees import walk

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


def likely_mistake(
    recorder: CallRecorder,
    call: FailedCase,
    recording: Recording | None,
    fault: FirstFault | None,
    plan: GradingPlan | None,
) -> Cured | Mistake | None:
    """Name the mistake in a failing call. With a `plan`, other boards may be run."""
    build = recorder.build
    if found := call.outcome.mistake or _of_suspicious_code(build, call, recording, plan):
        return found
    recorded = fault.mistake if fault and not why_not_standard(call.case.position) else None
    if recorded and recorded.kind in _NEED_NO_MODEL:
        return recorded
    modelled = _from_other_boards(recorder, call, plan) if plan else None
    if modelled and not (fault and fault.is_counted_right and modelled.kind in _ABOUT_THE_COUNT):
        return modelled
    return _unless_a_bounds_check_is_wrong(recorded, build, call, plan)


def _of_suspicious_code(
    build: Build, call: FailedCase, recording: Recording | None, plan: GradingPlan | None
) -> Cured | None:
    steps, suspects = recording.steps if recording else (), [traps, *structure.KINDS]
    laying_mines = [step.line for step in steps for write in step.writes if write.text == "M"]
    if not _may_swap_the_click(call, recording):
        suspects.remove(structure.click_swaps)
    return (
        _trap_on(build, [call.outcome.line], misplaced_brackets)
        or _trap_on(build, laying_mines, assignments_as_tests)
        or borne_out(suspects, build, call, plan)
    )


def _unless_a_bounds_check_is_wrong(
    recorded: Mistake | None, build: Build, call: FailedCase, plan: GradingPlan | None
) -> Cured | Mistake | None:
    if recorded and recorded.kind not in _MAY_BE_A_BOUNDS_CHECK:
        return recorded
    if recorded and recorded.kind is MistakeKind.INDEX_PAST_END and _has_a_limit(build):
        recorded = None
    return borne_out(bounds.KINDS, build, call, plan) or recorded


def without_a_recording(run: GradedRun, build: Build, plan: GradingPlan) -> Cured | None:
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
