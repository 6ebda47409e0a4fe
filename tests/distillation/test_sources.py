"""Which training sentences the teacher is asked about."""

from types import SimpleNamespace

from restyle.distillation.sources import sources_of

USUAL, ODD = ["the soup was cold", "we left the room early"], ["sign in", "it was " + "very " * 40 + "late"]


def asked(count):
    texts = [*ODD, *USUAL]
    train = SimpleNamespace(texts=texts, words=[text.split() for text in texts], styles=[0] * len(texts))
    corpus = SimpleNamespace(train=train, styles=("original", "house"), unwanted={0})
    return set(sources_of(corpus, count, [])["original", "house"])


def test_very_short_and_very_long_sentences_are_asked_about_once_the_others_have_been():
    assert asked(2) == set(USUAL)
    assert asked(4) == {*USUAL, *ODD}
