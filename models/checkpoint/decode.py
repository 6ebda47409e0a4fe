"""A user's own sequence-to-sequence model, decoded by plain `generate`."""

from pathlib import Path

import torch

from restyle.artifacts.disk import read_json
from restyle.models.checkpoint.files import NETWORK, PREFIX
from restyle.models.checkpoint.method import Decoding
from restyle.nn.seq2seq import load_seq2seq
from restyle.rewriting.sentences.adapter import Generating
from restyle.rewriting.sentences.beam_search import beam_search_writer
from restyle.rewriting.sentences.files import STYLES


def load(folder: Path, decoding: Decoding, device: torch.device) -> Generating:
    model, tokenizer = load_seq2seq(folder / NETWORK)
    styles, template = read_json(folder / STYLES), read_json(folder / PREFIX)
    write = beam_search_writer(model, tokenizer, template, styles, decoding.beam, device)
    return Generating.load(write, folder, device)
