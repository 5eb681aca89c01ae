from itertools import combinations
from random import Random

import pytest
from helpers import grid

from minejudge.kata.board import FACES, count, find, neighbours, paint
from minejudge.kata.families import scatter
from minejudge.kata.rules import play
from minejudge.play.game import PRESETS, Game, IllegalMoveError
from minejudge.play.solver import Reasoning, Solver


def layouts(board, numbers=None):
    """By brute force: every set of mines that fits the count, and these numbers or all."""
    numbers = find(board, FACES) if numbers is None else numbers
    wanted = [(set(neighbours(board, (r, c))), FACES.index(board[r][c])) for r, c in numbers]
    for mines in map(set, combinations(find(board, "EM"), count(board, "M"))):
        if all(len(mines & around) == number for around, number in wanted):
            yield mines


def positions(seed):
    rng = Random(seed)
    for _ in range(250):
        board = scatter(rng.randint(1, 4), rng.randint(2, 5), rng.choice([0.15, 0.25, 0.35]), rng)
        empty = find(board, "E")
        yield play(board, rng.sample(empty, min(len(empty), rng.randint(0, 5))))


@pytest.mark.parametrize("seed", range(3))
def test_it_calls_safe_only_what_is_and_finds_one_whenever_there_is_one(seed):
    used = set()
    for board in positions(seed):
        safe = set(find(board, "EM")).difference(*layouts(board))
        solver = Solver.looking_at(board)
        proofs = solver.safe_cells()
        assert ({proof.cell for proof in proofs} <= safe, bool(proofs)) == (True, bool(safe)), board
        for proof in map(solver.trimmed, proofs[:2]):
            used.add(proof.reasoning)
            assert all(
                proof.cell not in mines for mines in layouts(board, solver.all_numbers_of(proof))
            ), board
    assert used == set(Reasoning)


def test_it_does_not_look_at_where_the_mines_are():
    for board in positions(9):
        other = list(layouts(board))[-1]
        moved = paint(board, {cell: "M" if cell in other else "E" for cell in find(board, "EM")})
        assert Solver.looking_at(moved).safe_cells() == Solver.looking_at(board).safe_cells()


def test_a_one_two_one_needs_two_numbers():
    [proof, *_] = Solver.looking_at(grid("EMEME/11211")).safe_cells()
    assert (proof.cell, proof.reasoning) == ((0, 2), Reasoning.TWO_NUMBERS)


@pytest.mark.parametrize("size", [*PRESETS.values(), (4, 4, 3), (9, 9, 25)])
@pytest.mark.parametrize("seed", range(3))
def test_a_no_guess_board_is_cleared_by_logic_from_the_first_click(size, seed):
    click = (size[0] // 2, size[1] // 2) if seed else (0, 0)
    game = Game.modern(*size, seed, needs_no_guess=True)
    board = game.open(click).board
    assert (count(board, "M"), board[click[0]][click[1]]) == (size[2], "B")
    assert board == game.open(click).board
    while safe := Solver.looking_at(board).safe_cells():
        board = play(board, [proof.cell for proof in safe])
    assert count(board, "E") == 0


def test_mines_that_are_too_dense_are_refused():
    with pytest.raises(IllegalMoveError, match="No board that needs no guess"):
        Game.modern(16, 30, 300, 1, needs_no_guess=True).open((8, 15))


def test_a_large_board_past_the_limit_of_density_is_not_searched(monkeypatch):
    monkeypatch.delattr("minejudge.play.no_guess._Dealer")
    with pytest.raises(IllegalMoveError):
        Game.modern(99, 99, 9700, 1, needs_no_guess=True).open((49, 49))
