"""A trained splice, from its files."""

from pathlib import Path

import torch

from restyle.methods.splice.core.files import read_trained
from restyle.methods.words.adapter import WordAdapter
from restyle.models.splice.decoding import SpliceRewriter
from restyle.models.splice.settings import Decoding


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(SpliceRewriter(read_trained(folder), decoding), by_pauses=True)
