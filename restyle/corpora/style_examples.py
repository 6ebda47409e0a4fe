"""A style file's examples as a small start's pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from restyle.artifacts import layout
from restyle.corpora.dataset import Dataset
from restyle.corpora.held_out import fingerprints_of
from restyle.corpora.records import Record, Split, label_key, split_of
from restyle.corpora.settings import DataConfig
from restyle.errors import RestyleError
from restyle.styles.file import read_style
from restyle.styles.guide import StyleGuide
from restyle.text.fingerprints import marks_in, touches
from restyle.text.languages import language_named
from restyle.text.styles import style_among
from restyle.text.view import View

_FEWEST_TO_SPLIT = 10  # texts, to have some for each of train, dev and test


def guide_of(style: Path, data: DataConfig) -> StyleGuide:
    """Clients know the name, and the language chooses pretrained models, so neither changes unasked."""
    guide = read_style(style)
    if not (name := style_among(guide.name, data.style_names)):
        raise RestyleError(
            f"{style} calls its style {guide.name!r}, but {layout.PARAMS} does not: to rename the style, "
            "change data.small_start.styles and data.to as well"
        )
    if guide.language != data.language:
        raise RestyleError(
            f"{style} has the language {guide.language}, but {layout.PARAMS} has {data.language}: "
            "make its `language` and data.language the same"
        )
    return guide.model_copy(update={"name": name})


def with_examples(
    guide: StyleGuide, home: str, pairs: Sequence[Record], rows: Sequence[Record]
) -> tuple[list[Record], list[Record]]:
    """The pairs with the examples, and the rows. `home` is the style of the texts that are to be rewritten.

    A model repeats an example, so a score on one means nothing. With enough other texts to hold out, all the
    examples are learnt, and so is any row that shares a sentence with one.
    """
    language = language_named(guide.language)
    marks = marks_in((text for example in guide.examples for text in example), language)
    is_example = [touches([row.text], marks, language) for row in rows]
    others = [*pairs, *(row for row, is_shared in zip(rows, is_example, strict=True) if not is_shared)]
    spare = {row.text.strip() for row in others if label_key(row.label) in ("", label_key(home))} - {""}
    changed = sum(before != after for before, after in guide.examples)
    if len(spare) + changed < _FEWEST_TO_SPLIT:
        raise RestyleError(
            f"the style {guide.name!r} has {changed} examples that change their text, and there are "
            f"{len(spare)} other texts, which is too few to hold some out for testing. Give texts to rewrite "
            f"with --data, or in {layout.RAW}, or add examples: it takes {_FEWEST_TO_SPLIT} in all."
        )
    if learns_all := len(spare) >= _FEWEST_TO_SPLIT:
        rows = [
            row._replace(split=Split.TRAIN, is_marked=True) if is_shared else row
            for row, is_shared in zip(rows, is_example, strict=True)
        ]
    return [*_records(guide, home, learns_all=learns_all), *pairs], list(rows)


def _records(guide: StyleGuide, home: str, *, learns_all: bool) -> Iterator[Record]:
    for number, (before, after) in enumerate(guide.examples, 1):
        place = f"example {number} of the style file"
        if before == after:  # no pair, but a text in the style
            yield Record(after, guide.name, place, split=Split.TRAIN, is_marked=True)
        else:
            split = Split.TRAIN if learns_all else split_of(before)
            yield Record(before, home, place, [after], guide.name, split, True, learns_all)
            yield Record(after, guide.name, place, [before], home, split, True, learns_all)


def with_guide(dataset: Dataset, guide: StyleGuide) -> Dataset:
    """What the models will carry, which is none of the examples that they are tested on."""
    language = language_named(guide.language)
    held_out = fingerprints_of([*dataset.dev_cases, *dataset.test_cases], language)
    learnt = tuple(
        example
        for example in guide.examples
        if not touches((View.of(text).text for text in example), held_out, language)
    )
    if count := len(guide.examples) - len(learnt):
        dataset.origin.warnings.append(
            f"{count:,} of the style's examples are held out for testing, so no model has them. "
            f"With {_FEWEST_TO_SPLIT} other texts to rewrite, those are held out instead."
        )
    return replace(dataset, guide=guide.model_copy(update={"examples": learnt}))
