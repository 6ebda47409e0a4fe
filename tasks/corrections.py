"""Turn people's corrections into pairs, but none that would show a system what it is tested on."""

from collections import Counter
from collections.abc import Container, Sequence

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language, read_styles
from restyle.artifacts.schemas.pairs import HELD_OUT, Pair, write_pairs
from restyle.config.params import Params
from restyle.metrics.verdicts import Verdict, read_verdicts
from restyle.text.fingerprints import marks_in, touches
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language


def run(params: Params) -> None:
    styles, language = read_styles(), language_named(read_language())
    dev = read_table(layout.JUDGE_DEV, SENTENCES)["text"].to_pylist()
    held_out = {*read_table(layout.HELD_OUT, HELD_OUT)["fingerprint"].to_pylist(), *marks_in(dev, language)}
    corrected = [verdict for verdict in read_verdicts() if verdict.correction and not verdict.model_labelled]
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


def _pair(verdict: Verdict, styles: Sequence[str], held_out: Container[int], language: Language) -> Pair:
    """A row is held out if it was when it was corrected, or is now."""
    pair = Pair(verdict.source, verdict.correction or "", verdict.style or "", verdict.target)
    if verdict.held_out or touches(pair[:2], held_out, language):
        return pair.dropped("held out")
    if pair.style not in styles or pair.target not in styles:
        return pair.dropped("of a style that the data lacks")
    return pair.dropped("unchanged") if pair.source == pair.output else pair
