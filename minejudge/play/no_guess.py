"""Boards that logic alone can clear from the first click.

The solver plays a random board. Wherever it is stuck, a mine there is moved away, and it plays on.
A move may spoil an earlier step, so the board is played again until it needs no move at all.
"""

from contextlib import suppress
from random import Random

from minejudge.kata.board import Cell, Grid, area, find, neighbours, paint, shape
from minejudge.kata.sweep import pick
from minejudge.play.solver import Solver, TooHardError

# The allowance is counted in the solver's work, so that a seed gives one answer on any machine.
SPARE_WORK = 150_000
WORK_PER_CELL = 60
# With no limit on moves, dense mines would end up in one heap, which is no game.
SPARE_MOVES = 40
CELLS_PER_MOVE = 12


def without_guesses(board: Grid, click: Cell, seed: int) -> Grid | None:
    """With its mines moved about, but not to the click or beside it. None if no way was found."""
    dealer = _Dealer(board, click, Random(seed))
    while dealer.allowance > 0 and dealer.moves_left > 0:
        if dealer.plays_through():
            return paint(
                tuple(row.replace("M", "E") for row in board), dict.fromkeys(dealer.mines, "M")
            )
    return None


class _Dealer:
    def __init__(self, board: Grid, click: Cell, rng: Random) -> None:
        self.mines = set(find(board, "M"))
        self.allowance = SPARE_WORK + WORK_PER_CELL * area(board)
        self.moves_left = SPARE_MOVES + area(board) // CELLS_PER_MOVE
        self._board, self._click, self._rng = board, click, rng
        self._allowed = set(find(board, "EM")) - {click, *neighbours(board, click)}

    def plays_through(self) -> bool:
        """Whether the board was cleared just as it stood."""
        solver = Solver(*shape(self._board), len(self.mines))
        opened: set[Cell] = set()
        safe, was_changed = [self._click], False
        while self.allowance > solver.work and self.moves_left > 0:
            self._open(safe, solver, opened)
            if len(opened) + len(self.mines) == area(self._board):
                self.allowance -= solver.work
                return not was_changed
            safe = []
            with suppress(TooHardError):
                safe = [each.cell for each in solver.safe_cells()]
            was_changed |= not safe
            if not safe and not self._move_a_mine(solver, opened):
                break
        self.allowance -= solver.work
        return False

    def _open(self, cells: list[Cell], solver: Solver, opened: set[Cell]) -> None:
        while cells:
            if (cell := cells.pop()) not in opened:
                opened.add(cell)
                cells += solver.around(cell) if self._show(cell, solver) == 0 else ()

    def _show(self, cell: Cell, solver: Solver) -> int:
        solver.see(cell, number := len(self.mines.intersection(solver.around(cell))))
        return number

    def _move_a_mine(self, solver: Solver, opened: set[Cell]) -> bool:
        """Whether play can go on: it cannot if the mine had to go among the open cells."""
        self.moves_left -= 1
        edge = {each for each in solver.undecided if not opened.isdisjoint(solver.around(each))}
        walls = (
            {each for cell in solver.undecided for each in solver.around(cell)}
            if not edge & self.mines
            else edge
        )
        mine = pick(self._rng, sorted(walls & self.mines or self.mines))
        far = solver.undecided - edge - self.mines if mine in edge else set()
        self.mines.add(pick(self._rng, sorted(far or self._allowed - self.mines)))
        self.mines.remove(mine)
        for cell in opened.intersection(solver.around(mine)):
            self._show(cell, solver)
        return bool(far)
