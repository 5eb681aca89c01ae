"""Holds a hint against a recording. A hint goes by answers alone, which two mistakes can share."""

from minejudge.explaining.diagnosis import MARKS_LATE
from minejudge.explaining.looking_back import Plot, Story
from minejudge.kata.board import Position
from minejudge.kata.verdict import Mistake
from minejudge.recording.following import CannotFollowError, Follower
from minejudge.recording.values import cells_in

BY_VALUE = Mistake(
    "board-by-value",
    "the board is passed by value, so each call changes a copy; take it by reference, with &",
)
OVERWRITTEN = Mistake(
    "digit-overwritten",
    "a digit is written and then overwritten by B; once a cell has its digit, it is done",
)
SET_OF_ARRAYS = Mistake(
    "set-of-arrays",
    "a set of arrays never finds anything, as two arrays are never equal, so each cell is queued "
    "again and again; use row * cols + col, or mark the board",
)
_ABOUT_THE_COUNT = ("count-", "counts-", "direction-", "both-4-ways")
_FOUND_BY_DIGITS_ALONE = ("negative-index-wraps", "board-wraps")
_SMALL_FLOOD = Position(("EEE",) * 3, (0, 0))


def checked(mistake: Mistake | None, story: Story | None, follower: Follower) -> Mistake | None:
    if mistake is MARKS_LATE:
        return _why_cells_repeat(follower)
    if story is None:
        return mistake
    if story.plot is Plot.WRITTEN_TO_A_COPY:
        return BY_VALUE
    if story.plot is Plot.OVERWRITTEN:
        return OVERWRITTEN
    if mistake is None:
        return None
    if story.plot is Plot.COUNTED_RIGHT:
        return None if mistake.id.startswith(_ABOUT_THE_COUNT) else mistake
    if mistake.id in _FOUND_BY_DIGITS_ALONE and story.plot is Plot.OTHER:
        return mistake._replace(
            words=f"there are two faults, and this is the other: {mistake.words}"
        )
    return mistake


def _why_cells_repeat(follower: Follower) -> Mistake | None:
    """Only a solution in which a cell is seen to wait twice is told about its queue."""
    try:
        steps = follower.follow(_SMALL_FLOOD, None).steps
    except CannotFollowError:
        return None
    values = {(name, text) for step in steps for name, text in step.values.items()}
    repeating = [(name, text) for name, text in values if _has_a_repeat(text)]
    if any(text[0] == "{" for _, text in repeating):
        return SET_OF_ARRAYS
    return MARKS_LATE if repeating or follower.map.worklists else None


def _has_a_repeat(text: str) -> bool:
    cells = cells_in(text)
    return len(set(cells)) < len(cells)
