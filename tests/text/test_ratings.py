"""Which numbers in a text are ratings."""

import pytest

from restyle.text.languages import ENGLISH, language_named
from restyle.text.ratings import ratings_in


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("Lovely, 5 stars!", [1.0]),
        ("One star. Well, two stars for the view.", [0.2, 0.4]),
        ("3.5 out of 5 stars", [0.7]),
        ("Four out of five!", [0.8]),
        ("I give it 9/10.", [0.9]),
        ("★★★★☆ Fine", [0.8]),
        ("It is a 5 star hotel.", []),
        ("On 1/5/2020 we ate 1/5 of it.", []),
        ("⭐ We saw 50 stars.", []),
    ],
)
def test_a_rating_is_a_share_of_its_scale(text, shares):
    assert ratings_in(text, ENGLISH) == pytest.approx(shares)


def test_digits_and_drawn_stars_need_no_language():
    assert ratings_in("Schlecht, 2/10. Nur 1★", language_named("de")) == pytest.approx([0.2, 0.2])
