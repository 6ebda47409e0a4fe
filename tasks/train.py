"""Train one system. How it decodes is not decided here, so a decoding setting retrains nothing."""

from restyle import layout
from restyle.files import atomic
from restyle.methods import method_named
from restyle.params import Params
from restyle.tasks.inputs import CORPUS_FILES, read_corpus, read_pretrained
from restyle.tasks.resumable import resumable


def run(params: Params, system: str) -> None:
    config, corpus, index = params.training_of(system), read_corpus(), layout.INDEXES / system
    with (
        resumable(f"train-{system}", params, config, [*CORPUS_FILES, layout.PRETRAINED, index]) as training,
        atomic(layout.WEIGHTS / system) as folder,
    ):
        folder.mkdir()
        pretrained = read_pretrained(params.pretrain, corpus, training.device)
        method_named(params.method_of(system)).train(config, corpus, pretrained, index, training, folder)
