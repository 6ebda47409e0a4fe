"""Nothing is learnt: the user's model is copied, so that the model folder works alone."""

from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.errors import RestyleError
from restyle.models.checkpoint.config import Config
from restyle.models.checkpoint.files import NETWORK, PREFIX
from restyle.nn.corpus import Corpus
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained
from restyle.nn.seq2seq import load_seq2seq
from restyle.rewriting.sentences.files import write_files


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
