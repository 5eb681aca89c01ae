from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minejudge.kata.families import FAMILIES
from minejudge.kata.rules import reveal, why_not_standard
from minejudge.kata.strategies import standard_positions
from minejudge.kata.variants import variants


@given(
    standard_positions(12)
    | st.builds(lambda f, n: FAMILIES[f](n), st.sampled_from(list(FAMILIES)), st.integers(1, 24))
)
def test_a_variants_answer_is_the_references(position):
    for variant, expected in islice(variants(position, reveal(position)), 0, 120, 3):
        assert expected == reveal(variant)
        assert not why_not_standard(variant)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_has_a_hundred_different_boards(family):
    position = FAMILIES[family](50)
    assert (
        len(
            {
                variant.position.board
                for variant in islice(variants(position, reveal(position)), 100)
            }
        )
        == 100
    )
