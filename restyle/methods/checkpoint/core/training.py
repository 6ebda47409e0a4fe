"""Nothing is learnt: the user's model is copied, so that the model folder works alone."""

from pathlib import Path

from restyle.errors import RestyleError
from restyle.methods.sentences.files import write_files
from restyle.methods.sentences.seq2seq import load_seq2seq
from restyle.models.checkpoint.core.config import Config
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.storage.disk import write_json
from restyle.workspace import layout

NETWORK, PREFIX = "network", "prefix.json"


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    if not config.model:
        raise RestyleError(
            "a system of the method checkpoint needs a `model`: a folder, or a name on the hub"
        )
    for part in load_seq2seq(config.model, dtype="auto"):
        part.save_pretrained(folder / NETWORK)
    write_json(folder / PREFIX, config.prefix)
    write_files(corpus, layout.NEEDS / "checkpoint", folder)
