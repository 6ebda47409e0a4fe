"""Nothing is learnt: the prompts are put beside the checker."""

import shutil
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.schemas.pairs import Pair, read_pairs
from restyle.distillation.spec import read_teacher_spec
from restyle.models.prompted.config import Config
from restyle.nn.corpus import Corpus
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained
from restyle.rewriting.folder import read_guide
from restyle.rewriting.sentences.files import write_files

_NEEDS = layout.NEEDS / "prompted"


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    given, guide = read_pairs(_NEEDS / layout.GIVEN_PAIRS.name), read_guide(_NEEDS)
    shown = [
        Pair(*example, *direction)
        for direction, prompt in read_teacher_spec(_NEEDS / layout.PROMPTS.name).prompts.items()
        for example in (guide.examples if guide else prompt.examples)
    ]
    write_files(corpus, _NEEDS, folder, shown, len(given))
    for name in (layout.PROMPTS.name, layout.STYLE.name):
        shutil.copyfile(_NEEDS / name, folder / name)
