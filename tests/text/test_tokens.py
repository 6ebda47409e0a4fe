import os
from pathlib import Path

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from restyle.text.sentences import split_sentences
from restyle.text.tokens import detokenize, tokenize, treebank, words
from restyle.text.words import MAX_WORDS, pieces

needs_corpora = pytest.mark.skipif("RESTYLE_DATA" not in os.environ, reason="RESTYLE_DATA is not set")


def both_styles(name):
    paths = (Path(os.environ["RESTYLE_DATA"]) / f"{name}.{style}" for style in (0, 1))
    return [line for path in paths for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I didn't, didn’t, DIDN`T", "i did n't , did n't , did n't"),
        ("Can't, won't, cannot; it's", "ca n't , wo n't , can not ; it 's"),
        ("$12.50 for 1,000 at 10pm on 3/4!!", "$ _num_ for _num_ at 10pm on 3/4 ! !"),
        ("Dr. O'Neil's so-so \"A+\" fare…", "dr. o'neil 's so-so `` a+ '' fare ..."),
        ("i ve had num_num , _num_ and <unk>", "i ve had num_num , _num_ and <unk>"),
        ("Cafe\u0301 हिन्दी good.Bad", "café हिन्दी good . bad"),
    ],
)
def test_words_follow_the_treebank(text, expected):
    assert words(text) == words(expected) == tuple(expected.split())


def test_treebank_keeps_numbers_and_detokenize_undoes_it():
    text = 'it wasn\'t "cheap" ($12.50), sadly!'
    assert treebank(text) == "it was n't `` cheap '' ( $ 12.50 ) , sadly !"
    assert detokenize(treebank(text).split()) == text


@given(st.text() | st.text("ab1 .'’<>{}@/:n\"t\n"))
def test_tokens_and_sentences_leave_out_only_white_space(text):
    tokens = tokenize(text)
    assert tuple(token.word for token in tokens) == words(text) == tuple(" ".join(words(text)).split())
    for spans in ([token[:2] for token in tokens], split_sentences(text)):
        assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "marked",
    [
        "Bad soup.| Good bread!!| Why?",
        "Dr. Li and John F. Doe paid $3.50 at 5 p.m. on Oct. 3.| Fine.",
        'He said "Never again."| We left... slowly...| Then ran.',
        "Order no. 12 and Fig. 3, p. 4, were cold.| I said no.| Then it was hot.| 12 left.",
        '"Really?" she asked.',
        "Bad. 😕| Good.|Fine",
        "no stop|\r\nnext line|\tnext cell",
        "<p>Bad</p>|<p>Good.</p>",
        "see example.com/a.b now .| it was n't good ! !",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in split_sentences(text)] == [s.strip() for s in marked.split("|")]


@given(st.integers(1, 400), st.sets(st.integers(0, 400)))
def test_pieces_cover_a_sentence_of_any_length(length, commas):
    sentence = ["," if index in commas else str(index) for index in range(length)]
    parts = [sentence[piece] for piece in pieces(sentence, {","})]
    assert [word for part in parts for word in part] == sentence
    assert all(0 < len(part) <= MAX_WORDS for part in parts)


@needs_corpora
@pytest.mark.parametrize("corpus", ["yelp", "amazon"])
def test_tokenised_corpora_stay_as_they_are(corpus):
    lines = both_styles(f"{corpus}/sentiment.dev")
    assert sum(list(words(line)) == line.split() for line in lines) / len(lines) > 0.99


@needs_corpora
@pytest.mark.parametrize(("system", "published"), [("cross-aligned", 9.06), ("delete-retrieve", 15.96)])
def test_bleu_against_raw_references_is_the_papers(system, published):
    references = [treebank(line.split("\t")[1]) for line in both_styles("yelp/reference")]
    outputs = [treebank(line) for line in both_styles(f"published/yelp/{system}")]
    score = sacrebleu.corpus_bleu(outputs, [references], tokenize="none", force=True).score
    assert score == pytest.approx(published, abs=0.15)
