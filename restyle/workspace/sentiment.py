"""Whether a corpus's styles are sentiments, so that a rewrite contradicts its source on purpose."""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from restyle.config.params import Params
from restyle.distillation.prompts import FewShotSet, few_shot_set_for, few_shot_sets, with_style_names

if TYPE_CHECKING:
    from torch import Tensor

_FEWEST_SENTENCES, _MOST_SENTENCES, _MOST_TOKENS = 8, 256, 40  # of a style, and of a sentence
# Cosines. Amazon has the least of the sentiments, 0.31 with a lead of 0.12; a hopeful slant leads by 0.08.
_LEAST_COSINE, _LEAST_LEAD = 0.2, 0.1
# A style guide may call its examples bad and good, and so those names settle nothing.
_NAMES = ({"negative", "neg"}, {"positive", "pos"})


def is_sentiment(params: Params, styles: Sequence[str], sentences: pa.Table) -> bool:
    """By the styles' names where they are plain, and otherwise by their sentences."""
    names = {style.casefold() for style in styles}
    if all(side & names for side in _NAMES):
        return True
    config = with_style_names(params.teacher, styles)
    named = [few_shot_set_for(config, *direction) for direction in permutations(styles, 2)]
    if all(few_shots and not _is_of_sentiment(few_shots) for few_shots in named):
        return False
    samples = [_sample(sentences, style) for style in styles]
    samples = [sample for sample in samples if len(sample) >= _FEWEST_SENTENCES]
    if len(samples) < 2 or params.checker.vectors is None:
        return any(few_shots and _is_of_sentiment(few_shots) for few_shots in named)
    return any(
        cosine >= max(_LEAST_COSINE, rival + _LEAST_LEAD)
        for cosine, rival in sentiment_cosines(params.checker.vectors, samples)
    )


def sentiment_cosines(encoder: str, samples: Sequence[Sequence[str]]) -> list[tuple[float, float]]:
    """For each two styles: how far their embeddings differ as sentiments do, and as any other family does.

    A family's direction is that between the two sides of the teacher's general examples.
    """
    import torch
    from torch.nn.functional import normalize
    from transformers import AutoModel, AutoTokenizer

    from restyle.nn.batching import map_by_length
    from restyle.runtime.hub import from_pretrained

    tokenizer, model = from_pretrained(AutoTokenizer, encoder), from_pretrained(AutoModel, encoder).eval()

    @torch.no_grad()
    def mean_of(texts: Sequence[str]) -> "Tensor":
        ids = tokenizer(list(texts), truncation=True, max_length=_MOST_TOKENS)["input_ids"]
        embeddings = map_by_length(lambda batch: model(input_ids=batch)[0].mean(1), ids, torch.device("cpu"))
        return normalize(embeddings).mean(0)

    ordered = sorted(few_shot_sets(), key=_is_of_sentiment, reverse=True)
    sides = (map(mean_of, zip(*few_shots.pairs, strict=True)) for few_shots in ordered)
    directions = normalize(torch.stack([after - before for before, after in sides]))
    found = []
    for first, second in combinations(map(mean_of, samples), 2):
        cosines = directions @ normalize(second - first, dim=0)
        cosines *= cosines[0].sign()  # either style may be the positive one
        found.append((float(cosines[0]), float(cosines[1:].max())))
    return found


def _is_of_sentiment(few_shots: FewShotSet) -> bool:
    return any("positive" in side for side in few_shots.names)


def _sample(sentences: pa.Table, style: str) -> list[str]:
    texts = sentences["text"].filter(pc.equal(sentences["style"], style))
    return texts.take(np.linspace(0, len(texts) - 1, min(len(texts), _MOST_SENTENCES), dtype=int)).to_pylist()
