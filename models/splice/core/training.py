"""Splice's training is counting: it keeps the corpus's clauses, and weighs their words and letters."""

from collections import Counter
from dataclasses import replace

from torch import Tensor

from restyle.models.common.corpus import Corpus, Split
from restyle.models.common.lexicon import Lexicon, fit_lexicon, usable_rows
from restyle.models.common.vocabulary import Vocabulary, is_writable
from restyle.models.errors import RestyleError
from restyle.models.splice.core.clauses import clause_spans, is_wide
from restyle.models.splice.core.config import Config
from restyle.models.splice.core.critic import fit_critic
from restyle.models.splice.core.topics import topic_vectors
from restyle.models.splice.core.trained import Clause, Trained

_LONGEST = 16  # words of a clause that is kept
_SENTENCES = 60_000  # that it learns from, at most


def train(config: Config, corpus: Corpus, vocabulary: Vocabulary, vectors: Tensor) -> Trained:
    rows, given = usable_rows(corpus, _SENTENCES), corpus.train
    if 2 * sum(any(map(is_wide, given.words[row])) for row in rows) < len(rows):
        raise RestyleError("splice is for scripts such as Chinese, and this corpus has another: use graft")
    critic = fit_critic([given.words[row] for row in rows], [given.styles[row] for row in rows])
    found = [
        (given.texts[row], given.words[row][span], given.styles[row])
        for row in rows
        for span in clause_spans(given.words[row])
    ]
    uses = Counter((words, style) for _, words, style in found)
    shortest = {(words, style): text for text, words, style in sorted(found, key=lambda own: -len(own[0]))}
    kept = []
    for number, name in enumerate(corpus.styles):
        own = [
            Clause(words, style, count, shortest[words, style])
            for (words, style), count in uses.most_common()
            if style == number and len(words) <= _LONGEST and all(map(is_writable, words))
        ]
        if not own:
            raise RestyleError(f"splice needs clauses of at most {_LONGEST} words, and {name!r} has none")
        kept += own[: config.clauses]

    texts, words, styles = zip(*found, strict=True)
    lexicon = fit_lexicon(replace(corpus, train=Split(texts, words, [], styles)), vocabulary, vectors)
    topics = topic_vectors([lexicon.encode(own) for own in dict.fromkeys(words)], lexicon)
    return Trained(critic, Lexicon(vocabulary, topics, lexicon.weights, lexicon.counts), kept)
