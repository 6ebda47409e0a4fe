"""Choosing the checkpoint on dev, with the shared networks and never the judges."""

import copy
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

import torch
from torch import Tensor, nn

from restyle.models.tsst.model import Generator
from restyle.models.tsst.padding import pad, unpad
from restyle.models.tsst.retrieval.samples import Samples
from restyle.nn.batching import Ids, by_length, device_of
from restyle.nn.corpus import Corpus
from restyle.nn.pretraining import Pretrained
from restyle.nn.vocabulary import BOS, EOS

_DEV_SENTENCES = 600
_FLUENCY_SLACK = 0.75  # nats a word


class BestCheckpoint(nn.Module):
    """The best weights so far. A module, so that they are checkpointed with the rest."""

    score: Tensor

    def __init__(self, generator: Generator) -> None:
        super().__init__()
        self.generator = copy.deepcopy(generator).requires_grad_(False)
        self.register_buffer("score", torch.tensor(-1.0))

    def consider(self, generator: Generator, score: float) -> None:
        if self.score <= torch.tensor(score):
            self.score.fill_(score)
            self.generator.load_state_dict(generator.state_dict())


def overlap(source: Ids, output: Ids) -> float:
    """The F1 of two sentences' word pairs: self-BLEU's idea, for one sentence."""
    before, after = (Counter(pairwise([BOS, *ids, EOS])) for ids in (source, output))
    return 2 * (before & after).total() / (before.total() + after.total())


@torch.no_grad()
def dev_scores(
    generator: Generator, samples: Samples, corpus: Corpus, pretrained: Pretrained
) -> dict[str, float]:
    """Of greedy rewrites. The score is the mean overlap, with 0 for a wrong style or lost fluency.

    The last three choose nothing. They show whether the samples set the style, and whether queries collapse.
    """
    stride, styles, device = -(-len(corpus.dev) // _DEV_SENTENCES), len(corpus.styles), device_of(generator)
    sources, source_styles = corpus.dev.ids[::stride], corpus.dev.styles[::stride]
    targets = [(style + 1 + row % (styles - 1)) % styles for row, style in enumerate(source_styles)]
    retrieved = samples.rows(sources, targets)
    outputs = _rewrites(generator, samples, sources, targets, retrieved)
    misled = _rewrites(generator, samples, sources, targets, samples.rows(sources, source_styles))

    def is_in_target(sentences: Sequence[Ids]) -> Tensor:
        return (pretrained.classifier.logits(sentences).argmax(1).cpu() == torch.tensor(targets)).float()

    before, after = (
        pretrained.forward_lm.score(sentences, labels).cpu() / torch.tensor([len(s) + 1 for s in sentences])
        for sentences, labels in ((sources, source_styles), (outputs, targets))
    )
    right, fluent = is_in_target(outputs), (after >= before - _FLUENCY_SLACK).float()
    kept = torch.tensor([overlap(*pair) for pair in zip(sources, outputs, strict=True)])
    queries = nn.functional.normalize(generator.encoder.queries(pad(sources, device)))
    parts = {
        "accuracy": right,
        "fluent": fluent,
        "overlap": kept,
        "score": right * fluent * kept,
        "accuracy with wrong samples": is_in_target(misled),
        "cosine of queries": queries @ queries.T,
        "distinct samples": torch.tensor(len({*chain(*retrieved)}) / (len(sources) * samples.k)),
    }
    return {f"dev {name}": values.mean().item() for name, values in parts.items()}


def _rewrites(
    generator: Generator,
    samples: Samples,
    sources: Sequence[Ids],
    targets: Sequence[int],
    retrieved: Sequence[list[int]],
) -> list[Ids]:
    outputs, device = list(sources), device_of(generator)
    for group in by_length(sources, 64):
        ids = pad([sources[row] for row in group], device)
        wanted = torch.tensor([targets[row] for row in group], device=device)
        shown = samples.ids([retrieved[row] for row in group], device)
        written, _ = generator.generate(generator.read(ids, shown, wanted))
        for row, output in zip(group, unpad(written), strict=True):
            outputs[row] = output
    return outputs
