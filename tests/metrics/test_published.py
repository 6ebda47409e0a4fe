"""Published outputs on Yelp score as they are known to."""

import os
from pathlib import Path

import numpy as np
import pytest

from restyle.metrics import bleu
from restyle.metrics.kneser_ney import write_arpa
from restyle.metrics.perplexity import NgramModel
from restyle.text.tokens import treebank

pytestmark = pytest.mark.skipif("RESTYLE_DATA" not in os.environ, reason="needs Yelp under RESTYLE_DATA")


def lines(name, styles="01"):
    files = (Path(os.environ["RESTYLE_DATA"], f"{name}.{style}") for style in styles)
    texts = (file.read_text(encoding="utf-8", errors="replace") for file in files)
    return [line.split("\t")[-1] for text in texts for line in text.splitlines()]


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("yelp/sentiment.test", [100, 31.43, 64.05]),
        ("published/yelp/tsst-dense", [59.23, 27.86, 54.12]),
        ("published/yelp/dirr", [61.4, 29.73, 59.7]),
    ],
)
def test_bleu(system, expected):
    outputs, references = lines(system), [f"yelp/reference{number}" for number in range(4)]
    found = []
    for names in (["yelp/sentiment.test"], references[:1], references):
        rows = zip(*(map(treebank, texts) for texts in (outputs, *map(lines, names))), strict=True)
        found.append(bleu.corpus_bleu(np.sum([bleu.statistics(output, rest) for output, *rest in rows], 0)))
    assert found == pytest.approx(expected, abs=0.15)


@pytest.mark.slow
def test_perplexity(tmp_path):
    expected = {"tsst-dense": (107, 71), "dualrl": (106, 70), "styins": (109, 72)}
    scores = {system: [] for system in expected}
    for source, target in ("01", "10"):
        write_arpa(map(str.split, lines("yelp/sentiment.train", target)), 5, tmp_path / "model.arpa")
        model = NgramModel(tmp_path / "model.arpa")
        for system in expected:
            scores[system] += [
                model.score(treebank(text)) for text in lines(f"published/yelp/{system}", source)
            ]
    for system, rows in scores.items():
        total, words, _ = np.sum(rows, 0)
        assert [10 ** (-total / count) for count in (words, words + len(rows))] == pytest.approx(
            expected[system], rel=0.05
        )
