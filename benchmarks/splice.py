"""The weights in `models/splice/scoring.py`. Run it in a workspace that has trained `splice`.

`sheets NEW [READ...]` writes sheets of dev clauses, as they are and with their best cuts, but for those in
the folders already read. They are read as for `reading.py`. `fit READ...` prints the weights. Every third dev
case is left out, for trying the result on.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from checker import fitted
from reading import Row, area, read_verdicts, write_sheets

from restyle.artifacts import layout
from restyle.artifacts.schemas.corpus import read_cases, read_language, read_styles
from restyle.models.splice.clauses import clause_spans
from restyle.models.splice.decode import SpliceRewriter
from restyle.models.splice.files import read_trained
from restyle.models.splice.method import Decoding
from restyle.models.splice.scoring import odds_of, weighed
from restyle.text.languages import language_named

GOOD = {"style", "turned", "real", "alone", "swap", "alike", "company", "kept"}  # of a cut's terms
BEST, OTHERS = 2, 12  # cuts that are read, and among how many one more is drawn


def clauses() -> Iterator[tuple[Row, list[Row]]]:
    """Each as it is, and its cuts, best first."""
    model = SpliceRewriter(read_trained(layout.WEIGHTS / "splice"), Decoding(boldness=0))
    language, styles = language_named(read_language()), read_styles()
    found = {
        (words[span], case.style, case.target)
        for number, case in enumerate(read_cases(layout.DEV_CASES))
        for words in [language.words(case.source)]
        for span in clause_spans(words)
        if number % 3 and "_num_" not in words[span]
    }
    for words, style, target in sorted(found):
        scorer = model.scorer(styles.index(style), styles.index(target))
        joined = ("" if language.is_unspaced(words[0]) else " ").join
        row = {"target": target, "source": joined(words)}
        cuts = sorted(scorer.cuts(words, (False,) * len(words)).items(), key=lambda entry: -odds_of(entry[1]))
        yield (
            row | {"output": joined(words), "terms": scorer.staying(words)},
            [row | {"output": joined(cut.made_in(words)), "terms": terms} for cut, terms in cuts],
        )


def print_fit(name: str, rows: Sequence[Row], good: set[str]) -> None:
    names = rows[0]["terms"]._fields
    terms, ok = (np.array([row[key] for row in rows]) for key in ("terms", "ok"))
    bias, weights, typical = fitted(names, terms, ok, good)
    found = {"bias": bias - weights @ typical, **dict(zip(names, weights, strict=True))}
    print(name, "=", {key: round(float(value), 2) for key, value in found.items()})
    scored = [row | {"odds": weighed(row["terms"], found)} for row in rows]
    print(f"# {len(rows)} read, {ok.mean():.0%} acceptable; area on the same, {area(scored, 'odds'):.2f}")


def key_of(row: Row) -> tuple[str, ...]:
    return row["target"], row["source"], row["output"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("sheets", "fit"))
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    folders = options.folders[options.step == "sheets" :]
    known = {key_of(row): row["ok"] for folder in folders for row in read_verdicts(folder)}
    stays, cuts, draw = [], [], random.Random(len(known))
    for stay, ranked in clauses():
        stays.append(stay)
        if ranked and not known.get(key_of(stay)):
            cuts += ranked if options.step == "fit" else [*ranked[:BEST], draw.choice(ranked[:OTHERS])]
    if options.step == "sheets":
        write_sheets(options.folders[0], [row for row in (*stays, *cuts) if key_of(row) not in known])
        return
    for name, rows, good in (("OF_A_CUT", cuts, GOOD), ("OF_STAYING", stays, set())):
        print_fit(name, [row | {"ok": known[key_of(row)]} for row in rows if key_of(row) in known], good)


if __name__ == "__main__":
    main()
