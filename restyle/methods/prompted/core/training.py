"""Nothing is learnt: the prompts are put beside the checker."""

import shutil
from pathlib import Path

from restyle.methods.sentences.files import write_files
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.prompted.core.config import Config
from restyle.workspace import layout

_NEEDS = layout.NEEDS / "prompted"


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    write_files(corpus, _NEEDS, folder)
    shutil.copyfile(_NEEDS / layout.PROMPTS.name, folder / layout.PROMPTS.name)
