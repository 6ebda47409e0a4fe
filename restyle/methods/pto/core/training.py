"""Training Point-Then-Operate, which looks nothing up and so has no index."""

from pathlib import Path
from typing import Any

from restyle.methods.pto.core.files import DESCRIPTION, FORMAT, NETWORKS, saved_networks
from restyle.models.common.config import SHAPE, PretrainConfig
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.pto.core.config import Config, Sizes
from restyle.models.pto.core.training import train_agents
from restyle.storage.disk import write_json
from restyle.storage.tensors import write_tensors


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    agents = train_agents(config, corpus, pretrained, run)
    write_tensors(folder / NETWORKS, saved_networks(agents, pretrained).state_dict())
    write_json(folder / DESCRIPTION, _describe(config, corpus, pretrained.config))


def _describe(config: Config, corpus: Corpus, shared: PretrainConfig) -> dict[str, Any]:
    """No training settings, so that a new one never stops an old model from loading."""
    return {
        "format": FORMAT,
        "sizes": config.model_dump(include=set(Sizes.model_fields)),
        "shared": {name: network.model_dump(include=SHAPE) for name, network in shared},
        "operators": config.operators,
        "styles": len(corpus.styles),
        "words": corpus.vocabulary.words,
    }
