"""Limiting a corpus to the styles that the user wants text rewritten into."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from restyle.artifacts.schemas.corpus import Case
from restyle.corpora.dataset import Dataset
from restyle.errors import RestyleError
from restyle.text.fingerprints import fingerprint
from restyle.text.styles import style_among


def toward(dataset: Dataset, names: Sequence[str] | None) -> Dataset:
    if not names:
        return dataset
    found = {name: style_among(name, dataset.styles) for name in names}
    if unknown := [name for name, style in found.items() if style is None]:
        styles = ", ".join(map(repr, dataset.styles))
        raise RestyleError(f"--to, or data.to: the data has no style {unknown[0]!r}; it has {styles}")
    targets = [style for style in dataset.styles if style in found.values()]
    dev, test = (list(_retargeted(cases, targets)) for cases in (dataset.dev_cases, dataset.test_cases))
    if not test:
        raise RestyleError(f"--to, or data.to: no test sentence is to be rewritten into {targets[0]!r}")
    unwanted = tuple(style for style in dataset.styles if style not in targets)
    return replace(dataset, dev_cases=dev, test_cases=test, unwanted=unwanted)


def _retargeted(cases: Sequence[Case], targets: Sequence[str]) -> Iterator[Case]:
    """A case with an unwanted target gets another if there is one, and loses its references."""
    for case in cases:
        if case.target in targets:
            yield case
        elif others := [target for target in targets if target != case.style]:
            yield Case(case.source, case.style, others[fingerprint(case.source) % len(others)])
