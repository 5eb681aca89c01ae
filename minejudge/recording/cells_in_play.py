"""Which cell each step has in hand, and which cells wait in the solution's queue or stack."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from minejudge.kata.board import Cell, shape
from minejudge.recording.code_map import CodeMap
from minejudge.recording.tape import Frame, Recording, Step
from minejudge.recording.values import cells_in, look_up, parsed


class InPlay(NamedTuple):
    hand: Cell | None = None  # It may be off the board.
    waiting: tuple[Cell, ...] = ()


def cells_in_play(recording: Recording, code: CodeMap) -> Iterator[InPlay]:
    """For each step. A line that is about no cell keeps the last, and a call its caller's queue."""
    rows, cols = shape(recording.position.board)
    latest: dict[Frame, InPlay] = {}
    for step in recording.steps:
        caller = step.frame.caller
        outer = latest.get(caller.frame, InPlay()) if caller else InPlay()
        before = latest.get(step.frame, InPlay(None, outer.waiting))
        queues = [text for name in sorted(code.worklists) if (text := look_up(name, step.values))]
        pairs = (cell for text in queues for cell in cells_in(text))
        waiting = tuple((r, c) for r, c in pairs if 0 <= r < rows and 0 <= c < cols)
        now = InPlay(_in_hand(step, code) or before.hand, waiting if queues else outer.waiting)
        latest[step.frame] = now
        yield now


def cells_of_calls(recording: Recording, in_play: Sequence[InPlay]) -> dict[Frame, Cell]:
    """A call is about a cell if its arguments name one that it goes on to have in hand."""
    found: dict[Frame, Cell] = {}
    for step, (hand, _) in zip(recording.steps, in_play, strict=True):
        if hand and step.frame.caller and step.frame not in found:
            given = step.frame.arguments.values()
            if hand in (*pairwise(map(parsed, given)), *cells_in(" " + " ".join(given))[:1]):
                found[step.frame] = hand
    return found


def _in_hand(step: Step, code: CodeMap) -> Cell | None:
    if len(step.writes) == 1:
        return step.writes[0].cell
    return next(reversed(code.cells(step)), None)
