"""The games that the options ask for. Each is a function of the seed."""

from collections.abc import Callable
from functools import partial

from minejudge.kata.board import Grid, count, shape
from minejudge.kata.english import plural
from minejudge.kata.errors import InputError
from minejudge.kata.game import MAX_SIDE, PRESETS, Game, IllegalMoveError, open_block
from minejudge.kata.rules import reveal

Deal = Callable[[int], Game]


def modern(
    preset: str, rows: int | None, cols: int | None, mines: int | None, needs_no_guess: bool = False
) -> Deal:
    """Unless told otherwise, a board of another size keeps the preset's share of mines."""
    usual_rows, usual_cols, usual_mines = PRESETS[preset]
    rows, cols = rows or usual_rows, cols or usual_cols
    if mines is None:
        share = round(usual_mines * rows * cols / (usual_rows * usual_cols))
        mines = min(share, Game.most_mines(rows, cols))
    return partial(Game.modern, rows, cols, mines, needs_no_guess=needs_no_guess)


def refuse_if_too_dense(game: Game) -> None:
    """Before play begins, by a trial click in the middle."""
    rows, cols = shape(game.board)
    try:
        game.open((rows // 2, cols // 2))
    except IllegalMoveError:
        raise InputError(
            f"--no-guess: {plural(game.unlaid, 'mine')} on {rows}x{cols} cells are too dense: no "
            "board was found that logic alone can clear; lower --mines"
        ) from None


def fixed(board: Grid, is_classic: bool) -> Deal:
    if max(shape(board)) > MAX_SIDE:
        raise InputError(f"a game has at most {MAX_SIDE} cells a side")
    if not count(board, "E"):
        raise InputError("every cell is a mine, so there is nothing to open")
    return lambda _: Game(board, open_block if is_classic else reveal)
