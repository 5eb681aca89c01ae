"""Going back from a step to those that brought it about. Each clue says what its line did."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from minejudge.explaining.recording.code_map import CodeMap, look_up, names_in, parsed
from minejudge.explaining.recording.tape import ANOTHER_BOARD, THE_BOARD, Recording, Step
from minejudge.kata.board import Cell
from minejudge.kata.english import listed, plural
from minejudge.syntax import grammar
from minejudge.syntax.trees import ancestors, field, walk

if TYPE_CHECKING:
    from tree_sitter import Node

MOST_LEADS = 3
MOST_VALUES = 4
USUAL_ROUNDS = (3, 8, 9)  # Of a loop over the neighbours.


class Lead(NamedTuple):
    line: int
    did: str
    is_an_assignment: bool = False


Leads = Iterator[Lead]


class Plot(Enum):
    MISCOUNTED = auto()
    COUNTED_RIGHT = auto()  # And yet the cell is wrong.
    OVERWRITTEN = auto()  # A digit, by B.
    WRITTEN_TO_A_COPY = auto()
    OTHER = auto()


class Story(NamedTuple):
    words: str
    line: int | None
    step: int  # Where it is best seen.
    leads: tuple[Lead, ...] = ()
    plot: Plot = Plot.OTHER
    related_line: int | None = None  # A second line that `words` mentions.


def told(words: str, step: Step, leads: Iterable[Lead], plot: Plot = Plot.OTHER) -> Story:
    found: dict[int, Lead] = {}
    for lead in leads:
        found.setdefault(lead.line, lead)
        if len(found) == MOST_LEADS:
            break
    return Story(words, step.line, step.number, tuple(found.values()), plot)


class Past:
    def __init__(self, recording: Recording, code: CodeMap) -> None:
        self.recording, self.steps, self.code = recording, recording.steps, code

    def before(self, step: Step) -> Iterator[Step]:
        """In its own frame, the latest first."""
        return (each for each in reversed(self.steps[: step.number]) if each.frame is step.frame)

    def numbers(self, step: Step, with_indices: bool = True) -> dict[str, str]:
        """The plain values that its line reads."""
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

    def with_values(self, step: Step, with_indices: bool = True) -> str:
        pairs = list(self.numbers(step, with_indices).items())[:MOST_VALUES]
        return ", with " + ", ".join(f"{name} = {text}" for name, text in pairs) if pairs else ""

    def tests_before(self, step: Step) -> Iterator[Step]:
        """The conditions that had to let it through: those round it, and those that could jump."""
        statement = self.code.statement(step)
        path, seen = [statement, *ancestors(statement)], {statement}
        for each in self.before(step):
            test = self.code.statement(each)
            if test.type in grammar.BRANCHES and test not in seen:
                seen.add(test)
                can_jump = any(node.type in grammar.JUMPS for node in walk(test))
                if test in path or (can_jump and test.parent in path):
                    yield each

    def test_that_chose(self, step: Step) -> Leads:
        for test in list(self.tests_before(step))[:1]:
            yield Lead(test.line, f"chose that branch{self.with_values(test)}")

    def setter(self, step: Step, name: str) -> Step | None:
        """The step that last gave the name a value. For a parameter, that is the call."""
        for each in self.before(step):
            if name in self.code.assigned(self.code.statement(each)):
                return each
        if name in step.frame.arguments:
            return step.frame.caller
        earlier = reversed(self.steps[: step.number])
        return next(
            (s for s in earlier if name in self.code.assigned(self.code.statement(s))), None
        )

    def origins(self, step: Step, names: Sequence[str]) -> Leads:
        found: dict[Step, list[str]] = {}
        for name in names:
            if (value := look_up(name, step.values)) and (setter := self.setter(step, name)):
                found.setdefault(setter, []).append(f"{name} = {value[:24]}")
        for setter in sorted(found, key=lambda each: -each.number):
            is_an_assignment = setter is not step.frame.caller
            verb = "set" if is_an_assignment else "passed in"
            yield Lead(setter.line, f"{verb} {listed(found[setter])}", is_an_assignment)

    def origin_of_the_cell(self, step: Step) -> Leads:
        pairs = self.code.pairs_in(self.code.statement(step))
        yield from self.origins(step, names_in(*(n for pair in pairs for n in walk(*pair))))

    def about(self, cell: Cell, steps: Sequence[Step]) -> list[Step]:
        return [each for each in steps if cell in self.code.cells(each)]

    def breaks(self, steps: Sequence[Step]) -> Leads:
        for step in steps:
            if self.code.statement(step).type == "break_statement":
                yield Lead(step.line, "left the loop early")

    def choice_of_neighbours(self, steps: Sequence[Step]) -> Leads:
        """For one that was left out: what looks wrong in itself, and then what had a say in it."""
        yield from self.breaks(steps)
        yield from self._odd_tables(steps)
        pairing = [each for each in steps if self._works_out_a_cell(each)]
        loops = self._rounds(steps)
        for step, rounds in loops.items():
            items = field(self.code.statement(step), "right", "value")
            is_over_a_list = items is not None and items.type in grammar.NAMES
            if rounds not in USUAL_ROUNDS and not is_over_a_list:
                yield Lead(step.line, f"went round {plural(rounds, 'time')}")
        for step in {self.code.statement(each): each for each in pairing}.values():
            origins = [lead for lead in self.origin_of_the_cell(step) if lead.is_an_assignment]
            yield from (each for each in origins if each.line not in {s.line for s in loops})
            reached = {c for s in pairing if s.line == step.line for c in self.code.cells(s)}
            words = listed([str(list(each)) for each in sorted(reached)[:3]] or ["other cells"])
            yield Lead(step.line, f"went to {words}" + (", and more" if len(reached) > 3 else ""))
        yield from (Lead(s.line, f"went round {plural(n, 'time')}") for s, n in loops.items())

    def _works_out_a_cell(self, step: Step) -> bool:
        statement = self.code.statement(step)
        pairs = self.code.pairs_in(statement)
        is_summed = any(each.type in grammar.BINARIES for pair in pairs for each in pair)
        is_in_a_for = any(
            n.type not in grammar.WHILES for n in self.code.loops_round(statement)[:1]
        )
        has_its_own_for = any(each.type == "for_in_clause" for each in self.code.head(statement))
        return bool(pairs) and (is_summed or is_in_a_for or has_its_own_for)

    def _rounds(self, steps: Sequence[Step]) -> dict[Step, int]:
        """Each `for` loop, and how many values its variables took."""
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
                for each in self.code.statements:
                    if name in self.code.assigned(each):
                        yield Lead(each.start_point.row + 1, f"set {name}, which {flaw}")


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
