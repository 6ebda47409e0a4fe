"""Build what a system looks things up in: TSST's retrieval index, or graft's mined phrase swaps."""

from restyle.methods import training_of
from restyle.storage.disk import atomic, write_json
from restyle.tasks.inputs import CORPUS_FILES, read_corpus, read_needs
from restyle.tasks.resumable import resumable
from restyle.workspace import layout
from restyle.workspace.params import Params


def run(params: Params, system: str) -> None:
    config, corpus = params.training_of(system), read_corpus()
    method = params.method_of(system)
    with (
        resumable(f"index-{system}", params, config, [*CORPUS_FILES, layout.NEEDS / method]) as training,
        atomic(layout.INDEXES / system) as folder,
    ):
        folder.mkdir()
        pretrained = read_needs(params, system, corpus, training.device)
        if index := getattr(training_of(method), "index", None):
            index(config, corpus, pretrained, training, folder)
        else:
            write_json(folder / "index.json", {})  # a DVC remote does not keep an empty folder
