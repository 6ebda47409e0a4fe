"""What a reader is given for verdicts: which rewrites, and what to look for in them.

Rows are taken in the order of their hashes. So every rater gets the same ones, also after a restart, and
a larger count only adds to them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, Case, read_cases, read_language, read_styles
from restyle.artifacts.schemas.outputs import attempts_of
from restyle.artifacts.schemas.pairs import HELD_OUT, read_pairs
from restyle.errors import RestyleError
from restyle.metrics.ratings import check_corpus, drawn, item_code, note_writers, tested_outputs
from restyle.metrics.verdicts import Split, Verdict
from restyle.styles.guide import StyleGuide
from restyle.text.fingerprints import fingerprint, marks_in, touches
from restyle.text.languages import language_named
from restyle.text.styles import ORIGINAL, style_among

_MOST_TERMS = 30  # more would crowd the rewrite off the screen
_PAIRS = (layout.GIVEN_PAIRS, layout.CORRECTED_PAIRS, layout.PAIRS)


class Row(NamedTuple):
    case: Case
    split: Split


class Item(NamedTuple):
    """A rewrite. Its reader is not shown the `qualities`, which tell what wrote it."""

    source: str
    output: str
    style: str
    target: str
    split: Split
    qualities: list[tuple[str, float]] | None = None

    @property
    def code(self) -> str:
        return item_code(self.source, self.target, self.output)

    def verdict(self, rater: str, accepted: bool) -> Verdict:
        return Verdict(rater=rater, accepted=accepted, **self._asdict())


class Standard(NamedTuple):
    """What an acceptable rewrite is."""

    descriptions: dict[str, str]  # of those styles that have one
    keeps: str

    @classmethod
    def of(cls, guide: StyleGuide | None, describe: Mapping[str, str], keeps: str) -> "Standard":
        """A reader is told of each style what the teacher is told, and a style file's first terms."""
        styles, descriptions = sorted({case.target for case in read_cases()}), {}
        if guide:
            terms = islice(guide.terms.items(), _MOST_TERMS)
            rules = (f'Write "{new}" for "{old}".' if new else f'Avoid "{old}".' for old, new in terms)
            descriptions[guide.name] = " ".join([guide.description, *rules])
        described = {style_among(name, styles) or name: text for name, text in describe.items()}
        return cls(descriptions | described, keeps)

    @property
    def content(self) -> str:
        if self.keeps == "topic":
            return "is about the same things as the original, with only the opinion turned"
        return "says what the original says, apart from the style"


def rows_of(splits: Sequence[Split], count: int, seed: int, *, small_start: bool) -> list[Row]:
    """`count` in all, of which the smaller splits leave to the others what they cannot fill."""
    check_corpus()
    found: dict[Split, list[Row]] = {}
    for split in splits:
        if split == "train":
            found[split] = list(islice(_training_rows(seed, small_start), count))
        else:
            cases = read_cases(layout.DEV_CASES if split == "dev" else layout.TEST_CASES)
            found[split] = [Row(case, split) for case in drawn(cases, seed)]
    rows: list[Row] = []
    for served, split in enumerate(sorted(found, key=lambda name: min(len(found[name]), count))):
        share = (count - len(rows)) // (len(found) - served)
        rows += found[split][:share]
    if not rows:
        raise RestyleError(f"there are no {' or '.join(splits)} rows to rewrite: choose others with --rows")
    return rows


def usual_rows(count: int, seed: int, *, small_start: bool) -> list[Row]:
    """Test and training rows. Where those have pairs, dev rows too, or no verdict would calibrate a model."""
    rows = rows_of(["test", "train"], count, seed, small_start=small_start)
    if all(row.split != "paired" for row in rows):
        return rows
    return rows_of(["test", "dev", "train"], count, seed, small_start=small_start)


def _training_rows(seed: int, small_start: bool) -> Iterator[Row]:
    """Those that have no pair come first: a model has not learnt their answers, and can gain most."""
    language, targets = language_named(read_language()), dict[str, list[str]]()
    for style, target in sorted({(case.style, case.target) for case in read_cases()}):
        targets.setdefault(style, []).append(target)
    train = read_table(layout.real_sentences(small_start)[0], SENTENCES)
    cases = [
        Case(text, style, targets[style][fingerprint(text) % len(targets[style])])
        for text, style in zip(train["text"].to_pylist(), train["style"].to_pylist(), strict=True)
        if style in targets
    ]
    pairs = (pair for path in _PAIRS if path.exists() for pair in read_pairs(path) if pair.kept)
    paired, in_order = marks_in((text for pair in pairs for text in pair[:2]), language), drawn(cases, seed)
    held_out = _held_out()  # a benchmark's training file may repeat a test sentence
    for has_pair in (False, True):
        for case in in_order:
            if (fingerprint(case.source) in paired) == has_pair and not touches(
                [case.source], held_out, language
            ):
                yield Row(case, "paired" if has_pair else "train")


