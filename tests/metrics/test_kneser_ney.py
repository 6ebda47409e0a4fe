import random
import shutil
import subprocess

import kenlm
import pytest

from restyle.metrics.kneser_ney import discounts, write_arpa
from restyle.metrics.perplexity import NgramModel


def zipfian(count, seed):
    """Sentences in which each word depends on the one before, so that long n-grams repeat."""
    draw, sentences = random.Random(seed), []
    for _ in range(count):
        numbers = [0]
        for _ in range(draw.randint(1, 10)):
            numbers.append((3 * numbers[-1] + int(draw.paretovariate(0.9))) % 900)
        sentences.append([f"wörd{number}" for number in numbers[1:]])
    return sentences


def test_discounts_follow_chen_and_goodman():
    assert discounts([100, 50, 20, 10]) == pytest.approx([0.5, 1.4, 2.0])  # Y = 1/2
    assert discounts([100, 0, 20, 10]) == discounts([100, 1, 90, 10]) == (0.5, 1.0, 1.5)


@pytest.mark.skipif(not shutil.which("lmplz"), reason="needs lmplz on PATH: see .ci/build-lmplz")
@pytest.mark.parametrize("count", [12, 3000])
def test_agrees_with_lmplz(tmp_path, count):
    train = zipfian(count, seed=0)
    write_arpa(train, 5, tmp_path / "ours.arpa")
    command = [
        "lmplz",
        "-o",
        "5",
        "-S",
        "100M",
        "--discount_fallback",
        "-T",
        tmp_path,
        "--arpa",
        tmp_path / "oracle.arpa",
    ]
    text = "".join(" ".join(words) + "\n" for words in train)
    subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    ours, oracle = (NgramModel(tmp_path / f"{name}.arpa") for name in ("ours", "oracle"))
    for sentence in map(" ".join, zipfian(300, seed=1)):
        assert ours.score(sentence) == pytest.approx(
            oracle.score(sentence), abs=0.004
        )  # 1% of its probability


@pytest.mark.parametrize(
    "train", [[["hi"]], [[]], [["a", "<s>", "<unk>", "\0", "😀"], ["a"]], zipfian(200, seed=0)]
)
def test_any_corpus_gives_probabilities_that_add_up(tmp_path, train):
    write_arpa(train, 5, tmp_path / "model.arpa")
    model = kenlm.Model(str(tmp_path / "model.arpa"))
    vocabulary = {word for words in train for word in words} - {"<s>", "\0"} | {"<unk>", "</s>"}
    for context in ([], train[0][:1], ["unseen"]):
        scores = [
            list(model.full_scores(" ".join([*context, word]), eos=False))[-1][0] for word in vocabulary
        ]
        assert sum(10**score for score in scores) == pytest.approx(1, abs=1e-4)


def test_markup_that_kenlm_reserves_is_an_unknown_word(tmp_path):
    write_arpa([["a", "b"]], 5, tmp_path / "model.arpa")
    model = NgramModel(tmp_path / "model.arpa")
    assert model.score("a </s> b") == model.score("a z b")
    assert model.score("a z b")[1:] == (3, 1)
