"""Numbers by their value, as a style file's rewrites are held to them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from restyle.text.languages import ENGLISH
from restyle.text.numbers import drops_a_number, makes_up_a_number


@pytest.mark.parametrize(
    ("source", "rewrite", "is_made_up", "is_dropped"),
    [
        ("It failed 3 times.", "It failed three times.", False, False),
        ("A six man team, 13 years old.", "A six-man, 13-year-old team.", False, False),
        ("On May 24, 2006 at noon.", "On May 24, 2006, at noon.", False, False),
        ("Share a single account.", "Share one account.", False, False),
        ("Wait 3 days.", "Wait a while.", False, True),
        ("Wait 3 days.", "Wait 4 days.", True, True),
        ("Wait twenty-one days.", "Wait 21 days.", False, False),
        ("Wait two days.", "Wait three days.", True, True),
        ("It cost $5 million.", "It cost $5.", True, True),
        ("It cost $5.", "It cost €5.", True, True),
        ("It is 5 degrees.", "It is -5 degrees.", True, True),
        ("It rose by 1.5%.", "It rose by 1.5.", True, True),
        ("Step 2 of 5.", "Step 5 of 2.", True, False),
    ],
)
def test_a_number_may_be_respelt_and_not_altered(source, rewrite, is_made_up, is_dropped):
    assert makes_up_a_number(source, rewrite, ENGLISH) is is_made_up
    assert drops_a_number(source, rewrite, ENGLISH) is is_dropped


@given(st.lists(st.integers(0, 10**6), min_size=1, max_size=6), st.data())
def test_any_altered_number_is_found(numbers, data):
    place = data.draw(st.integers(0, len(numbers) - 1))
    altered = [number + (index == place) for index, number in enumerate(numbers)]
    source, rewrite = (" and ".join(f"{number} items" for number in found) for found in (numbers, altered))
    assert not makes_up_a_number(source, source, ENGLISH)
    assert makes_up_a_number(source, rewrite, ENGLISH)
