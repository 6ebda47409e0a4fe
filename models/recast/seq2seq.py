"""A model folder of format 2, whose student is a sequence-to-sequence model with a style classifier."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from restyle.artifacts.disk import read_json
from restyle.artifacts.tensors import read_tensors
from restyle.method import Candidate, Passage
from restyle.models.recast import files
from restyle.models.recast.evidence import evidence_in
from restyle.models.recast.method import Decoding
from restyle.nn.causal.special_tokens import bare_tokens
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.config import ClassifierConfig
from restyle.nn.seq2seq import load_seq2seq
from restyle.rewriting.sentences.adapter import Generating
from restyle.rewriting.sentences.beam_search import beam_search_writer
from restyle.rewriting.sentences.masking import Masker
from restyle.text.wording import Wording

_CLASSIFIER = "critic.safetensors"


class Seq2SeqRecast:
    long_sentences = False

    def __init__(self, folder: Path, decoding: Decoding, device: torch.device) -> None:
        settings, weights = read_json(folder / files.SETTINGS), read_tensors(folder / _CLASSIFIER)
        styles, self._masker = settings["styles"], Masker.from_dict(settings["script"])
        model, self._tokenizer = load_seq2seq(files.network_in(folder), dtype="float32")
        model.generation_config.no_repeat_ngram_size = (
            None  # its base's, which forbids a copy of a repetition
        )
        write = beam_search_writer(model, self._tokenizer, "{target}: ", styles, decoding.beam, device)
        self._generating, self._evidence = Generating(write, self._masker, None), evidence_in(folder, styles)
        config = ClassifierConfig(**settings["critic"])
        self._classifier = (
            AttentionClassifier(config, len(weights.pop("leans")), len(styles)).to(device).eval()
        )
        self._classifier.load_state_dict(weights)

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        ids = bare_tokens(self._tokenizer, [f" {self._masker.plainly(s.text)}" for s in sentences])
        return self._classifier.logits([row or [0] for row in ids]).cpu()

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        return [
            [c._replace(evidence=self._evidence(passage, c.text)) for c in found if c.text != passage.text]
            for passage, found in zip(passages, self._generating.rewrite(passages, strength), strict=True)
        ]
