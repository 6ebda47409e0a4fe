"""Nothing is learnt: the user's model is copied, so that the model folder works alone."""

from pathlib import Path

from restyle.errors import RestyleError
from restyle.methods.sentences.files import write_files
from restyle.models.checkpoint.core.config import Config
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.runtime.hub import from_pretrained
from restyle.storage.disk import write_json
from restyle.workspace import layout

NETWORK, PREFIX = "network", "prefix.json"


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    if not config.model:
        raise RestyleError(
            "a system of the method checkpoint needs a `model`: a folder, or a name on the hub"
        )
    from_pretrained(AutoModelForSeq2SeqLM, config.model, dtype="auto").save_pretrained(folder / NETWORK)
    from_pretrained(AutoTokenizer, config.model).save_pretrained(folder / NETWORK)
    write_json(folder / PREFIX, config.prefix)
    write_files(corpus, layout.NEEDS / "checkpoint", folder)
