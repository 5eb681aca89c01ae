"""Which known mistake a failure comes from, if the evidence settles that."""

from concurrent.futures import ThreadPoolExecutor

from minejudge.explaining.behaviours import mistake_tests
from minejudge.explaining.evidence import Evidence
from minejudge.explaining.recording.code_map import cells_in
from minejudge.explaining.recording.recorder import CallRecorder, CannotRecordError
from minejudge.explaining.step_history import FailureKind, Story
from minejudge.grading.failed_case import FailedCase
from minejudge.kata.board import Position, area
from minejudge.kata.cases import Case, generated
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import Fault, LineTimes, Usage
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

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
# The tests for these look only at clicks that give a digit, so the flood may have a second fault.
_FOUND_BY_DIGITS_ALONE = {MistakeKind.NEGATIVE_INDEX_WRAPS, MistakeKind.BOARD_WRAPS}
# A sound flood takes about the same number of steps for each cell on all of these empty boards.
GROWING_SIDES = (3, 4, 5)
EXPLOSIVE_GROWTH = 2.5  # Of the steps for each cell, from the smallest board to the largest.


def diagnose(runner: Runner, recorder: CallRecorder, failed_case: FailedCase) -> Mistake | None:
    """Name the mistake behind a failure, by running the solution on other boards."""
    language = recorder.language
    can_trace = Mode.TRACE in language.modes
    if failed_case.is_leak:
        return MistakeKind.STATE_LEAKS.described(variable=language.shared_state)
    if failed_case.outcome.mistake:
        return failed_case.outcome.mistake
    if failed_case.verdict in (Verdict.TLE, Verdict.MLE):
        return _why_the_flood_explodes(recorder) if failed_case.cells > 9 else None
    if failed_case.outcome.fault is Fault.STACK:
        is_endless = _recurses_over_the_same_cells(runner, can_trace)
        return MistakeKind.ENDLESS_RECURSION.described() if is_endless else None
    if failed_case.is_wrong:
        evidence = Evidence(runner, failed_case, can_trace)
        if evidence.is_enough():
            return next((mistake for mistake, fits in mistake_tests() if fits(evidence)), None)
    return None


def _empty(rows: int, cols: int) -> Case:
    return generated(Position(("E" * cols,) * rows, (0, 0)))


def _recurses_over_the_same_cells(runner: Runner, can_trace: bool) -> bool:
    """Whether the flood overflows the stack even on small empty boards."""
    no_flood = Position(("EM",), (0, 0))
    if not can_trace and runner.call(no_flood).fault is Fault.STACK:
        return False
    for rows, cols in [(2, 2), (2, 3), (3, 2), (3, 3), (4, 4)]:
        outcome = runner.call(_empty(rows, cols).position, Mode.TRACE if can_trace else Mode.SOLVE)
        usage = outcome.measured(Usage)
        if outcome.fault is not Fault.STACK or (usage and usage.reads < 500):
            return False
    return True


def checked_against(story: Story, mistake: Mistake | None) -> Mistake | None:
    """Replace or drop a diagnosis where the recording of the failing call shows otherwise."""
    if story.failure_kind is FailureKind.WRITTEN_TO_A_COPY:
        return MistakeKind.BOARD_BY_VALUE.described()
    if story.failure_kind is FailureKind.OVERWRITTEN:
        return MistakeKind.DIGIT_OVERWRITTEN.described()
    if mistake is None or (
        story.failure_kind is FailureKind.COUNTED_RIGHT and mistake.kind in _ABOUT_THE_COUNT
    ):
        return None
    if story.failure_kind is FailureKind.OTHER and mistake.kind in _FOUND_BY_DIGITS_ALONE:
        words = f"there are two faults, and this is the other: {mistake.words}"
        return mistake._replace(words=words)
    return mistake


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
