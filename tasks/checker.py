"""Train the checker that goes into every model folder."""

from dataclasses import replace

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic
from restyle.artifacts.schemas.corpus import read_language
from restyle.config.params import Params
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import fit_lexicon
from restyle.nn.vocabulary import Vocabulary
from restyle.nn.word_vectors import vectors_for
from restyle.quality.encoder import (
    CAPITAL,
    CASE_MARKS,
    case_marks,
    mark_small_start,
    write_accuracy,
    write_encoder,
    write_phrases,
)
from restyle.quality.train import train_encoder
from restyle.tasks.inputs import CORPUS_FILES, read_corpus
from restyle.tasks.resumable import resumable
from restyle.text.languages import language_named
from restyle.text.wording import Wording

_LEAST_CASED = 0.01  # of the sentences


def run(params: Params) -> None:
    config, plain = params.checker, read_corpus()
    corpus = _with_case_marks(plain)
    with resumable("checker", params, config, CORPUS_FILES) as training, atomic(layout.CHECKER) as folder:
        lexicon = fit_lexicon(
            corpus, *vectors_for(corpus, config.vectors, config.general_words, training.device)
        )
        write_encoder(folder, train_encoder(config, corpus, lexicon, training), lexicon)
        write_phrases(folder, plain, lexicon.vocabulary)
        language = language_named(read_language())
        dev = [Wording.of(text, language.tokenize(text)) for text in plain.dev.texts]
        write_accuracy(folder, dev, plain.dev.styles)
        if params.is_small_start:
            mark_small_start(folder)


def _with_case_marks(corpus: Corpus) -> Corpus:
    marks = list(map(case_marks, corpus.train.texts))
    if sum(CAPITAL in sentence for sentence in marks) < _LEAST_CASED * len(marks):
        return corpus
    train = replace(
        corpus.train, words=[words + added for words, added in zip(corpus.train.words, marks, strict=True)]
    )
    return replace(corpus, vocabulary=Vocabulary([*corpus.vocabulary.words, *CASE_MARKS]), train=train)
