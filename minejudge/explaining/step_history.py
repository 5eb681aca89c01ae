"""Looking back from one step of a recording to the steps that led to it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Self

from minejudge.explaining.recording.code_map import CodeMap, length_of, look_up, names_in, parsed
from minejudge.explaining.recording.tape import ANOTHER_BOARD, THE_BOARD, Access, Recording, Step
from minejudge.kata.board import AROUND, Cell
from minejudge.kata.english import listed, plural
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.results.solution import Clue
from minejudge.syntax import grammar
from minejudge.syntax.trees import ancestors, field, walk

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_VALUES = 4
USUAL_ROUNDS = (3, 8, 9)  # How often a loop over the neighbours normally runs.


MAX_CLUES = 3

Clues = Iterator[Clue]


class FirstFault(NamedTuple):
    """What went wrong first in a call."""

    step: int  # The number of the step that shows it best.
    clues: tuple[Clue, ...]  # What went wrong, and then the lines that led to it.
    mistake: Mistake | None = None  # The known mistake that this shows.
    is_a_gap: bool = False  # A cell was left out, so the first clue's own line is not at fault.
    is_counted_right: bool = False  # A cell is wrong, though its mines were counted correctly.

    @classmethod
    def at(cls, step: Step, clues: Iterable[Clue], kind: MistakeKind | None = None) -> Self:
        """Keep the first few clues that are on different lines."""
        by_line: dict[int, Clue] = {}
        for clue in clues:
            by_line.setdefault(clue.line, clue)
        kept = tuple(by_line.values())[: MAX_CLUES + 1]
        return cls(step.number, kept, kind and kind.described())


def with_a_place_for(clue: Clue | None, others: list[Clue]) -> list[Clue]:
    """Put a clue that must be shown among others: behind the first, unless that is on its line."""
    if clue is None:
        return others
    rest = [other for other in others if other.line != clue.line]
    return [clue, *rest] if others[:1] != rest[:1] else [*rest[:1], clue, *rest[1:]]


class StepHistory:
    """Answers questions about what happened before a step."""

    def __init__(self, recording: Recording, code: CodeMap) -> None:
        self.recording, self.steps, self.code = recording, recording.steps, code
        self.board, self.click = recording.position
        self.last_step = next(step for step in reversed(self.steps) if step.frame.depth == 1)

    def before(self, step: Step) -> Iterator[Step]:
        """Yield the earlier steps of the same call, the latest first."""
        return (
            earlier
            for earlier in reversed(self.steps[self.recording.first : step.number])
            if earlier.frame is step.frame
        )

    def numbers(self, step: Step, with_indices: bool = True) -> dict[str, str]:
        """Return the short, plain values that a step's line reads, by name."""
        statement = self.code.statement(step)
        names = self.code.names(statement)
        if not with_indices:
            indices = [node for pair in self.code.pairs_in(statement) for node in walk(*pair)]
            names = [name for name in names if name not in names_in(*indices)]
        texts = {name: look_up(name, step.values) for name in names}
        return {
            name: text for name, text in texts.items() if 0 < len(text) <= 11 and " " not in text
        }

    def data_in(self, step: Step) -> list[str]:
        names = self.code.names(self.code.statement(step))
        return [
            name
            for name in names
            if look_up(name, step.values) not in ("", THE_BOARD, ANOTHER_BOARD)
        ]

    def ever_shrinks(self, name: str, start: Step) -> bool:
        """Whether a list gets shorter between any two later steps of the same call."""
        later = (step for step in self.steps[start.number :] if step.frame is start.frame)
        texts = (look_up(name, step.values) for step in later)
        lengths = [length for length in map(length_of, texts) if length is not None]
        return any(after < before for before, after in pairwise(lengths))

    def line_of(self, access: Access) -> int:
        site = self.code.sites.get(access.site)
        return site.start_point.row + 1 if site else access.step.line

    def with_values(self, step: Step, with_indices: bool = True) -> str:
        pairs = list(self.numbers(step, with_indices).items())[:MAX_VALUES]
        return ", with " + ", ".join(f"{name} = {text}" for name, text in pairs) if pairs else ""

    def tests_before(self, step: Step) -> Iterator[Step]:
        """Yield the conditions that had to pass for a step to run: those round it, and early
        exits.
        """
        statement = self.code.statement(step)
        path, seen = [statement, *ancestors(statement)], {statement}
        for earlier in self.before(step):
            test = self.code.statement(earlier)
            if test.type in grammar.BRANCHES and test not in seen:
                seen.add(test)
                can_jump = any(node.type in grammar.JUMPS for node in walk(test))
                if test in path or (can_jump and test.parent in path):
                    yield earlier

    def last_test(self, step: Step) -> Clues:
        for test in list(self.tests_before(step))[:1]:
            yield Clue(test.line, f"was tested before that{self.with_values(test)}")

    def setter(self, step: Step, name: str) -> Step | None:
        """Find the step that last gave a name its value. For a parameter, that is the call."""
        for other_step in self.before(step):
            if name in self.code.assigned(self.code.statement(other_step)):
                return other_step
        if name in step.frame.arguments:
            return step.frame.caller
        earlier = () if self.recording.skipped else reversed(self.steps[: step.number])
        return next(
            (s for s in earlier if name in self.code.assigned(self.code.statement(s))), None
        )

    def origins(self, step: Step, names: Sequence[str]) -> Clues:
        """Yield the lines that gave these variables their values, the latest first."""
        found: dict[Step, list[str]] = {}
        for name in names:
            if (value := look_up(name, step.values)) and (setter := self.setter(step, name)):
                found.setdefault(setter, []).append(f"{name} = {value[:24]}")
        for setter in sorted(found, key=lambda earlier: -earlier.number):
            verb = "passed in" if setter is step.frame.caller else "set"
            yield Clue(setter.line, f"{verb} {listed(found[setter])}")

    def origin_of_the_cell(self, step: Step) -> Clues:
        pairs = self.code.pairs_in(self.code.statement(step))
        yield from self.origins(step, names_in(*(n for pair in pairs for n in walk(*pair))))

    def about(self, cell: Cell, steps: Sequence[Step]) -> list[Step]:
        """Keep the steps that refer to a cell."""
        return [step for step in steps if cell in self.code.cells(step)]

    def last_to_have(self, what: str, about: list[Step]) -> Clues:
        """Yield the line that dropped a cell, given the steps that refer to it."""
        last = about[-1]
        did = "looked at" if self.recording.is_cut else "was the last to look at"
        yield Clue(last.line, f"{did} {what}{self.with_values(last)}")
        if about[:-1] and about[-2].frame is not last.frame:
            yield Clue(about[-2].line, f"passed on {what}")
        yield from self.origins(last, list(self.numbers(last, with_indices=False)))

    def breaks(self, steps: Sequence[Step]) -> Clues:
        for step in steps:
            if self.code.statement(step).type == "break_statement":
                yield Clue(step.line, "left the loop early")

    def choice_of_neighbours(self, steps: Sequence[Step]) -> Clues:
        """Yield the lines that may have left a neighbour out, those that look wrong first."""
        yield from self.breaks(steps)
        yield from self._odd_tables(steps)
        loops = self._rounds(steps)
        looped = {step: Clue(step.line, f"looped {plural(n, 'time')}") for step, n in loops.items()}
        for step, rounds in loops.items():
            items = field(self.code.statement(step), "right", "value")
            if rounds not in USUAL_ROUNDS and not (items and items.type in grammar.NAMES):
                yield looped[step]
        yield from self._lines_that_work_out_cells(steps, {step.line for step in loops})
        yield from looped.values()

    def _lines_that_work_out_cells(self, steps: Sequence[Step], loop_lines: set[int]) -> Clues:
        pairing = list(filter(self._works_out_a_cell, steps))
        for step in {self.code.statement(earlier): earlier for earlier in pairing}.values():
            passed_over = {*loop_lines, step.frame.caller and step.frame.caller.line}
            yield from (c for c in self.origin_of_the_cell(step) if c.line not in passed_over)
            reached = {cell for s in pairing if s.line == step.line for cell in self.code.cells(s)}
            cells = [str(list(cell)) for cell in sorted(reached)]
            cells[3:] = ["more"] if cells[3:] else []
            yield Clue(step.line, f"looked at {listed(cells)}" if cells else "chose the neighbours")

    def _works_out_a_cell(self, step: Step) -> bool:
        statement = self.code.statement(step)
        pairs = self.code.pairs_in(statement)
        is_summed = any(node.type in grammar.BINARIES for pair in pairs for node in pair)
        is_in_a_for = any(
            n.type not in grammar.WHILES for n in self.code.loops_round(statement)[:1]
        )
        has_its_own_for = any(node.type == "for_in_clause" for node in self.code.head(statement))
        return bool(pairs) and (is_summed or is_in_a_for or has_its_own_for)

    def _rounds(self, steps: Sequence[Step]) -> dict[Step, int]:
        """Count how many values the variables of each `for` loop took."""
        values: dict[Node, tuple[Step, set[str]]] = {}
        for step in steps:
            statement = self.code.statement(step)
            for loop in self.code.loops_round(statement):
                if loop == statement and loop.type not in grammar.WHILES:
                    values.setdefault(loop, (step, set()))
                elif loop in values and step.frame is values[loop][0].frame:
                    names = sorted(self.code.assigned(loop))
                    values[loop][1].add(str([step.values.get(name) for name in names]))
        return {step: len(seen) for step, seen in values.values()}

    def _odd_tables(self, steps: Sequence[Step]) -> Clues:
        used = {
            name: look_up(name, step.values)
            for step in steps
            for name in self.code.names(self.code.statement(step))
        }
        for name, text in used.items():
            if flaw := _flaw_in_directions(parsed(text)):
                for statement in self.code.statements:
                    has_a_table = any(n.type in grammar.LISTS for n in self.code.head(statement))
                    if name in self.code.assigned(statement) and has_a_table:
                        yield Clue(statement.start_point.row + 1, f"set {name}, which {flaw}")


def _flaw_in_directions(table: object) -> str | None:
    """Say what is wrong with a table of directions. None if it is sound, or is no such table."""
    if not isinstance(table, list | tuple) or len(table) < 4:
        return None
    if all(offset in (-1, 0, 1) for offset in table):
        return _flaw_in_one_axis(table)
    steps = [tuple(step) for step in table if isinstance(step, list | tuple)]
    if len(steps) < len(table) or any(step not in (*AROUND, (0, 0)) for step in steps):
        return None
    directions = len(set(steps) - {(0, 0)})
    is_short = directions < 8 and any(-1 in step for step in steps)
    return f"has {directions} of the 8 directions" if is_short else None


def _flaw_in_one_axis(offsets: Sequence[int]) -> str | None:
    if len(offsets) < 8:
        return f"has only {len(offsets)} offsets for the 8 directions"
    ones, minus_ones = offsets.count(1), offsets.count(-1)
    is_even = ones == minus_ones or len(offsets) == 9
    return None if is_even else f"has {ones} offsets of 1, but {minus_ones} of -1"
