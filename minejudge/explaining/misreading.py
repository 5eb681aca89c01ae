"""The kata's rules with room for error: what a solution that misreads them would answer."""

from collections.abc import Callable
from dataclasses import dataclass

from minejudge.kata.board import AROUND, Cell, Grid, Position, shape

Directions = tuple[Cell, ...]
# A bounds check. It takes the cell reached, the step that led there, and the board's shape.
Bounds = Callable[[Cell, Cell, Cell], bool]


def on_board(cell: Cell, step: Cell, size: Cell) -> bool:
    return 0 <= cell[0] < size[0] and 0 <= cell[1] < size[1]


@dataclass(frozen=True)
class Misreading:
    """A model of a solution. With no arguments, it follows the true rules."""

    count_steps: Directions = AROUND
    flood_steps: Directions = AROUND
    count_bounds: Bounds = on_board
    flood_bounds: Bounds = on_board
    checks_click: bool = False  # The clicked cell must pass `flood_bounds` too.
    sets_off_mines: bool = False  # What the flood does to a mine that the count missed.
    swaps_click: bool = False
    digit: Callable[[int], str] = str
    counts: str = "M"  # The symbols that the count takes for mines.
    counted: Callable[[Cell, Cell], Cell] = lambda cell, size: cell  # Where the count looks.
    spreads: Callable[[int, int], bool] = lambda mines, depth: not mines

    def answer(self, position: Position) -> Grid | None:
        """Return the board that such a solution gives, or None if it raises IndexError."""
        cells = [list(row) for row in position.board]
        row, col = position.click[::-1] if self.swaps_click else position.click
        try:
            self._click(cells, row, col, shape(position.board))
        except IndexError:
            return None
        return tuple(map("".join, cells))

    def _click(self, cells: list[list[str]], row: int, col: int, size: Cell) -> None:
        def around(r: int, c: int, steps: Directions, bounds: Bounds) -> list[Cell]:
            return [
                (r + dr, c + dc) for dr, dc in steps if bounds((r + dr, c + dc), (dr, dc), size)
            ]

        if cells[row][col] == "M":
            cells[row][col] = "X"
        elif not self.checks_click or self.flood_bounds((row, col), (0, 0), size):
            queue = [(row, col, 0)]
            for r, c, depth in queue:
                if cells[r][c] == "M" and self.sets_off_mines:
                    cells[r][c] = "X"
                if cells[r][c] != "E":
                    continue
                beside = around(r, c, self.count_steps, self.count_bounds)
                looked_at = (self.counted(cell, size) for cell in beside)
                mines = sum(cells[i][j] in self.counts for i, j in looked_at)
                cells[r][c] = self.digit(mines) if mines else "B"
                if self.spreads(mines, depth):
                    onward = around(r, c, self.flood_steps, self.flood_bounds)
                    queue += [(i, j, depth + 1) for i, j in onward]
