"""What both front ends share round the game: undo, the clock, new games and the referee."""

from collections.abc import Callable
from time import monotonic

from minejudge.kata.board import Cell
from minejudge.kata.english import listed, plural
from minejudge.kata.game import Game, IllegalMoveError, clicks_left, three_bv
from minejudge.play.referee import Referee
from minejudge.play.tips import Tip, tip_for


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
        """The one that was given for the game as it stands."""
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
        """What the player sees: a kata symbol, F for a flag, or ! for one that proved wrong."""
        game = self.game
        symbol = game.board[cell[0]][cell[1]]
        if cell in game.flags and not (game.over and symbol == "M"):
            return "!" if game.over else "F"
        return "E" if symbol == "M" and not game.over else symbol
