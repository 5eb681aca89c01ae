"""The cells that wait in a queue or a stack, at each step of a recording."""

from collections.abc import Iterator
from itertools import pairwise

from minejudge.explaining.recording.code_map import PUTS, CodeMap, cells_in, look_up
from minejudge.explaining.recording.tape import Frame, Recording, Step
from minejudge.kata.board import Cell, shape
from minejudge.syntax import grammar
from minejudge.syntax.trees import walk

NOT_MARKED = (
    "Waiting cells are not marked. The judge can follow only a queue or a stack of pairs that are "
    "taken out of it, as by pop, shift or poll."
)


def waiting_cells(recording: Recording, code: CodeMap) -> Iterator[tuple[Cell, ...]]:
    """Yield the waiting cells of each step. A call keeps its caller's queue."""
    rows, cols = shape(recording.position.board)
    order = -1 if _has_the_column_first(recording, code) else 1
    latest: dict[Frame, tuple[Cell, ...]] = {}
    for step in recording.steps:
        pairs, caller = _queued(step, code), step.frame.caller
        if pairs is None:
            latest[step.frame] = latest.get(caller.frame, ()) if caller else ()
        else:
            turned = (pair[::order] for pair in pairs)
            latest[step.frame] = tuple((r, c) for r, c in turned if 0 <= r < rows and 0 <= c < cols)
        yield latest[step.frame]


def may_keep_a_queue(recording: Recording, code: CodeMap) -> bool:
    """Whether a flood ran in a loop, and not by recursion, so that cells must have waited."""
    writers = {step.frame for step in recording.steps if step.writes}
    is_recursive = len({frame.depth for frame in writers}) > 2
    has_a_list = any(
        grammar.callee(node)[1] in PUTS for node in walk(code.root) if node.type in grammar.CALLS
    )
    return has_a_list and not is_recursive and sum(len(step.writes) for step in recording.steps) > 2


def _queued(step: Step, code: CodeMap) -> list[Cell] | None:
    texts = [text for name in sorted(code.worklists) if (text := look_up(name, step.values))]
    return [pair for text in texts for pair in cells_in(text)] if texts else None


def _has_the_column_first(recording: Recording, code: CodeMap) -> bool:
    """Tell `{x: col, y: row}` from `[row, col]`: the code works near a pair that it takes out."""
    seen = [
        (step.number, pairs)
        for step in recording.steps
        if (pairs := _queued(step, code)) is not None
    ]
    taken = {
        number: before[0] if before[1:] == after else before[-1]
        for (number, before), (_, after) in pairwise(seen)
        if len(after) == len(before) - 1
    }
    used = {step.number: [write.cell for write in step.writes] for step in recording.steps}
    for access in recording.accesses:
        used[access.time].append((access.row, access.col or 0))
    as_written = turned = 0  # How far the work was from the pair, read either way.
    first = second = 0
    for number, cells in used.items():
        first, second = taken.get(number, (first, second))
        as_written += sum(max(abs(row - first), abs(col - second)) for row, col in cells)
        turned += sum(max(abs(row - second), abs(col - first)) for row, col in cells)
    return turned < as_written
