"""Splice's one stage."""

from pathlib import Path

from restyle.methods.splice.core.files import write_trained
from restyle.methods.word_vectors import vectors_for
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.splice.core import training
from restyle.models.splice.core.config import Config


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    write_trained(folder, training.train(config, corpus, *vectors_for(corpus, config.vectors, 0, run.device)))
