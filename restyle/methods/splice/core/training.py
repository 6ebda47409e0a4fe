"""Splice's one stage."""

from dataclasses import replace
from pathlib import Path

from restyle.methods.splice.core.files import write_trained
from restyle.methods.word_vectors import vectors_for
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.splice.core import training
from restyle.models.splice.core.config import Config
from restyle.models.words import Words
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language
from restyle.workspace.schemas.corpus import read_language


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    language = language_named(read_language())
    words = [_with_commas(*own, language) for own in zip(corpus.train.texts, corpus.train.words, strict=True)]
    vocabulary, vectors = vectors_for(corpus, config.vectors, 0, run.device)
    corpus = replace(corpus, train=replace(corpus.train, words=words))
    write_trained(folder, training.train(config, corpus, vocabulary, vectors))


def _with_commas(text: str, words: Words, language: Language) -> Words:
    """For the spaces that part clauses in a script without spaces."""
    if " " not in text or not any(map(language.is_unspaced, words)):
        return words
    tokens = language.tokenize(text)
    pauses = language.pauses(tokens)
    parts = ((",", own.word) if place in pauses else (own.word,) for place, own in enumerate(tokens))
    return tuple(word for part in parts for word in part)
