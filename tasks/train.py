"""Train one system. How it decodes is not decided here, so a decoding setting retrains nothing."""

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic
from restyle.config.params import Params
from restyle.method import method_named
from restyle.tasks.inputs import CORPUS_FILES, read_corpus, read_needs
from restyle.tasks.resumable import resumable


def run(params: Params, system: str) -> None:
    config, corpus, index = params.training_of(system), read_corpus(), layout.INDEXES / system
    method = params.method_of(system)
    with (
        resumable(
            f"train-{system}", params, config, [*CORPUS_FILES, layout.NEEDS / method, index]
        ) as training,
        atomic(layout.WEIGHTS / system) as folder,
    ):
        folder.mkdir()
        pretrained = read_needs(params, system, corpus, training.device)
        method_named(method).train(config, corpus, pretrained, index, training, folder)
