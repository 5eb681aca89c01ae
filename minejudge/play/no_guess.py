"""Boards that logic alone can clear from the first click.

The solver plays a random board. Wherever it is stuck, a mine there is moved away, and it plays on.
A move may spoil an earlier step, so the board is played again until it needs no move at all.
"""

from contextlib import suppress
from random import Random

from minejudge.kata.board import Cell, Grid, area, count, find, neighbours, paint, shape
from minejudge.kata.sweep import pick
from minejudge.play.solver import Solver, TooHardError

# The budget is counted in the solver's work, so that a seed gives one answer on any machine.
SPARE_WORK = 150_000
WORK_PER_CELL = 60
# With no limit on moves, dense mines would end up in one heap, which is no game.
SPARE_MOVES = 40
CELLS_PER_MOVE = 12

# Beyond this share of mines, the search succeeds only on small boards, where failing is quick too.
MAX_DENSITY = 1 / 3
SMALL_CELLS = 900


def without_guesses(board: Grid, click: Cell, seed: int) -> Grid | None:
    """Move mines until logic alone clears the board from this click. Return None if that fails."""
    mines, opening = count(board, "M"), 1 + len(neighbours(board, click))
    if area(board) > SMALL_CELLS and MAX_DENSITY * area(board) < mines < area(board) - opening:
        return None
    dealer = _Dealer(board, click, Random(seed))
    while dealer.budget > 0 and dealer.moves_left > 0:
        if dealer.plays_through():
            return paint(
                tuple(row.replace("M", "E") for row in board), dict.fromkeys(dealer.mines, "M")
            )
    return None


class _Dealer:
    def __init__(self, board: Grid, click: Cell, rng: Random) -> None:
        self.mines = set(find(board, "M"))
        self.budget = SPARE_WORK + WORK_PER_CELL * area(board)
        self.moves_left = SPARE_MOVES + area(board) // CELLS_PER_MOVE
        self._board, self._click, self._rng = board, click, rng
        self._allowed = set(find(board, "EM")) - {click, *neighbours(board, click)}

    def plays_through(self) -> bool:
        """Play the board, moving a mine whenever logic is stuck. Return whether none had to
        move.
        """
        solver = Solver(*shape(self._board), len(self.mines))
        opened: set[Cell] = set()
        safe, was_changed = [self._click], False
        while self.budget > solver.work and self.moves_left > 0:
            self._open(safe, solver, opened)
            if len(opened) + len(self.mines) == area(self._board):
                self.budget -= solver.work
                return not was_changed
            safe = []
            with suppress(TooHardError):
                safe = [proof.cell for proof in solver.safe_cells()]
            was_changed |= not safe
            if not safe and not self._move_a_mine(solver, opened):
                break
        self.budget -= solver.work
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
        """Move one blocking mine. Return False if play must restart, as it landed among open
        cells.
        """
        self.moves_left -= 1
        edge = {cell for cell in solver.undecided if not opened.isdisjoint(solver.around(cell))}
        walls = (
            {neighbour for cell in solver.undecided for neighbour in solver.around(cell)}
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
