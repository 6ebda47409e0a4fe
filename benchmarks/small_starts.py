"""Write the files of the small starts in docs/results.md to a folder. The texts are public corpora's."""

import argparse
import csv
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from restyle.corpora.benchmarks import load_benchmark
from restyle.text.languages import ENGLISH
from restyle.text.prose import as_prose
from restyle.text.sentences import split_sentences
from restyle.text.styles import ORIGINAL

PAIRS = 20
MOST_WORDS = 20

# Five of the sentences that `restyle preview` shows for each style. A language model wrote the rewrites.
CORRECTED = {
    "tactful": [
        (
            "Both of our dishes tasted less appetizing than usual.",
            "Both of our dishes were not quite as tasty as usual.",
        ),
        (
            "However the service here really really sucked big time.",
            "However, the service here has a lot of room to improve.",
        ),
        (
            "I would not recommend them to anyone I like.",
            "I would hesitate to recommend them to my friends.",
        ),
        (
            "This is a dangerous and unhelpful bar and grill in my experience.",
            "This bar and grill could be safer and more helpful, in my experience.",
        ),
        (
            "I wish you could choose no stars.",
            "I am sorry that I can only give the lowest rating.",
        ),
    ],
    "cautious": [
        (
            "You should contact a good physician specialising in general medicine.",
            "You may want to contact a good physician specialising in general medicine.",
        ),
        (
            "Many have advanced degrees along with years of professional office experience.",
            "Many reportedly have advanced degrees along with years of professional office experience.",
        ),
        (
            "She is an expert on precisely this problem.",
            "She seems to be an expert on precisely this problem.",
        ),
        (
            "If you paid by credit card they will see it on your charge.",
            "If you paid by credit card they will probably see it on your charge.",
        ),
        (
            "Rather than simply keep her off the contract, CMS decided to fire Studnitz.",
            "Rather than simply keep her off the contract, CMS apparently decided to fire Studnitz.",
        ),
    ],
}


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def detox(folder: Path, count: int) -> None:
    """A workspace splits by the benchmark's own hash, so its test sentences are the benchmark's."""
    dataset, draw = load_benchmark("paradetox-pairs"), random.Random(0)
    firsts = list({pair.source: pair for pair in reversed(dataset.pairs)}.values())
    train = draw.sample(
        [pair for pair in firsts if len(split_sentences(pair.source)) == 1], PAIRS + count * 8 // 10
    )
    held_out = [
        case
        for cases in (dataset.dev_cases, dataset.test_cases[1::2])
        for case in draw.sample(
            [case for case in cases if len(split_sentences(case.source)) == 1], count // 10
        )
    ]
    write(folder / "detox-pairs.csv", ["toxic", "neutral"], (pair[:2] for pair in train[:PAIRS]))
    texts = [*(pair.source for pair in train[PAIRS:]), *(case.source for case in held_out)]
    write(folder / "detox.csv", ["text"], ([text] for text in texts))


def of_one_style(path: Path, benchmark: str, style: str, count: int, *, cased: bool) -> None:
    dataset = load_benchmark(benchmark)
    rows = [*dataset.train.to_pylist(), *dataset.dev.to_pylist()]
    texts = [row["text"] for row in rows if row["style"] == style and len(row["words"]) <= MOST_WORDS]
    texts += [
        case.source
        for case in dataset.test_cases
        if case.style == style and len(case.source.split()) < MOST_WORDS
    ]
    drawn = random.Random(0).sample([text for text in texts if "_num_" not in text], count)
    write(path, ["text"], ([as_prose(text, ENGLISH, cased=cased)] for text in drawn))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--texts", type=int, default=1000, help="in each file")
    options = parser.parse_args()
    folder, count = options.folder, options.texts
    folder.mkdir(parents=True, exist_ok=True)
    detox(folder, count)
    of_one_style(folder / "complaints.csv", "yelp", "negative", count, cased=False)
    of_one_style(folder / "statements.csv", "formality", "formal", count, cased=True)
    for style, examples in CORRECTED.items():
        rows = ((ORIGINAL, source, style, rewrite) for source, rewrite in examples)
        write(folder / f"{style}-examples.csv", ["style", "source", "target", "rewrite"], rows)


if __name__ == "__main__":
    main()
