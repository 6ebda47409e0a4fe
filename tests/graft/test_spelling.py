import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from restyle.models.graft.edits import Edit
from restyle.models.graft.spelling import Spellings
from restyle.nn.lexicon import Lexicon
from restyle.nn.vocabulary import SPECIALS, UNK, Vocabulary

LEANS = {"дурак": 4, "дураки": 4, "дурачье": 3, "ёршистый": 4, "стол": 0, "столы": 0, "столик": 0}
LEANS |= {"findest": 4, "bindest": 3, "finden": -3, "sie": -3, "умница": -4}


@pytest.fixture(scope="module")
def known():
    vocabulary = Vocabulary(LEANS)
    leans = torch.tensor([0.0] * len(SPECIALS) + [*LEANS.values()])
    counts = torch.full((len(vocabulary),), 9)
    return Lexicon(vocabulary, torch.zeros(len(vocabulary), 1), torch.stack([leans, -leans], 1) / 2, counts)


@pytest.mark.parametrize(
    ("word", "read"),
    [
        ("дуракам", "дурак"),
        ("ершистые", "ёршистый"),
        ("умницам", "умница"),
        ("столами", "<unk>"),  # like words with no style
        ("окно", "<unk>"),
        ("дуршлаг", "<unk>"),  # it only begins alike
        ("дурак2", "<unk>"),
        ("дурачье", "дурачье"),
    ],
)
def test_an_unknown_word_is_read_as_a_styled_one_that_is_spelt_like_it(known, word, read):
    assert known.vocabulary.decode(Spellings(known, 1.2).encode((word,))) == (read,)


def test_the_least_lean_decides(known):
    assert Spellings(known, 4.0).encode(("дуракам",)) == (UNK,)


@given(words=st.lists(st.sampled_from([*LEANS]) | st.text("дуракстолё", min_size=1), max_size=6))
def test_a_word_is_read_alike_in_any_company_and_a_known_one_as_itself(known, words):
    read = Spellings(known, 1.2).encode(tuple(words))
    assert read == tuple(Spellings(known, 1.2).encode((word,))[0] for word in words)
    assert all(plain in (UNK, found) for plain, found in zip(known.encode(words), read, strict=True))


@pytest.mark.parametrize(
    ("old", "new", "is_wrong"),
    [("sfindest", "finden", True), ("sfindest", "sie", False), ("findest", "finden", False)],
)
def test_the_word_that_is_read_does_not_lend_its_meaning(known, old, new, is_wrong):
    assert Spellings(known, 1.2).misspells((old,), Edit(0, 1, known.encode([new]))) is is_wrong
