import pytest

from restyle.metrics.spread import Spread, is_beyond, spread_of


def test_the_deviation_is_the_samples_and_one_value_has_none():
    assert spread_of(iter([1, 3, 5])) == Spread(3, 2, 3)
    assert spread_of([4.5]) == Spread(4.5, 0, 1)
    with pytest.raises(ValueError, match="at least one"):
        spread_of([])


@pytest.mark.parametrize(("mean", "expected"), [(13.5, True), (6.5, True), (13, False), (12.5, False)])
def test_a_difference_must_exceed_both_deviations_together(mean, expected):
    assert is_beyond(Spread(10, 1, 3), Spread(mean, 2, 3)) is expected
