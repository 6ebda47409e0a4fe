"""Rewriting with a trained TSST model: retrieve, search, align, and rerank the beam's outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from restyle.artifacts.disk import read_json
from restyle.artifacts.tensors import read_tensors
from restyle.models.tsst.alignment import align, repeats_itself
from restyle.models.tsst.config import Architecture, RetrievalConfig
from restyle.models.tsst.evidence import explain
from restyle.models.tsst.files import DESCRIPTION, WEIGHTS, saved_networks
from restyle.models.tsst.method import Decoding
from restyle.models.tsst.model import Generator
from restyle.models.tsst.padding import pad, unpad
from restyle.models.tsst.retrieval.samples import Samples
from restyle.models.tsst.retrieval.storage import open_saved, read_pool
from restyle.models.tsst.search import beam_search
from restyle.nn.batching import device_of
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.config import ClassifierConfig, LanguageModelConfig
from restyle.nn.language_model import LanguageModel
from restyle.nn.loop import section
from restyle.nn.vocabulary import UNK, Vocabulary
from restyle.rewriting.words.adapter import WordAdapter
from restyle.text.words import DEFAULT_STRENGTH, Draft, Request, WordEdit, Words, apply_edits

_REQUESTS_AT_A_TIME, _SEARCHES_AT_A_TIME = 256, 64
_STRENGTH_RANGE = 2500  # the style's weight at strength 1 over that at 0
_LENGTH_CREDIT = 2.5  # nats a word, or the language model would always favour a shorter sentence


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(load_editor(folder, decoding, device))


def load_editor(folder: Path, decoding: Decoding, device: torch.device) -> "TsstRewriter":
    description, tensors = read_json(folder / DESCRIPTION), read_tensors(folder / WEIGHTS)
    config = RetrievalConfig(**description["retrieval"])
    vocabulary, style_weights = Vocabulary(description["vocabulary"]), tensors["leanings"].to(device)
    words, styles = style_weights.shape
    sizes = description["forward"]["embedding"], description["forward"]["hidden"]
    generator = Generator(Architecture(**description["network"]), words, styles, *sizes)
    classifier = AttentionClassifier(
        ClassifierConfig.model_construct(**description["classifier"]), words, styles
    )
    backward = LanguageModelConfig.model_construct(dropout=0.0, **description["backward"])
    language_model = LanguageModel(backward, words, styles, backward=True)
    networks = saved_networks(generator, classifier, language_model)
    networks.load_state_dict(section(tensors, "networks."))
    networks.to(device).eval().requires_grad_(False)

    pool = read_pool(folder)
    retriever = open_saved(folder, config, pool, vocabulary, generator.encoder, description["seed"])
    samples, writable = Samples(pool, retriever, config.k), vocabulary.writable().to(device)
    return TsstRewriter(
        generator,
        samples,
        tensors["gists"].to(device),
        classifier,
        language_model,
        style_weights,
        vocabulary,
        writable,
        decoding,
    )


@dataclass(frozen=True)
class Hypothesis:
    edits: tuple[WordEdit, ...]
    words: Words
    search_score: float


@dataclass(frozen=True)
class TsstRewriter:
    generator: Generator
    samples: Samples
    sample_values: Tensor  # of the pool's sentences
    classifier: AttentionClassifier
    language_model: LanguageModel
    style_weights: Tensor
    vocabulary: Vocabulary
    writable: Tensor
    decoding: Decoding

    def style_logits(self, sentences: Sequence[Words]) -> Tensor:
        return self.classifier.logits([self.vocabulary.encode(words) for words in sentences]).cpu()

    @torch.inference_mode()
    def rewrite(self, requests: Sequence[Request], strength: float) -> list[Draft]:
        return [
            draft
            for first in range(0, len(requests), _REQUESTS_AT_A_TIME)
            for draft in self._rewrite(requests[first : first + _REQUESTS_AT_A_TIME], strength)
        ]

    def _rewrite(self, requests: Sequence[Request], strength: float) -> list[Draft]:
        sources = [self.vocabulary.encode(request.words) for request in requests]
        retrieved = self.samples.rows(sources, [request.target for request in requests])
        order = sorted(range(len(requests)), key=lambda index: len(sources[index]))
        proposed: dict[int, list[Hypothesis]] = {}
        for first in range(0, len(order), _SEARCHES_AT_A_TIME):
            group = order[first : first + _SEARCHES_AT_A_TIME]
            found = self._propose(
                [requests[i] for i in group], [sources[i] for i in group], [retrieved[i] for i in group]
            )
            proposed.update(zip(group, found, strict=True))
        beams = [proposed[index] for index in range(len(requests))]
        if self.decoding.greedy:
            chosen = [beam[0] for beam in beams]
        else:
            chosen = self._rerank(requests, beams, strength)
        return [
            explain(candidate.edits, [self.samples.pool.texts[row] for row in rows])
            for candidate, rows in zip(chosen, retrieved, strict=True)
        ]

    def _propose(
        self, requests: Sequence[Request], sources: list[list[int]], retrieved: list[list[int]]
    ) -> list[list[Hypothesis]]:
        device = device_of(self.generator)
        styles, targets = torch.tensor([(r.source, r.target) for r in requests], device=device).T
        samples = self.samples.ids(retrieved, device)
        values = self.sample_values[torch.tensor(retrieved)].float()
        memory = self.generator.read(pad(sources, device), samples, targets, values)
        if self.decoding.greedy:
            outputs = unpad(self.generator.generate(memory, allowed=memory.allowed(self.writable))[0])
            return [[self._aligned(*each)] for each in zip(requests, sources, outputs, strict=True)]
        words, weights = memory.slots.words, self.style_weights
        against = (weights[words, styles[:, None]] - weights[words, targets[:, None]]).relu()
        beams = beam_search(
            self.generator, memory, self.decoding.beam, self.writable, -self.decoding.steer * against
        )
        return [self._candidates(*each) for each in zip(requests, sources, beams, strict=True)]

    def _candidates(
        self, request: Request, source: list[int], beam: list[tuple[list[int], float]]
    ) -> list[Hypothesis]:
        """The beam's outputs as they can be used, and last the input itself, as likely as their best."""
        candidates: dict[Words, Hypothesis] = {}
        for output, score in beam:
            candidate = self._aligned(request, source, output, score)
            words = candidate.words
            if words not in ((), request.words) and not repeats_itself(request.words, words):
                candidates.setdefault(words, candidate)
        return [*candidates.values(), Hypothesis((), request.words, beam[0][1] if beam else 0.0)]

    def _aligned(
        self, request: Request, source: list[int], output: list[int], score: float = 0.0
    ) -> Hypothesis:
        # A copied unknown word comes back either way. The paper's decoding may also replace one.
        kept = () if self.decoding.greedy else (UNK,)
        fixed = [locked or word in kept for locked, word in zip(request.locked, source, strict=True)]
        edits = align(source, output, fixed, self.vocabulary)
        return Hypothesis(edits, apply_edits(request.words, edits), score)

    def _rerank(
        self, requests: Sequence[Request], candidates: list[list[Hypothesis]], strength: float
    ) -> list[Hypothesis]:
        """Strength moves only the style's weight, so more of it can never pick a less styled candidate."""
        flat = [(r, candidate) for r, group in zip(requests, candidates, strict=True) for candidate in group]
        ids = [self.vocabulary.encode(candidate.words) for _, candidate in flat]
        targets = [request.target for request, _ in flat]
        style = -nn.functional.cross_entropy(
            self.classifier.logits(ids).cpu(), torch.tensor(targets), reduction="none"
        )
        scores = torch.tensor([c.search_score - self.decoding.content * _removed(c.edits) for _, c in flat])
        scores += self.decoding.style * _STRENGTH_RANGE ** (strength - DEFAULT_STRENGTH) * style
        if self.decoding.fluency:
            credit = _LENGTH_CREDIT * torch.tensor([len(sentence) for sentence in ids])
            scores += self.decoding.fluency * (self.language_model.score(ids, targets).cpu() + credit)
        parts = scores.split([len(group) for group in candidates])
        return [group[int(part.argmax())] for group, part in zip(candidates, parts, strict=True)]


def _removed(edits: Sequence[WordEdit]) -> int:
    return sum(edit.end - edit.start for edit in edits)
