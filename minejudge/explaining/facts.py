"""The first fault in a failing call, from facts in its recording.

A fact such as "this line read index -1" holds however many other faults the code has.
"""

from collections.abc import Callable
from typing import NamedTuple

from minejudge.explaining.counting import Look, counts_no_mines, looks_for_mines
from minejudge.explaining.recording.code_map import CodeMap, length_of, look_up
from minejudge.explaining.recording.recorder import BROKEN_LIMITS, busy_loop_in
from minejudge.explaining.recording.tape import Access, Recording, Step, Write
from minejudge.explaining.step_history import FailureKind, Lead, StepHistory, Story
from minejudge.kata.board import (
    FACES,
    HIDDEN,
    SYMBOLS,
    Cell,
    Grid,
    area,
    differences,
    neighbours,
    shape,
)
from minejudge.kata.english import plural
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.runner.outcome import Fault

MAX_FLOOD_CELLS = 16  # If a flood fails only on larger boards, its first gap says little.
FLOOD_NOT_WRITTEN = "the flood is not written yet: a B must open its neighbours too"

_SHOWN_BY_A_READ = (
    MistakeKind.NEGATIVE_INDEX_WRAPS,
    MistakeKind.FAR_MINE_COUNTED,
    MistakeKind.MINE_COUNTED_TWICE,
)


class Fact(NamedTuple):
    """What one line did, and the known mistake that this shows."""

    line: int
    did: str
    mistake: Mistake

    @property
    def hint(self) -> Mistake:
        return self.mistake._replace(words=f"{self.mistake.words} (line {self.line} {self.did})")

    @property
    def is_about_a_read(self) -> bool:
        return self.mistake.kind in _SHOWN_BY_A_READ

    @property
    def lead(self) -> Lead:
        return Lead(self.line, self.did)


def _fact(line: int, did: str, kind: MistakeKind, **details: object) -> Fact:
    return Fact(line, did, kind.described(**details))


