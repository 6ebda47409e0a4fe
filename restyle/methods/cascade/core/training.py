"""Nothing is learnt: the members are listed. Their weights join them in the model folder."""

from pathlib import Path

from restyle.models.cascade.core.config import Config
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.storage.disk import read_json, write_json
from restyle.workspace import layout


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    known = read_json(layout.NEEDS / "cascade" / layout.MEMBERS)
    write_json(folder / layout.MEMBERS, {name: known[name] for name in config.systems})
