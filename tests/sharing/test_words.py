"""Which words count towards five rows, and which of those an export may hold."""

import pytest

from restyle.corpora.dataset import Sentence, sentence_table
from restyle.corpora.word_rows import RowCounter, benchmark_rows
from restyle.sharing.words import ShareableWords
from restyle.text.languages import language_named


def kept(text, code="en", pretrained=()):
    """Its words that may be shared, if five rows have it."""
    language, counter = language_named(code), RowCounter()
    for row in range(5):
        counter.add(row, f"{text} {row}", language.tokenize(f"{text} {row}"))
    rows = {word: counter.counts().get(word, 0) for word in language.words(text)}
    return " ".join(filter(ShareableWords(rows, set(pretrained)), language.words(text)))


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        (
            "en",
            "Dr. Lee's top top-notch notch, e.g. wasn't...fine 😀",
            "dr. lee 's top top-notch notch , e.g. was n't ... fine 😀",
        ),
        ("en", "see (zorb.intranet/home), @zorb or #zorb", "see ( ) , or"),
        ("en", "use {zorb} or ZORB or zOrb or z0rb or zorb_x", "use or or or or"),
        ("en", "use zorb-blat or deadbeefcafe or qwrtzp or use-or-use-or", "use or or or"),
        ("de", "Schreib Müller über jürgen.büro", "schreib müller über ."),
        ("ru", "пиши на иван@почта.рф", "пиши на"),
        ("hi", "खाना अच्छा है", "खाना अच्छा है"),
        ("zh", "你的订单zorb.intranet到了。", "你的 订单 . 到了 ."),
        ("zh", "谢谢 张三@公司.中国", "谢谢 ."),
    ],
)
def test_prose_stays_and_identifiers_go(code, text, words):
    assert kept(text, code) == words


def test_a_pretrained_word_may_be_in_capitals_but_not_a_piece_of_an_address():
    assert kept("ASAP at john.smith", pretrained=["asap", "john", "smith"]) == "asap at ."


def test_a_benchmarks_sentence_is_one_row_however_often_it_has_a_word():
    sentences = [Sentence("", ["yum"] * 6 + ["good"], "a"), *[Sentence("", ["good"], "a")] * 7]
    assert benchmark_rows(sentence_table(sentences)) == {"yum": 1, "good": 5}
