"""A trained recast, from its files."""

from functools import cache, partial
from pathlib import Path

import torch

from restyle.artifacts.disk import read_json
from restyle.method import Rewriter
from restyle.models.recast import files
from restyle.models.recast.evidence import evidence_in
from restyle.models.recast.method import Decoding
from restyle.models.recast.model import Student, load_network, load_tokenizer
from restyle.models.recast.prompting import Encoder
from restyle.models.recast.rewriter import Recast
from restyle.models.recast.seq2seq import Seq2SeqRecast
from restyle.nn.causal.decoder import Decoder
from restyle.nn.causal.shortlist import Shortlist
from restyle.nn.quantization import fastest_format, to_int8
from restyle.quality.encoder import SentenceEncoder
from restyle.rewriting.sentences.files import CHECKER, MASKER, STYLES
from restyle.rewriting.sentences.masking import Masker


def load(folder: Path, decoding: Decoding, device: torch.device) -> Rewriter:
    settings, network = read_json(folder / files.SETTINGS), files.network_in(folder)
    if "templates" not in settings:
        return Seq2SeqRecast(folder, decoding, device)
    # In bfloat16 a rewrite would often depend on its batch, so the only other format is float32.
    is_int8 = fastest_format(device) == "int8"
    opened = partial(load_network, network, "auto" if is_int8 else "float32")
    student = Student.of(opened(), device)
    if is_int8:
        to_int8(student.network, opened)
    encoder = Encoder(load_tokenizer(network), settings["templates"])
    shortlist = Shortlist(student.output_layer, settings["shortlist"], int8=is_int8)

    @cache
    def decoder_for(target: int) -> Decoder:
        return Decoder(student.network, encoder.prompts[target], [encoder.stop], device, shortlist=shortlist)

    masker, evidence = (
        Masker.from_dict(read_json(folder / MASKER)),
        evidence_in(folder, read_json(folder / STYLES)),
    )
    return Recast(decoder_for, encoder, masker, SentenceEncoder(folder / CHECKER, device), decoding, evidence)
