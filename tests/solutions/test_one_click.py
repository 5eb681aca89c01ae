"""The shipped solutions under pytest-benchmark. These assert answers, never times."""

import pytest
from helpers import SHIPPED, deep_recursion, shipped

from minejudge.kata.families import FAMILIES
from minejudge.kata.rules import reveal


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("family", ["empty", "sparse", "serpentine"])
def test_one_click(benchmark, family, name):
    position = FAMILIES[family](80)

    def fresh_board():  # A solved board would time a click that does nothing.
        return ([list(row) for row in position.board], list(position.click)), {}

    benchmark.group = f"{family} 80x80"
    with deep_recursion():
        board = benchmark.pedantic(shipped(name)["update_board"], setup=fresh_board, rounds=3)
    assert tuple(map("".join, board)) == reveal(position)
