"""General knowledge of words, read once from a pretrained encoder, which a saved model then does without."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize

from restyle.nn.batching import Ids, batched, map_by_length
from restyle.nn.corpus import Corpus
from restyle.nn.vocabulary import Vocabulary, is_writable
from restyle.runtime.hub import from_pretrained
from restyle.runtime.progress import track

_DIMENSIONS = 192
_WORDS_AT_A_TIME = 2000
_MAX_PIECES = 12
_MAX_RARE_WORDS = 10_000


def vectors_for(
    corpus: Corpus, name: str | None, general_words: int, device: torch.device
) -> tuple[Vocabulary, Tensor]:
    """The corpus's words and the model's commonest, with their vectors. Without a model, these are all 0."""
    if name is None:
        return corpus.vocabulary, torch.zeros(len(corpus.vocabulary), 1)
    from transformers import AutoModel, AutoTokenizer

    tokenizer, encoder = from_pretrained(AutoTokenizer, name), from_pretrained(AutoModel, name)
    pieces = tokenizer.get_vocab()  # WordPiece lists words commonest first, after the single characters
    general = [word for word in sorted(pieces, key=pieces.get) if word.isalpha() and len(word) > 2]
    vocabulary = _extended_vocabulary(corpus, general[:general_words])
    ids = tokenizer(list(vocabulary.words), truncation=True, max_length=_MAX_PIECES)["input_ids"]
    return vocabulary, _embed(encoder.to(device).eval(), ids, device)


def _extended_vocabulary(corpus: Corpus, general: Sequence[str]) -> Vocabulary:
    known = corpus.vocabulary
    rare = Counter(word for words in corpus.train.words for word in words if word not in known)
    extra = [word for word, _ in rare.most_common() if is_writable(word)][:_MAX_RARE_WORDS]
    return Vocabulary(dict.fromkeys([*known.words, *extra, *general]))


@torch.no_grad()
def _embed(encoder: Any, words: Sequence[Ids], device: torch.device) -> Tensor:
    """[words, D] on the CPU. A word's encoding tells its meaning and its input embedding its grammar."""

    def both(ids: Tensor) -> Tensor:
        encoded = encoder(input_ids=ids).last_hidden_state.mean(1)
        return torch.stack([encoded, encoder.get_input_embeddings()(ids[:, 1:-1]).mean(1).nan_to_num()], 1)

    batches = batched(words, _WORDS_AT_A_TIME)
    parts = [map_by_length(both, batch, device) for batch in track(batches, "word vectors", len(batches))]
    vectors = torch.cat(parts).cpu()
    return principal_components(normalize(vectors - vectors.mean(0), dim=2).flatten(1))


def principal_components(vectors: Tensor) -> Tensor:
    """Centred vectors [V, any] in their D main directions, each of length 1."""
    return normalize(vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_DIMENSIONS:])
