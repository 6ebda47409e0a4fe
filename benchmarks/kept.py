"""How well the stand-in for "kept" agrees with the test that has references.

Run it in a Yelp workspace after `restyle run judges@ngram external`. It reads the outputs of the systems that
are named, or else all published ones.
"""

import sys

import numpy as np

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import CASES
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.config.params import load_params
from restyle.metrics import facts
from restyle.metrics.joint import StyleWords, is_kept
from restyle.text.tokens import treebank


def tokens(text: str) -> tuple[str, ...]:
    return tuple(treebank(text).split())


def main() -> None:
    style_words = StyleWords.read(layout.JUDGES / facts.NGRAM / facts.COUNTS)
    cases = []
    for case in read_table(layout.TEST_CASES, CASES).to_pylist():
        source = tokens(case["source"])
        neutral = style_words.neutral(source, case["style"], case["target"])
        cases.append((source, list(map(tokens, case["references"])), neutral))

    published = [name for name, entry in load_params().external.items() if entry.kind == "published"]
    systems = sys.argv[1:] or published
    verdicts = np.zeros((2, len(systems), len(cases)), bool)
    for row, name in enumerate(systems):
        outputs = map(tokens, read_table(layout.OUTPUTS / f"{name}.parquet", OUTPUTS)["output"].to_pylist())
        for column, ((source, references, neutral), output) in enumerate(zip(cases, outputs, strict=True)):
            verdicts[:, row, column] = [is_kept(source, output, given, neutral) for given in (references, [])]
        print(
            f"{name:32}{verdicts[0, row].mean():7.1%} with references,{verdicts[1, row].mean():7.1%} without"
        )

    agreement, (first, second) = (verdicts[0] == verdicts[1]).mean(), verdicts.mean((1, 2))
    chance = first * second + (1 - first) * (1 - second)
    rates = verdicts.mean(2)
    print(f"Sentences: {agreement:.1%} agree, Cohen's kappa {(agreement - chance) / (1 - chance):.2f}")
    apart = 100 * abs(rates[0] - rates[1]).mean()
    print(f"Systems: r = {np.corrcoef(rates)[0, 1]:.2f}, {apart:.1f} points apart")


if __name__ == "__main__":
    main()
