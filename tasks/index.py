"""Build what a system looks things up in: TSST's retrieval index, or graft's mined phrase swaps."""

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, write_json
from restyle.config.params import Params
from restyle.method import method_named
from restyle.tasks.inputs import CORPUS_FILES, read_corpus, read_needs
from restyle.tasks.resumable import resumable


def run(params: Params, system: str) -> None:
    config, corpus = params.training_of(system), read_corpus()
    method = params.method_of(system)
    with (
        resumable(f"index-{system}", params, config, [*CORPUS_FILES, layout.NEEDS / method]) as training,
        atomic(layout.INDEXES / system) as folder,
    ):
        folder.mkdir()
        pretrained = read_needs(params, system, corpus, training.device)
        method_named(method).index(config, corpus, pretrained, training, folder)
        if not any(folder.iterdir()):
            write_json(folder / "index.json", {})  # a DVC remote does not keep an empty folder
