"""TSST's two stages: building the retrieval index, and training with it."""

from pathlib import Path

import numpy as np
import torch

from restyle.methods.tsst.core.files import DESCRIPTION, WEIGHTS, saved_networks
from restyle.methods.tsst.core.retrieval.storage import (
    open_index,
    read_pool,
    save_retriever,
    write_index,
)
from restyle.models.common.config import SHAPE
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.common.regression import weigh_words
from restyle.models.tsst.core.config import Config, RetrievalConfig
from restyle.models.tsst.core.initialisation import new_generator
from restyle.models.tsst.core.retrieval import Samples, draw_pool
from restyle.models.tsst.core.training import Training
from restyle.storage.disk import write_json
from restyle.storage.tensors import write_tensors

_SENTENCES_AT_A_TIME = 16_384
_PENALTY = 0.35  # on the squares of the words' leanings; the noise's thresholds are set for this scale


def index(config: Config, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
    pool = draw_pool(corpus, config.pool, run.seed_for("pool"))
    encoder = new_generator(config, corpus, pretrained.forward_lm, run).encoder
    write_index(folder, config, pool, corpus.vocabulary, encoder)


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    generator = new_generator(config, corpus, pretrained.forward_lm, run)
    pool = read_pool(index)
    retriever = open_index(index, config, pool, corpus.vocabulary, generator.encoder, run.seed)
    no_vectors = np.empty((len(corpus.vocabulary), 0))
    leanings = torch.tensor(
        weigh_words(corpus.train.ids, corpus.train.styles, no_vectors, _PENALTY)[0]
    ).float()
    Training(config, corpus, pretrained, generator, Samples(pool, retriever, config.k), run).train(leanings)

    save_retriever(folder, pool, retriever)
    networks = saved_networks(generator, pretrained.classifier, pretrained.backward_lm)
    with torch.no_grad():
        gists = torch.cat(
            [generator.gists(ids.to(run.device).long()) for ids in pool.ids.split(_SENTENCES_AT_A_TIME)]
        )
    write_tensors(
        folder / WEIGHTS,
        {"leanings": leanings, "gists": gists.half(), **networks.state_dict(prefix="networks.")},
    )
    # Only what loading needs, so that a new training setting cannot break an old model.
    shared = pretrained.config.model_dump(include=dict.fromkeys(config.needs, SHAPE))
    description = {
        "retrieval": config.model_dump(include=set(RetrievalConfig.model_fields)),
        "network": config.network.model_dump(),
        **shared,
        "seed": run.seed,
        "vocabulary": corpus.vocabulary.words,
    }
    write_json(folder / DESCRIPTION, description)
