"""What both front ends of the game share: tips, undo, the clock, and checking a solution."""

from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from minejudge.files import case_files
from minejudge.grading.failed_case import FailedCase
from minejudge.kata.board import Cell, Position, dimensions, shape
from minejudge.kata.cases import in_its_suite, solved
from minejudge.kata.english import listed, plural
from minejudge.kata.errors import InputError
from minejudge.kata.verdict import Verdict
from minejudge.play.game import Game, IllegalMoveError, clicks_left, three_bv
from minejudge.play.solver import Proof, Reasoning, Solver, TooHardError
from minejudge.runner.runner import Runner

MAX_TIP_CANDIDATES = 40  # A tip is the one with the shortest proof among this many safe cells.


class Tip(NamedTuple):
    cell: Cell
    numbers: set[Cell]  # The numbers that prove the cell safe, with the count of mines.
    words: str


def tip_for(game: Game) -> Tip:
    if game.over:
        raise IllegalMoveError("The game is over.")
    if game.unlaid:
        rows, cols = shape(game.board)
        return _tip(game, (rows // 2, cols // 2), set(), "The first click never hits a mine.")
    solver = Solver.looking_at(game.board)
    try:
        proofs = solver.safe_cells()[:MAX_TIP_CANDIDATES]
        if not proofs:
            raise IllegalMoveError(
                "Nothing can be deduced: any hidden cell could hold a mine. You have to guess."
            )
        proof = solver.trimmed(
            min(proofs, key=lambda earlier_proof: len(solver.all_numbers_of(earlier_proof)))
        )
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
        [(row, col)] = proof.numbers
        mines = "mine" if game.board[row][col] == "1" else "mines"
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


class Dispute(NamedTuple):
    title: str
    failed_case: FailedCase


class Referee:
    """Sends each click of a game through a solution, and checks its answer."""

    def __init__(self, name: str, runner: Runner, case_file: Path) -> None:
        self._runner, self._case_file = runner, case_file
        self.name = name
        self.right = self.wrong = 0

    def check(self, positions: Sequence[Position]) -> Dispute | None:
        """Check one move's answers. The game's first failure is returned, and later ones
        counted.
        """
        for position in positions:
            name = f"{dimensions(position.board)} game position that broke {self.name}"
            failed_case = FailedCase(solved(name, position), self._runner.call(position))
            if failed_case.verdict is Verdict.AC:
                self.right += 1
                continue
            self.wrong += 1
            return (
                Dispute(f"{self.name}: {failed_case.verdict.words}", failed_case)
                if self.wrong == 1
                else None
            )
        return None

    @property
    def score(self) -> str:
        return f"{self.name}: {self.right} right, {self.wrong} wrong"

    def save(self, dispute: Dispute) -> str:
        """Add the position to the cases, and say how that went."""
        try:
            [is_new], _ = case_files.add(self._case_file, [in_its_suite(dispute.failed_case.case)])
        except InputError as error:
            return f"Not saved: {error}"
        place = Path(*self._case_file.parts[-2:])
        return f"Saved in {place}." if is_new else f"Already in {place}."


class Session:
    def __init__(
        self, deal: Callable[[int], Game], seed: int, referee: Referee | None = None
    ) -> None:
        self._deal, self.seed, self.referee = deal, seed, referee
        self._begin()

    def _begin(self) -> None:
        self._games = [self._deal(self.seed)]
        self._started: float | None = None
        self._last_move = 0.0
        self._tips: dict[Game, Tip] = {}  # Asking again in the same position costs nothing.
        self._undos = 0

    @property
    def game(self) -> Game:
        return self._games[-1]

    @property
    def seconds(self) -> float:
        if self._started is None:
            return 0.0
        return (self._last_move if self.game.over else monotonic()) - self._started

    @property
    def is_in_progress(self) -> bool:
        return len(self._games) > 1 and not self.game.over

    @property
    def tip(self) -> Tip | None:
        """The tip that was given for the present position, if any."""
        return self._tips.get(self.game)

    def ask_for_a_tip(self) -> Tip:
        return self._tips.setdefault(self.game, tip_for(self.game))

    def open(self, cell: Cell) -> None:
        self._games.append(self.game.open(cell))
        self._last_move = monotonic()
        self._started = self._started or self._last_move

    def flag(self, cell: Cell) -> None:
        self._games.append(self.game.flag(cell))

    def undo(self) -> None:
        if len(self._games) == 1:
            raise IllegalMoveError("There is no move to undo.")
        self._games.pop()
        self._undos += 1

    def new_game(self) -> None:
        self.seed += 1
        self._begin()

    def ending(self) -> str:
        game = self.game
        result = "You win!" if game.won else "You hit a mine. Game over."
        clicks = plural(game.clicks, "click")
        whole = three_bv(game.board)
        done = whole - clicks_left(game.board)
        rate = f"{done / self.seconds:.2f}" if self.seconds else "-"
        part = "" if game.won else f", for the {done} that you cleared"
        helps = [
            plural(n, what) for n, what in [(len(self._tips), "tip"), (self._undos, "undo")] if n
        ]
        helped = f"With {listed(helps)}." if helps else "Unaided."
        figures = f"Time {self.seconds:.1f} s, {clicks}, 3BV {whole}.\n3BV/s {rate}{part}."
        return f"{result} {figures} {helped}"

    def look(self, cell: Cell) -> str:
        """Return what the player sees: a kata symbol, F for a flag, or ! for a wrong flag."""
        game = self.game
        symbol = game.board[cell[0]][cell[1]]
        if cell in game.flags and not (game.over and symbol == "M"):
            return "!" if game.over else "F"
        return "E" if symbol == "M" and not game.over else symbol
