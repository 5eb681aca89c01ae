import hashlib
from itertools import product

import pytest
from helpers import grid, position

from minejudge.kata.board import FACES, HIDDEN, SYMBOLS, Position, count, find
from minejudge.kata.families import FAMILIES
from minejudge.kata.rules import reveal, why_not_standard
from minejudge.kata.sweep import every_case, seeded_cases


@pytest.mark.parametrize(
    ("board", "row", "col", "expected"),
    [
        ("EEEEE/EEMEE/EEEEE/EEEEE", 3, 0, "B1E1B/B1M1B/B111B/BBBBB"),
        ("B1E1B/B1M1B/B111B/BBBBB", 1, 2, "B1E1B/B1X1B/B111B/BBBBB"),
        ("MMM/MEM/MMM", 1, 1, "MMM/M8M/MMM"),
        ("EEM/EEE/MEE", 0, 0, "B1M/12E/MEE"),
        ("EEEM/EEEE", 1, 0, "BB1M/BB1E"),
        ("EX", 0, 0, "1X"),
        ("XE", 0, 0, "XE"),
        ("5E", 0, 0, "5E"),
        ("EBE", 0, 0, "BBE"),
    ],
)
def test_the_reference_gives_answers_worked_out_from_the_rules(board, row, col, expected):
    assert reveal(position(board, row, col)) == grid(expected)


@pytest.mark.parametrize(
    ("board", "reason"),
    [
        ("E" * 51, "over 50"),
        ("EX", "X at [0, 1]"),
        ("1M", "revealed cell"),
        ("E2M", "shows 2"),
        ("EB", "hidden neighbour"),
    ],
)
def test_a_position_outside_the_standard_suite_is_explained(board, reason):
    assert reason in why_not_standard(position(board, 0, 0))


def test_the_sweep_has_every_fresh_position_of_up_to_nine_cells():
    positions = [case.position for cells in range(1, 10) for case in every_case(cells)]
    assert len(set(positions)) == len(positions)
    assert sum(not count(board, FACES) for board, _ in positions) == 25_922


def test_the_sweep_reaches_exactly_the_boards_that_count_as_standard():
    """Two definitions of "legal" must agree: by playing, and by looking."""
    texts = map("".join, product(SYMBOLS.replace("45678", ""), repeat=4))
    boards = [b for text in texts for b in [(text,), (text[:2], text[2:]), tuple(text)]]
    positions = [Position(board, cell) for board in boards for cell in find(board, HIDDEN)]
    assert {p for p in positions if not why_not_standard(p)} == {c.position for c in every_case(4)}


def test_the_seeded_cases_are_standard_and_reach_the_limits():
    positions = [case.position for case in seeded_cases()]
    assert not any(map(why_not_standard, positions))
    assert {(50, 50), (1, 50), (50, 1)} <= {(len(b), len(b[0])) for b, _ in positions}
    assert any(count(board, FACES) for board, _ in positions)


def test_generated_boards_are_the_same_on_every_python():
    """Saved reports are compared by these boards, so a change here needs a new family name."""
    boards = [make(60) for make in FAMILIES.values()] + [c.position for c in seeded_cases()]
    digest = hashlib.sha256(repr([tuple(board) for board in boards]).encode()).hexdigest()
    assert digest[:12] == "d962f1ed8ccd"


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_is_legal_at_any_size_and_opens_as_its_name_says(family):
    assert not any(why_not_standard(FAMILIES[family](size)) for size in [*range(1, 20), 50])
    large = FAMILIES[family](150)
    opened = (count(large.board, "E") - count(reveal(large), "E")) / 150**2
    assert opened < 0.1 if family == "dense" else opened > 0.6
