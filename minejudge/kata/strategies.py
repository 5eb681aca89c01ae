"""A Hypothesis strategy of legal positions, for `fuzz`, the pytest plug-in and users' tests."""

from random import Random

from hypothesis import strategies as st

from minejudge.kata.board import HIDDEN, Position, paint
from minejudge.kata.rules import STANDARD_SIDE, play


@st.composite
def standard_positions(
    draw: st.DrawFn, longest: int = STANDARD_SIDE, midgame: bool = True
) -> Position:
    """Draw a position that play can reach. It shrinks to few cells, mines and earlier clicks."""
    sides = st.integers(1, min(longest, 8)) | st.integers(1, longest)
    rows, cols = draw(sides), draw(sides)
    cells = st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1))
    # Hypothesis draws short lists, so dense boards come from a seed instead.
    density = draw(st.sampled_from([0, 0, 0.03, 0.1, 0.3, 0.8]))
    rng = Random(draw(st.integers(0, 2**16)))
    mines = [(r, c) for r in range(rows) for c in range(cols) if rng.random() < density]
    mines += draw(st.lists(cells, max_size=rows * cols))
    board, (r, c) = paint(("E" * cols,) * rows, dict.fromkeys(mines, "M")), draw(cells)
    for earlier in draw(st.lists(cells, max_size=6)) if midgame else ():
        if (later := play(board, [earlier]))[r][c] in HIDDEN:
            board = later
    return Position(board, (r, c))
