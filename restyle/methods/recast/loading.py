"""A trained recast, from its files."""

from dataclasses import replace
from pathlib import Path

import torch

from restyle.methods.recast.core import files
from restyle.methods.recast.core.encoding import Encoder
from restyle.methods.recast.core.rewriter import Recast
from restyle.methods.recast.evidence import NearestPairs
from restyle.methods.sentences.seq2seq import load_seq2seq
from restyle.methods.sentences.showing import Script
from restyle.models.common.classifier import AttentionClassifier
from restyle.models.common.config import ClassifierConfig
from restyle.models.precision import fastest_format
from restyle.models.recast.settings import Decoding
from restyle.storage.disk import read_json
from restyle.storage.tensors import read_tensors
from restyle.workspace.schemas.pairs import read_pairs

DEVICE = "auto"  # unless the caller names one


def load(folder: Path, decoding: Decoding, device: torch.device) -> Recast:
    settings, weights = read_json(folder / files.SETTINGS), read_tensors(folder / files.CRITIC)
    styles, script = settings["styles"], settings["script"]
    network = folder / files.NETWORK
    model, tokenizer = load_seq2seq(network if network.exists() else folder.parent)  # in an export
    student = files.student_of(model, tokenizer, device)
    student.for_rewriting(fastest_format(device))
    config = ClassifierConfig(**settings["critic"])
    critic = AttentionClassifier(config, len(weights["embedding.weight"]), len(styles))
    leans = weights.pop("leans").float()
    critic.load_state_dict(weights)
    recast = Recast(
        student,
        critic.to(device).eval(),
        Encoder(tokenizer, styles),
        Script.from_dict(script),
        settings["shortlist"],
        leans,
        frozenset(settings["ordinary"]),
        decoding,
    )
    pairs = folder / files.PAIRS
    return replace(recast, evidence=NearestPairs(read_pairs(pairs), styles)) if pairs.exists() else recast
