"""Whether a user's files are a corpus to learn from, or a small start for a teacher to fill out."""

import difflib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from restyle.corpora.dataset import Dataset, Origin
from restyle.corpora.directions import toward
from restyle.corpora.labelled import load_files, row_records
from restyle.corpora.paired import pair_records
from restyle.corpora.relabelling import Relabelling
from restyle.corpora.settings import DataConfig, SmallStart
from restyle.corpora.splitting import FEWEST_ROWS, MOST_STYLES, Record, TooLittle, label_key
from restyle.errors import RestyleError
from restyle.files.columns import MissingColumn
from restyle.styles.file import read_style
from restyle.text.languages import ENGLISH
from restyle.text.styles import ORIGINAL
from restyle.workspace.language import detected

_FEWEST_EXAMPLES = 10  # of a style that is not described


def read_start(
    files: Sequence[Path], paired: Sequence[Path], data: DataConfig, described: Collection[str]
) -> tuple[Dataset, DataConfig]:
    """The data, and the settings with which `preprocess` will read it in the same way."""
    dataset, settled = _read(files, paired, data, described)
    if data.language:
        return dataset, settled
    code, warnings = detected(dataset.train)
    named = {"language": code}
    if code != ENGLISH.code:  # it was cut into words and sentences as English is
        dataset, settled = _read(files, paired, data.model_copy(update=named), described)
    dataset.origin.warnings += warnings
    return replace(dataset, language=code), settled.model_copy(update=named)


def read_styled_start(
    style: Path, files: Sequence[Path], paired: Sequence[Path], data: DataConfig
) -> tuple[Dataset, DataConfig]:
    """The same for a style file, which leaves nothing to guess."""
    guide = read_style(style)
    _check_spelling(label_key(guide.name), ())
    others = {label_key(record.label): record.label for record in pair_records(paired, Origin(), data)}
    others.pop(label_key(guide.name), None)
    if len(others) > 1:
        raise RestyleError(
            f"with --style, the columns of --pairs must be {guide.name!r} and one other, "
            f"not {' and '.join(map(repr, others.values()))}"
        )
    home = next(iter(others.values()), ORIGINAL)
    start = SmallStart(styles=sorted([guide.name, *others.values()]), unlabelled=home)
    data = data.model_copy(update={"small_start": start, "to": [guide.name], "language": guide.language})
    dataset = toward(load_files(files, data, paired, style), data.to)
    if (code := detected(dataset.train)[0]) != guide.language:
        dataset.origin.warnings.append(
            f"the texts seem to be in another language than the style: if so, put `language: {code}` in "
            f"{style}, and start again"
        )
    return dataset, data


def _read(
    files: Sequence[Path], paired: Sequence[Path], data: DataConfig, described: Collection[str]
) -> tuple[Dataset, DataConfig]:
    try:
        dataset = load_files(files, data, paired)
    except (TooLittle, MissingColumn) as error:
        refusal: RestyleError | None = error
    except RestyleError as error:
        if not described:  # with a description, a column of many categories is no fault
            raise
        refusal = error
    else:
        if not described or {*map(label_key, described)} & {*map(label_key, dataset.styles)}:
            return toward(dataset, data.to), data
        refusal = None
    lenient = data.model_copy(update={"small_start": SmallStart(styles=[ORIGINAL])})
    rows = row_records([path for path in files if path not in paired], lenient, Origin())
    rows = Relabelling(data.label_as).applied(rows)
    records = [row for row in (*pair_records(paired, Origin(), config=data), *rows) if row.text.strip()]
    if not (settled := _settled(records, data.to or [], described)):
        hint = " Or say what a new style is, with --describe." * (not described)
        raise RestyleError(f"{str(refusal).rstrip('.')}.{hint}")
    data = data.model_copy(update=dict(zip(("small_start", "to"), settled, strict=True)))
    return toward(load_files(files, data, paired), data.to), data


def _settled(
    records: Sequence[Record], to: list[str], described: Collection[str]
) -> tuple[SmallStart, list[str]] | None:
    """The styles and the targets, or None if these rows make no small start."""
    counts = Counter(label_key(record.label) for record in records)
    firsts = {label_key(record.label): record for record in reversed(records) if record.label.strip()}
    has_pairs = any(record.is_paired for record in records)
    named = {label_key(name): name for name in (*described, *to)}
    new = [name for key, name in named.items() if key not in firsts]
    for name in new:
        _check_spelling(label_key(name), firsts)
    if new and len(new) == len(named) and not has_pairs:  # whatever the labels are, they are not these styles
        return (SmallStart(styles=new), to or new) if records else None

    is_described = bool(new) or any(counts[key] < FEWEST_ROWS for key in named)
    whole = [key for key in firsts if counts[key] >= FEWEST_ROWS]
    if len(whole) > 1 and not (has_pairs and counts[""]) and not is_described:
        return None  # beside two whole styles, a few rows or a file with no labels is more likely a slip
    if not firsts or len(firsts) + bool(counts[""]) + len(new) < 2 or len(firsts) > MOST_STYLES:
        return None
    for key, first in firsts.items():
        if counts[key] < _FEWEST_EXAMPLES and key not in map(label_key, described):
            raise RestyleError(
                f"the style {first.label.strip()!r} (first at {first.place}) has {counts[key]} rows, "
                f"and needs {_FEWEST_EXAMPLES}. Add rows, correct the label, or --describe it."
            )
    styles = sorted([*(record.label.strip() for record in firsts.values()), *new])
    unwanted = [style for style in styles if to and label_key(style) not in map(label_key, to)]
    return SmallStart(styles=styles, unlabelled=unwanted[0] if len(unwanted) == 1 else ORIGINAL), to or styles


def _check_spelling(name: str, labels: Collection[str]) -> None:
    # `impolite` is no misspelling of `polite`.
    unlike = [label for label in labels if not (name.endswith(label) or label.endswith(name))]
    if close := difflib.get_close_matches(name, unlike, n=1, cutoff=0.85):
        raise RestyleError(f"the data has no style {name!r}; did you mean {close[0]!r}?")
    if name == ORIGINAL:
        raise RestyleError(f"texts with no label are called {ORIGINAL!r}: give the new style another name")
