"""Point-Then-Operate on disk: its sizes and vocabulary as JSON, and all its networks in one file."""

from pathlib import Path
from typing import Any

import torch
from torch import nn

from restyle.errors import RestyleError
from restyle.files import read_json, write_json
from restyle.models.common.config import ClassifierConfig, LanguageModelConfig, PretrainConfig
from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run
from restyle.models.common.pretraining import Pretrained
from restyle.models.common.vocabulary import Vocabulary
from restyle.models.pto.core.config import Config, Sizes
from restyle.models.pto.core.networks import Agents
from restyle.models.pto.core.operations import Operator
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
    write_json(folder / _DESCRIPTION, _describe(config, corpus, pretrained.config))


def load(folder: Path, decoding: Decoding, device: torch.device) -> PointThenOperate:
    description = read_json(folder / _DESCRIPTION)
    if description["format"] > FORMAT:
        raise RestyleError(f"{folder} has PTO format {description['format']}, which needs a newer restyle")
    vocabulary = Vocabulary(description["words"])
    pretrained = Pretrained(_untrainable(description["shared"]), len(vocabulary), description["styles"])
    agents = Agents(Sizes(**description["sizes"]), pretrained.classifier, vocabulary.writable())
    networks = _networks(agents, pretrained)
    networks.load_state_dict(read_tensors(folder / _NETWORKS))
    networks.to(device).eval().requires_grad_(False)
    return PointThenOperate(
        agents, pretrained, vocabulary, [*map(Operator, description["operators"])], decoding
    )


def _describe(config: Config, corpus: Corpus, shared: PretrainConfig) -> dict[str, Any]:
    """No training settings, so that a new one never stops an old model from loading."""
    return {
        "format": FORMAT,
        "sizes": config.model_dump(include=set(Sizes.model_fields)),
        "shared": {name: network.model_dump(include={"embedding", "hidden"}) for name, network in shared},
        "operators": config.operators,
        "styles": len(corpus.styles),
        "words": corpus.vocabulary.words,
    }


def _untrainable(sizes: dict[str, Any]) -> PretrainConfig:
    """Enough of the shared networks' settings to build them."""
    return PretrainConfig.model_construct(
        forward=LanguageModelConfig.model_construct(**sizes["forward"], dropout=0.0),
        backward=LanguageModelConfig.model_construct(**sizes["backward"], dropout=0.0),
        classifier=ClassifierConfig.model_construct(**sizes["classifier"]),
        stop=ClassifierConfig.model_construct(**sizes["stop"]),
    )


def _networks(agents: Agents, pretrained: Pretrained) -> nn.Module:
    """What decoding needs: the trained pointer takes the place of the shared classifier."""
    shared = {name: network for name, network in pretrained.named_children() if name != "classifier"}
    return nn.ModuleDict({"agents": agents, **shared})
