"""One safe cell, and why. A tip never looks at the player's flags, as they may be wrong."""

from typing import NamedTuple

from minejudge.kata.board import Cell, shape
from minejudge.kata.english import plural
from minejudge.kata.game import Game, IllegalMoveError
from minejudge.kata.placements import TooHardError
from minejudge.kata.solver import Proof, Reasoning, Solver

MOST_WEIGHED = 40  # Safe cells, among which the one with the shortest proof is taken.


class Tip(NamedTuple):
    cell: Cell
    numbers: set[Cell]  # Together with the count of mines, they prove it.
    words: str


def tip_for(game: Game) -> Tip:
    if game.over:
        raise IllegalMoveError("The game is over.")
    if game.unlaid:
        rows, cols = shape(game.board)
        return _tip(game, (rows // 2, cols // 2), set(), "The first click never hits a mine.")
    solver = Solver.looking_at(game.board)
    try:
        proofs = solver.safe_cells()[:MOST_WEIGHED]
        if not proofs:
            raise IllegalMoveError(
                "Nothing can be deduced: any hidden cell could hold a mine. You have to guess."
            )
        proof = solver.trimmed(min(proofs, key=lambda each: len(solver.all_numbers_of(each))))
    except TooHardError:
        raise IllegalMoveError("No tip: this position is too tangled to work through.") from None
    numbers = solver.all_numbers_of(proof)
    return _tip(game, proof.cell, numbers, _reason(game, proof, len(numbers)))


def _tip(game: Game, cell: Cell, numbers: set[Cell], reason: str) -> Tip:
    flag = " Your flag there is wrong." if cell in game.flags else ""
    return Tip(cell, numbers, f"Safe: {_place(cell)}. {reason}{flag}")


def _reason(game: Game, proof: Proof, marked: int) -> str:
    named = [f"{game.board[r][c]} at {_place((r, c))}" for r, c in proof.numbers]
    if proof.reasoning is Reasoning.ONE_NUMBER:
        mines = "mine" if named[0].startswith("1") else "mines"
        return f"The {named[0]} has its {mines} elsewhere, as the other marked numbers prove."
    if proof.reasoning is Reasoning.TWO_NUMBERS:
        given = ", given the mines that the other marked numbers prove" * (marked > 2)
        needed = f"all the mines that the {named[0]} still needs"
        return f"The {named[1]} puts {needed} in cells that they share{given}."
    if proof.reasoning is Reasoning.EVERY_PLACEMENT:
        return f"With a mine there, the {marked} marked numbers could not all be met."
    total = plural(game.mines_left + len(game.flags), "mine")
    if not marked:
        return f"The board has {total}."
    return f"The board has {total}, and the marked numbers cannot be met with one of them there."


def _place(cell: Cell) -> str:
    return f"{cell[0] + 1} {cell[1] + 1}"
