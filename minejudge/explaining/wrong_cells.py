"""The first wrong cell in an answer: how it came about, and the known mistake that this shows."""

from collections.abc import Callable
from itertools import chain, islice

from minejudge.explaining.counting import Counting
from minejudge.explaining.recording.code_map import CodeMap
from minejudge.explaining.recording.stretch import first_wrong_cell
from minejudge.explaining.recording.tape import Recording, Step, Write
from minejudge.explaining.step_history import Clues, FirstFault, StepHistory, with_a_place_for
from minejudge.kata.board import (
    FACES,
    HIDDEN,
    SYMBOLS,
    Cell,
    Grid,
    neighbours,
    shape,
)
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.results.solution import Clue
from minejudge.syntax import grammar
from minejudge.syntax.trees import ancestors, text_of, walk

FLOOD_NOT_WRITTEN = "the flood is not written yet: a B must open its neighbours too"


class WrongCells(StepHistory):
    def __init__(
        self,
        recording: Recording,
        code: CodeMap,
        expected: Grid,
        record_a_click: Callable[[Cell], Recording | None],
    ) -> None:
        """Take a call with a wrong answer. `record_a_click` runs its board with another click."""
        super().__init__(recording, code)
        self._expected, self._actual = expected, recording.outcome.board or ()
        self._record_a_click = record_a_click
        self._last_writes = {
            write.cell: (step, write) for step in self.steps for write in step.writes
        }

    def first(self) -> FirstFault | None:
        recording = self.recording
        if (recording.is_cut or recording.skipped) and not recording.focus:
            return self._in_the_last_stretch()
        last = {cell: (step.number, write) for cell, (step, write) in self._last_writes.items()}
        if not (found := first_wrong_cell(recording, self._expected, last)):
            return None
        if found.written == found.cell:
            return self._wrong_write(*self._last_writes[found.cell])
        return self._never_written(found.cell, found.written and self._last_writes[found.written])

    def _in_the_last_stretch(self) -> FirstFault | None:
        """Follow a long call in which no step wrote a wrong cell, or a B beside one."""
        row, col = self.click
        is_left_alone = self._actual[row][col] == self.board[row][col] != self._expected[row][col]
        if self.recording.is_cut or not is_left_alone:
            return None
        return self._never_written(self.click, None)

    def _wrong_write(self, step: Step, write: Write) -> FirstFault:
        (r, c), test = write.cell, next(self.tests_before(step), step)
        right = self._expected[r][c]
        for earlier, first in self.recording.writes_to(write.cell)[:-1]:
            if first.text == right and first.is_a_symbol:
                return self._overwritten(step, write, earlier, right)
        values = self.with_values(step, False) or self.with_values(test, False)
        wrote = Clue(step.line, f"wrote {write.spelt} at {[r, c]}{values}")
        if indices := self._negative_indices(step, write.cell):
            wrote = Clue(step.line, f"wrote {write.spelt} at {list(indices)}, which is {[r, c]}")
        kind = MistakeKind.NEGATIVE_INDEX_WRAPS if indices else self._misplaced(write)
        if right not in FACES or right == self.board[r][c]:
            return FirstFault.at(step, chain([wrote], self._way_to(step, write.cell)), kind)
        mistake = kind.described() if kind else _wrong_symbol(write, right)
        return self._wrong_face(step, write, wrote, mistake)

    def _overwritten(self, step: Step, write: Write, earlier: Step, right: str) -> FirstFault:
        clues = [
            Clue(step.line, f"wrote {write.spelt} over the {right!r} at {list(write.cell)}"),
            Clue(earlier.line, f"had written {right!r} there"),
            *self.last_test(step),
        ]
        kind = self._misplaced(write)
        if right == "X" or (right.isdigit() and write.text == "B"):
            kind = MistakeKind.MINE_FALLS_THROUGH if right == "X" else MistakeKind.DIGIT_OVERWRITTEN
        mistake = kind.described() if kind else _wrong_symbol(write, right)
        return FirstFault.at(step, clues)._replace(mistake=mistake, is_counted_right=True)

    def _wrong_face(
        self, step: Step, write: Write, wrote: Clue, mistake: Mistake | None
    ) -> FirstFault:
        """Follow a cell that was rightly opened, but got the wrong digit or symbol."""
        right = self._expected[write.cell[0]][write.cell[1]]
        readers = [step, *islice(self.tests_before(step), 1)]
        read = {name: at for at in readers[::-1] for name in self.numbers(at, with_indices=False)}
        origins = [clue for name, at in read.items() for clue in self.origins(at, [name])]
        values = {self.numbers(at)[name] for name, at in read.items()}
        is_counted_right = not values.isdisjoint([str(FACES.index(right)), repr(right)])
        clues = [*self.last_test(step), *origins]
        if not is_counted_right:
            counting = Counting(self.recording, self.code)
            clues = [*counting.suspects(step, write), *origins, *self.last_test(step)]
        if mistake is None and write.text in f"0{FACES}":
            kind, seen = self._miscount(write.cell)
            mistake = kind and kind.described()
            clues = with_a_place_for(seen, clues)
        fault = FirstFault.at(step, [wrote, *clues])
        return fault._replace(mistake=mistake, is_counted_right=is_counted_right)

    def _miscount(self, cell: Cell) -> tuple[MistakeKind | None, Clue | None]:
        """Follow the count for a cell, in a call that starts there and so counts it first."""
        is_at_hand = cell == self.click and not self.recording.skipped
        recording = self.recording if is_at_hand else self._record_a_click(cell)
        return Counting(recording, self.code).miscount() if recording else (None, None)

    def _negative_indices(self, step: Step, cell: Cell) -> Cell | None:
        """Return the indices through which a step wrote a cell, if one of them wrapped round."""
        rows, cols = shape(self.board)
        for access in self.recording.accesses if self.code.wraps_negative_indices else ():
            at = access.row, access.col or 0
            is_this_write = access.step.line == step.line and access.step.frame is step.frame
            if is_this_write and min(at) < 0 and (at[0] % rows, at[1] % cols) == cell:
                return at
        return None

    def _misplaced(self, write: Write) -> MistakeKind | None:
        """Name the mistake that is shown by which cell was written."""
        r, c = write.cell
        is_first = not self.recording.skipped and self.click not in self._last_writes
        if r != c and self.click == (c, r) and is_first:
            return MistakeKind.CLICK_SWAPPED
        if self.board[r][c] not in HIDDEN:
            return MistakeKind.REVEALED_CELLS_LOST
        if self.recording.position.clicked == "M":
            is_the_mine = write.cell == self.click
            return MistakeKind.MINE_NOT_MARKED if is_the_mine else MistakeKind.MINE_CLICK_SPREADS
        if self.board[r][c] == "M":
            is_set_off = write.text == "X"
            return (
                MistakeKind.FLOOD_SETS_OFF_MINES if is_set_off else MistakeKind.FLOOD_REVEALS_MINES
            )
        if self._expected[r][c] == "E" and self._is_past_a_digit(write.cell):
            return MistakeKind.FLOOD_PASSES_DIGITS
        return None

    def _is_past_a_digit(self, cell: Cell) -> bool:
        """Whether a cell was opened along with every other hidden neighbour of some new digit."""
        actual = self._actual
        return any(
            actual[r][c] == self._expected[r][c] != self.board[r][c]
            and actual[r][c].isdigit()
            and all(actual[i][j] != "E" for i, j in neighbours(actual, (r, c)))
            for r, c in neighbours(actual, cell)
        )

    def _way_to(self, step: Step, cell: Cell) -> Clues:
        """Yield the lines that led the flood to a cell that it should have left alone."""
        earlier = [
            (writer, write) for writer in self.steps[: step.number] for write in writer.writes
        ]
        if earlier and earlier[-1][1].text.isdigit():
            writer, write = earlier[-1]
            yield Clue(writer.line, f"wrote {write.spelt} at {list(write.cell)}, but went on")
            for handing in self.about(cell, self.steps[writer.number : step.number])[:1]:
                yield from self.last_test(handing)
        at: Step | None = step
        while at:
            yield from self.origin_of_the_cell(at)
            at = at.frame.caller
        yield from self.last_test(step)

    def _never_written(self, cell: Cell, blank: tuple[Step, Write] | None) -> FirstFault:
        """Follow a cell that stayed hidden: the clicked one, or one beside this new B."""
        for step in self.steps:
            if cell in (write.cell for write in step.stray):
                return self._written_elsewhere(step, cell)
        kind = None
        if blank is None:
            step, did = self.last_step, f"ended the call with {list(cell)} unchanged"
            is_a_mine = self.recording.position.clicked == "M"
            kind = MistakeKind.MINE_NOT_MARKED if is_a_mine else MistakeKind.CLICK_NOT_WRITTEN
        else:
            step, did = (
                blank[0],
                f"wrote 'B' at {list(blank[1].cell)}, but {list(cell)} stayed hidden",
            )
            if not self.code.has_a_flood and len(self._last_writes) == 1:
                unwritten = Mistake(MistakeKind.NO_FLOOD, FLOOD_NOT_WRITTEN)
                return FirstFault(step.number, (Clue(step.line, did),), unwritten)
        clues = chain([Clue(step.line, did)], self._why_not_reached(cell, blank and step))
        return FirstFault.at(step, clues, kind)._replace(is_a_gap=True)

    def _written_elsewhere(self, step: Step, cell: Cell) -> FirstFault:
        clues = [Clue(step.line, f"wrote {list(cell)}, but on a board that was not returned")]
        is_copied = step.frame.copies_the_board
        if is_copied and (function := grammar.function_of(self.code.statement(step))):
            clues.append(Clue(function.start_point.row + 1, "took a copy of the board"))
        clues.append(Clue(self.last_step.line, "returned the board without it"))
        kind = MistakeKind.BOARD_BY_VALUE if is_copied else MistakeKind.BOARD_UNCHANGED
        return FirstFault.at(step, clues, kind)

    def _why_not_reached(self, cell: Cell, blank: Step | None) -> Clues:
        later = self.steps[blank.number + 1 :] if blank else self.steps
        flooding = [step for step in later if not self._is_counting(step)]
        yield from self.breaks(flooding)
        if about := self.about(cell, flooding):
            yield from islice(self.last_to_have(str(list(cell)), about), 2)
        else:
            yield from islice(self.choice_of_neighbours(flooding), 2)
        yield from self._never_ran(cell)
        if blank:  # The neighbours may have been gathered before the cell was written.
            yield from self.choice_of_neighbours(self.steps[: blank.number])
        for step in () if self.recording.is_cut else reversed(later):
            if self.code.is_a(step, grammar.BRANCHES | grammar.WHILES):
                yield Clue(step.line, f"was the last test to run{self.with_values(step)}")
                break

    def _is_counting(self, step: Step) -> bool:
        """Whether a step looks for mines, or belongs to a line or a `for` loop that does."""
        for earlier in filter(None, (step, step.frame.caller)):
            statement = self.code.statement(earlier)
            loops = [
                n for n in self.code.loops_round(statement)[:1] if n.type not in grammar.WHILES
            ]
            texts = [n for n in walk(*loops) if n.type in grammar.TEXTS]
            symbols = {text_of(text)[1:-1] for text in texts}
            if self.code.mentions(statement, "M") or ("M" in symbols and "B" not in symbols):
                return True
        return False

    def _never_ran(self, cell: Cell) -> Clues:
        """Yield the tests that skipped a line which could have written this cell, or reached it."""
        right = self._expected[cell[0]][cell[1]]
        is_the_click = cell == self.recording.position.click
        ran = {self.code.statement(step): step for step in self.steps}
        for statement in (node for node in self.code.statements if node not in ran):
            is_a_write = any(n.type in grammar.ASSIGNMENTS for n in self.code.head(statement))
            goes_on = self.code.pairs_in(statement) and not is_a_write and not is_the_click
            if self.code.mentions(statement, right) or goes_on:
                tests = [ran[ancestor] for ancestor in ancestors(statement) if ancestor in ran]
                for test in tests[:1]:
                    line = statement.start_point.row + 1
                    yield Clue(test.line, f"kept line {line} from running{self.with_values(test)}")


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
