from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from restyle.artifacts.schemas.scores import SCORES
from restyle.metrics import bleu, chrf, joint
from restyle.metrics.bootstrap import compare, resampling_weights
from restyle.metrics.summary import flags, geometric_mean, measures, statistics, summarise
from restyle.text.wording import Wording

texts = st.lists(st.sampled_from("abcd"), max_size=8).map(" ".join)


def scores(**columns):
    count = len(next(iter(columns.values())))
    plain = dict.fromkeys(("joint", "accurate", "styled", "fluent", "kept"), True) | {"copied": False}
    plain |= {"target": "t", "log10_probability": -6.0, "words": 2, "unknown": 1, "opinions": []}
    rows = [
        plain | {"source": str(n)} | {name: column[n] for name, column in columns.items()}
        for n in range(count)
    ]
    return pa.Table.from_pylist(rows, SCORES)


@given(
    st.lists(st.tuples(texts, st.lists(texts.filter(bool), min_size=1, max_size=3)), min_size=1, max_size=5)
)
def test_summed_statistics_give_sacrebleus_corpus_score(rows):
    reference_sets = [[given[n] if n < len(given) else None for _, given in rows] for n in range(3)]
    expected = sacrebleu.corpus_bleu([output for output, _ in rows], reference_sets, tokenize="none")
    sums = np.sum([bleu.statistics(*row) for row in rows], 0)
    assert bleu.corpus_bleu(sums) == pytest.approx(expected.score)
    expected = sacrebleu.corpus_chrf([output for output, _ in rows], reference_sets)
    assert chrf.corpus_chrf(np.sum([chrf.statistics(*row) for row in rows], 0)) == pytest.approx(
        expected.score
    )


def test_the_two_perplexities_differ_in_counting_the_end_of_the_sentence():
    found = summarise(scores(joint=[True, False]))
    assert [found[name] for name in ("ppl", "ppl_paper", "unknown", "joint")] == pytest.approx(
        [100, 1000, 50, 50]
    )
    assert found["ref_bleu"] is found["gm"] is None


def test_gm_of_tssts_table_2():
    assert geometric_mean(91.8, 59.34, 28.89, 108) == pytest.approx(13.54, abs=0.005)


def test_flags():
    assert flags(scores(output=list("abcd"))) == flags(scores(output=["a"])) == []
    assert flags(scores(output=list("abcd"), copied=[True] * 4)) == ["only copies its input"]
    assert flags(scores(output=list("aabb"), target=list("xxyy"))) == ["always says the same"]


def test_the_paired_test_sees_a_steady_gain_and_not_a_lucky_one():
    def paired_test(*tables):
        weights = resampling_weights(100, 1000, 0)
        return compare(*(measures(statistics(table), weights)["usable"] for table in tables))

    base = scores(usable=[True] * 50 + [False] * 50)
    steady = paired_test(scores(usable=[True] * 58 + [False] * 42), base)
    lucky = paired_test(scores(usable=[False] * 42 + [True] * 58), base)
    assert steady.difference == lucky.difference == 8
    assert steady.p < 0.01 < 0.2 < lucky.p
    assert lucky.low < 0 < steady.low
    assert paired_test(base, base) == (0, 0, 0, 1)


def test_a_clause_left_in_the_sources_style_fails():
    assert joint.clauses(Wording.of("Nice staff, but AWFUL food and...")) == [
        Wording("Nice staff...", ("nice", "staff")),
        Wording("AWFUL food...", ("awful", "food")),
    ]
    assert joint.clauses(Wording.of("Nice staff.")) == []
    assert joint.is_styled(True, [0.01, 0.995])
    assert not joint.is_styled(True, [0.01, 0.996])
    assert not joint.is_styled(False, [])


@pytest.mark.parametrize(
    ("output", "fluent"),
    [((57, 12), True), ((58, 12), False), ((42, 5), True), ((42.5, 5), False), ((0, 0), False)],
)
def test_fluent_is_within_three_quarters_of_a_nat_a_token_or_two_in_all(output, fluent):
    assert joint.is_fluent((40, 10), output) == fluent


@pytest.mark.parametrize(
    ("output", "references", "kept"),
    [
        ("an excellent soup today !", ["a hot soup today .", "a warm soup ."], False),  # under half remains
        ("an icy cold soup today !", ["a hot soup today .", "a warm soup ."], True),  # "a" and "." may go
        ("a hot stew today .", ["a hot soup today .", "a warm soup ."], False),
        ("a hot soup .", ["a hot soup today .", "a warm soup ."], True),
        ("a hot soup .", ["a hot soup today ."], False),
        ("a hot soup .", ["a warm soup ."], True),
        ("a hot soup .", [], False),
        ("a hot soup today .", [], True),
        ("", [], False),
    ],
)
def test_kept(output, references, kept):
    source, neutral = ["a", "cold", "soup", "today", "."], {"a", "soup", "today", "."}
    assert joint.is_kept(source, output.split(), [text.split() for text in references], neutral) == kept


def test_a_word_marks_a_style_only_by_much_and_beyond_chance():
    style_words = joint.StyleWords(
        {"bad": Counter(rude=40, the=960, rare=2), "good": Counter(rude=2, the=1400, fine=600)}
    )
    assert style_words.neutral(["rude", "fine", "the", "unseen"], "bad", "good") == {"the", "unseen"}
    even = joint.StyleWords({"bad": Counter(rare=2, the=998), "good": Counter(the=1000)})
    assert not even.is_marked("rare", "bad", "good")
