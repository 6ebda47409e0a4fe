"""A trained Point-Then-Operate, from its files."""

from pathlib import Path
from typing import Any

import torch

from restyle.errors import RestyleError
from restyle.methods.pto.core.files import DESCRIPTION, FORMAT, NETWORKS, saved_networks
from restyle.methods.words.adapter import WordAdapter
from restyle.models.common.config import ClassifierConfig, LanguageModelConfig, PretrainConfig
from restyle.models.common.pretraining import Pretrained
from restyle.models.common.vocabulary import Vocabulary
from restyle.models.pto.core.config import Config, Sizes
from restyle.models.pto.core.networks import Agents
from restyle.models.pto.core.operations import Operator
from restyle.models.pto.decoding import PointThenOperate
from restyle.models.pto.settings import Decoding
from restyle.storage.disk import read_json
from restyle.storage.tensors import read_tensors


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(load_editor(folder, decoding, device))


def load_editor(folder: Path, decoding: Decoding, device: torch.device) -> PointThenOperate:
    description = read_json(folder / DESCRIPTION)
    if description["format"] > FORMAT:
        raise RestyleError(f"{folder} has PTO format {description['format']}, which needs a newer restyle")
    vocabulary = Vocabulary(description["words"])
    pretrained = Pretrained(
        _untrainable(description["shared"]), len(vocabulary), description["styles"], Config.needs
    )
    agents = Agents(Sizes(**description["sizes"]), pretrained.classifier, vocabulary.writable())
    networks = saved_networks(agents, pretrained)
    networks.load_state_dict(read_tensors(folder / NETWORKS))
    networks.to(device).eval().requires_grad_(False)
    return PointThenOperate(
        agents, pretrained, vocabulary, [*map(Operator, description["operators"])], decoding
    )


def _untrainable(sizes: dict[str, Any]) -> PretrainConfig:
    """Enough of the shared networks' settings to build them."""
    return PretrainConfig.model_construct(
        forward=LanguageModelConfig.model_construct(**sizes["forward"], dropout=0.0),
        backward=LanguageModelConfig.model_construct(**sizes["backward"], dropout=0.0),
        classifier=ClassifierConfig.model_construct(**sizes["classifier"]),
        stop=ClassifierConfig.model_construct(**sizes["stop"]),
    )