class FactFinder(StepHistory):
    def __init__(
        self,
        recording: Recording,
        code: CodeMap,
        expected: Grid,
        story: Story,
        record_a_click: Callable[[Cell], Recording | None],
    ) -> None:
        """Take a failing call. `record_a_click` runs its board again with another click."""
        super().__init__(recording, code)
        self._board, self._click = recording.position
        self._expected, self._story, self._record_a_click = expected, story, record_a_click
        self._last_writes = {
            write.cell: (step, write) for step in self.steps for write in step.writes
        }

    def first_fault(self) -> Fact | None:
        outcome, line = self.recording.outcome, self.steps[self._story.step].line
        if outcome.verdict in BROKEN_LIMITS:
            return self._endless_loop()
        if outcome.fault is Fault.STACK:
            could_flood = self._last_writes or area(self._board) > 1
            is_in_a_flood = could_flood and self.code.cells(self.steps[self._story.step])
            did = "repeats a call that has not returned"
            return _fact(line, did, MistakeKind.ENDLESS_RECURSION) if is_in_a_flood else None
        if outcome.fault or outcome.stopped:
            return self._crash()
        if outcome.board is None:
            is_missing = self._story.failure_kind is FailureKind.NO_RETURN
            return _fact(line, "was the last to run", MistakeKind.NO_RETURN) if is_missing else None
        wrong = sorted({*differences(self._expected, outcome.board), *outcome.mistyped})
        if written := [self._last_writes[cell] for cell in wrong if cell in self._last_writes]:
            return self._wrong_write(*min(written, key=lambda pair: pair[0].number), outcome.board)
        return self._never_written(wrong)

    def _endless_loop(self) -> Fact | None:
        loop = busy_loop_in(self.recording, self.code)
        if loop is None:
            return None
        line, tested = loop.rounds[0].line, self.data_in(loop.rounds[-1])
        for name in tested:
            texts = [look_up(name, step.values) for step in loop.rounds[1:]]
            if length_of(texts[-1]) is None:
                if len(tested) == 1 and len(set(texts)) == 1:
                    return _fact(
                        line, f"tests `{name}`, which never changes", MistakeKind.LOOP_NEVER_ENDS
                    )
            elif not self.ever_shrinks(name, loop.rounds[0]):
                return _fact(
                    line,
                    f"waits for `{name}`, which nothing leaves",
                    MistakeKind.QUEUE_NEVER_SHRINKS,
                )
            elif self._last_writes:
                did = (
                    f"went round {len(loop.rounds):,} times for {plural(area(self._board), 'cell')}"
                )
                return _fact(line, did, MistakeKind.OPEN_CELLS_REVISITED)
        return None

    def _crash(self) -> Fact | None:
        """Name the index that was off the board, if using it was the last thing that happened."""
        rows, cols = shape(self._board)
        for access in self.recording.accesses[-1:]:
            is_last = (
                access.time == len(self.steps) - 1
                or access.step.line == self.recording.outcome.line
            )
            if not is_last:
                continue
            for axis, index, size in ("row", access.row, rows), ("column", access.col or 0, cols):
                did = f"used {axis} {index} of a board with {plural(size, axis)}"
                if index >= size:
                    return _fact(self._line_of(access), did, MistakeKind.INDEX_PAST_END)
                if index < 0 and not self.code.wraps_negative_indices:
                    is_harmless = (
                        axis == "column" and self.recording.outcome.fault is not Fault.INDEX
                    )
                    return (
                        None
                        if is_harmless
                        else _fact(self._line_of(access), did, MistakeKind.INDEX_BELOW_ZERO)
                    )
                if index < -size:
                    return _fact(self._line_of(access), did, MistakeKind.NEGATIVE_INDEX_WRAPS)
        return None

    def _line_of(self, access: Access) -> int:
        site = self.code.sites.get(access.site)
        return site.start_point.row + 1 if site else access.step.line

    def _wrong_write(self, step: Step, write: Write, actual: Grid) -> Fact | None:
        (r, c), did = write.cell, f"wrote {write.spelt} at {list(write.cell)}"
        before, right = self._board[r][c], self._expected[r][c]
        if wrapped := self._written_through_a_negative_index(step, write.cell):
            return wrapped
        if r != c and self._click == (c, r) and self._click not in self._last_writes:
            return _fact(step.line, did, MistakeKind.CLICK_SWAPPED)
        if before not in HIDDEN:
            return _fact(step.line, did, MistakeKind.REVEALED_CELLS_LOST)
        if self.recording.position.clicked == "M":
            is_the_mine = write.cell == self._click
            return _fact(
                step.line,
                did,
                MistakeKind.MINE_NOT_MARKED if is_the_mine else MistakeKind.MINE_CLICK_SPREADS,
            )
        if before == "M":
            kind = (
                MistakeKind.FLOOD_SETS_OFF_MINES
                if write.text == "X"
                else MistakeKind.FLOOD_REVEALS_MINES
            )
            return _fact(step.line, did, kind)
        if right == "E":
            return (
                _fact(step.line, did, MistakeKind.FLOOD_PASSES_DIGITS)
                if self._is_past_a_digit(write.cell, actual)
                else None
            )
        if mistake := _wrong_symbol(write, right):
            return Fact(step.line, did, mistake)
        return self._miscount(write.cell) if write.text in f"0{FACES}" else None

    def _written_through_a_negative_index(self, step: Step, cell: Cell) -> Fact | None:
        rows, cols = shape(self._board)
        for access in self.recording.accesses if self.code.wraps_negative_indices else ():
            at = access.row, access.col or 0
            is_this_write = access.step.line == step.line and access.step.frame is step.frame
            if is_this_write and min(at) < 0 and (at[0] % rows, at[1] % cols) == cell:
                did = f"wrote to {list(at)}, which is {list(cell)}"
                return _fact(step.line, did, MistakeKind.NEGATIVE_INDEX_WRAPS)
        return None

    def _is_past_a_digit(self, cell: Cell, actual: Grid) -> bool:
        """Whether a cell was opened along with every other hidden neighbour of some new digit."""
        return any(
            actual[r][c] == self._expected[r][c] != self._board[r][c]
            and actual[r][c].isdigit()
            and all(actual[i][j] != "E" for i, j in neighbours(actual, (r, c)))
            for r, c in neighbours(actual, cell)
        )

    def _miscount(self, cell: Cell) -> Fact | None:
        """Follow the count for a cell, in a call that starts there and so counts it first."""
        recording = self.recording if cell == self._click else self._record_a_click(cell)
        writes = recording.writes_to(cell) if recording else []
        mines = [(r, c) for r, c in neighbours(self._board, cell) if self._board[r][c] == "M"]
        if recording is None or not writes or writes[-1][1].text not in [*FACES, "0"]:
            return None
        step, write = writes[-1]
        counted, did = max(0, FACES.find(write.text)), f"wrote {write.spelt} at {list(cell)}"
        if counted == len(mines) or any(old.text == FACES[len(mines)] != "B" for _, old in writes):
            return None
        if counts_no_mines(self.code):
            return _fact(step.line, did, MistakeKind.COUNT_NOT_WRITTEN) if not counted else None
        looks = looks_for_mines(recording, self.code)
        hits = [look for look in looks.found if self._board[look.cell[0]][look.cell[1]] == "M"]
        if counted == len(hits) and (fact := _stray_hit(hits, mines, cell)):
            return fact
        did += f", beside {plural(len(mines), 'mine')}"
        if counted > len(mines):
            return _fact(step.line, did, MistakeKind.COUNT_TOO_HIGH)
        unseen = [mine for mine in mines if mine not in [hit.cell for hit in hits]]
        if not unseen:
            return _fact(step.line, did, MistakeKind.MINE_NOT_COUNTED)
        did = f"never looked at the mine at {list(unseen[0])}, for the cell {list(cell)}"
        return _fact(looks.line, did, MistakeKind.MINE_NOT_LOOKED_AT) if looks.line else None

    def _never_written(self, wrong: list[Cell]) -> Fact | None:
        last = self.steps[self._story.step]
        if self._story.failure_kind is FailureKind.WRITTEN_TO_ANOTHER:
            return _fact(
                last.line, "wrote to a board that is not returned", MistakeKind.BOARD_UNCHANGED
            )
        if self._click in wrong:
            is_a_mine = self.recording.position.clicked == "M"
            kind = MistakeKind.MINE_NOT_MARKED if is_a_mine else MistakeKind.CLICK_NOT_WRITTEN
            return _fact(last.line, f"ended the call with {list(self._click)} unchanged", kind)
        for cell in wrong if area(self._board) <= MAX_FLOOD_CELLS else ():
            for blank in neighbours(self._board, cell):
                step, write = self._last_writes.get(blank, (last, None))
                if write and write.text == "B":
                    did = f"wrote 'B' at {list(blank)}, but {list(cell)} stayed hidden"
                    if not self.code.has_a_flood and len(self._last_writes) == 1:
                        return Fact(
                            step.line, did, Mistake(MistakeKind.NO_FLOOD, FLOOD_NOT_WRITTEN)
                        )
                    return _fact(step.line, did, MistakeKind.FLOOD_STOPS_EARLY)
        return None


