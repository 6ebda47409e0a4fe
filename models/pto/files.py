"""Point-Then-Operate on disk: its sizes and vocabulary as JSON, and all its networks in one file."""

from torch import nn

from restyle.models.pto.model import Agents
from restyle.nn.pretraining import Pretrained

FORMAT = 1

DESCRIPTION, NETWORKS = "pto.json", "networks.safetensors"


def saved_networks(agents: Agents, pretrained: Pretrained) -> nn.Module:
    """What decoding needs: the trained pointer takes the place of the shared classifier."""
    shared = {name: network for name, network in pretrained.named_children() if name != "classifier"}
    return nn.ModuleDict({"agents": agents, **shared})
