"""The boards that `--size N` adds: those that timing starts with, strips and random ones."""

from collections.abc import Iterator
from random import Random

from minejudge.kata.board import dimensions
from minejudge.kata.cases import Case, generated
from minejudge.kata.families import FAMILIES, SEED
from minejudge.kata.rules import STANDARD_SIDE, reveal
from minejudge.kata.sweep import empty_positions, random_position
from minejudge.kata.variants import variants

STRIP_WIDTHS = (1, 3)


def cases_up_to(size: int) -> Iterator[Case]:
    """Yield cases with sides of up to `size`. Short sides come first, as they are quick to make."""
    rng = Random(SEED)
    doubling = (STANDARD_SIDE // 2 * 2**power for power in range(size.bit_length()))
    for side in sorted({min(side, size) for side in (STANDARD_SIDE + 1, *doubling, size)}):
        for width in STRIP_WIDTHS:
            for rows, cols in (min(width, side), side), (side, min(width, side)):
                yield from map(generated, empty_positions(rows, cols)[:3])
                yield generated(random_position(rows, cols, rng))
        for family, make in FAMILIES.items():
            position = make(side)
            first = next(variants(position, reveal(position)))
            yield generated(*first)._replace(name=f"{family} {dimensions(position.board)}")
        yield generated(random_position(side, side, rng))
