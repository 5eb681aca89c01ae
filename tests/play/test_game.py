"""The game's model."""

from contextlib import suppress
from functools import partial

import pytest
from helpers import grid
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from minejudge.kata.board import FACES, count, find
from minejudge.kata.rules import cover, face, play
from minejudge.play.game import Game, IllegalMoveError, three_bv
from minejudge.play.session import Session

cells = st.tuples(st.integers(0, 4), st.integers(0, 5))


class Playing(RuleBasedStateMachine):
    @initialize(mines=st.integers(0, 21), seed=st.integers())
    def deal(self, mines, seed):
        self.mines, self.session = mines, Session(partial(Game.modern, 5, 6, mines), seed)

    @rule(cell=cells)
    def open(self, cell):
        before = self.session.game
        with suppress(IllegalMoveError):
            self.session.open(cell)
            after = self.session.game
            assert not before.over and cell not in before.flags
            assert count(after.board, "EM") < count(before.board, "EM")
            if before.unlaid:
                assert after.board[cell[0]][cell[1]] == "B"
            else:
                assert cover(after.board) == cover(before.board)

    @rule(cell=cells)
    def flag(self, cell):
        before = self.session.game
        with suppress(IllegalMoveError):
            self.session.flag(cell)
            assert (self.session.game.board, self.session.game.flags ^ before.flags) == (
                before.board,
                {cell},
            )

    @rule(cell=cells)
    def undo_takes_a_move_back(self, cell):
        before = self.session.game
        with suppress(IllegalMoveError):
            self.session.open(cell)
            self.session.undo()
        assert self.session.game == before

    @invariant()
    def the_board_is_one_that_play_can_reach(self):
        game = self.session.game
        assert game.unlaid + count(game.board, "MX") == self.mines
        assert all(game.board[r][c] == face(game.board, (r, c)) for r, c in find(game.board, FACES))
        assert play(cover(game.board), find(game.board, FACES)) == tuple(
            row.replace("X", "M") for row in game.board
        )
        assert all(map(game.is_hidden, game.flags))
        assert not (game.won and game.lost)


TestPlaying = Playing.TestCase
TestPlaying.settings = settings(max_examples=60, stateful_step_count=25)


def test_a_seed_repeats_a_game():
    one, same, other = (Game.modern(9, 9, 10, seed).open((4, 4)).board for seed in (1, 1, 2))
    assert one == same != other


def test_a_cascade_opens_and_unflags_a_wrong_flag():
    game = Game(grid("EEEM")).flag((0, 1)).flag((0, 3)).open((0, 0))
    assert (game.board, game.flags, game.won) == (grid("BB1M"), {(0, 3)}, True)


def test_a_chord_needs_its_flags_and_trusts_them():
    game = Game(grid("MEE/EEE/EEM")).open((0, 1))
    with pytest.raises(IllegalMoveError, match="flag 1 neighbour, not 0"):
        game.open((0, 1))
    assert game.flag((0, 0)).open((0, 1)).board == grid("M1B/121/EEM")
    assert game.flag((1, 1)).open((0, 1)).lost


def test_the_classic_game_has_ten_mines_from_the_start():
    board = Game.classic(1).board
    assert (len(board), len(board[0]), count(board, "M")) == (8, 8, 10)


@pytest.mark.parametrize(
    ("board", "clicks"),
    [("EEE/EEE", 1), ("MEM", 1), ("EEE/EME/EEE", 8), ("EEMEE", 2), ("EEEEE/EEMEE/EEEEE/EEEEE", 2)],
)
def test_3bv(board, clicks):
    assert three_bv(grid(board)) == clicks
