"""What a player can deduce from the numbers on show and the count of mines, and nothing else.

The simplest reasoning is tried first: one number, then two that overlap, then every way to place
mines round the numbers, and last those ways that also fit the count.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import product
from typing import NamedTuple, Self

from minejudge.kata.board import FACES, HIDDEN, Cell, Grid, find, neighbours, shape

MAX_STATES = 30_000

Needs = tuple[int, ...]  # The mines that each number still needs.


MAX_TRIMMED = 60  # A proof with more numbers than this is not shortened.


class TooHardError(Exception):
    """There are too many ways to go through in a moment."""


class Constraint(NamedTuple):
    """What one number says: there are this many mines among these cells."""

    number: Cell
    cells: frozenset[Cell]
    mines: int


def groups(constraints: Sequence[Constraint]) -> Iterator[list[Constraint]]:
    """Group the constraints that share cells, each group in order along its frontier."""
    touching: dict[Cell, list[Constraint]] = defaultdict(list)
    for constraint in constraints:
        for cell in constraint.cells:
            touching[cell].append(constraint)
    left = dict.fromkeys(constraints)
    while left:
        group = [left.popitem()[0]]
        for constraint in group:
            for other in (other for cell in sorted(constraint.cells) for other in touching[cell]):
                if other in left:
                    del left[other]
                    group.append(other)
        yield group


class Placements:
    """Every way to place mines that meets some constraints, found by dynamic programming."""

    def __init__(self, constraints: Sequence[Constraint]) -> None:
        self.numbers = tuple(constraint.number for constraint in constraints)
        self.work = 0
        self._constraints = constraints
        cells = list(
            dict.fromkeys(cell for constraint in constraints for cell in sorted(constraint.cells))
        )
        self._room = [len(constraint.cells) for constraint in constraints]

        # Forwards: how many mines can have been placed, on reaching each state.
        before: list[dict[Needs, set[int]]] = [
            {tuple(constraint.mines for constraint in constraints): {0}}
        ]
        moves = []
        for cell in cells:
            moves.append(list(self._moves(cell, before[-1])))
            before.append(defaultdict(set))
            for needs, mine, then in moves[-1]:
                before[-1][then].update(n + mine for n in before[-2][needs])
        self.totals = {total for totals in before[-1].values() for total in totals}

        self.totals_with_a_mine_at: dict[Cell, set[int]] = {cell: set() for cell in cells}
        self._work_backwards(cells, moves, before)

    def _work_backwards(
        self,
        cells: list[Cell],
        moves: list[list[tuple[Needs, int, Needs]]],
        before: list[dict[Needs, set[int]]],
    ) -> None:
        """Find how many more mines each state can go on to place, and so what each cell allows."""
        after = {needs: {0} for needs in before[-1]}
        for at in reversed(range(len(cells))):
            earlier: dict[Needs, set[int]] = defaultdict(set)
            for needs, mine, then in moves[at]:
                more = {n + mine for n in after.get(then, ())}
                earlier[needs] |= more
                if mine:
                    totals = (n + m for n in before[at][needs] for m in more)
                    self.totals_with_a_mine_at[cells[at]].update(totals)
            after = earlier

    def _moves(
        self, cell: Cell, states: dict[Needs, set[int]]
    ) -> Iterator[tuple[Needs, int, Needs]]:
        self.work += len(states)
        if self.work > MAX_STATES:
            raise TooHardError
        touched = [
            at for at, constraint in enumerate(self._constraints) if cell in constraint.cells
        ]
        for at in touched:
            self._room[at] -= 1
        for needs in states:
            for mine in 0, 1:
                if all(0 <= needs[at] - mine <= self._room[at] for at in touched):
                    then = list(needs)
                    for at in touched:
                        then[at] -= mine
                    yield needs, mine, tuple(then)


class Reasoning(Enum):
    ONE_NUMBER = auto()
    TWO_NUMBERS = auto()
    EVERY_PLACEMENT = auto()
    THE_COUNT = auto()


class Proof(NamedTuple):
    cell: Cell
    is_a_mine: bool
    reasoning: Reasoning
    # The numbers of its last step, which may rely on mines proved earlier.
    numbers: tuple[Cell, ...]


class Solver:
    def __init__(self, rows: int, cols: int, mines: int) -> None:
        self._shape, self._total = (rows, cols), mines
        self.undecided = set(product(range(rows), range(cols)))
        self.mines: dict[Cell, Proof] = {}
        self.work = 0
        self._numbers: dict[Cell, int] = {}  # The numbers that still touch undecided cells.

    @classmethod
    def looking_at(cls, board: Grid) -> Self:
        """Start from what a player sees: the open cells, and how many mines there are."""
        solver = cls(*shape(board), len(find(board, "M")))
        for r, c in set(solver.undecided).difference(find(board, HIDDEN)):
            solver.see((r, c), FACES.index(board[r][c]))
        return solver

    def around(self, cell: Cell) -> tuple[Cell, ...]:
        return _around(cell, *self._shape)

    def see(self, cell: Cell, number: int) -> None:
        self.undecided.discard(cell)
        self._numbers[cell] = number

    def safe_cells(self) -> list[Proof]:
        """Find the safe cells, by the simplest reasoning that gives any. Raises TooHardError."""
        while True:
            constraints = self._constraints()
            for reason in self._by_one, self._by_two, self._by_placements:
                if proofs := list(reason(constraints)):
                    break
            for proof in proofs:
                if proof.is_a_mine:
                    self.mines.setdefault(proof.cell, proof)
                    self.undecided.discard(proof.cell)
            safe = [earlier_proof for earlier_proof in proofs if not earlier_proof.is_a_mine]
            if safe or not proofs:
                return safe

    def all_numbers_of(self, proof: Proof) -> set[Cell]:
        """Collect a proof's numbers, with those that prove the mines that it relies on."""
        order = {cell: place for place, cell in enumerate(self.mines)}
        found: set[Cell] = set()
        steps = [proof]
        for step in steps:
            found.update(step.numbers)
            near = {neighbour for number in step.numbers for neighbour in self.around(number)}
            relied_on = self.mines if step.reasoning is Reasoning.THE_COUNT else near
            limit = order.get(step.cell, len(order))
            earlier = (
                self.mines[mine] for mine in sorted(relied_on) if order.get(mine, limit) < limit
            )
            steps += [earlier_proof for earlier_proof in earlier if earlier_proof not in steps]
        return found

    def trimmed(self, proof: Proof) -> Proof:
        """Drop the numbers that a proof by placements does not need."""
        if proof.reasoning is not Reasoning.EVERY_PLACEMENT or len(proof.numbers) > MAX_TRIMMED:
            return proof
        needed = [other for other in self._constraints() if other.number in proof.numbers]
        for constraint in sorted(needed, key=lambda other: -_distance(other.number, proof.cell)):
            rest = [other for other in needed if other != constraint]
            if Placements(rest).totals_with_a_mine_at.get(proof.cell) == set():
                needed = rest
        return proof._replace(numbers=tuple(other.number for other in needed))

    def _constraints(self) -> list[Constraint]:
        constraints = []
        for cell, number in sorted(self._numbers.items()):
            around = self.around(cell)
            if cells := frozenset(self.undecided.intersection(around)):
                constraints.append(
                    Constraint(cell, cells, number - len(self.mines.keys() & around))
                )
            else:
                del self._numbers[cell]
        self.work += len(constraints) + 1
        return constraints

    def _by_one(self, constraints: Sequence[Constraint]) -> Iterator[Proof]:
        for number, cells, mines in constraints:
            if mines in (0, len(cells)):
                yield from _proofs(cells, mines > 0, Reasoning.ONE_NUMBER, [number])

    def _by_two(self, constraints: Sequence[Constraint]) -> Iterator[Proof]:
        """Reason from two overlapping numbers.

        If one needs a mine in every cell that it does not share, the other's unshared cells are
        safe.
        """
        touching: dict[Cell, list[Constraint]] = defaultdict(list)
        for constraint in constraints:
            for cell in constraint.cells:
                touching[cell].append(constraint)
        for one in constraints:
            for other in sorted(
                {constraint for cell in one.cells for constraint in touching[cell]}
            ):
                own, both = one.cells - other.cells, (other.number, one.number)
                if one.mines - other.mines == len(own):
                    yield from _proofs(own, True, Reasoning.TWO_NUMBERS, both)
                    yield from _proofs(other.cells - one.cells, False, Reasoning.TWO_NUMBERS, both)

    def _by_placements(self, constraints: Sequence[Constraint]) -> Iterator[Proof]:
        placed = [Placements(group) for group in groups(constraints)]
        self.work += sum(placements.work for placements in placed)
        found = [
            Proof(cell, False, Reasoning.EVERY_PLACEMENT, placements.numbers)
            for placements in placed
            for cell, totals in placements.totals_with_a_mine_at.items()
            if not totals
        ]
        yield from found or self._by_the_count(placed)

    def _by_the_count(self, placed: Sequence[Placements]) -> Iterator[Proof]:
        left = self._total - len(self.mines)
        numbers = [number for placements in placed for number in placements.numbers]
        beyond = self.undecided.difference(
            *(placements.totals_with_a_mine_at for placements in placed)
        )
        for group in placed:
            others = _sums(placements.totals for placements in placed if placements is not group)
            fitting = {
                own
                for own in group.totals
                if any(0 <= left - own - n <= len(beyond) for n in others)
            }
            safe = [
                cell for cell, own in group.totals_with_a_mine_at.items() if own.isdisjoint(fitting)
            ]
            yield from _proofs(safe, False, Reasoning.THE_COUNT, numbers)
        if min(_sums(placements.totals for placements in placed)) >= left:
            yield from _proofs(beyond, False, Reasoning.THE_COUNT, numbers)


def _proofs(
    cells: Iterable[Cell], is_a_mine: bool, reasoning: Reasoning, numbers: Sequence[Cell]
) -> list[Proof]:
    shared = tuple(numbers)
    return [Proof(cell, is_a_mine, reasoning, shared) for cell in sorted(cells)]


def _sums(choices: Iterable[set[int]]) -> set[int]:
    sums = {0}
    for choice in choices:
        sums = {before + more for before in sums for more in choice}
    return sums


def _distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


@cache
def _around(cell: Cell, rows: int, cols: int) -> tuple[Cell, ...]:
    return tuple(neighbours(("E" * cols,) * rows, cell))
