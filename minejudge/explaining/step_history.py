"""Looking back from one step of a recording to the steps that led to it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from minejudge.explaining.recording.code_map import CodeMap, length_of, look_up, names_in, parsed
from minejudge.explaining.recording.tape import ANOTHER_BOARD, THE_BOARD, Recording, Step
from minejudge.kata.board import Cell
from minejudge.kata.english import listed, plural
from minejudge.syntax import grammar
from minejudge.syntax.trees import ancestors, field, walk

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_LEADS = 3
MAX_VALUES = 4
USUAL_ROUNDS = (3, 8, 9)  # How often a loop over the neighbours normally runs.


class Lead(NamedTuple):
    """A line that had a part in a failure, and what it did."""

    line: int
    did: str
    is_an_assignment: bool = False


Leads = Iterator[Lead]


class FailureKind(Enum):
    MISCOUNTED = auto()
    COUNTED_RIGHT = auto()  # The mines were counted correctly, and yet the cell is wrong.
    OVERWRITTEN = auto()  # A digit was overwritten by B.
    WRITTEN_TO_A_COPY = auto()  # The board was passed by value.
    WRITTEN_TO_ANOTHER = auto()  # A board other than the one that is returned.
    NO_RETURN = auto()
    OTHER = auto()


class Story(NamedTuple):
    """What went wrong first in a call, and the lines that led to it."""

    words: str
    line: int | None
    step: int  # The number of the step that shows it best.
    leads: tuple[Lead, ...] = ()
    failure_kind: FailureKind = FailureKind.OTHER
    related_line: int | None = None  # A second line that `words` mentions.


def make_story(
    words: str, step: Step, leads: Iterable[Lead], failure_kind: FailureKind = FailureKind.OTHER
) -> Story:
    """Make a story about a step, keeping the first few leads that are on different lines."""
    found: dict[int, Lead] = {}
    for lead in leads:
        found.setdefault(lead.line, lead)
        if len(found) == MAX_LEADS:
            break
    return Story(words, step.line, step.number, tuple(found.values()), failure_kind)


class StepHistory:
    """Answers questions about what happened before a step."""

    def __init__(self, recording: Recording, code: CodeMap) -> None:
        self.recording, self.steps, self.code = recording, recording.steps, code

    def before(self, step: Step) -> Iterator[Step]:
        """Yield the earlier steps of the same call, the latest first."""
        return (
            earlier
            for earlier in reversed(self.steps[: step.number])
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

    def test_that_chose(self, step: Step) -> Leads:
        for test in list(self.tests_before(step))[:1]:
            yield Lead(test.line, f"chose that branch{self.with_values(test)}")

    def setter(self, step: Step, name: str) -> Step | None:
        """Find the step that last gave a name its value. For a parameter, that is the call."""
        for other_step in self.before(step):
            if name in self.code.assigned(self.code.statement(other_step)):
                return other_step
        if name in step.frame.arguments:
            return step.frame.caller
        earlier = reversed(self.steps[: step.number])
        return next(
            (s for s in earlier if name in self.code.assigned(self.code.statement(s))), None
        )

    def origins(self, step: Step, names: Sequence[str]) -> Leads:
        """Yield the lines that gave these variables their values, the latest first."""
        found: dict[Step, list[str]] = {}
        for name in names:
            if (value := look_up(name, step.values)) and (setter := self.setter(step, name)):
                found.setdefault(setter, []).append(f"{name} = {value[:24]}")
        for setter in sorted(found, key=lambda earlier: -earlier.number):
            is_an_assignment = setter is not step.frame.caller
            verb = "set" if is_an_assignment else "passed in"
            yield Lead(setter.line, f"{verb} {listed(found[setter])}", is_an_assignment)

    def origin_of_the_cell(self, step: Step) -> Leads:
        pairs = self.code.pairs_in(self.code.statement(step))
        yield from self.origins(step, names_in(*(n for pair in pairs for n in walk(*pair))))

    def about(self, cell: Cell, steps: Sequence[Step]) -> list[Step]:
        """Keep the steps that refer to a cell."""
        return [step for step in steps if cell in self.code.cells(step)]

    def breaks(self, steps: Sequence[Step]) -> Leads:
        for step in steps:
            if self.code.statement(step).type == "break_statement":
                yield Lead(step.line, "left the loop early")

    def choice_of_neighbours(self, steps: Sequence[Step]) -> Leads:
        """Yield the lines that may have left a neighbour out, starting with those that look
        wrong.
        """
        yield from self.breaks(steps)
        yield from self._odd_tables(steps)
        pairing = [earlier for earlier in steps if self._works_out_a_cell(earlier)]
        loops = self._rounds(steps)
        for step, rounds in loops.items():
            items = field(self.code.statement(step), "right", "value")
            is_over_a_list = items is not None and items.type in grammar.NAMES
            if rounds not in USUAL_ROUNDS and not is_over_a_list:
                yield Lead(step.line, f"looped {plural(rounds, 'time')}")
        for step in {self.code.statement(earlier): earlier for earlier in pairing}.values():
            origins = [lead for lead in self.origin_of_the_cell(step) if lead.is_an_assignment]
            yield from (origin for origin in origins if origin.line not in {s.line for s in loops})
            reached = {c for s in pairing if s.line == step.line for c in self.code.cells(s)}
            cells = [str(list(cell)) for cell in sorted(reached)[:3]] + ["more"] * (
                len(reached) > 3
            )
            yield Lead(step.line, f"looked at {listed(cells)}" if cells else "chose the neighbours")
        yield from (Lead(s.line, f"looped {plural(n, 'time')}") for s, n in loops.items())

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

    def _odd_tables(self, steps: Sequence[Step]) -> Leads:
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
                        yield Lead(statement.start_point.row + 1, f"set {name}, which {flaw}")


def _flaw_in_directions(table: Any) -> str | None:
    """Say what is wrong with a table of directions. None if it is sound, or is no such table."""
    if not isinstance(table, list | tuple) or len(table) < 4:
        return None
    if all(offset in (-1, 0, 1) for offset in table):  # Only the rows, or only the columns.
        if len(table) < 8:
            return f"has only {len(table)} offsets for the 8 directions"
        ones, minus_ones = table.count(1), table.count(-1)
        is_even = ones == minus_ones or len(table) == 9
        return None if is_even else f"has {ones} offsets of 1, but {minus_ones} of -1"
    steps = [tuple(step) for step in table if isinstance(step, list | tuple)]
    offsets = [offset for step in steps for offset in step]
    if len(steps) < len(table) or -1 not in offsets or any(n not in (-1, 0, 1) for n in offsets):
        return None
    directions = len(set(steps) - {(0, 0)})
    return f"has {directions} of the 8 directions" if directions < 8 else None
