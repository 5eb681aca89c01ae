"""A recording, and how it is read from the tape: the file that a probe writes.

docs/protocol.md gives the tape's form.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from minejudge.kata.board import SYMBOLS, Cell, Grid, Position, differences, paint
from minejudge.runner.outcome import Fault, Outcome

THE_BOARD, ANOTHER_BOARD = "the board", "another board"


class Write(NamedTuple):
    cell: Cell
    text: str  # A symbol, or how the language spells whatever else was written.
    is_a_symbol: bool = True

    @property
    def spelt(self) -> str:
        """The value as a message quotes it."""
        return repr(self.text) if self.is_a_symbol else self.text


@dataclass(eq=False)
class Frame:
    """One call of one of the solution's functions."""

    function: str
    arguments: dict[str, str]
    caller: "Step | None"
    copies_the_board: bool = False  # The board was passed to it by value.

    def __post_init__(self) -> None:
        self.depth: int = self.caller.frame.depth + 1 if self.caller else 1


@dataclass(eq=False)
class Step:
    """One run of one line."""

    number: int
    line: int
    column: int | None
    frame: Frame
    values: dict[str, str]  # The variables, as they were before the line ran.
    is_resumed: bool = False  # The rest of a line, after a call that it made.
    writes: list[Write] = field(default_factory=list)
    # Writes to a board that did not become the answer.
    stray: list[Write] = field(default_factory=list)
    printed: str = ""


@dataclass(eq=False)
class Access:
    """One use of `board[row][col]`, to read or to write. Its indices may be off the board."""

    site: int  # The offset in the code at which the expression starts.
    step: Step
    time: int  # The number of the latest step, which is not `step` after a call has returned.
    row: int
    col: int | None = None  # None if the call failed, or gave up, at the row.


class Recording(NamedTuple):
    position: Position
    outcome: Outcome
    steps: list[Step]
    is_cut: bool
    accesses: list[Access]
    skipped: int = 0  # The steps that ran before the recording began.
    first: int = 0  # Steps below this number only stand for the calls that were open by then.
    # The writes of the skipped steps, each with the number of steps that had run.
    early_writes: Sequence[tuple[int, Write]] = ()
    focus: Cell | None = None  # The cell that went wrong first, if this stretch was chosen for it.
    has_stalled: bool = False  # The call went on for long after this, and wrote nothing more.

    @property
    def board_at_the_start(self) -> Grid:
        cells = {write.cell: write.text for _, write in self.early_writes}
        return _painted(self.position.board, cells)

    @property
    def is_complete(self) -> bool:
        has_ended = not (self.is_cut or self.outcome.stopped or self.outcome.fault is Fault.STACK)
        return has_ended and not self.skipped

    def writes_to(self, cell: Cell) -> list[tuple[Step, Write]]:
        return [(step, write) for step in self.steps for write in step.writes if write.cell == cell]


def read_tape(tape: bytes, position: Position, outcome: Outcome) -> Recording:
    reader = _Reader(position.board, outcome.output.encode(errors="replace"))
    for line in tape.decode(errors="replace").split("\n")[:-1]:
        with suppress(ValueError, LookupError):  # A solution can write to the tape too.
            reader.read(line)
    early_writes = reader.finish(outcome.board)
    recording = Recording(position, outcome, reader.steps, reader.is_cut, reader.accesses)
    return recording._replace(skipped=reader.skipped, first=reader.first, early_writes=early_writes)


def _painted(board: Grid, cells: Mapping[Cell, str]) -> Grid:
    return paint(board, {at: text if len(text) == 1 else "?" for at, text in cells.items()})


