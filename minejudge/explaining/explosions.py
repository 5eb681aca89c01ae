"""A flood that is right on small boards, but does ever more work for each cell."""

from concurrent.futures import ThreadPoolExecutor

from minejudge.explaining.recording.code_map import cells_in
from minejudge.explaining.recording.recorder import CallRecorder, CannotRecordError
from minejudge.kata.board import Position, area
from minejudge.kata.cases import Case, generated
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import LineTimes
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

# A sound flood takes about the same number of steps for each cell on all of these empty boards.
GROWING_SIDES = (3, 4, 5)
EXPLOSIVE_GROWTH = 2.5  # Of the steps for each cell, from the smallest board to the largest.


def _empty(rows: int, cols: int) -> Case:
    return generated(Position(("E" * cols,) * rows, (0, 0)))


def why_the_flood_explodes(recorder: CallRecorder) -> Mistake | None:
    """Recognise a flood that is right on small boards, but queues each cell ever more often."""
    cases = [_empty(side, side) for side in GROWING_SIDES]
    try:
        with (
            recorder.probed(recorder.runner.limits) as probed,
            ThreadPoolExecutor(1) as pool,
        ):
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
