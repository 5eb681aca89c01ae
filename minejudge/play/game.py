"""A game of Minesweeper, with no input or output. A move makes a new game, so undo is a list."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from minejudge.kata.board import (
    FACES,
    HIDDEN,
    Cell,
    Grid,
    Position,
    count,
    find,
    neighbours,
    paint,
)
from minejudge.kata.english import plural
from minejudge.kata.errors import InputError
from minejudge.kata.rules import cover, face, reveal
from minejudge.play.no_guess import without_guesses

MAX_SIDE = 99
PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
CLASSIC = (8, 8, 10)


class IllegalMoveError(Exception):
    """The move would change nothing. The message says why."""


def open_block(position: Position) -> Grid:
    """Apply the classic rule: the cell and the empty cells round it open, and nothing cascades."""
    board, click = position
    if position.clicked == "M":
        return reveal(position)
    block = [(r, c) for r, c in [click, *neighbours(board, click)] if board[r][c] == "E"]
    return paint(board, {cell: face(board, cell) for cell in block})


@dataclass(frozen=True)
class Game:
    board: Grid
    rule: Callable[[Position], Grid] = reveal
    unlaid: int = 0  # Mines that the first click will lay, clear of itself.
    seed: int = 0
    needs_no_guess: bool = False
    flags: frozenset[Cell] = frozenset()
    clicks: int = 0
    asked: tuple[Position, ...] = ()  # The positions that the last move passed to `rule`.

    @staticmethod
    def most_mines(rows: int, cols: int) -> int:
        return rows * cols - min(rows, 3) * min(cols, 3)

    @classmethod
    def modern(
        cls, rows: int, cols: int, mines: int, seed: int, needs_no_guess: bool = False
    ) -> Self:
        if mines > (most := cls.most_mines(rows, cols)):
            raise InputError(
                f"{plural(mines, 'mine')} cannot fit: a {rows}x{cols} board holds at most {most} "
                "(--mines), because the first click must open an area"
            )
        return cls(("E" * cols,) * rows, unlaid=mines, seed=seed, needs_no_guess=needs_no_guess)

    @classmethod
    def classic(cls, seed: int) -> Self:
        rows, cols, mines = CLASSIC
        return cls(_lay(("E" * cols,) * rows, mines, seed, []), open_block)

    @property
    def lost(self) -> bool:
        return count(self.board, "X") > 0

    @property
    def won(self) -> bool:
        return count(self.board, "EX") == 0

    @property
    def over(self) -> bool:
        return self.lost or self.won

    @property
    def mines_left(self) -> int:
        return 0 if self.won else self.unlaid + count(self.board, "MX") - len(self.flags)

    def is_hidden(self, cell: Cell) -> bool:
        return self.board[cell[0]][cell[1]] in HIDDEN

    def open(self, cell: Cell) -> Self:
        """Open a hidden cell; or chord a number, which opens its unflagged neighbours."""
        self._require_play()
        if cell in self.flags:
            raise IllegalMoveError("That cell is flagged: take the flag off first.")
        board, asked = self.board, []
        if self.unlaid:
            board = self._laid_round(cell)
        for r, c in [cell] if self.is_hidden(cell) else self._chord(cell):
            if board[r][c] in HIDDEN and not count(board, "X"):
                asked.append(Position(board, (r, c)))
                board = self.rule(asked[-1])
        flags = frozenset((r, c) for r, c in self.flags if board[r][c] in HIDDEN)
        return replace(
            self, board=board, unlaid=0, flags=flags, clicks=self.clicks + 1, asked=tuple(asked)
        )

    def _laid_round(self, click: Cell) -> Grid:
        board = _lay(self.board, self.unlaid, self.seed, [click, *neighbours(self.board, click)])
        fair = without_guesses(board, click, self.seed) if self.needs_no_guess else board
        if fair is None:
            raise IllegalMoveError(
                "No board that needs no guess was found from there. Start elsewhere."
            )
        return fair

    def _chord(self, cell: Cell) -> list[Cell]:
        around = neighbours(self.board, cell)
        targets = [
            neighbour
            for neighbour in around
            if self.is_hidden(neighbour) and neighbour not in self.flags
        ]
        wanted = FACES.index(self.board[cell[0]][cell[1]])
        flagged = len(self.flags.intersection(around))
        if not targets:
            raise IllegalMoveError("That cell is already open, with nothing left to open round it.")
        if flagged != wanted:
            raise IllegalMoveError(
                f"To chord that {wanted}, flag {plural(wanted, 'neighbour')}, not {flagged}."
            )
        return targets

    def flag(self, cell: Cell) -> Self:
        self._require_play()
        if not self.is_hidden(cell):
            raise IllegalMoveError("That cell is already open: only hidden cells take a flag.")
        return replace(self, flags=self.flags ^ {cell}, clicks=self.clicks + 1, asked=())

    def _require_play(self) -> None:
        if self.over:
            raise IllegalMoveError("The game is over.")


def _lay(board: Grid, mines: int, seed: int, clear: list[Cell]) -> Grid:
    rng = Random(seed)
    shuffled = sorted(find(board, "E"), key=lambda _: rng.random())  # The same on every Python.
    return paint(
        board, dict.fromkeys([cell for cell in shuffled if cell not in clear][:mines], "M")
    )


def three_bv(board: Grid) -> int:
    """Count the fewest clicks that clear a board: one for each opening and each digit outside
    one.
    """
    return clicks_left(cover(board))


def clicks_left(board: Grid) -> int:
    openings = 0
    for r, c in find(board, "E"):
        if board[r][c] == "E" and face(board, (r, c)) == "B":
            board, openings = reveal(Position(board, (r, c))), openings + 1
    return openings + count(board, "E")
