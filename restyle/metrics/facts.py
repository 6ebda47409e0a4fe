"""Where the judges and their scores are kept, and what can be said of a judge without loading it."""

from collections import Counter
from pathlib import Path
from typing import Any

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.scores import WORD_COUNTS
from restyle.text.languages import language_named, language_of
from restyle.text.languages.neutral import Language

STYLE, NGRAM, EXTRA = "style", "ngram", "extra"
BY_EXAMPLES, BY_CHANGE = "examples", "change"  # the kinds of `stand_in`
FACTS = "judge.json"
COUNTS = "counts.parquet"
LANGUAGE = "language.json"

# In folders, where no system's name can collide with them.
SOURCE_SURPRISALS = layout.SCORES / "cases" / "surprisals.parquet"
SOURCE_VECTORS = layout.SCORES / "cases" / "vectors.parquet"
HUMAN_SCORES = layout.SCORES / "cases" / "human.parquet"
CALIBRATION = layout.SCORES / "cases" / "calibration.json"
SWEPT_SCORES = layout.SCORES / "sweeps"

WEAK_BELOW = 85.0  # per cent of the dev sentences


def judge_facts(folder: Path, judge: str = STYLE) -> dict[str, Any]:
    """A style judge's `model`, `styles`, `dev_accuracy` and `dev_sentences`, and whether it is `weak`.

    A small start's may be a `stand_in`, whose accuracy is None if there was nothing to check it on.
    """
    facts = read_json(folder / judge / FACTS)
    return {"stand_in": None} | facts | {"weak": (facts["dev_accuracy"] or 0) < WEAK_BELOW}


def describe_stand_in(judge: dict[str, Any]) -> str:
    """What a stand-in is, and how far to trust it."""
    opening = "There is too little of a style to train its judge"
    if judge["stand_in"] == BY_CHANGE:
        return (
            f"{opening}, so any rewrite that changes its source counts as having the style. Style, Usable "
            "and Joint are then at best upper bounds: read the rewrites, or add ten rows of the style."
        )
    accuracy, fewest = judge["dev_accuracy"], judge["fewest"]
    margin = 50 / fewest**0.5  # about two standard errors
    return (
        f"{opening}, so a regression on {judge['model']} stands in. It is right on {accuracy:.0f}% of your "
        f"examples, each left out in turn, give or take {margin:.0f} points, since one style has only "
        f"{fewest}. It may go by their subjects as much as their style: read the rewrites."
    )


def describe_accuracy(judge: dict[str, Any]) -> str:
    if judge["dev_accuracy"] is None:
        return "not checked"
    return f"{judge['dev_accuracy']:.1f}% on {'examples left out' if judge['stand_in'] else 'dev'}"


def judged_language(folder: Path) -> Language:
    """Of the corpus that the judges learnt from."""
    if (named := folder / NGRAM / LANGUAGE).exists():
        return language_named(read_json(named))
    counts: Counter[str] = Counter()
    for row in read_table(folder / NGRAM / COUNTS, WORD_COUNTS).to_pylist():
        counts[row["word"]] += row["count"]
    return language_of(counts)


def advice_on_weak_judge(preset: str, *, english: bool) -> str:
    if english:
        return "Check the labels, or add rows"
    return (
        "The corpus is not in English: unless the judge's model knows its language, set "
        f"presets.{preset}.judges.style.model to one that does, such as FacebookAI/xlm-roberta-base. "
        "Or add rows"
    )


def arpa_name(style_id: int) -> str:
    """By number, since a style's name need not be a file's."""
    return f"{style_id}.arpa"
