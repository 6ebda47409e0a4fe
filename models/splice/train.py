"""Splice's training is counting: it keeps the corpus's clauses, and weighs their words and letters."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from restyle.artifacts.schemas.corpus import read_language
from restyle.errors import RestyleError
from restyle.models.splice.clauses import clause_spans, is_wide
from restyle.models.splice.config import Config
from restyle.models.splice.files import Clause, Trained, write_trained
from restyle.models.splice.style_classifier import fit_style_classifier
from restyle.models.splice.topics import topic_vectors
from restyle.nn.corpus import Corpus, Split
from restyle.nn.lexicon import fit_lexicon, usable_rows
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained
from restyle.nn.vocabulary import is_writable
from restyle.nn.word_vectors import vectors_for
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language
from restyle.text.words import Words

_LONGEST = 16  # words of a clause that is kept
_SENTENCES = 60_000  # that it learns from, at most


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    language = language_named(read_language())
    sentences = zip(corpus.train.texts, corpus.train.words, strict=True)
    split = replace(corpus.train, words=[_with_commas(*sentence, language) for sentence in sentences])
    vocabulary, vectors = vectors_for(corpus, config.vectors, 0, run.device)
    rows = usable_rows(corpus, _SENTENCES)
    if 2 * sum(any(map(is_wide, split.words[row])) for row in rows) < len(rows):
        raise RestyleError("splice is for scripts such as Chinese, and this corpus has another: use graft")
    style_classifier = fit_style_classifier(
        [split.words[row] for row in rows], [split.styles[row] for row in rows]
    )
    found = [
        (split.texts[row], split.words[row][span], split.styles[row])
        for row in rows
        for span in clause_spans(split.words[row])
    ]
    uses = Counter((words, style) for _, words, style in found)
    shortest = {(words, style): text for text, words, style in sorted(found, key=lambda use: -len(use[0]))}
    kept = []
    for number, name in enumerate(corpus.styles):
        clauses = [
            Clause(words, style, count, shortest[words, style])
            for (words, style), count in uses.most_common()
            if style == number and len(words) <= _LONGEST and all(map(is_writable, words))
        ]
        if not clauses:
            raise RestyleError(f"splice needs clauses of at most {_LONGEST} words, and {name!r} has none")
        kept += clauses[: config.clauses]

    texts, words, styles = zip(*found, strict=True)
    lexicon = fit_lexicon(replace(corpus, train=Split(texts, words, [], styles)), vocabulary, vectors)
    topics = topic_vectors([lexicon.encode(clause) for clause in dict.fromkeys(words)], lexicon)
    write_trained(folder, Trained(style_classifier, replace(lexicon, vectors=topics), kept))


def _with_commas(text: str, words: Words, language: Language) -> Words:
    """For the spaces that part clauses in a script without spaces."""
    if " " not in text or not any(map(language.is_unspaced, words)):
        return words
    tokens = language.tokenize(text)
    pauses = language.pauses(tokens)
    parts = ((",", token.word) if place in pauses else (token.word,) for place, token in enumerate(tokens))
    return tuple(word for part in parts for word in part)
