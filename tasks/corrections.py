"""What systems learn from verdicts: pairs, and an offset of quality. None is of a row that tests them."""

from collections import Counter
from collections.abc import Container, Sequence

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language, read_styles
from restyle.artifacts.schemas.pairs import HELD_OUT, Pair, write_pairs
from restyle.config.params import Params
from restyle.metrics.quality_offset import fit_offset
from restyle.metrics.verdicts import Verdict, read_verdicts
from restyle.text.fingerprints import marks_in, touches
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language


def run(params: Params) -> None:
    styles, language = read_styles(), language_named(read_language())
    dev = read_table(layout.JUDGE_DEV, SENTENCES)["text"].to_pylist()
    held_out = {*read_table(layout.HELD_OUT, HELD_OUT)["fingerprint"].to_pylist(), *marks_in(dev, language)}
    verdicts = read_verdicts()
    corrected = [verdict for verdict in verdicts if verdict.correction and not verdict.model_labelled]
    # In an order of their own, so that giving the same correction again retrains nothing.
    found = sorted({_pair(verdict, styles, held_out, language) for verdict in corrected})
    pairs = [pair for pair in found if pair.kept]
    write_pairs(layout.CORRECTED_PAIRS, pairs)
    sides = (side for pair in pairs for side in (pair, pair.turned_round()))
    rows = [{"text": s.source, "words": language.words(s.source), "style": s.style} for s in sides]
    write_table(layout.CORRECTED_SENTENCES, SENTENCES, rows)

    dropped = Counter(pair.reason for pair in found if not pair.kept)
    reasons = "".join(f"; {count:,} {reason}" for reason, count in dropped.most_common())
    print(f"corrections: {len(pairs):,} of {len(found):,} become pairs{reasons}")

    untested = [verdict for verdict in verdicts if not _may_be_tested(verdict, held_out, language)]
    for method in sorted(params.methods):
        write_json(layout.QUALITY_OFFSETS / f"{method}.json", offset := fit_offset(untested, method))
        if offset:
            print(f"corrections: verdicts move the quality of {method} by {offset:+} in log-odds")


def _may_be_tested(verdict: Verdict, held_out: Container[int], language: Language) -> bool:
    """It was a test row, or has been held out since. The fingerprints do not tell dev rows from test rows."""
    return verdict.split == "test" if verdict.held_out else touches([verdict.source], held_out, language)


def _pair(verdict: Verdict, styles: Sequence[str], held_out: Container[int], language: Language) -> Pair:
    """A row is held out if it was when it was corrected, or is now."""
    pair = Pair(verdict.source, verdict.correction or "", verdict.style or "", verdict.target)
    if verdict.held_out or touches(pair[:2], held_out, language):
        return pair.dropped("held out")
    if pair.style not in styles or pair.target not in styles:
        return pair.dropped("of a style that the data lacks")
    return pair
