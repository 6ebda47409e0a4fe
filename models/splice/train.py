"""Splice's training is counting: it keeps the corpus's clauses, and weighs their words and letters."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from torch import Tensor

from restyle.artifacts.schemas.corpus import read_language
from restyle.errors import RestyleError
from restyle.models.splice.clauses import clause_spans, is_wide
from restyle.models.splice.config import Config
from restyle.models.splice.files import Clause, Trained, write_trained
from restyle.models.splice.style_classifier import fit_style_classifier
from restyle.models.splice.topics import topic_vectors
from restyle.nn.corpus import Corpus, Split
from restyle.nn.lexicon import Lexicon, fit_lexicon, usable_rows
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained
from restyle.nn.vocabulary import Vocabulary, is_writable
from restyle.nn.word_vectors import vectors_for
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language
from restyle.text.words import Words

_LONGEST = 16  # words of a clause that is kept
_SENTENCES = 60_000  # that it learns from, at most


def fit(config: Config, corpus: Corpus, vocabulary: Vocabulary, vectors: Tensor) -> Trained:
    rows, given = usable_rows(corpus, _SENTENCES), corpus.train
    if 2 * sum(any(map(is_wide, given.words[row])) for row in rows) < len(rows):
        raise RestyleError("splice is for scripts such as Chinese, and this corpus has another: use graft")
    style_classifier = fit_style_classifier(
        [given.words[row] for row in rows], [given.styles[row] for row in rows]
    )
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
    return Trained(style_classifier, Lexicon(vocabulary, topics, lexicon.weights, lexicon.counts), kept)


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    language = language_named(read_language())
    words = [_with_commas(*own, language) for own in zip(corpus.train.texts, corpus.train.words, strict=True)]
    vocabulary, vectors = vectors_for(corpus, config.vectors, 0, run.device)
    corpus = replace(corpus, train=replace(corpus.train, words=words))
    write_trained(folder, fit(config, corpus, vocabulary, vectors))


def _with_commas(text: str, words: Words, language: Language) -> Words:
    """For the spaces that part clauses in a script without spaces."""
    if " " not in text or not any(map(language.is_unspaced, words)):
        return words
    tokens = language.tokenize(text)
    pauses = language.pauses(tokens)
    parts = ((",", own.word) if place in pauses else (own.word,) for place, own in enumerate(tokens))
    return tuple(word for part in parts for word in part)
