"""What a workspace's corpus has of a style, to calibrate the judges on."""

from pathlib import Path

import pyarrow.compute as pc

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_cases
from restyle.artifacts.schemas.pairs import both_ways, read_pairs
from restyle.metrics.calibration import Evidence, Sentences
from restyle.text.fingerprints import hash_of, marks_in, touches
from restyle.text.languages.neutral import Language

_TRAIN_SENTENCES, _DEV_SENTENCES = 1000, 200  # of each side


def evidence_of(target: str, unlabelled: str | None, language: Language) -> Evidence:
    """`unlabelled` is the style under which a small start keeps the texts that have none."""
    pairs = _shuffled([pair[:2] for pair in both_ways(read_pairs(layout.GIVEN_PAIRS), [target])])
    dev = [case for case in read_cases(layout.DEV_CASES) if case.target == target and case.references]
    paired = marks_in((text for pair in pairs for text in pair), language)

    def unpaired(wanted: pc.Expression) -> list[str]:
        texts = _texts(layout.JUDGE_TRAIN, wanted, _TRAIN_SENTENCES)
        return [text for text in texts if not touches([text], paired, language)]

    has_style = pc.field("style") == target
    is_unlabelled = ~has_style & (pc.field("style") == (unlabelled or target))
    return Evidence(
        pairs,
        _shuffled([(case.source, case.references[0]) for case in dev]),
        Sentences(unpaired(has_style), unpaired(~has_style & ~is_unlabelled)),
        Sentences(*(_texts(layout.JUDGE_DEV, side, _DEV_SENTENCES) for side in (has_style, ~has_style))),
        # Where pairs are tested on, the sources are known to need a change.
        [] if dev else unpaired(is_unlabelled),
    )


def _texts(path: Path, wanted: pc.Expression, most: int) -> list[str]:
    """Evenly spaced."""
    texts = read_table(path, SENTENCES).filter(wanted)["text"]
    count = min(most, len(texts))
    return [texts[place * len(texts) // count].as_py() for place in range(count)]


def _shuffled(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """By hash, so that the first few stay much the same as the data grows."""
    return sorted(set(pairs), key=lambda pair: hash_of("\n".join(pair)))
