"""The cells that wait in a queue or a stack, at each step of a recording.

Any two numbers of an item may be its row and its column. A reading is believed only if the items
leave one by one, and the code then works round the cell that it gives for each.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from minejudge.explaining.recording.code_map import PUTS, CodeMap, length_of, look_up
from minejudge.explaining.recording.tape import Frame, Recording
from minejudge.kata.board import Cell, shape
from minejudge.syntax import grammar
from minejudge.syntax.trees import walk

NOT_MARKED = (
    "Waiting cells are not marked. The judge marks them only where it has seen each taken out of a "
    "queue or a stack, as by pop, shift or poll, and then worked on."
)
MAX_NUMBERS = 4  # In one item.
REACH = 2  # Work on a cell may count the mines round its neighbours.
_INNERMOST = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_NUMBER = re.compile(r"(?<![\w.])-?\d+")

Item = tuple[int, ...]  # The numbers in one item of a queue.


class _Reading(NamedTuple):
    """Which numbers of an item are the row and the column."""

    row: int
    col: int

    def cell(self, item: Item) -> Cell:
        return item[self.row], item[self.col]


@dataclass
class _Turn:
    """The work that follows the taking of one item."""

    item: Item | None  # None if that was not seen.
    put_during: "_Turn | None" = None
    before_the_put: Cell | None = None  # The cell that was touched last when the item was added.
    touched: list[Cell] = field(default_factory=list)  # Read or written, in order.

    def putting(self, item: Item) -> "_Turn":
        """Make the later turn of an item that is added during this one."""
        return _Turn(item, self, self.touched[-1] if self.touched else None)


def waiting_cells(recording: Recording, code: CodeMap) -> Iterator[tuple[Cell, ...]]:
    """Yield the waiting cells of each step. A call keeps its caller's queue."""
    rows, cols = shape(recording.position.board)
    found = ((name, _reading_of(name, recording)) for name in sorted(code.worklists))
    readings = {name: reading for name, reading in found if reading}
    latest: dict[Frame, tuple[Cell, ...]] = {}
    for step in recording.steps:
        texts = {name: text for name in readings if (text := look_up(name, step.values))}
        cells = (readings[name].cell(item) for name in texts for item in _items(texts[name]))
        inherited = latest.get(step.frame.caller.frame, ()) if step.frame.caller else ()
        own = tuple((r, c) for r, c in cells if 0 <= r < rows and 0 <= c < cols)
        latest[step.frame] = own if texts else inherited
        yield latest[step.frame]


def may_keep_a_queue(recording: Recording, code: CodeMap) -> bool:
    """Whether a flood ran in a loop, and not by recursion, so that cells must have waited."""
    writers = {step.frame for step in recording.steps if step.writes}
    is_recursive = len({frame.depth for frame in writers}) > 2
    has_a_list = any(
        grammar.callee(node)[1] in PUTS for node in walk(code.root) if node.type in grammar.CALLS
    )
    return has_a_list and not is_recursive and sum(len(step.writes) for step in recording.steps) > 2


def has_a_long_queue(recording: Recording, code: CodeMap) -> bool:
    texts = {look_up(name, step.values) for step in recording.steps for name in code.worklists}
    return not all(map(_is_whole, texts))


@lru_cache(maxsize=4096)
def _items(text: str) -> list[Item]:
    groups = (tuple(map(int, _NUMBER.findall(inner))) for inner in _INNERMOST.findall(text[1:]))
    return [numbers for numbers in groups if 2 <= len(numbers) <= MAX_NUMBERS]


def _is_whole(text: str) -> bool:
    return "..." not in text and sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))


def _reading_of(name: str, recording: Recording) -> _Reading | None:
    """Find the one reading of a variable's items that the recording bears out."""
    texts = {step.number: text for step in recording.steps if (text := look_up(name, step.values))}
    items = {item for text in set(texts.values()) for item in _items(text)}
    if len(set(map(len, items))) != 1:
        return None
    if recording.outcome.board and not recording.is_cut and _items(texts[max(texts)]):
        return None  # They were never taken, so they were not waiting.
    turns = [turn for turn in _turns(texts, recording) if turn.item and turn.touched]
    if len(turns) > 1:
        turns.pop()  # It runs on into whatever follows the flood.
    return _best_reading(items, turns) if turns else None


def _best_reading(items: set[Item], turns: Sequence[_Turn]) -> _Reading | None:
    readings = (_Reading(*pair) for pair in permutations(range(len(min(items))), 2))
    scores = {one: _score(one, turns) for one in readings if _fits(one, turns)}
    best = [reading for reading in scores if scores[reading] == max(scores.values())]
    agree = len({tuple(map(reading.cell, items)) for reading in best}) == 1
    return best[0] if agree else None


def _turns(texts: Mapping[int, str], recording: Recording) -> list[_Turn]:
    """Cut a recording at each item that is taken. There are no turns if several go at once."""
    touches = _touches(recording)
    turns, before = [_Turn(None)], "[]"
    waiting: dict[Item, list[_Turn]] = defaultdict(list)
    for step in recording.steps:
        if (after := texts.get(step.number, before)) != before:
            old, new = Counter(_items(before)), Counter(_items(after))
            is_whole, gone = _is_whole(before) and _is_whole(after), list((old - new).elements())
            if is_whole and len(gone) > 1:
                return []
            for item in (new - old).elements():
                waiting[item].append(turns[-1].putting(item) if is_whole else _Turn(item))
            if taken := [item for item in gone if is_whole or item == _items(before)[0]]:
                turns.append(waiting[taken[0]].pop(0))
            elif not (is_whole or _has_grown(before, after)):
                turns.append(_Turn(None))  # One may have gone from the part that is not recorded.
            before = after
        turns[-1].touched += touches[step.number]
    return turns


def _has_grown(before: str, after: str) -> bool:
    return (length_of(after) or 0) > (length_of(before) or 0)


def _touches(recording: Recording) -> dict[int, list[Cell]]:
    """List the cells that each step reads or writes."""
    touches: dict[int, list[Cell]] = defaultdict(list)
    for access in recording.accesses:
        if access.col is not None:
            touches[access.time].append((access.row, access.col))
    for step in recording.steps:
        touches[step.number] += [write.cell for write in step.writes]
    return touches


def _fits(reading: _Reading, turns: Sequence[_Turn]) -> bool:
    """Whether each turn stays near its cell, which was itself touched then or when it was added."""

    def fits(turn: _Turn) -> bool:
        row, col = cell = reading.cell(turn.item or ())
        put = turn.put_during
        is_touched = not (put and put.item) or cell in turn.touched + put.touched
        return is_touched and all(max(abs(r - row), abs(c - col)) <= REACH for r, c in turn.touched)

    return all(map(fits, turns))


def _score(reading: _Reading, turns: Sequence[_Turn]) -> int:
    """Count the signs that a reading is exact, as several may fit a small board."""

    def signs(turn: _Turn) -> int:
        row, col = cell = reading.cell(turn.item or ())
        is_central = all(max(abs(r - row), abs(c - col)) <= 1 for r, c in turn.touched)
        return is_central + (cell == turn.touched[0]) + (cell == turn.before_the_put)

    return sum(map(signs, turns))
