"""Point-Then-Operate on disk: its settings and vocabulary as JSON, and all its networks in one file."""

from pathlib import Path

import torch
from torch import nn

from restyle.errors import RestyleError
from restyle.files import read_json, write_json
from restyle.models.common.config import PretrainConfig
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.common.vocabulary import Vocabulary
from restyle.models.pto.core.config import Config
from restyle.models.pto.core.networks import Agents
from restyle.models.pto.core.training import train_agents
from restyle.models.pto.decoding import PointThenOperate
from restyle.models.pto.settings import Decoding
from restyle.weights import read_tensors, write_tensors

FORMAT = 1

_DESCRIPTION = "pto.json"
_NETWORKS = "networks.safetensors"


def index(config: Config, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
    """PTO looks nothing up. The file is there because a DVC remote does not keep an empty folder."""
    write_json(folder / "index.json", {})


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    agents = train_agents(config, corpus, pretrained, run)
    write_tensors(folder / _NETWORKS, _networks(agents, pretrained).state_dict())
    description = {
        "format": FORMAT,
        "config": config.model_dump(mode="json"),
        "pretrain": pretrained.config.model_dump(mode="json"),
        "styles": len(corpus.styles),
        "words": corpus.vocabulary.words,
    }
    write_json(folder / _DESCRIPTION, description)


def load(folder: Path, decoding: Decoding, device: torch.device) -> PointThenOperate:
    description = read_json(folder / _DESCRIPTION)
    if description["format"] > FORMAT:
        raise RestyleError(f"{folder} has PTO format {description['format']}, which needs a newer restyle")
    config, vocabulary = Config.model_validate(description["config"]), Vocabulary(description["words"])
    shared = PretrainConfig.model_validate(description["pretrain"])
    pretrained = Pretrained(shared, len(vocabulary), description["styles"])
    agents = Agents(config, pretrained.classifier, vocabulary.writable())
    networks = _networks(agents, pretrained)
    networks.load_state_dict(read_tensors(folder / _NETWORKS))
    networks.to(device).eval().requires_grad_(False)
    return PointThenOperate(agents, pretrained, vocabulary, config.operators, decoding)


def _networks(agents: Agents, pretrained: Pretrained) -> nn.Module:
    """What decoding needs: the trained pointer takes the place of the shared classifier."""
    shared = {name: network for name, network in pretrained.named_children() if name != "classifier"}
    return nn.ModuleDict({"agents": agents, **shared})
