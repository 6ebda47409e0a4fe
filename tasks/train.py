"""Train one system. How it decodes is not decided here, so a decoding setting retrains nothing."""

from restyle.methods import training_of
from restyle.storage.disk import atomic
from restyle.tasks.inputs import CORPUS_FILES, read_corpus, read_needs
from restyle.tasks.resumable import resumable
from restyle.workspace import layout
from restyle.workspace.params import Params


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
        training_of(method).train(config, corpus, pretrained, index, training, folder)
