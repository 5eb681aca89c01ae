"""Every way to place mines so that some numbers are met, without listing the ways one by one.

Cells are decided in turn. Two part-placements that leave the numbers needing the same have the
same futures, so they are kept as one, and along a frontier only a few numbers are ever half met.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minejudge.kata.board import Cell

MOST_STATES = 30_000

Needs = tuple[int, ...]  # The mines that each number still needs.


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
