"""Nothing is learnt: the prompts are put beside the checker."""

import shutil
from pathlib import Path

from restyle.artifacts import layout
from restyle.models.prompted.config import Config
from restyle.nn.corpus import Corpus
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained
from restyle.rewriting.sentences.files import write_files

_NEEDS = layout.NEEDS / "prompted"


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    write_files(corpus, _NEEDS, folder)
    for name in (layout.PROMPTS.name, layout.STYLE.name):
        shutil.copyfile(_NEEDS / name, folder / name)
