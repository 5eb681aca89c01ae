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

MOST_STATES = 30_000

Needs = tuple[int, ...]  # The mines that each number still needs.


MOST_TRIMMED = 60  # Numbers. A larger proof is given as it is.


class TooHardError(Exception):
    """There are too many ways to go through in a moment."""


class Demand(NamedTuple):
    """What one number says: there are this many mines among these cells."""

    number: Cell
    cells: frozenset[Cell]
    mines: int


def groups(demands: Sequence[Demand]) -> Iterator[list[Demand]]:
    """Those that share cells, each group in an order that walks along its frontier."""
    touching: dict[Cell, list[Demand]] = defaultdict(list)
    for demand in demands:
        for cell in demand.cells:
            touching[cell].append(demand)
    left = dict.fromkeys(demands)
    while left:
        group = [left.popitem()[0]]
        for demand in group:
            for other in (each for cell in sorted(demand.cells) for each in touching[cell]):
                if other in left:
                    del left[other]
                    group.append(other)
        yield group


class Placements:
    def __init__(self, demands: Sequence[Demand]) -> None:
        self.numbers = tuple(each.number for each in demands)
        self.work = 0
        self._demands = demands
        cells = list(dict.fromkeys(cell for each in demands for cell in sorted(each.cells)))
        self._room = [len(each.cells) for each in demands]

        # Forwards: how many mines can have been placed, on reaching each state.
        before: list[dict[Needs, set[int]]] = [{tuple(each.mines for each in demands): {0}}]
        moves = []
        for cell in cells:
            moves.append(list(self._moves(cell, before[-1])))
            before.append(defaultdict(set))
            for needs, mine, then in moves[-1]:
                before[-1][then].update(n + mine for n in before[-2][needs])
        self.totals = {total for totals in before[-1].values() for total in totals}

        # Backwards: how many more each state can go on to place.
        self.totals_with_a_mine_at: dict[Cell, set[int]] = {cell: set() for cell in cells}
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
        if self.work > MOST_STATES:
            raise TooHardError
        touched = [at for at, each in enumerate(self._demands) if cell in each.cells]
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
    numbers: tuple[Cell, ...]  # Those of its last step. They may rest on mines proved earlier.


class Solver:
    def __init__(self, rows: int, cols: int, mines: int) -> None:
        self._shape, self._total = (rows, cols), mines
        self.undecided = set(product(range(rows), range(cols)))
        self.mines: dict[Cell, Proof] = {}
        self.work = 0
        self._numbers: dict[Cell, int] = {}  # Those that may still tell something.

    @classmethod
    def looking_at(cls, board: Grid) -> Self:
        """It takes a hidden mine for a hidden cell, and uses only their count."""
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
        """All that the simplest reasoning gives. Raises TooHardError."""
        while True:
            demands = self._demands()
            for reason in self._by_one, self._by_two, self._by_placements:
                if proofs := list(reason(demands)):
                    break
            for proof in proofs:
                if proof.is_a_mine:
                    self.mines.setdefault(proof.cell, proof)
                    self.undecided.discard(proof.cell)
            safe = [each for each in proofs if not each.is_a_mine]
            if safe or not proofs:
                return safe

    def all_numbers_of(self, proof: Proof) -> set[Cell]:
        """With those that prove the mines that it rests on."""
        order = {cell: place for place, cell in enumerate(self.mines)}
        found: set[Cell] = set()
        steps = [proof]
        for step in steps:
            found.update(step.numbers)
            near = {each for number in step.numbers for each in self.around(number)}
            relied_on = self.mines if step.reasoning is Reasoning.THE_COUNT else near
            limit = order.get(step.cell, len(order))
            earlier = (
                self.mines[each] for each in sorted(relied_on) if order.get(each, limit) < limit
            )
            steps += [each for each in earlier if each not in steps]
        return found

    def trimmed(self, proof: Proof) -> Proof:
        """Without the numbers that a proof by placements does not need."""
        if proof.reasoning is not Reasoning.EVERY_PLACEMENT or len(proof.numbers) > MOST_TRIMMED:
            return proof
        needed = [each for each in self._demands() if each.number in proof.numbers]
        for demand in sorted(needed, key=lambda each: -_distance(each.number, proof.cell)):
            rest = [each for each in needed if each != demand]
            if Placements(rest).totals_with_a_mine_at.get(proof.cell) == set():
                needed = rest
        return proof._replace(numbers=tuple(each.number for each in needed))

    def _demands(self) -> list[Demand]:
        demands = []
        for cell, number in sorted(self._numbers.items()):
            around = self.around(cell)
            if cells := frozenset(self.undecided.intersection(around)):
                demands.append(Demand(cell, cells, number - len(self.mines.keys() & around)))
            else:
                del self._numbers[cell]
        self.work += len(demands) + 1
        return demands

    def _by_one(self, demands: Sequence[Demand]) -> Iterator[Proof]:
        for number, cells, mines in demands:
            if mines in (0, len(cells)):
                yield from _proofs(cells, mines > 0, Reasoning.ONE_NUMBER, [number])

    def _by_two(self, demands: Sequence[Demand]) -> Iterator[Proof]:
        """If one needs every cell of its own to reach its count, the other's own are safe."""
        touching: dict[Cell, list[Demand]] = defaultdict(list)
        for demand in demands:
            for cell in demand.cells:
                touching[cell].append(demand)
        for one in demands:
            for other in sorted({each for cell in one.cells for each in touching[cell]}):
                own, both = one.cells - other.cells, (other.number, one.number)
                if one.mines - other.mines == len(own):
                    yield from _proofs(own, True, Reasoning.TWO_NUMBERS, both)
                    yield from _proofs(other.cells - one.cells, False, Reasoning.TWO_NUMBERS, both)

    def _by_placements(self, demands: Sequence[Demand]) -> Iterator[Proof]:
        placed = [Placements(group) for group in groups(demands)]
        self.work += sum(each.work for each in placed)
        found = [
            Proof(cell, False, Reasoning.EVERY_PLACEMENT, each.numbers)
            for each in placed
            for cell, totals in each.totals_with_a_mine_at.items()
            if not totals
        ]
        yield from found or self._by_the_count(placed)

    def _by_the_count(self, placed: Sequence[Placements]) -> Iterator[Proof]:
        left = self._total - len(self.mines)
        numbers = [number for each in placed for number in each.numbers]
        beyond = self.undecided.difference(*(each.totals_with_a_mine_at for each in placed))
        for group in placed:
            others = _sums(each.totals for each in placed if each is not group)
            fitting = {
                own
                for own in group.totals
                if any(0 <= left - own - n <= len(beyond) for n in others)
            }
            safe = [
                cell for cell, own in group.totals_with_a_mine_at.items() if own.isdisjoint(fitting)
            ]
            yield from _proofs(safe, False, Reasoning.THE_COUNT, numbers)
        if min(_sums(each.totals for each in placed)) >= left:
            yield from _proofs(beyond, False, Reasoning.THE_COUNT, numbers)


def _proofs(
    cells: Iterable[Cell], is_a_mine: bool, reasoning: Reasoning, numbers: Sequence[Cell]
) -> list[Proof]:
    shared = tuple(numbers)
    return [Proof(cell, is_a_mine, reasoning, shared) for cell in sorted(cells)]


def _sums(choices: Iterable[set[int]]) -> set[int]:
    sums = {0}
    for each in choices:
        sums = {before + more for before in sums for more in each}
    return sums


def _distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


@cache
def _around(cell: Cell, rows: int, cols: int) -> tuple[Cell, ...]:
    return tuple(neighbours(("E" * cols,) * rows, cell))
