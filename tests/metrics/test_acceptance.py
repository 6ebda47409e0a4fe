"""The judges' estimate. Word overlap stands in for the pretrained judges, which test_judges.py runs."""

import random
from itertools import product

import numpy as np
import pytest

from restyle.artifacts import layout
from restyle.artifacts.parquet import write_table
from restyle.artifacts.schemas.corpus import CASES, SENTENCES
from restyle.artifacts.schemas.pairs import Pair, write_pairs
from restyle.metrics.acceptance import Acceptance
from restyle.metrics.bootstrap import interval, resampling_weights
from restyle.metrics.calibration import Evidence, Sentences, calibrated, damaged
from restyle.metrics.evidence import evidence_of
from restyle.metrics.recalibration import Item, Readers
from restyle.metrics.verdicts import Verdict
from restyle.styles.terms import Terms
from restyle.text.languages import ENGLISH, language_named

THINGS = ("report", "invoice", "parcel", "ticket", "form", "key", "draft", "photo")
DAYS = ("today", "tomorrow", "tonight", "soon", "now")
PAIRS = [
    (f"Send the damn {thing} {day}.", f"Please send the {thing} {day}.")
    for day, thing in product(DAYS, THINGS)
]
SOURCE, GOOD = "Send the damn map later.", "Please send the map later."


def overlap(sources, outputs):
    words = [[set(text.lower().split()) for text in pair] for pair in zip(sources, outputs, strict=True)]
    return [(len(one & other) / len(one | other), 0.9) for one, other in words]


def judge(evidence, language=ENGLISH, opinion=None, terms=None):
    return Acceptance(calibrated(evidence, language, overlap, opinion), language, overlap, opinion, terms)


def test_sixteen_pairs_put_a_good_rewrite_above_a_copy_and_each_kind_of_fault():
    outputs = [
        GOOD,
        SOURCE,
        "Send the damn map later!",
        "Please feed my cat.",
        "",
        "Please send the map now.",
    ]
    terms = Terms({"now": ""}, (), ENGLISH)
    good, *bad, empty, forbidden = judge(Evidence(PAIRS[:16]), terms=terms).chances([SOURCE] * 6, outputs)
    assert good > 0.4 and max(bad) < good / 2 and empty == forbidden == 0


def test_a_style_that_changes_the_meaning_on_purpose_is_not_marked_down_for_it():
    bold = [(source, f"Cheer up, friend: one {source.split()[3]} hardly matters.") for source, _ in PAIRS]
    case = [SOURCE], ["Cheer up, friend: one map hardly matters."]
    margins = [judge(Evidence(pairs)).faithful_features(*case)[0, 0] for pairs in (bold, PAIRS)]
    assert margins[0] > -0.1 and margins[1] < -1


def test_a_classifier_has_only_the_say_that_it_earns_on_held_out_texts():
    sentences = Sentences([rewrite for _, rewrite in PAIRS], [source for source, _ in PAIRS])
    held_out = Sentences([f"Kindly {n}" for n in range(20)], [f"Oi {n}" for n in range(20)])

    def slope(sign, held_out):
        def opinion(texts):
            return sign * np.array([4.0 if text.startswith("Kindly") else -4.0 for text in texts])

        return judge(
            Evidence(sentences=sentences, held_out=held_out), opinion=opinion
        ).calibration.opinion_slope

    assert slope(1, held_out) > 0.5
    assert slope(-1, held_out) == slope(1, Sentences(["Kindly"], ["Oi"])) == 0


def test_shuffled_labels_teach_nothing():
    texts = random.Random(0).sample([text for pair in PAIRS for text in pair], 80)
    shuffled = judge(Evidence(sentences=Sentences(texts[:40], texts[40:])))
    assert shuffled.calibration.gap < 0.5 < judge(Evidence(PAIRS)).calibration.gap


def test_a_small_starts_unlabelled_texts_are_not_taken_to_lack_the_style(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fine, rude = [rewrite for _, rewrite in PAIRS[16:28]], [source for source, _ in PAIRS[28:]]
    by_style = {"original": [*fine, *rude, PAIRS[0][0]], "polite": [PAIRS[0][1]]}
    rows = [{"text": text, "style": style} for style, texts in by_style.items() for text in texts]
    write_table(layout.JUDGE_TRAIN, SENTENCES, rows)
    write_table(layout.JUDGE_DEV, SENTENCES, [])
    write_table(layout.DEV_CASES, CASES, [])
    write_pairs(layout.GIVEN_PAIRS, [Pair(*pair, "original", "polite") for pair in PAIRS[:16]])
    evidence = evidence_of("polite", "original", ENGLISH)
    assert (len(evidence.pairs), evidence.sentences, evidence.unlabelled) == (16, ([], []), [*fine, *rude])
    copies = judge(evidence).chances([GOOD, SOURCE], [GOOD, SOURCE])
    assert copies[0] > 0.4 and copies[1] < 0.1


def test_it_learns_and_damages_a_script_without_spaces():
    chinese = language_named("zh")
    pairs = [
        (f"{dish}今天真的太难吃了", f"{dish}今天真的很好吃")
        for dish in ["米饭", "面条", "饺子", "包子", "牛肉", "豆腐", "鸡蛋", "青菜"]
    ]
    for (_, rewrite), copies in zip(pairs, damaged(pairs, chinese), strict=True):
        assert all(copy and " " not in copy for copy in copies) and copies[1] != rewrite
    assert judge(Evidence(pairs), chinese).calibration.accuracy == 100


def items(name, count):
    return [Item(f"{name} {number}", "polite", "rewritten") for number in range(count)]


def estimate(rows, read=(), accepted=lambda number: True, **facts):
    """The judges give every rewrite 0.8."""
    verdicts = [Verdict(s, o, t, accepted(n), "ann", "test", **facts) for n, (s, t, o) in enumerate(read)]
    chances = Readers(verdicts, dict.fromkeys(read, 0.8)).chances(rows, [0.8] * len(rows))
    draws = chances.draws(resampling_weights(len(rows), 1000, 0))
    return draws[0], *interval(draws)


def test_verdicts_on_other_rows_move_the_estimate_and_narrow_its_interval():
    rows = items("test", 200)
    value, low, high = estimate(rows)
    assert value == pytest.approx(80) and low < 70 and high > 87
    moved, new_low, new_high = estimate(rows, items("dev", 50), lambda number: number % 2)
    assert 50 < moved < 62 and new_low < 50 < new_high
    assert np.ptp(estimate(rows, items("dev", 50), lambda number: number % 5 > 0)[1:]) < 0.85 * (high - low)


def test_verdicts_on_the_reported_rows_count_once_and_leave_the_luck_of_the_sample():
    rows = items("test", 100)
    value, low, high = estimate(rows, rows, lambda number: number < 30)
    assert (value, low, high) == pytest.approx((30, 21, 39), abs=1.5) and value == pytest.approx(30)
    assert estimate(rows, rows[:50], lambda number: number < 15)[0] == pytest.approx(30, abs=5)


def test_a_models_verdicts_give_way_to_peoples():
    read = items("dev", 60)

    def counts(by_people):
        verdicts = [Verdict(s, o, t, True, "llm", "dev", model_labelled=True) for s, t, o in read]
        verdicts += [Verdict(s, o, t, False, "ann", "dev") for s, t, o in read[:by_people]]
        readers = Readers(verdicts, dict.fromkeys(read, 0.5))
        return len(readers), readers.model_labelled

    assert [counts(0), counts(5), counts(20)] == [(60, 60), (60, 55), (20, 0)]