class _Reader:
    def __init__(self, board: Grid, printed: bytes) -> None:
        self.steps: list[Step] = []
        self.accesses: list[Access] = []
        self.is_cut, self.skipped, self.first = False, 0, 0
        self._early: dict[int, list[tuple[int, Write]]] = defaultdict(list)  # By board.
        self._input, self._printed, self._printed_so_far = board, printed, 0
        self._frames: list[Frame] = []
        self._open: list[tuple[Frame, Step | None]] = []  # Each with the step to go back to.
        self._latest: dict[Frame, Step] = {}
        self._current: Step | None = None  # The step whose line is running.
        self._texts: dict[str, str] = {}
        self._writes: dict[int, list[tuple[Step, Write]]] = defaultdict(list)
        self._boards: dict[int, dict[Cell, str]] = defaultdict(dict)  # Each board's changed cells.
        self._born: list[int] = []  # The boards that appeared since the last event.

    def read(self, line: str) -> None:
        head, *variables = line.split("\t")
        word, *rest = head.split(" ", 4)
        if word == "board":
            self._born.append(int(rest[0]))
        elif word == "write":
            self._write(int(rest[0]), (int(rest[1]), int(rest[2])), rest[3])
        elif word == "row" and self._current:
            self.accesses.append(
                Access(int(rest[1]), self._current, len(self.steps) - 1, int(rest[2]))
            )
        elif word == "col":
            for access in self.accesses[-1:]:
                if access.site == int(rest[1]) and access.col is None:
                    access.col = int(rest[2])
        elif word == "printed":
            self._print_up_to(int(rest[0]))
        else:
            self._event(word, rest, self._values(variables))
            self._born.clear()

    def _event(self, word: str, rest: list[str], values: dict[str, str]) -> None:
        if word == "enter":
            is_copied = any(f"#{board}" in values.values() for board in self._born if board)
            self._frames.append(Frame(rest[0], values, self._current, is_copied))
            self._open.append((self._frames[-1], self._current))
        elif word == "resume":
            self._open.append((self._frames[int(rest[0])], self._current))
            self._current = self._latest.get(self._open[-1][0], self._current)
        elif word == "step":
            column = int(rest[1]) if rest[1:] else None
            frame, _ = self._open[-1]
            self._current = self._latest[frame] = Step(
                len(self.steps), int(rest[0]), column, frame, values
            )
            self.steps.append(self._current)
        elif word == "leave":
            _, self._current = self._open.pop()
        elif word == "cut":
            self.is_cut = True
        elif word == "skipped":
            self.skipped = int(rest[0])
        elif word == "start":
            self.first = len(self.steps)

    def _values(self, variables: list[str]) -> dict[str, str]:
        parts = [variable.partition("=") for variable in variables]
        self._texts |= {name: text for name, sign, text in parts if sign}
        return {name: self._texts[name] for name, _, _ in parts}

    def _running(self) -> Step:
        """Return the step that is running. If a call has come between, it resumes as a new step."""
        step = self._current or self.steps[-1]
        if step is not self.steps[-1]:
            step = replace(step, writes=[], stray=[], printed="", is_resumed=True)
            step.number, self._current = len(self.steps), step
            self.steps.append(step)
        return step

    def _write(self, board: int, cell: Cell, code: str) -> None:
        write = Write(cell, code[1:], False) if code[0] == "=" else Write(cell, chr(int(code)))
        before = self._boards[board].get(cell, self._input[cell[0]][cell[1]])
        is_a_filler = board in self._born and write.text not in set(SYMBOLS)
        if not is_a_filler and (write.text != before or not write.is_a_symbol):
            self._boards[board][cell] = write.text
            if self.steps:
                self._writes[board].append((self._running(), write))
            else:
                self._early[board].append((self.skipped, write))

    def _print_up_to(self, size: int) -> None:
        text = self._printed[self._printed_so_far : size].decode(errors="replace")
        self._running().printed += text
        self._printed_so_far = size

    def finish(self, answer: Grid | None) -> list[tuple[int, Write]]:
        """Give each step its writes to the board that became the answer. Return earlier ones."""
        followed = self._followed(answer)
        for board, writes in self._writes.items():
            for step, write in writes:
                (step.writes if board == followed else step.stray).append(write)
        if answer and self.steps:  # It may have been put together in the `return`.
            last = next(s for s in reversed(self.steps) if s.frame.depth == 1)
            for r, c in differences(self._final(followed), answer):
                if (r, c) not in self._boards[followed]:
                    last.writes.append(Write((r, c), answer[r][c]))
        self._name_the_boards(followed)
        return self._early[followed]

    def _name_the_boards(self, followed: int) -> None:
        named = [
            *(step.values for step in self.steps),
            *(frame.arguments for frame in self._frames),
        ]
        for values in named:
            for name, text in values.items():
                if text[:1] == "#":
                    values[name] = THE_BOARD if text == f"#{followed}" else ANOTHER_BOARD

    def _followed(self, answer: Grid | None) -> int:
        """Find the board that became the answer, or else the one that was worked on the most."""
        work = Counter(
            {board: len({s for s, _ in writes}) for board, writes in self._writes.items()}
        )
        work.update({board: len(dict(writes)) for board, writes in self._early.items()})
        return max([0, *work], key=lambda board: (self._final(board) == answer, work[board]))

    def _final(self, board: int) -> Grid:
        return _painted(self._input, self._boards[board])
