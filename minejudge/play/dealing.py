"""The games that the options ask for. Each is a function of the seed."""

from collections.abc import Callable
from functools import partial

from minejudge.kata.board import Grid, count, shape
from minejudge.kata.errors import InputError
from minejudge.kata.game import MAX_SIDE, PRESETS, Game, open_block
from minejudge.kata.rules import reveal

Deal = Callable[[int], Game]


def modern(preset: str, rows: int | None, cols: int | None, mines: int | None) -> Deal:
    """Unless told otherwise, a board of another size keeps the preset's share of mines."""
    usual_rows, usual_cols, usual_mines = PRESETS[preset]
    rows, cols = rows or usual_rows, cols or usual_cols
    if mines is None:
        share = round(usual_mines * rows * cols / (usual_rows * usual_cols))
        mines = min(share, Game.most_mines(rows, cols))
    return partial(Game.modern, rows, cols, mines)


def fixed(board: Grid, is_classic: bool) -> Deal:
    if max(shape(board)) > MAX_SIDE:
        raise InputError(f"a game has at most {MAX_SIDE} cells a side")
    if not count(board, "E"):
        raise InputError("every cell is a mine, so there is nothing to open")
    return lambda _: Game(board, open_block if is_classic else reveal)