def _held_out() -> set[int]:
    return set(read_table(layout.HELD_OUT, HELD_OUT)["fingerprint"].to_pylist())


def rows_in(path: Path, column: str | None, count: int, style: str | None, target: str | None) -> list[Row]:
    """The first texts of a user's file. One that is also a test or dev row is marked as that."""
    from restyle.files.sources import open_source

    check_corpus()
    cases, language = read_cases(), language_named(read_language())
    target = _style_named(target, sorted({case.target for case in cases}), "--to")
    others = [name for name in read_styles() if name != target]
    style = _style_named(style, [ORIGINAL] if style is None and ORIGINAL in others else others, "--from")
    with open_source(None, path, column, None) as source:
        texts = list(islice((record.text.strip() for record in source.records if record.text.strip()), count))
    if not texts:
        raise RestyleError(f"{path} has no text")
    tested = marks_in((text for case in cases for text in (case.source, *case.references)), language)
    held_out = _held_out()

    def split_of(text: str) -> Split:
        if touches([text], tested, language):
            return "test"
        return "dev" if touches([text], held_out, language) else "input"

    return [Row(Case(text, style, target), split_of(text)) for text in texts]


def _style_named(name: str | None, styles: Sequence[str], option: str) -> str:
    if name is None and len(styles) == 1:
        return styles[0]
    if name is None or (found := style_among(name, styles)) is None:
        raise RestyleError(f"--input needs {option} with one of {', '.join(map(repr, styles))}")
    return found


def items_of(systems: Sequence[str], rows: Sequence[Row], device: str, *, attempts: bool) -> list[Item]:
    """Each distinct rewrite once. Without `attempts`, those of test rows are what a rating sheet has."""
    written: list[tuple[str, Item]] = []
    qualities: dict[str, dict[str, float]] = {}
    for system in systems:
        rewrites = _rewrites(system, [row.case for row in rows], device, attempts)
        for (case, split), (text, by_method) in zip(rows, rewrites, strict=True):
            item = Item(case.source, text, case.style, case.target, split)
            written.append((system, item))
            if by_method and split != "test":
                qualities.setdefault(item.code, {}).update(by_method)
    note_writers((system, item._asdict()) for system, item in written)
    items = {item.code: item for _, item in written}
    return [
        item._replace(qualities=[*qualities.get(code, {}).items()] or None) for code, item in items.items()
    ]


def _rewrites(
    system: str, cases: Sequence[Case], device: str, attempts: bool
) -> list[tuple[str, dict[str, float]]]:
    """Those of test cases are stored. The model makes the others now, each with its method's quality."""
    outputs = tested_outputs(system)
    texts = attempts_of(outputs) if attempts else [text or "" for text in outputs["output"].to_pylist()]
    known: dict[tuple[str, str], tuple[str, dict[str, float]]] = {
        (row["source"], row["target"]): (text, {})
        for row, text in zip(outputs.to_pylist(), texts, strict=True)
    }
    if new := [case for case in cases if (case.source, case.target) not in known]:
        if not (layout.MODELS / system).is_dir():
            raise RestyleError(
                f"{system} has no model here, so only its test rows can be read: give --rows test"
            )
        # Imported late, since test rows need no torch.
        from restyle.api import load_in_workspace
        from restyle.metrics.cases import attempt_cases, rewrite_noting_withheld, uncalibrated

        model, label = (
            uncalibrated(load_in_workspace(layout.MODELS / system, device)),
            f"rewriting with {system}",
        )
        rewrites = attempt_cases(model, new, *rewrite_noting_withheld(model, new, label), label)
        for case, rewrite in zip(new, rewrites, strict=True):
            by_method = {} if rewrite.quality is None else {model.method: rewrite.quality}
            known[case.source, case.target] = rewrite.text, by_method
    return [known[case.source, case.target] for case in cases]
