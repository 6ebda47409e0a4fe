"""A trained recast, from its files."""

from dataclasses import replace
from pathlib import Path

import torch

from restyle.artifacts.disk import read_json
from restyle.artifacts.schemas.pairs import read_pairs
from restyle.artifacts.tensors import read_tensors
from restyle.models.recast import files
from restyle.models.recast.encoding import Encoder
from restyle.models.recast.evidence import NearestPairs
from restyle.models.recast.method import Decoding
from restyle.models.recast.model import student_of
from restyle.models.recast.rewriter import Recast
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.config import ClassifierConfig
from restyle.nn.quantization import fastest_format
from restyle.nn.seq2seq import load_seq2seq
from restyle.rewriting.sentences.masking import Masker


def load(folder: Path, decoding: Decoding, device: torch.device) -> Recast:
    settings, weights = read_json(folder / files.SETTINGS), read_tensors(folder / files.STYLE_CLASSIFIER)
    styles = settings["styles"]
    network = folder / files.NETWORK
    model, tokenizer = load_seq2seq(network if network.exists() else folder.parent)  # in an export
    student = student_of(model, tokenizer, device)
    student.for_rewriting(fastest_format(device))
    config = ClassifierConfig(**settings["critic"])
    style_classifier = AttentionClassifier(config, len(weights["embedding.weight"]), len(styles))
    style_weights = weights.pop("leans").float()
    style_classifier.load_state_dict(weights)
    recast = Recast(
        student,
        style_classifier.to(device).eval(),
        Encoder(tokenizer, styles),
        Masker.from_dict(settings["script"]),
        settings["shortlist"],
        style_weights,
        frozenset(settings["ordinary"]),
        decoding,
    )
    pairs = folder / files.PAIRS
    return replace(recast, evidence=NearestPairs(read_pairs(pairs), styles)) if pairs.exists() else recast
