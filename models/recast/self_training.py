"""Self-training: the student rewrites sentences that have no pair, and its best become pseudo-labels."""

from collections.abc import Sequence

from restyle.artifacts.schemas.pairs import STUDENT, Pair
from restyle.distillation.pair_filter import PairFilter
from restyle.distillation.sources import sources_of
from restyle.limits import BATCH
from restyle.method import Passage
from restyle.models.recast.rewriter import Recast
from restyle.nn.corpus import Corpus
from restyle.nn.loop import Run
from restyle.rewriting.document import Document
from restyle.text.lexicon import Lexicon
from restyle.text.words import DEFAULT_STRENGTH

_MAX_NLL = 3.0  # nats


def pseudo_label(
    recast: Recast,
    pair_filter: PairFilter,
    corpus: Corpus,
    lexicon: Lexicon,
    done: Sequence[Pair],
    count: int,
    run: Run,
    phase: str,
) -> list[Pair]:
    """For each of at most `count` sentences not in `done`: its first that passes, or else its first."""
    passages = [
        passage
        for direction, sources in sources_of(corpus, count, done).items()
        for source in sources
        for passage in _passages(source, lexicon, *map(corpus.styles.index, direction))
    ]

    def work(batch: Sequence[Passage], seed: int) -> list[Pair]:
        offered = []
        for passage, candidates in zip(batch, recast.rewrite(batch, DEFAULT_STRENGTH), strict=True):
            style, target = corpus.styles[passage.pieces[0].source], corpus.styles[passage.target]
            for candidate in candidates:
                pair = Pair(passage.text, candidate.text, style, target, STUDENT, candidate.nll)
                offered.append(
                    pair if (candidate.nll or 0) <= _MAX_NLL else pair.dropped("its maker doubts it")
                )
        best: dict[tuple[str, str], Pair] = {}
        for pair in sorted(pair_filter.filtered(offered), key=lambda pair: not pair.kept):
            best.setdefault((pair.source, pair.target), pair)
        return list(best.values())

    return [Pair(*fields) for fields in run.map_batches(phase, passages, BATCH, work)]


def _passages(text: str, lexicon: Lexicon, style: int, target: int) -> list[Passage]:
    found = Document(text, lexicon, None).passages(target, lambda _: style, long_sentences=False)
    return [passage for _, passage in found]