def _wrong_symbol(write: Write, right: str) -> Mistake | None:
    if not write.is_a_symbol:
        is_a_number = write.text.isdigit()
        return (MistakeKind.DIGIT_NOT_TEXT if is_a_number else MistakeKind.NOT_A_SYMBOL).described()
    if write.text == "0":
        return MistakeKind.ZERO_FOR_BLANK.described() if right == "B" else None
    if write.text in SYMBOLS:
        return None
    if ord(write.text) < len(FACES):
        return MistakeKind.DIGIT_AS_CODE.described()
    if right == "B":
        return MistakeKind.WRONG_BLANK.described(written=write.spelt)
    return MistakeKind.NOT_A_SYMBOL.described()


def _stray_hit(hits: list[Look], mines: list[Cell], cell: Cell) -> Fact | None:
    """Find a mine that was counted though it should not have been, or not again."""
    for hit in hits:
        if hit.indices != hit.cell:
            did = f"read {list(hit.indices)}, and got the mine at {list(hit.cell)}"
            return _fact(hit.line, did, MistakeKind.NEGATIVE_INDEX_WRAPS)
    for number, hit in enumerate(hits):
        did = f"counted the mine at {list(hit.cell)} for the cell {list(cell)}"
        if hit.cell not in mines:
            return _fact(hit.line, did, MistakeKind.FAR_MINE_COUNTED)
        if hit.cell in [earlier.cell for earlier in hits[:number]]:
            return _fact(hit.line, f"{did} a second time", MistakeKind.MINE_COUNTED_TWICE)
    return None
