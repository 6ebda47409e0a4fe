"""Build what a system looks things up in: TSST's retrieval index, or graft's mined phrase swaps."""

from restyle import layout
from restyle.files import atomic
from restyle.methods import method_named
from restyle.params import Params
from restyle.tasks.inputs import CORPUS_FILES, read_corpus, read_pretrained
from restyle.tasks.resumable import resumable


def run(params: Params, system: str) -> None:
    config, corpus = params.training_of(system), read_corpus()
    with (
        resumable(f"index-{system}", params, config, [*CORPUS_FILES, layout.PRETRAINED]) as training,
        atomic(layout.INDEXES / system) as folder,
    ):
        folder.mkdir()
        pretrained = read_pretrained(params.pretrain, corpus, training.device)
        method_named(params.method_of(system)).index(config, corpus, pretrained, training, folder)
