"""Where in a long call its fault lies, going by when each cell was written."""

from collections.abc import Mapping
from typing import NamedTuple

from minejudge.explaining.recording.tape import Recording, Write
from minejudge.kata.board import Cell, Grid, differences, neighbours
from minejudge.runner.wire import HEARTBEAT

# The share of a recording that comes before the fault, and before the start of a fault.
LEADING_UP, FOLLOWING_ON = 0.8, 0.2
IDLE_SHARE = 0.25  # A call has stalled if this last share of its steps has written nothing.

LastWrites = Mapping[Cell, tuple[int, Write]]  # Each with the number of its step.


class Place(NamedTuple):
    step: int
    lead: float
    cell: Cell | None = None


class WrongCell(NamedTuple):
    cell: Cell
    written: Cell | None  # The cell itself or, if it stayed hidden, the first B beside it.


def first_wrong_cell(recording: Recording, expected: Grid, last: LastWrites) -> WrongCell | None:
    """Choose the first wrong write that stayed, or else a cell that should have been opened."""
    actual = recording.outcome.board or ()
    wrong = sorted({*differences(expected, actual), *recording.outcome.mistyped})
    wrong = [recording.focus] if recording.focus else wrong
    if written := [cell for cell in wrong if cell in last]:
        first = min(written, key=lambda cell: last[cell][0])
        return WrongCell(first, first)
    if recording.position.click in wrong:
        return WrongCell(recording.position.click, None)
    for cell in wrong:
        beside = [(r, c) for r, c in neighbours(expected, cell) if (r, c) in last]
        if blanks := [(r, c) for r, c in beside if last[r, c][1].text == actual[r][c] == "B"]:
            return WrongCell(cell, min(blanks, key=lambda blank: last[blank][0]))
    return None


def place_of_the_fault(whole: Recording, expected: Grid, is_endless: bool) -> Place | None:
    """Find the step to record round, from a run in which every step was skipped."""
    last = {write.cell: (step, write) for step, write in whole.early_writes}
    if is_endless:
        latest = max((step for step, _ in last.values()), default=0)
        is_working = whole.is_cut and latest > (1 - IDLE_SHARE) * whole.skipped
        return None if is_working else Place(latest, FOLLOWING_ON)
    if whole.is_cut:
        return None
    has_an_answer = whole.outcome.board and not whole.outcome.stopped
    found = first_wrong_cell(whole, expected, last) if has_an_answer else None
    if found is None or found.written is None:
        return Place(whole.skipped + HEARTBEAT, LEADING_UP)  # The last steps were not counted.
    lead = LEADING_UP if found.written == found.cell else FOLLOWING_ON
    return Place(last[found.written][0], lead, found.cell)
