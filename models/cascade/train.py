"""Nothing is learnt: the members are listed. Their weights join them in the model folder."""

from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_json
from restyle.models.cascade.config import Config
from restyle.nn.corpus import Corpus
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    known = read_json(layout.NEEDS / "cascade" / layout.MEMBERS)
    write_json(folder / layout.MEMBERS, {name: known[name] for name in config.systems})
